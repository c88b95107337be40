import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { freezes } from "../src/weather.js";

describe("water", () => {
  it("freezes in winter", () => {
    assert.equal(freezes(-5), true);
  });

  it("flows in summer", () => {
    assert.equal(freezes(20), false);
  });
});
