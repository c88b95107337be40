"""A case is one commit in a clone of its own. A fixed rule chooses the commits."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from mutant_killer.core.diff import PATCH_OPTIONS, added_lines, parse_patch
from mutant_killer.core.engine import Scope
from mutant_killer.core.roles import Role
from mutant_killer.languages.source import parse
from mutant_killer.steps.places import place_of

_MOST_LINES = 60
_MOST_FILES = 3
_MOST_FAILURES = 8


@dataclass(frozen=True)
class Case:
    group: str
    """Each group has its own mean."""
    project: str
    rank: int
    """1 for the project's newest commit."""
    folder: str
    stryker: str = "{}"
    """The options that this project's own Stryker config would hold, as JSON."""

    @property
    def root(self) -> Path:
        return Path(self.folder)

    @property
    def changed(self) -> Scope:
        return _changed_source(self.root, "HEAD")

    def reset(self) -> None:
        """Leaves the commit and its installed dependencies, and no output of any run."""
        git(self.root, "reset", "-q", "--hard")
        git(self.root, "clean", "-qffdx", "-e", "node_modules")
        for name in (".cache", ".vite", ".vite-temp", ".vitest"):
            shutil.rmtree(self.root / "node_modules" / name, ignore_errors=True)


def git(folder: Path, *arguments: str | Path) -> str:
    person = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    return subprocess.check_output(
        ["git", *person, *arguments], cwd=folder, text=True, errors="replace"
    )


def load_cases(work: Path) -> list[Case]:
    """Projects take turns, so a run that is stopped early has met them all."""
    cases = (Case(**json.loads(file.read_text())) for file in work.glob("cases/*.json"))
    return sorted(cases, key=lambda case: (case.rank, case.project))


def choose(checkout: Path, work: Path, group: str, count: int, test: str, stryker: str) -> None:
    """Saves the newest small commits at which the shell command `test` passes."""
    (home := work / "cases").mkdir(parents=True, exist_ok=True)
    rank = 1
    for commit in islice(_small_commits(checkout), count + _MOST_FAILURES):
        folder = home / f"{checkout.name}-{commit[:8]}"
        saved, log = Path(f"{folder}.json"), Path(f"{folder}.log")
        if saved.exists() or _passes(checkout, commit, folder, test, log):
            case = Case(group, checkout.name, rank, str(folder), stryker)
            saved.write_text(json.dumps(asdict(case)))
            print(f"{folder.name}: chosen", flush=True)
            if (rank := rank + 1) > count:
                return
        else:
            print(f"{folder.name}: its tests fail; see {log}", flush=True)
    sys.exit(f"{checkout.name} has only {rank - 1} commits that meet the rule.")


def _passes(checkout: Path, commit: str, folder: Path, test: str, log: Path) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    git(checkout, "clone", "-q", "--no-checkout", ".", folder)
    git(folder, "checkout", "-q", "--detach", commit)
    with log.open("w") as output:
        done = subprocess.run(["sh", "-c", test], cwd=folder, stdout=output, stderr=output)
    if done.returncode:
        shutil.rmtree(folder)
    return not done.returncode


def _small_commits(checkout: Path) -> Iterator[str]:
    for commit in git(checkout, "rev-list", "--first-parent", "--min-parents=1", "HEAD").split():
        changed = _changed_source(checkout, commit, "--ignore-all-space")
        if len(changed) <= _MOST_FILES:
            lines = sum(_code_lines(checkout, commit, *item) for item in changed.items())
            if 1 <= lines <= _MOST_LINES:
                yield commit


def _changed_source(root: Path, commit: str, *options: str) -> Scope:
    patch = parse_patch(git(root, "diff", *PATCH_OPTIONS, *options, f"{commit}^", commit))
    return {
        path: lines
        for path, hunks in patch.items()
        if (lines := added_lines(hunks))
        and (place := place_of(root, path))
        and place.home.role is Role.SOURCE
    }


def _code_lines(root: Path, commit: str, path: str, lines: frozenset[int]) -> int:
    """How many of them are in a function, and neither empty nor only a comment."""
    source = parse(path, git(root, "show", f"{commit}:{path}"))
    remarks = {n for c in source.comments() if c.alone for n in range(c.line, c.end_line + 1)}
    return sum(bool(source.lines[n - 1].strip() and source.function_at(n)) for n in lines - remarks)
