// Makes each of Stryker's runners follow the project's test script and `call.testPaths`.
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { job, load, wrap } from "./job.mjs";

const fromProject = createRequire(path.resolve("package.json"));

async function vitest(runner, call) {
  const { vitestWrapper } = await load("runner", "vitest-wrapper.js");
  let context;
  wrap(vitestWrapper, "createVitest", async (create, mode, strykers) => {
    const given = Object.entries(strykers).filter(([, value]) => value !== undefined);
    context = await create(mode, { ...(await vitestOptions()), ...Object.fromEntries(given) });
    wrap(context, "start", (start, files) => {
      if (call.testPaths || files?.length || !job.related) context.config.related = undefined;
      return start(call.testPaths ?? files ?? job.testTargets);
    });
    return context;
  });
  // Stryker passes over a test file that cannot be loaded, as if it held no test.
  wrap(runner, "dryRun", async (dryRun, options) => {
    const result = await dryRun(options);
    const broken = context.state.getFiles().find((file) => file.result?.errors?.length);
    if (!broken) return result;
    return { status: "error", errorMessage: `${broken.name}: ${broken.result.errors[0].message}` };
  });
}

async function vitestOptions() {
  if (!job.testOptions.length) return {};
  const { parseCLI } = await import(pathToFileURL(fromProject.resolve("vitest/node")).href);
  return parseCLI(["vitest", "run", ...job.testOptions]).options;
}

function jest(runner, call) {
  // Stryker turns colours off, which fails the tests of code that looks at FORCE_COLOR.
  wrap(runner, "setEnv", () => (process.env.NODE_ENV ??= "test"));
  // A mutant that calls process.exit is a crash to Stryker too, but only after two restarts.
  wrap(runner, "mutantRun", async (mutantRun, options) => {
    const { exit } = process;
    let crash;
    process.exit = (code) => {
      throw (crash = new Error(`The code under test called process.exit(${code ?? ""}).`));
    };
    const result = await mutantRun(options).finally(() => (process.exit = exit));
    return crash ? { status: "error", errorMessage: crash.message } : result;
  });
  wrap(runner.jestWrapper, "runCLI", (run, argv, projects) => {
    const config = { ...JSON.parse(argv.config), cacheDirectory: job.jestCache };
    if (job.testTargets.length) {
      const others = `^(?!.*(?:${job.testTargets.map((t) => t.replace(/^\.\//, "")).join("|")}))`;
      const theirs = config.testPathIgnorePatterns ?? ["/node_modules/"];
      config.testPathIgnorePatterns = [...theirs, others];
    }
    let files = job.related ? {} : { _: [] };
    if (call.testPaths) files = { _: call.testPaths, runTestsByPath: true };
    const fixed = { config: JSON.stringify(config), ci: true, watchman: false, ...files };
    if (files._) fixed.findRelatedTests = false;
    const given = Object.entries(argv).filter(([, value]) => value !== undefined);
    return run({ ...job.jestArguments, ...Object.fromEntries(given), ...fixed }, projects);
  });
}

function mocha(runner) {
  wrap(runner.loader, "load", (loadTheirs, options) => {
    const settings = loadTheirs(options);
    const { loadOptions } = fromProject("mocha/lib/cli/options");
    const { _: spec, ...script } = loadOptions([...job.testOptions, ...job.testTargets]);
    if (spec.length) script.spec = spec;
    const selected = job.selected && { spec: job.selected };
    const own = options.mochaOptions ?? {};
    // A config file that Stryker's options name replaces the one that the script would find.
    return { ...settings, ...(own.config ? {} : script), ...own, ...selected };
  });
}

export const ADAPTERS = { vitest, jest, mocha };
