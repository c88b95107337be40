"""The results file, one JSON line for each measurement, and the tables made from it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from mutant_killer.core.result import group


@dataclass(frozen=True)
class Row:
    part: str
    group: str
    case: str
    ours: float = 0
    baseline: float = 0
    """In seconds, as is `ours`. It is 0 for a plain timing."""
    capped: bool = False
    """The baseline was stopped, so the ratio is a lower bound."""
    mutants: int | None = None
    note: str = ""
    faults: Sequence[str] = ()

    @property
    def ratio(self) -> float:
        return self.baseline / self.ours


def load(file: Path) -> list[Row]:
    """A later row replaces an earlier one of the same part and case."""
    lines = file.read_text().splitlines() if file.exists() else []
    rows = (Row(**json.loads(line)) for line in lines)
    return list({(row.part, row.case): row for row in rows}.values())


def append(file: Path, row: Row) -> None:
    with file.open("a") as lines:
        lines.write(json.dumps(asdict(row)) + "\n")
    print(row.part, *_cells(row), *row.faults[:10], sep=" | ", flush=True)


def tables(rows: Sequence[Row]) -> Iterator[str]:
    """The means leave out failed cases, and changes with no mutant, which would flatter us."""
    compared = [row for row in rows if row.baseline and row.mutants != 0 and not row.faults]
    sets = sorted(group(compared, lambda row: (row.part, row.group)).items())
    yield from _table(
        ("Part", "Group", "Cases", "Geometric mean", "Worst case"),
        ((*names, len(own), *_summary(own)) for names, own in sets),
    )
    for part, own in sorted(group(rows, lambda row: row.part).items()):
        yield f"\n### {part}\n"
        yield from _table(
            ("Group", "Case", "Mutants", "Ours", "Baseline", "Ratio", "Note"),
            map(_cells, sorted(own, key=lambda row: (row.group, row.case))),
        )


def _summary(rows: Sequence[Row]) -> tuple[str, str]:
    mean, worst = geometric_mean(row.ratio for row in rows), min(rows, key=lambda row: row.ratio)
    bounded = any(row.capped for row in rows)
    return _times(mean, bounded), f"{_times(worst.ratio, worst.capped)} ({worst.case})"


def _cells(row: Row) -> tuple[object, ...]:
    against = (
        (f"{'>' * row.capped}{row.baseline:.2f} s", _times(row.ratio, row.capped))
        if row.baseline
        else ("", "")
    )
    note = f"**FAILED** ({len(row.faults)}): {row.faults[0]}" if row.faults else row.note
    mutants = "" if row.mutants is None else row.mutants
    return row.group, row.case, mutants, f"{row.ours:.2f} s", *against, note


def _times(ratio: float, bounded: bool) -> str:
    return f"{'>' * bounded}{ratio:.2f}x"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        words = (" ".join(str(cell).replace("|", r"\|").split()) for cell in cells)
        yield f"| {' | '.join(words)} |"
