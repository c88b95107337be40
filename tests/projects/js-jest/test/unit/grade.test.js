const { passes } = require("../../src/grade");

describe("passes", () => {
  test("with many points", () => {
    expect(passes(90)).toBe(true);
  });
});
