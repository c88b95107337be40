"""One run of the harness: its folders, what is left to measure, and the recording of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from benchmarks import results
from benchmarks.cases import Case
from benchmarks.results import Row
from benchmarks.timing import RunError, Timed, time_us


@dataclass(frozen=True)
class Session:
    work: Path
    only: str
    again: bool
    cap: float
    """A baseline is stopped at this multiple of our time."""
    tiny: bool

    @property
    def file(self) -> Path:
        return self.work / ("tiny.jsonl" if self.tiny else "results.jsonl")

    @property
    def cache(self) -> Path:
        return self.work / "cache"

    @property
    def tools(self) -> Path:
        return self.work / "tools"

    @cached_property
    def asked(self) -> set[tuple[str, str]]:
        return set()

    def logs(self, name: str) -> Path:
        (folder := self.work / "logs" / name).mkdir(parents=True, exist_ok=True)
        return folder

    def gate(self, case: Case, *flags: str) -> tuple[Timed, Path]:
        case.reset()
        output = self.logs(case.root.name) / "ours"
        return time_us(["gate", "--base=HEAD^", *flags], case.root, self.cache, output), output

    def measure(self, row: Row, take: Callable[[Row], Row]) -> None:
        """`take` fills in the row, unless an earlier run did so without a fault."""
        if not re.search(self.only, f"{row.part} {row.group} {row.case}"):
            return
        self.asked.add(key := (row.part, row.case))
        done = {(old.part, old.case) for old in results.load(self.file) if not old.faults}
        if self.again or key not in done:
            try:
                row = take(row)
            except (RunError, FileNotFoundError) as error:
                row = replace(row, faults=[str(error)])
            results.append(self.file, row)

    def faulty(self) -> list[Row]:
        rows = results.load(self.file)
        return [row for row in rows if row.faults and (row.part, row.case) in self.asked]
