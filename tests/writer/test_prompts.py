import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutant_killer.core.errors import InputError
from mutant_killer.writer.excerpts import excerpt
from mutant_killer.writer.placeholders import NAMES, placeholder_values
from mutant_killer.writer.reply import MutantOpinion, NewTest
from support.anthropic_server import answer, draft
from support.repo import ROOT


@pytest.fixture
def sent(start):
    def sent(brief, **settings):
        writer, claude = start([answer(draft("it()"))], **settings)
        writer.converse(brief).ask()
        return claude.requests[0]

    return sent


def test_claude_sees_the_code_the_mutants_the_tests_and_the_libraries(sent, brief):
    prompt = sent(brief).prompt

    assert "2|   return n >= 18;" in prompt
    assert "Mutant 1, line 2: `>=` became `>`. Tests run it and pass." in prompt
    assert "Mutant 2, line 2: made `true`. No test runs it." in prompt
    assert "it('accepts 30'" in prompt
    assert "vitest 3.2.4" in prompt
    assert "test/age.test.js, which already exists" in prompt
    assert "is a sample" not in prompt


def test_a_new_test_file_follows_a_sample(sent, brief):
    prompt = sent(replace(brief, test_code=None)).prompt

    assert "which does not exist yet" in prompt
    assert "it('is a sample'" in prompt


def test_replaced_prompts_get_their_values_and_what_the_answer_needs(sent, brief, repo):
    repo.write("prompts/System.MD", "\ufeffBe brief\r\nabout {{ mutatedclass }}.\r\n")
    repo.write("prompts/analyze.md", "|".join(f"{{{{{name}}}}}" for name in NAMES[:6]))
    request = sent(replace(brief, test_code="{{lineNumber}} \\1 {{x}}"), prompt_dir="prompts")

    assert request.system.startswith("Be brief\nabout Age.\n\n")
    assert request.prompt.startswith(
        "Age|isAdult|2|`>=` became `>`; made `true`|"
        "1| function isAdult(n) {\n2|   return n >= 18;\n3| }|{{lineNumber}} \\1 {{x}}\n\n"
    )
    assert "Mutant 2, line 2" in request.prompt
    assert "test/age.test.js, which already exists" in request.prompt
    fields = NewTest.model_fields | MutantOpinion.model_fields
    assert all(f"- `{name}`:" in request.system for name in fields)


def test_one_prompt_can_be_replaced_alone(sent, brief, repo):
    repo.write("prompts/analyze.md", 'Keep style={{ color: "red" }}.')
    request = sent(brief, prompt_dir="prompts")

    assert request.system == sent(brief).system
    assert request.prompt.startswith('Keep style={{ color: "red" }}.')


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("other/system.md", "Hello", "cannot be read as a folder"),
        ("prompts/analyse.md", "Hello", "neither system.md nor analyze.md"),
        ("prompts/system.md", "\n{{mutatedMetod}}", "line 2. Did you mean {{mutatedMethod}}?"),
        ("prompts/analyze.md", "{{line_number}}", "Did you mean {{lineNumber}}?"),
        ("prompts/system.md", "\ufeff\r\n", "is empty"),
        ("prompts/system.md", "Hello".encode("utf-16"), "not UTF-8"),
        pytest.param("prompts/system.md", "x" * 200_001, "over 200,000 bytes", id="huge"),
    ],
)
def test_a_bad_prompt_is_refused(start, repo, path, content, words):
    repo.write(path, content)
    with pytest.raises(InputError, match=re.escape(words)):
        start(prompt_dir="prompts")


def test_files_as_people_save_them_give_the_same_prompt(sent, brief):
    saved = replace(brief, source="\ufeff" + brief.source.replace("\n", "\r\n"))

    assert sent(saved).prompt == sent(brief).prompt
    assert "caf\ufffd" in sent(replace(brief, test_code="caf\udce9")).prompt


def test_of_huge_files_only_the_parts_that_matter_are_sent(sent, brief):
    filler = "filler();\n" * 50_000
    prompt = sent(
        replace(
            brief,
            mutants=(brief.mutants[0]._replace(line=50_002),),
            function_lines=range(50_002, 50_003),
            source=f"import a;\n{filler}target();\n{'x' * 1_000_000}\n{filler}",
            test_code=f"import b;\n{filler}isAdult(30);\n{filler}lastTest();\n",
        )
    ).prompt

    assert len(prompt) < 70_000
    for part in ("1| import a;", "50002| target();", "import b;", "isAdult(30);", "lastTest();"):
        assert part in prompt


@given(st.integers(1, 60), st.lists(st.integers(-1, 70), max_size=4), st.integers(1, 400))
def test_an_excerpt_accounts_for_every_line_once(length, anchors, most):
    accounted = []
    for part in excerpt(["text"] * length, anchors, most, numbered=True).split("\n"):
        numbers = list(map(int, re.findall(r"\d+", part)))
        accounted += range(numbers[0], numbers[-1] + 1)

    assert accounted == list(range(1, length + 1))


def test_every_placeholder_has_a_value_and_is_in_the_manual(brief):
    manual = (ROOT / "docs/prompts.md").read_text()

    assert set(placeholder_values(brief, str)) == set(NAMES)
    assert set(re.findall(r"\| `\{\{(\w+)\}\}`", manual)) == set(NAMES)
