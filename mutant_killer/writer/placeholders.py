"""What each placeholder of a prompt stands for."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import PurePosixPath

from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.core.writing import Brief
from mutant_killer.writer.excerpts import excerpt, lines_of, shorten, show_line

NAMES = (
    *("mutatedClass", "mutatedMethod", "lineNumber", "mutatorDescription"),
    *("contextAroundMutation", "existingTestCode", "mutants", "sourcePath", "sourceCode"),
    *("testPath", "testFileState", "styleSample", "testLibraries"),
)
_MOST_OF_A_FILE = 30_000
_MOST_OF_A_SAMPLE = 8_000
_MOST_OF_A_CHANGE = 600
_MOST_MENTIONS = 10
_LINES_OF_CONTEXT = 5


def placeholder_values(brief: Brief, clean: Callable[[str], str]) -> dict[str, str]:
    first = brief.mutants[0]
    owner, _, method = first.function.rpartition(".")
    source = lines_of(clean(brief.source))
    mutated = list(dict.fromkeys(mutant.line for mutant in brief.mutants))
    function = brief.function_lines or range(min(mutated), max(mutated) + 1)
    is_new = brief.test_code is None
    return {
        "mutatedClass": owner or PurePosixPath(first.path).stem,
        "mutatedMethod": method or "(top level)",
        "lineNumber": ", ".join(map(str, mutated)),
        "mutatorDescription": "; ".join(_short(m.description, clean) for m in brief.mutants),
        "contextAroundMutation": _context(source, function, mutated),
        "existingTestCode": "" if is_new else _tests(clean(brief.test_code or ""), method),
        "mutants": "\n".join(_describe(n, m, clean) for n, m in enumerate(brief.mutants, 1)),
        "sourcePath": first.path,
        "sourceCode": excerpt(source, [*mutated, function[0], 1], _MOST_OF_A_FILE, numbered=True),
        "testPath": brief.test_path,
        "testFileState": "does not exist yet" if is_new else "already exists",
        "styleSample": _sample(clean(brief.style_sample)) if is_new else "",
        "testLibraries": shorten(clean(", ".join(brief.libraries)), _MOST_OF_A_SAMPLE) or "unknown",
    }


def _context(source: list[str], function: range, mutated: Iterable[int]) -> str:
    start = max(function.start - _LINES_OF_CONTEXT, 1)
    stop = min(function.stop + _LINES_OF_CONTEXT, len(source) + 1)
    whole = "\n".join(show_line(source, number) for number in range(start, stop))
    if len(whole) <= _MOST_OF_A_FILE:
        return whole
    return excerpt(source, [*mutated, function.start], _MOST_OF_A_FILE, numbered=True)


def _tests(code: str, method: str) -> str:
    """Of a large file: its imports and set-up, its end, and the tests that name the function."""
    lines = lines_of(code)
    mentions = (number for number, line in enumerate(lines, 1) if method and method in line)
    anchors = [1, len(lines), *islice(mentions, _MOST_MENTIONS)]
    return excerpt(lines, anchors, _MOST_OF_A_FILE, numbered=False)


def _sample(code: str) -> str:
    return excerpt(lines_of(code), [1], _MOST_OF_A_SAMPLE, numbered=False)


def _describe(number: int, mutant: Mutant, clean: Callable[[str], str]) -> str:
    column = f", column {mutant.column}" if mutant.column else ""
    fate = "No test runs it." if mutant.status is Status.NO_COVERAGE else "Tests run it and pass."
    facts = {"line": mutant.code, "original": mutant.original, "mutated": mutant.replacement}
    lines = [
        f"Mutant {number}, line {mutant.line}{column}: {_short(mutant.description, clean)}. {fate}",
        *(f"  {name}: {_short(code, clean)}" for name, code in facts.items() if code),
    ]
    return "\n".join(lines)


def _short(text: str, clean: Callable[[str], str]) -> str:
    return shorten(clean(text), _MOST_OF_A_CHANGE)
