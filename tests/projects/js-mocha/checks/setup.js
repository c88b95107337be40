require("module-alias/register");
globalThis.assert = require("node:assert");
