"""The tokens and the time that all conversations share."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mutant_killer.core.writing import BudgetError, Usage

# Thinking counts as output, so a request with less room would only buy a cut-off reply.
_FEWEST_OUTPUT_TOKENS = 2_000
_LONGEST_WAIT = 60.0


class Budget:
    def __init__(self, tokens: int, deadline: float) -> None:
        self.usage = Usage()
        self._tokens = tokens
        self._deadline = deadline
        self._reserved = 0
        self._stopped = False
        self._changed = threading.Condition()

    def seconds_left(self) -> float:
        """Raises BudgetError when there are none."""
        if self._stopped:
            raise BudgetError("The asking was stopped.")
        if (left := self._deadline - time.monotonic()) <= 0:
            raise BudgetError("The time limit was reached.")
        return left

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def wake(self) -> None:
        """Makes every `wait_for` look at its condition again."""
        with self._changed:
            self._changed.notify_all()

    def wait_for(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            while not condition():
                self._changed.wait(min(self.seconds_left(), _LONGEST_WAIT))

    def sleep(self, seconds: float) -> None:
        if seconds >= self.seconds_left():
            raise BudgetError("The time limit would pass before the API can be asked again.")
        until = time.monotonic() + seconds
        with self._changed:
            while (left := until - time.monotonic()) > 0:
                self._changed.wait(min(self.seconds_left(), left))

    def spend(self, usage: Usage) -> None:
        with self._changed:
            self.usage += usage

    @contextmanager
    def reserve(self, input_tokens: int, output_tokens: int) -> Iterator[int]:
        """Sets a request's most aside while it runs. Yields how much output it may ask for."""

        def room() -> int:
            return self._tokens - self.usage.total - self._reserved - input_tokens

        with self._changed:
            # Requests under way seldom use all that they set aside.
            self.wait_for(lambda: room() >= output_tokens or not self._reserved)
            self.seconds_left()
            if room() < min(_FEWEST_OUTPUT_TOKENS, output_tokens):
                raise BudgetError(
                    f"The `token-budget` of {self._tokens:,} has no room for another request."
                )
            allowed = min(output_tokens, room())
            self._reserved += input_tokens + allowed
        try:
            yield allowed
        finally:
            with self._changed:
                self._reserved -= input_tokens + allowed
                self._changed.notify_all()
