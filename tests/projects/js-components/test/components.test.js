import { render } from "svelte/server";
import { expect, test } from "vitest";
import { createSSRApp } from "vue";
import { renderToString } from "vue/server-renderer";

import Difference from "../src/Difference.jsx";
import Product from "../src/Product.svelte";
import Sum from "../src/Sum.vue";

test("Vue", async () => {
  expect(await renderToString(createSSRApp(Sum))).toBe("<b>5</b>");
});

test("Svelte", () => {
  expect(render(Product, { props: { a: 2, b: 3 } }).body).toContain("<b>6</b>");
});

test("JSX", async () => {
  expect(await renderToString(createSSRApp(Difference, { a: 5, b: 3 }))).toBe("<b>2</b>");
});
