const { order } = require("../src/stock");

test("orders what runs low", () => {
  expect(order({ name: "tea", count: 1 })).toEqual(["tea"]);
});
