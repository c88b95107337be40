import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from mutant_killer.core.writing import BudgetError
from mutant_killer.writer.budget import Budget
from support.anthropic_server import answer, draft

GOOD = answer(draft("it('accepts 18')"))


def test_the_token_budget_holds_across_threads(start, brief):
    writer, claude = start(lambda _: replace(GOOD, output_tokens=20_000), token_budget=100_000)

    def ask_until_refused(_):
        conversation = writer.converse(brief)
        try:
            while True:
                conversation.ask("Again.")
        except BudgetError as error:
            return str(error), conversation.usage.total

    with ThreadPoolExecutor(6) as threads:
        endings, shares = zip(*threads.map(ask_until_refused, range(6)), strict=True)

    assert all("`token-budget` of 100,000" in ending for ending in endings)
    assert 90_000 < claude.tokens <= 100_000
    assert sum(shares) == writer.usage.total == claude.tokens


def test_a_budget_too_small_for_one_request_spends_nothing(start, brief):
    writer, claude = start(token_budget=3_000)
    with pytest.raises(BudgetError, match="token-budget"):
        writer.converse(brief).ask()
    assert not claude.requests


def test_conversations_overlap(start, brief):
    both_asking = threading.Barrier(2, timeout=60)

    def reply(_):
        both_asking.wait()
        return GOOD

    writer, _ = start(reply)
    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(lambda _: writer.converse(brief).ask().drafts, range(2)))


def test_stopping_ends_a_silent_stream_and_all_later_asking(start, brief):
    writer, claude = start([replace(GOOD, mishap="stall")])
    with ThreadPoolExecutor(1) as threads:
        asking = threads.submit(writer.converse(brief).ask)
        assert claude.stalled.wait(60)
        writer.stop()
        assert isinstance(asking.exception(60), BudgetError)
    with pytest.raises(BudgetError, match="stopped"):
        writer.converse(brief).ask()
    assert len(claude.requests) == 1


def test_the_deadline_ends_a_silent_stream(start, brief):
    writer, _ = start([replace(GOOD, mishap="stall")], deadline=time.monotonic() + 0.2)
    with pytest.raises(BudgetError, match="time limit"):
        writer.converse(brief).ask()


def test_stopping_ends_a_wait():
    budget = Budget(1, time.monotonic() + 1_000)
    threading.Timer(0.02, budget.stop).start()
    with pytest.raises(BudgetError, match="stopped"):
        budget.sleep(500)
