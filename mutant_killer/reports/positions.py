"""From the lines and columns of JavaScript's and .NET's parsers to git's lines and characters."""

import re
from bisect import bisect_left, bisect_right

_UNUSUAL = re.compile("\r(?!\n)|[\x85\u2028\u2029\ufeff\U00010000-\U0010ffff]")
_LINE_END = "\r\n|[\r\n\u2028\u2029]"
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def counts_as_git_does(text: str) -> bool:
    if text.isascii():
        return text.count("\r") == text.count("\r\n")
    return not _UNUSUAL.search(text)


class Positions:
    """Those parsers count UTF-16 units and a BOM, and end lines at more than a line feed."""

    def __init__(self, path: str, text: str) -> None:
        line_end = f"{_LINE_END}|\x85" if path.endswith(".cs") else _LINE_END
        self._their_starts = [0, *(end.end() for end in re.finditer(line_end, text))]
        first = 1 if text.startswith("\ufeff") else 0
        self._our_starts = [first, *(end.end() for end in re.finditer("\n", text))]
        self._wide = [character.start() for character in _TWO_UNITS.finditer(text)]
        self._wide_in_units = [at + earlier for earlier, at in enumerate(self._wide)]

    def convert(self, line: int, column: int) -> tuple[int, int]:
        if not 0 < line <= len(self._their_starts):
            return line, column
        start = self._their_starts[line - 1]
        units = start + bisect_left(self._wide, start) + column - 1
        offset = max(units - bisect_left(self._wide_in_units, units), self._our_starts[0])
        ours = bisect_right(self._our_starts, offset)
        return ours, offset - self._our_starts[ours - 1] + 1
