"""A tiny project on the loopback GitHub, and harvests for it that need no model."""

from dataclasses import dataclass
from pathlib import Path

from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.core.proposal import Edit, Harvest, Judgement, Proposal, ScoreChange
from mutant_killer.core.score import Counts
from mutant_killer.core.writing import Usage
from mutant_killer.reports.harvest_file import save_harvest
from support.github_server import GitHub
from support.repo import Repo

TEST_FILE = "test/age.test.js"
BRANCH = "mutant-killer/tests-age-0"
TESTS = """\
import { expect, test } from "vitest";
import { isAdult } from "../src/age.js";

test("an old person is an adult", () => {
  expect(isAdult(80)).toBe(true);
});
"""
NEW_TEST = """\
test("adulthood starts at 18", () => {
  expect(isAdult(18)).toBe(true);
});
"""
FILES = {
    "package.json": '{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "3"}}',
    "src/age.js": "export function isAdult(age) {\n  return age >= 18;\n}\n",
    TEST_FILE: TESTS,
}
MUTANT = Mutant(
    id="00000000000000a1",
    path="src/age.js",
    line=2,
    status=Status.SURVIVED,
    mutator="EqualityOperator",
    description="`>=` became `>`",
    function="Person.isAdult",
    code="return age >= 18;",
)


def proposal(path=TEST_FILE, before=TESTS, after=f"{TESTS}\n{NEW_TEST}", **mutant):
    killed = MUTANT._replace(**mutant)
    why = "An 18-year-old would be turned away."
    return Proposal(
        edits=(Edit(path, before, after),),
        tests=(Judgement(path, "adulthood starts at 18", NEW_TEST, (killed,), why=why),),
        scores=(ScoreChange(killed.path, Counts(killed=1, survived=1), Counts(killed=2)),),
        usage=Usage(1000, 234),
    )


def in_new_file(name, **mutant):
    return proposal(f"test/{name}.test.js", None, TESTS, **{"id": name} | mutant)


@dataclass
class Shop:
    repo: Repo
    github: GitHub
    folder: Path

    @classmethod
    def create(cls, repo, github, folder):
        for path, text in FILES.items():
            repo.write(path, text)
        repo.commit()
        github.host(repo)
        return cls(repo, github, folder)

    @property
    def saved(self):
        return self.folder / "saved"

    def save(self, *proposals, **fields):
        head = self.repo.git("rev-parse", "HEAD")
        usual = {"commit": head, "base_branch": "main", "pr_per": "file", "model": "claude"}
        save_harvest(Harvest(**usual | fields, proposals=proposals or (proposal(),)), self.saved)
        return self

    def publish(self, *arguments, checkout=None, **env):
        options = ("--format", "json", "--cache-dir", self.folder / "cache", *arguments)
        return (checkout or self.repo).cli(
            "publish", self.saved, *options, env=self.github.env | env
        )

    def fates(self, *arguments, **how):
        return [each["fate"] for each in self.publish(*arguments, **how).json["deliveries"]]

    def clone(self, name, *options):
        """Another checkout, which reaches the remote only with the token."""
        source = self.github.remote.root.as_uri()
        self.repo.git("clone", "-q", *options, source, str(self.folder / name))
        clone = Repo(self.folder / name)
        clone.git("remote", "set-url", "origin", self.github.url)
        return clone

    def advance(self, path, text):
        self.repo.write(path, text).commit()
        self.github.push(self.repo)


def snapshot(folder):
    """Every file's bytes, git's own included."""
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
