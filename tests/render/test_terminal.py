import io
import re
import sys
from pathlib import Path

import pytest

from mutant_killer.core.errors import ProjectError
from mutant_killer.core.proposal import Delivery, Fate, Judgement
from mutant_killer.core.result import FileNote
from mutant_killer.render import terminal
from mutant_killer.render.progress import TerminalProgress
from support.results import MARKUP, harvest, mutant, result, result_of_text


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def attach_terminal(monkeypatch):
    def attach(stream_name):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.delenv("NO_COLOR", raising=False)
        monkeypatch.setattr(sys, stream_name, stream := Terminal())
        return stream

    return attach


def test_a_gate_shows_each_survivor_and_ends_with_the_verdict(capsys):
    terminal.print_result(result(mutant(), mutant("killed"), mutant("no_coverage", line=7)))

    out, err = capsys.readouterr()
    assert (
        "src/age.js:2 in isAdult\n  | return age >= 18;\n"
        "  - `>=` became `>` and 2 tests still passed\n"
    ) in out
    assert "`>=` became `>` and no test ran this code" in out
    assert out.endswith("Failed: mutation score 33.33% is below the threshold of 80%\n")
    assert (err, "\x1b" in out) == ("", False)


def test_no_mutants_is_no_score(capsys):
    terminal.print_result(result(files=(FileNote("A.java", "an interface", measured=True),)))

    out = capsys.readouterr().out
    assert "A.java: an interface" in out
    assert out.endswith("Passed: no mutants\n")
    assert "%" not in out


def test_an_analysis_ranks_files_and_functions(capsys):
    weak = [mutant(s, path="z.js", function="z") for s in ("survived", "no_coverage", "killed")]

    terminal.print_result(result(mutant(), *weak, base="", threshold=None))

    rows = [row.split() for row in capsys.readouterr().out.splitlines() if re.match(r" +\d", row)]
    assert rows == [
        ["2", "1", "1", "1", "33.33%", "50%", "z.js"],
        ["1", "1", "0", "0", "0%", "0%", "src/age.js"],
        ["2", "1", "1", "1", "33.33%", "50%", "z", "(z.js)"],
        ["1", "1", "0", "0", "0%", "0%", "isAdult", "(src/age.js)"],
    ]


def test_long_lists_are_cut_and_say_by_how_much(capsys):
    many = [mutant(path=f"{n % 50}.js", function=f"f{n}", line=n) for n in range(2000)]

    terminal.print_result(result(*many, base=""))

    assert re.findall(r"and ([\d,]+) more", capsys.readouterr().out) == ["1,980", "30", "1,980"]


def test_an_error_goes_to_standard_error_with_its_details_and_log(capsys):
    terminal.print_error(ProjectError("Tests fail.", "Mend them.", "adds: 4"), Path("tools.log"))

    assert capsys.readouterr() == (
        "",
        "Error: Tests fail.\nMend them.\n\n  | adds: 4\n\nThe tools' full log is tools.log\n",
    )


def test_a_harvest_shows_its_diff_misses_opinions_and_tokens(capsys):
    opened = Delivery(Fate.OPENED, "Test age.js", "b", "https://example.com/pull/1")

    terminal.print_harvest(harvest(), [opened])

    out = capsys.readouterr().out
    for expected in (
        ' // tests\n+it("accepts 18"',
        "kills src/age.js:2: `>=` became `>`",
        "goes from 80% to 100%",
        "It did not compile.",
        "the model thinks that no test can tell",
        "claude used 1,500 tokens",
        "1 proven test kills 1 mutant",
        "Opened: Test age.js\n  https://example.com/pull/1",
    ):
        assert expected in out


def test_a_test_that_is_not_proven_shows_its_reason_and_none_of_its_kills(capsys):
    flaky = Judgement("a.test.js", "flaky", "", kills=(mutant(),), reason="It failed once.")

    terminal.print_judgements([flaky, Judgement("a.test.js", "good", "", kills=(mutant(),))])

    out = capsys.readouterr().out
    assert "Not proven: flaky (a.test.js)\n  It failed once.\n\nProven: good" in out
    assert out.endswith("Proven: 1 of 2 added tests\n")


def test_text_stays_text_in_all_that_is_printed(capsys):
    terminal.print_result(result_of_text(MARKUP))
    terminal.print_harvest(harvest(MARKUP), [Delivery(Fate.REFUSED, *[MARKUP] * 4)])
    terminal.print_judgements([Judgement(MARKUP, MARKUP, MARKUP, reason=MARKUP)])
    terminal.print_error(ProjectError(MARKUP, MARKUP, MARKUP))
    with TerminalProgress(verbose=True) as progress:
        progress.stage(MARKUP)
        progress.detail(MARKUP)

    for printed in capsys.readouterr():
        assert "[red]c[/red]" in printed
        assert not re.search(r"^\s*::|##(vso)?\[|[\x1b\r]", printed, re.MULTILINE)


def test_secrets_are_blanked(capsys):
    terminal.print_result(result_of_text("ghs_secret"), lambda t: t.replace("ghs_secret", "***"))

    assert "ghs_secret" not in capsys.readouterr().out


def test_a_stream_that_knows_only_ascii_gets_the_result(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := io.BytesIO(), encoding="ascii"))

    terminal.print_result(result(mutant(path="né.js")))

    assert b"n?.js:2" in raw.getvalue()


@pytest.mark.parametrize(("no_color", "is_red"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_declines(attach_terminal, monkeypatch, no_color, is_red):
    screen = attach_terminal("stdout")
    monkeypatch.setenv("NO_COLOR", no_color)

    terminal.print_result(result(mutant(code="a[red]b\x1b[2J")))

    assert ("31mFailed" in screen.getvalue()) == is_red
    assert "a[red]b\ufffd[2J" in screen.getvalue()


def test_a_log_gets_progress_twice_a_minute(capsys):
    now = 0
    with TerminalProgress(clock=lambda: now) as progress:
        progress.stage("Mutating")
        progress.detail("not asked for")
        for now in range(70):
            progress.advance(now, 70)

    assert capsys.readouterr() == ("", "Mutating\nMutating: 30 of 70\nMutating: 60 of 70\n")


def test_a_terminal_gets_live_progress_and_its_cursor_back(attach_terminal):
    screen = attach_terminal("stderr")

    with TerminalProgress() as progress:
        progress.stage("Mutating [id].js")
        progress.advance(3, 7)

    assert re.search(r"Mutating \[id\]\.js.*3/7.*\x1b\[\?25h", screen.getvalue(), re.DOTALL)


def test_a_log_repeats_a_stage_only_after_a_minute(capsys):
    now = [0]
    progress = TerminalProgress(clock=lambda: now[0])
    for now[0], stage in [(0, "Compiling"), (1, "Testing"), (59, "Compiling"), (60, "Compiling")]:
        progress.stage(stage)
    assert capsys.readouterr().err.split() == ["Compiling", "Testing", "Compiling"]
