const assert = require("node:assert");
const test = require("node:test");

test("multiplies", () => assert.equal(require("..").total(2, 3), 6));
