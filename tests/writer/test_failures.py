import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from mutant_killer.core.errors import InputError, ToolError
from mutant_killer.core.writing import BudgetError
from mutant_killer.writer.api import ATTEMPTS
from mutant_killer.writer.budget import Budget
from support.anthropic_server import KEY, answer, draft, error

GOOD = answer(draft("it('accepts 18')"))


def test_passing_failures_are_tried_again_and_their_tokens_counted(start, brief):
    broken = [replace(GOOD, mishap=mishap) for mishap in ("hang up", "drop", "end", "error")]
    writer, claude = start([error(429), error(500), error(529), *broken, GOOD])

    assert len(writer.converse(brief).ask().drafts) == 1
    assert all(request == claude.requests[0] for request in claude.requests)
    assert claude.tokens <= writer.usage.total < claude.tokens * 1.1


def test_the_servers_wait_is_obeyed(start, brief, monkeypatch):
    waits = []
    monkeypatch.setattr(Budget, "sleep", lambda _, seconds: waits.append(seconds))
    past = formatdate(0, usegmt=True)
    asked = [{"retry_after": 17}, {"retry_after_ms": 250}, {"retry_after": past}]
    writer, _ = start([*(error(429, **wait) for wait in asked), GOOD])
    writer.converse(brief).ask()

    assert waits == [17, 0.25, 0]


def test_a_wait_past_the_time_limit_is_not_begun(start, brief):
    writer, _ = start([error(429, retry_after=500)], deadline=time.monotonic() + 400)
    with pytest.raises(BudgetError, match="time limit"):
        writer.converse(brief).ask()


@pytest.mark.parametrize(
    ("reply", "requests", "kind", "words"),
    [
        (error(400, "Your credit balance is too low"), 1, ToolError, "out of credit"),
        (error(402), 1, ToolError, "out of credit"),
        (error(429, code="enforced_spend_limit_reached"), 1, ToolError, "spending limit"),
        (error(400, f"Bad {KEY}"), 1, ToolError, "HTTP 400"),
        (error(401), 1, InputError, "ANTHROPIC_API_KEY"),
        (error(403), 1, InputError, "may not use claude-sonnet"),
        (error(404), 1, InputError, "does not know the model"),
        (error(429, retry_after=86400), 1, ToolError, "rate limit"),
        (error(503, x_should_retry="false"), 1, ToolError, "HTTP 503"),
        (error(529), ATTEMPTS, ToolError, "overloaded"),
        (replace(GOOD, mishap="end"), ATTEMPTS, ToolError, "No whole answer"),
    ],
)
def test_a_lasting_failure_names_its_cause(start, brief, reply, requests, kind, words):
    writer, claude = start(lambda _: reply)
    with pytest.raises(kind, match=words) as raised:
        writer.converse(brief).ask()

    assert len(claude.requests) == requests
    assert raised.value.details
    assert KEY not in raised.value.details


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"env": {"ANTHROPIC_API_KEY": f" {KEY}\n"}},
        {"env": {"ANTHROPIC_API_KEY": "", "ANTHROPIC_AUTH_TOKEN": KEY}},
        {"env": {"ANTHROPIC_API_KEY": "another"}, "anthropic_api_key": KEY},
        {"server": {"gateway": True}},
    ],
)
def test_the_check_passes_for_free(start, brief, given):
    writer, claude = start([GOOD], **given)
    writer.check()

    assert (claude.requests, writer.usage.total) == ([], 0)
    assert writer.converse(brief).ask().drafts


@pytest.mark.parametrize(
    ("given", "kind", "words"),
    [
        ({"env": {"ANTHROPIC_API_KEY": ""}}, InputError, "needs an Anthropic API key"),
        ({"env": {"ANTHROPIC_API_KEY": "sk-ant\nrest"}}, InputError, "line break"),
        ({"env": {"ANTHROPIC_API_KEY": "sk-ant-wrong"}}, InputError, "did not accept the API key"),
        ({"env": {"ANTHROPIC_BASE_URL": "127.0.0.1:1"}}, InputError, "not a web address"),
        ({"model": "claude-sonet-5-6"}, InputError, "no model .* such as claude-sonnet-5-6"),
        ({"model": "claude-sonnet-4-20250514"}, InputError, "retired.* such as claude-sonnet-5-6"),
        ({"server": {"has_credit": False}}, ToolError, "out of credit"),
    ],
)
def test_the_check_finds_a_setup_that_cannot_work(start, given, kind, words):
    with pytest.raises(kind, match=words):
        start(**given)[0].check()


def test_the_check_names_a_server_that_cannot_be_reached(start):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        writer, _ = start(env={"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}"})
        with pytest.raises(ToolError, match=r"from 127\.0\.0\.1.*ANTHROPIC_BASE_URL"):
            writer.check()
