const { isLarge, later, sumTo } = require("@lib/count");

describe("count", () => {
  it("sums the first numbers", () => {
    assert.equal(sumTo(3), 6);
  });

  it("tells large from small", () => {
    assert.deepEqual([isLarge(1), isLarge(500)], [false, true]);
  });

  it("calls back", (done) => later(done));
});
