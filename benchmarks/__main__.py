"""python -m benchmarks WORK choose|run|tables"""

import argparse
import sys
from pathlib import Path

from benchmarks import commands, results
from benchmarks.cases import choose
from benchmarks.gates import gates
from benchmarks.large_reports import analyze
from benchmarks.proving import proving
from benchmarks.session import Session

PARTS = {
    "gates": gates,
    "proving": proving,
    "start-up": commands.start_up,
    "analyze": analyze,
    "shards": commands.shards,
    "commands": commands.plain_timings,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("work", type=Path, help="the folder for cases, caches, logs and results")
    steps = parser.add_subparsers(dest="step", required=True)
    add = steps.add_parser("choose", help="add a checkout's commits as cases").add_argument
    add("checkout", type=Path)
    add("--test", required=True, help="a shell command that installs and tests a fresh clone")
    add("--stryker", default="{}", help='its Stryker options, such as {"testRunner": "jest"}')
    add("--group", default="main")
    add("--count", type=int, default=5)
    add = steps.add_parser("run", help="measure what has no result yet").add_argument
    add("parts", nargs="+", choices=PARTS)
    add("--only", default="", help='a regular expression, sought in "PART GROUP CASE"')
    add("--again", action="store_true", help="also measure what has a result")
    add("--cap", type=float, default=20, help="stop a baseline at this multiple of our time")
    add("--tiny", action="store_true", help="try the harness on tiny generated projects")
    steps.add_parser("tables", help="print the results as Markdown")
    return parser


def main() -> None:
    given = _parser().parse_args()
    work = given.work.resolve()
    if given.step == "choose":
        choose(given.checkout.resolve(), work, given.group, given.count, given.test, given.stryker)
        return
    if given.step == "tables":
        rows = results.load(work / "results.jsonl")
        print(*results.tables(rows), sep="\n")
        faulty = [row for row in rows if row.faults]
    else:
        session = Session(work, given.only, given.again, given.cap, given.tiny)
        for part in given.parts:
            PARTS[part](session)
        if not session.asked:
            sys.exit("Nothing matches --only.")
        faulty = session.faulty()
    if faulty:
        sys.exit("Failed: " + ", ".join(f"{row.part} {row.case}" for row in faulty))


if __name__ == "__main__":
    main()
