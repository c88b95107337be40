import { existsSync, readFileSync } from "node:fs";

/** What preload.cjs recorded: for each mutant, the test files that reached it. "" is unknown. */
export function readHits(file) {
  const hits = new Map();
  for (const [id, testFile] of readLines(file)) {
    hits.set(id, (hits.get(id) ?? new Set()).add(testFile));
  }
  return hits;
}

export function readLines(file) {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}
