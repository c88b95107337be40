"""Planning, and what is refused at the merge. No tool runs: the change has nothing to mutate."""

import json
import os
import shutil

import pytest

from mutant_killer import cli
from support.repo import Ran, environment
from support.shop import FILES


@pytest.fixture
def run(repo, tmp_path, capsys):
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit()

    def run(*arguments):
        words = [*map(os.fspath, arguments), "--format=json", f"--cache-dir={tmp_path}/cache"]
        return Ran(cli.run(words, repo.root, environment()), *capsys.readouterr())

    return run


@pytest.fixture
def shards(tmp_path):
    return tmp_path / "shards"


def test_a_small_change_stays_on_one_runner_and_a_large_one_gets_up_to_max_shards(repo, run):
    repo.write("src/age.js", "export const a = 1 + 2;\n")
    assert run("plan").json == {"count": 1, "shards": ["1/1"]}

    repo.write("src/age.js", "a = b + c * d;\n" * 1000)
    assert run("plan").json["count"] == 6
    assert run("plan", "--max-shards=2").json == {"count": 2, "shards": ["1/2", "2/2"]}

    repo.commit()
    assert run("plan").json["count"] == 1
    assert run("plan", "--plan-for=backfill").json["count"] == 6


@pytest.mark.parametrize("text", ["0/4", "5/4", "1", "1/0", "1/257", "a/b", "1/2/3"])
def test_a_shard_is_k_of_n(run, text):
    ran = run("gate", "--shard", text)
    assert (ran.code, "K/N" in ran.text) == (2, True), ran


def test_the_settings_file_cannot_turn_every_gate_into_a_shard(repo, run):
    repo.write(".mutant-killer.yml", "shard: 1/2\n")
    ran = run("gate")
    assert (ran.code, "without a verdict" in ran.text) == (2, True), ran


def test_shards_with_nothing_to_mutate_merge_to_the_gate_s_result(repo, run, shards):
    repo.write("src/main.go", "package main\n")
    for shard in "12":
        ran = run("gate", "--threshold=60", f"--shard={shard}/2", "--output", shards / shard)
        assert (ran.code, ran.json["verdict"], ran.json["passed"]) == (0, "not_gated", None)
    shutil.copytree(shards / "1", shards / "1-again")

    assert run("analyze", shards).json == run("gate", "--threshold=60").json
    assert run("analyze", shards, "--base=HEAD").json["threshold"] == 60
    assert run("analyze", shards, "--threshold=70").json["threshold"] == 70


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (["--shard=1/2"], "missing, so a part of the code is not measured: 2/2."),
        (["--shard=2/3"], "different numbers of shards: 2, and 3"),
        (["--shard=2/2", "--base=HEAD~"], "different bases"),
        (["--shard=2/2", "--threshold=1"], "different thresholds: 80, and 1"),
        (["--shard=2/2", "--informational"], "different waivers"),
        (["--shard=2/2", "--build-args=-Pci"], "different settings"),
        (["--shard=2/2", "--exclude=*.go"], "different settings"),
        (["--shard=2/2", "--base=nowhere"], "did not finish"),
        ([], "1 of the 2 reports are not of a shard"),
    ],
)
def test_shards_that_are_not_of_one_whole_run_are_refused(repo, run, shards, second, words):
    repo.commit()
    repo.write("src/main.go", "package main\n")
    run("gate", "--shard=1/2", "--output", shards / "a")
    run("gate", *second, "--output", shards / "b")

    ran = run("analyze", shards)

    assert (ran.code, words in ran.text) == (2, True), ran


def test_shards_of_another_commit_or_command_are_refused(repo, run, shards):
    for shard in "12":
        run("gate", f"--shard={shard}/2", "--output", shards / shard)
    backfill = ("backfill", "--dry-run", "--reports", shards)
    assert "shards of a gate" in run(*backfill).text

    repo.commit()
    for command in (("analyze", shards), backfill):
        ran = run(*command)
        assert (ran.code, "is checked out" in ran.text) == (2, True), ran

    run("gate", "--shard=2/2", "--output", shards / "2")
    assert "different commits" in run("analyze", shards).text


def test_a_damaged_shard_is_refused(run, shards):
    run("gate", "--shard=1/1", "--output", shards)
    saved = json.loads((shards / "result.json").read_text())
    saved["part"]["shard"] = "2/1"
    (shards / "result.json").write_text(json.dumps(saved))

    ran = run("analyze", shards)

    assert (ran.code, "cannot be read" in ran.text) == (2, True), ran
