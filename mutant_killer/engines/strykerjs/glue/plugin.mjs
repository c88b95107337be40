// Our Stryker plugins. The test runner wraps the real one, which only a worker has to load.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { ADAPTERS } from "./adapters.mjs";
import { job, load, STATUS, wrap } from "./job.mjs";
import { NodeTestRunner } from "./node-test-runner.mjs";
import { Reporter } from "./report.mjs";

const LONGEST_MESSAGE = 2000;

class AdaptedRunner {
  static inject = ["$injector"];
  #injector;
  #inner;
  /** The call in hand: the test files that it is limited to, and the tests that it ran. */
  #call = {};

  constructor(injector) {
    this.#injector = injector;
  }

  async init() {
    const { strykerPlugins } = await load("runner", "index.js");
    this.#inner = this.#injector.injectFunction(strykerPlugins[0].factory);
    wrap(this.#inner, "run", async (run, ...given) => {
      const result = await run(...given);
      this.#call.tests = (result.dryRunResult ?? result).tests;
      return result;
    });
    await ADAPTERS[job.runner](this.#inner, this.#call);
    await this.#inner.init();
  }

  capabilities() {
    return this.#inner.capabilities();
  }

  dryRun(options) {
    this.#call.testPaths = options.testPaths;
    return this.#inner.dryRun(options);
  }

  async mutantRun(options) {
    Object.assign(this.#call, { testPaths: options.testPaths, tests: [] });
    const result = await this.#inner.mutantRun(options);
    const unreached = globalThis.__stryker__?.hitCount === 0;
    if (result.status !== "killed") return { ...result, unreached };
    const cut = (failure) => ({
      ...failure,
      failureMessage: String(failure.failureMessage).slice(0, LONGEST_MESSAGE),
    });
    const failed = this.#call.tests.filter(({ status }) => status === STATUS.failed);
    return { ...cut(result), failures: job.selected && failed.map(cut) };
  }

  dispose() {
    return this.#inner?.dispose?.();
  }
}

const injectableClass = job.runner === "node" ? NodeTestRunner : AdaptedRunner;

export const strykerPlugins = [
  { kind: "Reporter", name: "mutant-killer", injectableClass: Reporter },
  { kind: "TestRunner", name: "mutant-killer", injectableClass },
];

// The runner's schema gives its options their defaults.
export const strykerValidationSchema = job.runner in ADAPTERS ? runnersSchema() : {};

function runnersSchema() {
  const folder = path.join(job.packages.runner, "dist/schema");
  const name = readdirSync(folder).find((file) => file.endsWith("-options.json"));
  return JSON.parse(readFileSync(path.join(folder, name), "utf8"));
}
