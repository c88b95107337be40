"""Requests to Anthropic's API: retried, counted, and given up when the budget says so."""

import json
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

from anthropic import Anthropic, APIError, APIStatusError, Timeout
from anthropic.types import Message
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from mutant_killer.core.errors import ExplainedError
from mutant_killer.core.writing import Usage
from mutant_killer.writer import failures
from mutant_killer.writer.budget import Budget
from mutant_killer.writer.failures import BrokenStreamError, TooLongError

Value = TypeVar("Value")

# About two minutes of waiting in all, which outlasts a per-minute rate limit.
ATTEMPTS = 8
BACKOFF = wait_exponential(max=60) + wait_random(0, 1)
_LONGEST_ASKED_WAIT = 600
_LONGEST_SILENCE = 300.0
_LONGEST_CONNECT = 20.0
# On the low side for code, so that a request's size is rather guessed too high.
_BYTES_PER_TOKEN = 3


class Api:
    def __init__(
        self, client: Anthropic, model: str, budget: Budget, blank: Callable[[str], str]
    ) -> None:
        self.client = client
        self.model = model
        self.most_output_tokens = 32_000
        self._budget = budget
        self._blank = blank

    def send(self, request: Mapping[str, Any], spend: Callable[[Usage], None]) -> Message:
        """`spend` hears of every attempt's tokens, those of a broken stream too."""
        try:
            return self._retrying(ATTEMPTS)(self._attempt, request, spend)
        except (APIError, BrokenStreamError) as error:
            if isinstance(error, APIStatusError) and failures.is_too_long(error):
                raise TooLongError from error
            raise self.explain(error) from error

    def look_up(self, call: Callable[[Anthropic], Value]) -> Value:
        """For the requests that cost nothing. Raises the SDK's own errors."""
        return self._retrying(ATTEMPTS // 2)(lambda: self._while_allowed(call))

    def explain(self, error: APIError | BrokenStreamError) -> ExplainedError:
        words = self._blank(failures.words_of(error))
        return failures.explain(error, self.client.base_url.host, self.model, words)

    def _retrying(self, attempts: int) -> Retrying:
        def wait(state: RetryCallState) -> float:
            asked = failures.asked_wait(state.outcome.exception() if state.outcome else None)
            return BACKOFF(state) if asked is None else asked

        def is_worth_it(error: BaseException) -> bool:
            soon = (failures.asked_wait(error) or 0) <= _LONGEST_ASKED_WAIT
            return soon and failures.is_passing(error)

        return Retrying(
            retry=retry_if_exception(is_worth_it),
            stop=stop_after_attempt(attempts),
            wait=wait,
            sleep=self._budget.sleep,
            reraise=True,
        )

    def _attempt(self, request: Mapping[str, Any], spend: Callable[[Usage], None]) -> Message:
        so_far: Message | None = None

        def stream(client: Anthropic) -> None:
            nonlocal so_far
            with client.messages.stream(model=self.model, max_tokens=most, **request) as events:
                for event in events:
                    if event.type == "message_start":
                        so_far = events.current_message_snapshot
                    self._budget.seconds_left()

        with self._budget.reserve(_guess_tokens(request), self.most_output_tokens) as most:
            try:
                self._while_allowed(stream)
            except ValueError as error:  # The SDK could not parse the stream.
                raise BrokenStreamError("The reply was garbled.") from error
            finally:
                if so_far:
                    self._budget.spend(usage := _usage_of(so_far))
                    spend(usage)
        if not so_far or not so_far.stop_reason:
            raise BrokenStreamError("The reply ended early.")
        return so_far

    def _while_allowed(self, call: Callable[[Anthropic], Value]) -> Value:
        """A read from a silent server cannot be interrupted, so a thread of its own does it."""
        silence = min(self._budget.seconds_left() + 1, _LONGEST_SILENCE)
        timeout = Timeout(silence, connect=min(silence, _LONGEST_CONNECT))
        outcome: Future[Value] = Future()

        def work() -> None:
            try:
                outcome.set_result(call(self.client.with_options(timeout=timeout)))
            except Exception as error:
                outcome.set_exception(error)
            self._budget.wake()

        threading.Thread(target=work, daemon=True).start()
        self._budget.wait_for(outcome.done)
        return outcome.result()


def _guess_tokens(value: object) -> int:
    text = json.dumps(value, ensure_ascii=False, default=lambda block: block.to_dict())
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN


def _usage_of(message: Message) -> Usage:
    told = message.usage
    # The count of output comes with the stop reason, so a broken stream's must be guessed.
    output = told.output_tokens if message.stop_reason else _guess_tokens(message.content)
    return Usage(
        input=told.input_tokens or 0,
        output=output or 0,
        cache_read=told.cache_read_input_tokens or 0,
        cache_write=told.cache_creation_input_tokens or 0,
    )
