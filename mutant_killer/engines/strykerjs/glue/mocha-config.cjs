// The project's Mocha settings without its `spec`, which Mocha would add to the files it is given.
const { createRequire } = require("node:module");
const path = require("node:path");

const { loadOptions } = createRequire(path.resolve("package.json"))("mocha/lib/cli/options");
const { _, spec, config, package: manifest, ...settings } = loadOptions(
  JSON.parse(process.env.MUTANT_KILLER_MOCHA_OPTIONS),
);

module.exports = settings;
