const { order } = require("../src/stock");

test("orders nothing while there is plenty", () => {
  expect(order({ name: "tea", count: 9 })).toEqual([]);
});
