import json
from dataclasses import replace

import pytest

from mutant_killer.core.writing import Answer, Doubt, Draft, Opinion
from mutant_killer.writer.conversation import MOST_TOOL_ROUNDS
from support.anthropic_server import KEY, Reply, answer, draft, error, opinion, text, tool_call

GOOD = answer(draft("it('accepts 18')"))


def test_an_answer_gives_drafts_and_opinions(start, brief):
    row = draft("[18, true]", imports="import x", container=["age"], extends="is %s", why="Edge.")
    said = [opinion(2, "looks_wrong", "Odd."), opinion(0), opinion(3)]
    writer, _ = start([answer(row, draft(" "), *said)])

    assert writer.converse(brief).ask() == Answer(
        (Draft("[18, true]", "import x", ("age",), "is %s", "Edge."),),
        (Opinion(brief.mutants[1], Doubt.LOOKS_WRONG, "Odd."),),
    )


def test_feedback_extends_a_cached_history_that_keeps_its_thinking(start, brief):
    writer, claude = start([tool_call("list"), GOOD, GOOD])
    conversation = writer.converse(brief)
    conversation.ask()
    conversation.ask(f"First words. {'x' * 100_000} Last words.")

    before, after = (request.body for request in claude.requests[1:])
    assert after["messages"][:3] == before["messages"]
    assert [block["type"] for block in after["messages"][3]["content"]] == ["thinking", "text"]
    assert after["system"][0]["cache_control"] == after["cache_control"] == {"type": "ephemeral"}
    feedback = claude.requests[2].last
    assert (feedback[:12], feedback[-11:]) == ("First words.", "Last words.")
    assert len(feedback) < 17_000
    assert conversation.usage == writer.usage
    assert writer.usage.total == claude.tokens
    assert writer.usage.cache_read > 0


@pytest.mark.parametrize(
    ("reply", "requests", "problem"),
    [
        (Reply(stop_reason="refusal"), 1, "refused"),
        (Reply(stop_reason="model_context_window_exceeded"), 1, "too long"),
        (error(400, "prompt is too long: 1000001 tokens > 1000000 maximum"), 1, "too long"),
        (error(413), 1, "too long"),
        (answer(), 1, "no test"),
        (replace(GOOD, stop_reason="max_tokens"), 2, "cut off"),
        (replace(GOOD, stop_reason="schema_enforcement_failed"), 2, "required form"),
        (replace(tool_call("list"), stop_reason="schema_enforcement_failed"), 2, "required form"),
        (text('{"tests": "none"}'), 2, "required form"),
    ],
)
def test_an_unusable_reply_is_a_problem_of_that_conversation(
    start, brief, reply, requests, problem
):
    writer, claude = start(lambda _: reply)
    answered = writer.converse(brief).ask()

    assert problem in answered.problem
    assert not answered.drafts
    assert [request.turn for request in claude.requests] == [0] * requests


def test_a_cut_off_reply_is_asked_for_again_shorter(start, brief):
    writer, claude = start([text('{"tests": [', stop_reason="max_tokens"), GOOD])

    assert writer.converse(brief).ask().drafts
    assert "shorter" in claude.requests[1].last


def test_a_model_that_keeps_looking_around_is_made_to_answer(start, brief):
    writer, claude = start(
        lambda request: GOOD if request.body["tool_choice"]["type"] == "none" else tool_call("list")
    )

    assert writer.converse(brief).ask().drafts
    assert len(claude.requests) == MOST_TOOL_ROUNDS + 1


def test_no_secret_is_sent_even_where_a_cut_would_halve_it(start, brief, repo):
    straddling = f"{'x' * 485}{KEY}{'x' * 2000}"
    repo.write("notes.txt", straddling).write("prompts/system.md", KEY).commit()
    looks = [tool_call("read", path="notes.txt"), tool_call("search", text=KEY[:5])]
    writer, claude = start([*looks, GOOD, GOOD], prompt_dir="prompts")
    mutant = brief.mutants[0]._replace(code=KEY, original=KEY, description=KEY)
    conversation = writer.converse(
        replace(brief, source=straddling, test_code=straddling, mutants=(mutant,), libraries=(KEY,))
    )
    conversation.ask()
    conversation.ask(f"Expected {KEY}")

    assert KEY[:10] not in json.dumps(claude.requests[-1].body)
    assert claude.requests[2].last == "Nothing found."
    assert claude.requests[-1].last == "Expected ***"
