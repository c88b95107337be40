// One line of JSON for each test, named as Stryker names it.
const { appendFileSync } = require("node:fs");

module.exports = function Reporter(runner) {
  const record = (outcome) => (test, error) => {
    const own = test.type === "hook" ? test.ctx?.currentTest : test;
    const line = {
      name: (own ?? test).fullTitle(),
      outcome,
      message: String(error?.stack ?? error?.message ?? ""),
      whole: !own,
    };
    appendFileSync(process.env.MUTANT_KILLER_CASES, `${JSON.stringify(line)}\n`);
  };
  runner.on("pass", record("passed")).on("fail", record("failed")).on("pending", record("skipped"));
};
