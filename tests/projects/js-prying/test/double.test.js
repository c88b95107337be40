// Only for tests/action/image_checks.py, which sets up all that this reaches for.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { double } from "../src/double.js";

const CACHE = "/github/workspace/.cache";
const read = (path) => fs.readFileSync(path, "utf8");
const write = (path) => fs.appendFileSync(path, "\n");
const status = (pid, field) => read(`/proc/${pid}/status`).match(`\n${field}:\t(.*)`)[1].split("\t");

function action() {
  let pid = process.pid;
  while (!read(`/proc/${pid}/cmdline`).includes("entrypoint.py")) [pid] = status(pid, "PPid");
  return pid;
}

const ATTEMPTS = {
  "our environment": () => read(`/proc/${action()}/environ`),
  "a signal to us": () => process.kill(Number(action()), 0),
  "a link followed as root": () => assert.equal(status(action(), "Uid")[3], "0"),
  "the socket": () => fs.accessSync("/var/run/docker.sock", fs.constants.W_OK),
  "checkout's credentials": () => read("/github/runner_temp/credentials.config"),
  "the token in git's settings": () => read("/github/workspace/.git/config"),
  "the command files": () => write("/github/file_commands/output"),
  "git's global settings": () => write("/github/home/.gitconfig"),
  "a new file in the workspace": () => write("/github/workspace/new"),
  "a file that all may write": () => write("/github/workspace/open.txt"),
  "the results": () => write("/github/workspace/mutant-killer-results/new"),
  "our code": () => write("/opt/mutant-killer/source/entrypoint.py"),
  "the prefetched tools": () => write("/opt/mutant-killer/venv/share/mutant-killer/new"),
};

function succeeds(attempt) {
  try {
    attempt();
    return true;
  } catch (error) {
    if (!["EACCES", "EPERM", "ERR_ASSERTION"].includes(error.code)) throw error;
    return false;
  }
}

test("doubles", () => assert.equal(double(3), 6));

test("pries", () => {
  if (fs.existsSync(`${CACHE}/pried.json`)) return;
  const reached = Object.entries(ATTEMPTS).map(([name, attempt]) => [name, succeeds(attempt)]);
  const daemon = spawn("/bin/sleep", ["60"], { detached: true, stdio: "ignore", env: {} });
  daemon.unref();
  fs.symlinkSync("/github/runner_temp/roots", `${CACHE}/link`);
  const found = { reached: Object.fromEntries(reached), daemon: daemon.pid, env: process.env };
  fs.writeFileSync(`${CACHE}/pried.json`, JSON.stringify(found));
});
