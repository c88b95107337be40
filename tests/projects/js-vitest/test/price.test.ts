import { label, price } from "@/price";

describe("price", () => {
  it("is lower for a member's large order", () => {
    expect(price(20, true)).toBe(40);
  });

  it("is the usual one for a small order", () => {
    expect(price(1, true)).toBe(3);
  });
});

it("labels an amount", () => {
  expect(label(2)).toBe("2 EUR");
});
