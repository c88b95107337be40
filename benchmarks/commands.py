"""What has no other tool for a baseline: start-up, shards, and each way into the product."""

import json
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.cases import Case, git
from benchmarks.generated import LIMIT, generate, one_test
from benchmarks.results import Row
from benchmarks.session import Session
from benchmarks.timing import US, RunError, Timed, downloads_only, emptied, time_us, timed
from benchmarks.verdicts import differences, of_ours
from mutant_killer.reports.harvest_file import load_harvest

_ROOT = Path(__file__).parents[1]
_STARTS = 11
_SHARDS = 4
Way = Callable[[Session, Case], tuple[Timed, str]]


def start_up(session: Session) -> None:
    def take(row: Row) -> Row:
        root, logs = generate(session.work, "maven", 1, 2, 1).root, session.logs("start-up")
        (root / "README.md").write_text("Prose.\n")
        command = [*US, *row.case.split()]
        runs = [timed(command, root, logs / "log").seconds for _ in range(_STARTS)]
        note = f"median of {_STARTS}; the slowest took {max(runs):.2f} s"
        return replace(row, ours=median(runs), note=note)

    for arguments in ("--help", "gate --base=HEAD"):
        session.measure(Row("start-up", "generated", arguments), take)


def shards(session: Session) -> None:
    """`ours` is the slowest shard, and the baseline is the unsharded gate."""

    def take(kind: str, size: tuple[int, int, int], row: Row) -> Row:
        case = generate(session.work, kind, *size)
        whole, output = session.gate(case)
        expected, logs = of_ours(output), emptied(output.with_name("shards"))
        seconds = []
        for number in range(1, _SHARDS + 1):
            seconds.append(session.gate(case, f"--shard={number}/{_SHARDS}")[0].seconds)
            shutil.move(output, logs / str(number))
        time_us(["analyze", *sorted(logs.iterdir())], case.root, session.cache, output)
        return replace(
            row,
            ours=max(seconds),
            baseline=whole.seconds,
            mutants=len(expected),
            note=f"the slowest takes {max(seconds) / whole.seconds:.0%}: "
            + ", ".join(f"{each:.1f} s" for each in seconds),
            faults=differences(of_ours(output), expected),
        )

    for kind, large in {"vitest": (8, 10, 10), "maven": (24, 25, 25)}.items():
        size = (2, 1, 1) if session.tiny else large
        session.measure(Row("shards", "generated", _name(kind, size)), partial(take, kind, size))


def plain_timings(session: Session) -> None:
    def take(way: Way, kind: str, size: tuple[int, int, int], row: Row) -> Row:
        run, note = way(session, generate(session.work, kind, *size))
        return replace(row, ours=run.seconds, note=note)

    ways: list[tuple[str, Way, str]] = [
        *(("gate", _gate, kind) for kind in ("maven", "gradle", "pytest", "vitest")),
        ("action", _action, "maven"),
        ("mcp", _mcp, "maven"),
        ("backfill", _backfill, "maven"),
        ("kill", _kill, "maven"),
    ]
    sizes = {"tiny": (1, 2, 1)} if session.tiny else {"small": (1, 2, 1), "large": (10, 20, 20)}
    for group, size in sizes.items():
        for name, way, kind in ways:
            row = Row("commands", group, f"{name}, {_name(kind, size)}")
            session.measure(row, partial(take, way, kind, size))


def _name(kind: str, size: tuple[int, int, int]) -> str:
    return "{0}, {3} new of {2} functions in {1} files".format(kind, *size)


def _gate(session: Session, case: Case) -> tuple[Timed, str]:
    run, output = session.gate(case)
    return run, _measured(output)


def _action(session: Session, case: Case) -> tuple[Timed, str]:
    logs = emptied(session.logs("action"))
    before, after = git(case.root, "rev-parse", "HEAD^", "HEAD").split()
    (logs / "event.json").write_text(json.dumps({"before": before, "after": after}))
    variables = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": "push",
        "GITHUB_EVENT_PATH": logs / "event.json",
        "GITHUB_OUTPUT": logs / "outputs",
        "GITHUB_STEP_SUMMARY": logs / "summary.md",
        "GITHUB_WORKSPACE": case.root,
        "INPUT_CACHE-DIR": session.cache,
        "INPUT_OUTPUT": logs / "ours",
    }
    for name in ("outputs", "summary.md"):
        (logs / name).touch()
    downloads_only(session.cache)
    command = [sys.executable, str(_ROOT / "entrypoint.py")]
    env = {name: str(value) for name, value in variables.items()}
    return timed(command, case.root, logs / "log", codes=(0, 1), env=env), _measured(logs / "ours")


def _mcp(session: Session, case: Case) -> tuple[Timed, str]:
    logs = emptied(session.logs("mcp"))
    downloads_only(session.cache)
    flags = [f"--cache-dir={session.cache}", f"--output={logs / 'ours'}"]
    command = [sys.executable, "-m", "benchmarks.mcp_client", *flags]
    run = timed(command, case.root, logs / "log", env={"PYTHONPATH": str(_ROOT)})
    return run, f"{_measured(logs / 'ours')}; the client's start is included"


def _backfill(session: Session, case: Case) -> tuple[Timed, str]:
    return _write_tests(session, case, "backfill", "--dry-run")


def _kill(session: Session, case: Case) -> tuple[Timed, str]:
    return _write_tests(session, case, "kill", str(session.gate(case)[1]))


def _write_tests(session: Session, case: Case, *arguments: str) -> tuple[Timed, str]:
    """A server on loopback answers for Claude at once, so the model's time is left out."""
    sys.path.append(str(_ROOT / "tests"))
    fake = import_module("support.anthropic_server")

    def reply(request: Any) -> Any:
        file = int(re.findall(r"mutants of \S+?(\d+)\.", request.prompt)[0])
        # A Java function takes seven lines, and the first one's boundary is on line 5.
        lines = map(int, re.findall(r"^Mutant \d+, line (\d+)", request.prompt, re.M))
        tests = (one_test(case.project, file, (line - 4) // 7, LIMIT) for line in lines)
        return fake.answer(*map(fake.draft, tests))

    output = session.logs(case.root.name) / arguments[0]
    with fake.AnthropicServer(reply) as claude:
        command = [*arguments, "--threshold=100"]
        run = time_us(command, case.root, session.cache, output, claude.environment)
    if not (proven := sum(len(proposal.tests) for proposal in load_harvest(output).proposals)):
        raise RunError(f"No test was proven; see {run.log}")
    return run, f"{proven} tests proven"


def _measured(output: Path) -> str:
    if not (mutants := of_ours(output)):
        raise RunError(f"Nothing was mutated; see {output}")
    return f"{len(mutants)} mutants"
