require("../../src/grade");

test("is left out by the test script", () => {
  throw new Error("There is no server.");
});
