"""Cutting and inserting text, leaving the blanks and commas around it tidy."""

import re
from collections.abc import Iterable, Sequence

from mutant_killer.languages.outline import Edit

Stretch = tuple[int, int]

_BLANKS = b" \t\r\n"
_COMMA = re.compile(rb"\s*,")
_TRAILING_COMMENT = re.compile(rb"[ \t]*(//|#)[^\r\n]*|[ \t]*/\*[^\r\n]*?\*/(?=[ \t]*\r?\n)")


def apply(content: bytes, edits: Iterable[Edit]) -> bytes:
    """An edit that lies inside another is dropped with the text that it was for."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.start != edit.end, -edit.end)):
        if edit.start >= position:
            pieces += [content[position : edit.start], edit.replacement]
        position = max(position, edit.end)
    return b"".join([*pieces, content[position:]])


def back_over_blanks(content: bytes, position: int) -> int:
    while position and content[position - 1] in _BLANKS:
        position -= 1
    return position


def on_over_blanks(content: bytes, position: int) -> int:
    while position < len(content) and content[position] in _BLANKS:
        position += 1
    return position


def past_comment(content: bytes, position: int) -> int:
    found = _TRAILING_COMMENT.match(content, position)
    return found.end() if found else position


def past_comma(content: bytes, position: int) -> int:
    found = _COMMA.match(content, position)
    return found.end() if found else position


def indentation_at(content: bytes, position: int) -> bytes:
    line = content[content.rfind(b"\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(b" \t"))]


def starts_line(content: bytes, position: int) -> bool:
    return not content[content.rfind(b"\n", 0, position) + 1 : position].strip()


def cuts(content: bytes, stretches: Iterable[Stretch]) -> list[Edit]:
    """Each takes the blanks before it along; one that comes first in its block, those after it."""
    runs: list[Stretch] = []
    for start, end in sorted(stretches):
        if runs and back_over_blanks(content, start) <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(end, runs[-1][1]))
        else:
            runs.append((start, end))
    edits = []
    for start, end in runs:
        before, after = back_over_blanks(content, start), on_over_blanks(content, end)
        comes_first = not before or content[before - 1] in b"{[(:"
        is_followed = after < len(content) and content[after] not in b"}])"
        edits.append(Edit(start, after) if comes_first and is_followed else Edit(before, end))
    return edits


def list_cuts(content: bytes, entries: Sequence[Stretch], gone: set[Stretch]) -> list[Stretch]:
    """What to cut so that a list with commas loses some entries, and ends as it did."""
    stretches = []
    for start, end in gone:
        stop = past_comma(content, end)
        stretches.append(
            (start, past_comment(content, stop) if starts_line(content, start) else stop)
        )
    kept = [entry for entry in entries if entry not in gone]
    last_end = entries[-1][1]
    if kept and entries[-1] in gone and past_comma(content, last_end) == last_end:
        comma = past_comma(content, kept[-1][1])
        stretches += [(comma - 1, comma)] if comma > kept[-1][1] else []
    return stretches


def list_insertions(
    content: bytes, last: Stretch, entries: bytes, newline: bytes, commas: bool
) -> list[Edit]:
    """Puts `entries` after the entry `last`: on its line if that is shared, else below it."""
    start, end = last
    below = newline + indentation_at(content, start)
    if commas and not starts_line(content, start):
        return [Edit(end, end, b", " + entries)]
    stop = past_comma(content, end) if commas else end
    place = past_comment(content, stop) if commas or content[start] == ord("[") else stop
    if stop > end:
        return [Edit(place, place, below + entries + b",")]
    return [Edit(end, end, b"," if commas else b""), Edit(place, place, below + entries)]
