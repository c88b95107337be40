import { describe, expect, it } from "vitest";
import { isAdult } from "../src/age.js";

describe("isAdult", () => {
  it("accepts someone of 30", () => {
    expect(isAdult(30)).toBe(true);
  });

  it("refuses a child", () => {
    expect(isAdult(10)).toBe(false);
  });
});
