"""Mutating many files a slice at a time, so that the time limit costs only the last slice."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from hashlib import sha256
from typing import NamedTuple

from mutant_killer.core.errors import TimeLimitError
from mutant_killer.system.process import LoggedShell

# The first slice is sized for a slow suite; the later ones by how the one before went.
_FIRST_LINES_PER_SECOND = 0.5
_MOST_GROWTH = 4


class Item(NamedTuple):
    path: str
    project: object
    lines: int


def in_slices(
    shell: LoggedShell,
    items: Iterable[Item],
    mutate: Callable[[Sequence[Item]], None],
    until: float,
    has_enough: Callable[[], bool] = lambda: True,
    may_find_nothing: bool = False,
) -> list[Item]:
    """Goes on past `until` while it has not enough. Returns what there was no time for."""
    # With no cache, another day still starts with other files.
    waiting = sorted(
        items, key=lambda item: sha256(f"{date.today()}{item.path!r}".encode()).digest()
    )
    deadline, at_first = shell.deadline, len(waiting)
    size = (until - time.monotonic()) * _FIRST_LINES_PER_SECOND
    while waiting:
        part, started = list(_slice(waiting, size)), time.monotonic()
        try:
            with shell.until(until if has_enough() else deadline):
                mutate(part)
        except TimeLimitError:
            if len(waiting) == at_first and not may_find_nothing:
                raise
            break
        done = set(part)
        waiting = [item for item in waiting if item not in done]
        now = time.monotonic()
        rate = sum(item.lines for item in part) / (now - started)
        size = min(size * _MOST_GROWTH, rate * ((until if now < until else deadline) - now) / 2)
    return waiting


def _slice(waiting: Sequence[Item], lines: float) -> Iterator[Item]:
    """At least one file, and all of one project."""
    for item in waiting:
        if item.project == waiting[0].project:
            yield item
            if (lines := lines - item.lines) <= 0:
                return
