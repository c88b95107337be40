// One line of JSON for each test. A file or a suite appears only when it fails as a whole.
import path from "node:path";

const LONGEST_MESSAGE = 2000;

export default async function* report(events) {
  const titles = [];
  const errors = new Map();
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr") {
      const file = path.resolve(data.file);
      errors.set(file, `${errors.get(file) ?? ""}${data.message}`.slice(-LONGEST_MESSAGE));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, type: kind } = data.details;
    const isFile = data.nesting === 0 && path.resolve(data.name) === path.resolve(data.file ?? "");
    const whole = isFile || kind === "suite";
    if (whole && (!error || error.failureType === "subtestsFailed")) continue;
    const skipped = data.skip !== undefined || data.todo !== undefined;
    const words = (isFile && errors.get(path.resolve(data.name))) || error?.message;
    yield `${JSON.stringify({
      name: [...titles.slice(0, data.nesting), data.name].join(" "),
      outcome: skipped ? "skipped" : error ? "failed" : "passed",
      message: String(words ?? "").slice(0, LONGEST_MESSAGE),
      whole,
    })}\n`;
  }
}
