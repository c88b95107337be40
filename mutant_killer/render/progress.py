"""Progress on standard error: a live line on a terminal, and a few plain lines in a log."""

import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from mutant_killer.render.inert import one_line
from mutant_killer.render.screen import Screen

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LOG_LINES = 30
_SECONDS_BEFORE_A_STAGE_IS_LOGGED_AGAIN = 60


class TerminalProgress:
    def __init__(self, verbose: bool = False, clock: Callable[[], float] = time.monotonic) -> None:
        self._verbose = verbose
        self._clock = clock
        self._screen = Screen(sys.stderr)
        self._live: Progress | None = None
        self._stage = ""
        # Projects that run side by side report from threads of their own.
        self._lock = threading.Lock()
        self._last_line = clock()
        self._quiet_until: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def stage(self, text: str) -> None:
        self._stage = one_line(text)
        if not self._screen.is_terminal:
            now = self._clock()
            if self._verbose or now >= self._quiet_until.get(text, now):
                self._quiet_until[text] = now + _SECONDS_BEFORE_A_STAGE_IS_LOGGED_AGAIN
                self._log(self._stage)
            return
        with self._lock:
            live = self._live = self._live or self._start_live()
            for task in live.task_ids:
                live.remove_task(task)
            live.add_task(self._screen.clean(self._stage), total=None)

    def advance(self, done: int, total: int) -> None:
        if self._live:
            with self._lock:
                for task in self._live.task_ids:
                    self._live.update(task, completed=done, total=total)
        elif self._clock() - self._last_line >= _SECONDS_BETWEEN_LOG_LINES:
            self._log(f"{self._stage}: {done:,} of {total:,}")

    def detail(self, line: str) -> None:
        if self._verbose:
            self._screen.line((f"  | {line}", "dim"))

    def _log(self, text: str) -> None:
        self._last_line = self._clock()
        self._screen.line(text)

    def _start_live(self) -> "Progress":
        from rich import progress

        live = progress.Progress(
            progress.SpinnerColumn("line", finished_text=" "),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TaskProgressColumn("{task.completed:,}/{task.total:,}"),
            progress.TimeElapsedColumn(),
            console=self._screen.console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        live.start()
        return live
