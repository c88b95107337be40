"""The lines of code that differ between the base and the working tree."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from mutant_killer.core.diff import PATCH_OPTIONS, Hunk, added_lines, line_before, parse_patch
from mutant_killer.core.engine import Scope
from mutant_killer.steps.base import find_base
from mutant_killer.steps.history import History
from mutant_killer.steps.job import CODE_SUFFIXES, Job
from mutant_killer.system.folders import is_plain_file
from mutant_killer.system.git import Git

_CODE = tuple(f":(icase)*{suffix}" for suffix in CODE_SUFFIXES)


@dataclass(frozen=True)
class Change:
    base: str
    commit: str
    lines: Scope
    """A file that was only renamed, or only lost lines, has none."""

    def why_no_source(self) -> str:
        """For a change in which every file, if there is any, was taken for a test."""
        none = f"No source file has changed since {self.base[:10]}."
        if tests := sorted(self.lines):
            more = f" and {len(tests) - 3:,} more" if len(tests) > 3 else ""
            return f"{none} Only tests have: {', '.join(f'`{path}`' for path in tests[:3])}{more}."
        if self.base == self.commit:
            return f"{none} That is HEAD itself; to measure commits, set `base` to an earlier one."
        return none


def find_change(job: Job) -> Change:
    history = History(job)
    base = find_base(job, history)
    lines = {path: added_lines(hunks) for path, hunks in changed_code(job.git, base).items()}
    return Change(base, history.head, lines)


def changed_code(git: Git, base: str) -> dict[str, list[Hunk]]:
    untracked = git.names("ls-files", "--others", "--exclude-standard", "--", *_CODE)
    with tempfile.TemporaryDirectory(prefix="mk-", ignore_cleanup_errors=True) as scratch:
        seeing = _also_seeing(git, untracked, Path(scratch)) if untracked else git
        files = parse_patch(seeing("diff", *PATCH_OPTIONS, base, "--", *_CODE))
    # What is not there at all lies outside a sparse checkout, and must be accounted for.
    return {
        path: hunks
        for path, hunks in files.items()
        if is_plain_file(git.root / path) or not os.path.lexists(git.root / path)
    }


def lines_in_pull_request(job: Job, paths: Iterable[str]) -> Callable[[str, int], int | None]:
    """Turns a line of the checkout, often a merge commit, into the pull request's own line."""
    wanted = job.event.pull_request_head if job.event and set(paths) else ""
    head = wanted and History(job).find(wanted)
    if wanted and not head:
        return lambda path, line: None
    files = changed_code(job.git, head) if head else {}
    return lambda path, line: line_before(files.get(path, []), line)


def _also_seeing(git: Git, untracked: list[str], scratch: Path) -> Git:
    """With an index and objects of its own, so that a file moved by hand shows as a rename."""
    if (index := git.own_path("index")).exists():
        shutil.copy2(index, scratch / "index")
    objects = os.fspath(git.own_path("objects").resolve())
    (scratch / "info").mkdir()
    (scratch / "info/alternates").write_text(f"{objects}\n", errors="surrogateescape")
    seeing = git.with_variables(
        GIT_INDEX_FILE=str(scratch / "index"), GIT_OBJECT_DIRECTORY=str(scratch)
    )
    for setting in ("core.safecrlf", "core.splitIndex"):
        seeing = seeing.with_setting(setting, "false")
    # `git add` would match every file against every name.
    names = "".join(f"{path}\0" for path in untracked if not path.endswith("/"))
    seeing("update-index", "--add", "--replace", "-z", "--stdin", stdin=names)
    return seeing
