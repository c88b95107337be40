"""Reading git's patches as line numbers."""

import codecs
import re
from dataclasses import dataclass

# With these, no line of a file's content can be taken for a header, whatever the user's settings.
PATCH_OPTIONS = (
    *("--unified=0", "--inter-hunk-context=0", "--find-renames", "--ignore-cr-at-eol", "--text"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--diff-algorithm=myers", "-l10000"),
    *("--output-indicator-new=>", "--output-indicator-old=<"),
)
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


@dataclass(frozen=True)
class Hunk:
    old: range
    new: range


def parse_patch(patch: str) -> dict[str, list[Hunk]]:
    """The hunks of each file that still exists, by its new path."""
    files: dict[str, list[Hunk]] = {}
    hunks: list[Hunk] = []
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            hunks = []
        elif line.startswith("rename to "):
            files[_unquote(line.removeprefix("rename to "))] = hunks
        elif line.startswith("+++ ") and line != "+++ /dev/null":
            files[_unquote(line[4:].removesuffix("\t")).removeprefix("b/")] = hunks
        elif header := _HUNK.match(line):
            hunks.append(Hunk(_lines(header[1], header[2]), _lines(header[3], header[4])))
    return files


def added_lines(hunks: list[Hunk]) -> frozenset[int]:
    return frozenset(line for hunk in hunks for line in hunk.new)


def line_before(hunks: list[Hunk], line: int) -> int | None:
    """Where a line of the new file stood in the old one. None for a line that is new."""
    shift = 0
    for hunk in hunks:
        if line in hunk.new:
            return None
        if hunk.new.stop <= line:
            shift = hunk.old.stop - hunk.new.stop
    return line + shift


def _lines(start: str, length: str | None) -> range:
    # An empty side names the line before the gap.
    first = int(start) + (length == "0")
    return range(first, first + int(length or 1))


def _unquote(name: str) -> str:
    if not name.startswith('"'):
        return name
    escaped = name[1:-1].encode("utf-8", "surrogateescape")
    return (
        codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="surrogateescape")
    )
