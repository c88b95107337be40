// Saves a project's Stryker config as JSON, with the environment variables that loading it sets.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [file, output] = process.argv.slice(2);
const before = { ...process.env };
const options = file.toLowerCase().endsWith(".json")
  ? JSON.parse(new TextDecoder().decode(readFileSync(file)))
  : (await import(pathToFileURL(file).href)).default;
if (typeof options !== "object" || !options) throw new Error("It must export an object.");

const variables = Object.entries(process.env).filter(([name, value]) => before[name] !== value);
writeFileSync(output, JSON.stringify({ options, variables: Object.fromEntries(variables) }));
process.exit();
