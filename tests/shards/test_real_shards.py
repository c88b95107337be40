"""Shards with the real tools."""

import pytest

from support.anthropic_server import AnthropicServer, answer
from support.examples import AGE_TEST, AT_18, age
from support.github_server import serve_github

pytestmark = pytest.mark.slow

PRICE = """export function double(price) {
  return price * 2;
}

export function isFair(price, limit) {
  return price > 0 &&
    price <= limit; // mutant-killer: ignore the limit is checked elsewhere
}

export const rates = {
  of(price) {
    const net = price - 1;
    return net > 9 ? net / 2 : net + 1;
  },
  name: "rates",
};
"""
PRICE_TEST = """import { expect, it } from "vitest";
import { double, isFair } from "../src/price.js";

it("doubles", () => expect(double(3)).toBe(6));
it("is fair", () => expect(isFair(3, 4)).toBe(true));
"""


def outcome(result):
    """Which of several tests kills a mutant first differs from run to run."""
    mutants = [mutant | {"killed_by": None, "tests_run": None} for mutant in result["mutants"]]
    return result | {"mutants": mutants}


def test_four_shards_merge_to_the_unsharded_result(repo, tmp_path):
    age(repo).write("src/price.js", PRICE).write("test/price.test.js", PRICE_TEST)
    repo.write("src/about.js", "// No code.\n").write("src/main.go", "package main\n")
    shards = tmp_path / "shards"

    ran = [repo.gate(f"--shard={k}/4", "--output", shards / str(k)) for k in range(1, 5)]
    merged, unsharded = repo.cli("analyze", shards, "--format=json"), repo.gate()

    assert [(each.code, bool(each.json["mutants"])) for each in ran] == [(0, True)] * 4, ran
    assert (merged.code, unsharded.code) == (1, 1), merged
    assert outcome(merged.json) == outcome(unsharded.json)
    assert len(merged.json["file_notes"]) == 2
    waived = repo.cli("analyze", shards, "--informational", "--format=json")
    assert (waived.code, waived.json["verdict"]) == (0, "waived")


def test_backfill_works_from_shards_and_a_dry_run_asks_nothing_twice(repo, tmp_path):
    age(repo).edit("src/age.js", ">= 18", ">= 99")
    shards, saved = tmp_path / "shards", tmp_path / "saved"
    for k in "12":
        ran = repo.cli("backfill", f"--shard={k}/2", "--output", shards / k)
        assert (ran.code, "no verdict of its own" in ran.text) == (0, True), ran

    with serve_github(tmp_path / "github") as github:
        github.host(repo)

        def dry_run(*flags):
            with AnthropicServer(lambda request: answer(AT_18)) as claude:
                arguments = ("--dry-run", "--reports", shards, "--output", saved, *flags)
                env = claude.environment | github.env
                ran = repo.cli("backfill", *arguments, "--format=json", env=env)
            assert ran.code == 0, ran
            return [e["path"] for p in ran.json["proposals"] for e in p["edits"]], claude.requests

        assert dry_run()[0] == [AGE_TEST]
        assert not github.pulls
        assert repo.cli("publish", saved, env=github.env).code == 0
        assert dry_run("--pr-per=mutant") == ([], [])
        assert dry_run("--max-open-prs=1") == ([], [])
