const assert = require("node:assert");
const test = require("node:test");

test("takes the tax off", () => assert.equal(require("@shop/rules").net(12, 2), 10));
