const { passes } = require("../../src/grade");

test("few points are not enough", () => {
  expect(passes(10)).toBe(false);
});
