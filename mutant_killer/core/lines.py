"""Sets of line numbers: which mutants they hold, and how they are named."""

from collections.abc import Iterable
from itertools import groupby

from mutant_killer.core.mutant import Mutant

_MOST_RUNS_NAMED = 12


def touches(mutant: Mutant, lines: frozenset[int]) -> bool:
    """Whether one of the lines lies in the mutant's span. A block has only its first line."""
    last = mutant.line if mutant.empties_block else max(mutant.line, mutant.end_line)
    return not lines.isdisjoint(range(mutant.line, last + 1))


def runs_of(lines: Iterable[int]) -> list[range]:
    numbered = groupby(enumerate(sorted(set(lines))), lambda pair: pair[1] - pair[0])
    runs = ([line for _, line in run] for _, run in numbered)
    return [range(run[0], run[-1] + 1) for run in runs]


def name_lines(lines: Iterable[int]) -> str:
    """Such as "line 3" or "lines 3-5, 9"."""
    runs = runs_of(lines)
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = sum(map(len, runs[_MOST_RUNS_NAMED:]))
    noun = "line" if sum(map(len, runs)) == 1 else "lines"
    return f"{noun} {', '.join(names[:_MOST_RUNS_NAMED])}" + (f" and {more} more" if more else "")
