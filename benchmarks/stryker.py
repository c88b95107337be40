"""The StrykerJS baselines: whole changed files, and line ranges as one would write them."""

import glob
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.timing import CORES, Timed, emptied, timed
from benchmarks.verdicts import Verdicts, of_stryker
from mutant_killer.core.lines import runs_of
from mutant_killer.engines.strykerjs.packages import major
from mutant_killer.engines.strykerjs.toolkit import _FOR_NODE, SCOPE

_JOURNAL = Path(__file__).with_name("glue") / "journal.mjs"
_RUNNERS = ("vitest", "jest", "mocha")


def whole_files(case: Case, tools: Path, logs: Path, cap: float | None) -> tuple[Timed, Verdicts]:
    return _run(case, tools, logs / "files", [glob.escape(path) for path in case.changed], cap)


def line_ranges(case: Case, tools: Path, logs: Path, cap: float | None) -> tuple[Timed, Verdicts]:
    ranges = [
        f"{glob.escape(path)}:{run[0]}-{run[-1]}"
        for path, lines in case.changed.items()
        for run in runs_of(lines)
    ]
    return _run(case, tools, logs / "ranges", ranges, cap)


def _run(
    case: Case, tools: Path, folder: Path, mutate: Sequence[str], cap: float | None
) -> tuple[Timed, Verdicts]:
    own, modules = json.loads(case.stryker), _installed(tools, case.root)
    options = {
        "mutate": mutate,
        "plugins": [f"{SCOPE}/{own['testRunner']}-runner", str(_JOURNAL)],
        "reporters": ["journal"],
        "coverageAnalysis": "perTest",
        "concurrency": CORES,
        "inPlace": True,
        "tempDirName": str(folder / "backup"),
        # A runner that checks types would refuse the instrumented files.
        "disableTypeChecks": f"{{{','.join(map(glob.escape, case.changed))},}}",
    }
    (config := emptied(folder) / "stryker.json").write_text(json.dumps(options | own))
    journal = folder / "journal"
    run = timed(
        [modules / ".bin/stryker", "run", config],
        case.root,
        folder.with_suffix(".log"),
        cap=cap,
        env={"JOURNAL": str(journal)},
    )
    return run, of_stryker(journal, case.root, case.changed) if journal.exists() else {}


def _installed(tools: Path, root: Path) -> Path:
    """The release that we would bring, beside links to the project's own test runner."""
    node = major(subprocess.check_output(["node", "--version"], text=True))
    version = next(release for oldest, release in _FOR_NODE.items() if node >= oldest)
    modules = tools / f"stryker-{version}/node_modules"
    if not (modules / ".bin/stryker").exists():
        names = (f"{SCOPE}/{n}@{version}" for n in ("core", *(f"{r}-runner" for r in _RUNNERS)))
        command = ["npm", "install", "--legacy-peer-deps", "--prefix=.", *names]
        timed(command, emptied(modules.parent), tools / "stryker.log")
    for name in (*_RUNNERS, "typescript"):
        (modules / name).unlink(missing_ok=True)
        if (own := root / "node_modules" / name).exists():
            (modules / name).symlink_to(own.resolve())
    return modules
