"""Measures what Claude's tests yield, and what a kill costs. It spends real tokens.

    python benchmarks/backfill_yield.py CHECKOUT... [-- BACKFILL FLAGS]

Each checkout gets one dry run with an empty cache, so no earlier failure is passed over.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mutant_killer.reports.harvest_file import load_harvest

COLUMNS = (
    "Project",
    "Model",
    "Tests",
    "Kills",
    "Missed",
    "Doubted",
    "Yield",
    "Tokens/kill",
    "Time",
)


def measure(checkout: Path, flags: list[str]) -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = ["--output", f"{scratch}/output", "--cache-dir", f"{scratch}/cache"]
        command = [sys.executable, "-m", "mutant_killer", "backfill", "--dry-run", *folders]
        started = time.monotonic()
        done = subprocess.run(
            [*command, "--threshold", "100", *flags], cwd=checkout, stdout=subprocess.DEVNULL
        )
        seconds = time.monotonic() - started
        if done.returncode:
            sys.exit(done.returncode)
        harvest = load_harvest(Path(scratch, "output"))
    tests = sum(len(proposal.tests) for proposal in harvest.proposals)
    kills = sum(len(proposal.kills) for proposal in harvest.proposals)
    missed, doubted = len(harvest.misses), len(harvest.opinions)
    share = f"{kills / (kills + missed + doubted):.0%}" if kills else "0%"
    cost = f"{harvest.usage.total // kills:,}" if kills else "n/a"
    return (
        checkout.name,
        harvest.model,
        tests,
        kills,
        missed,
        doubted,
        share,
        cost,
        f"{seconds:.0f} s",
    )


def main(arguments: list[str]) -> None:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    checkouts = [Path(argument).resolve() for argument in arguments[:split]]
    if not checkouts or not all(map(Path.is_dir, checkouts)):
        sys.exit(__doc__)
    print("|", " | ".join(COLUMNS), "|\n|" + "---|" * len(COLUMNS))
    for checkout in checkouts:
        print("|", " | ".join(map(str, measure(checkout, arguments[split + 1 :]))), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
