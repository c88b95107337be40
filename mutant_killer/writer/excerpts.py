"""Text of any size, made fit to send."""

from collections import deque
from collections.abc import Iterable, Sequence

from mutant_killer.system.text import encode

_LONGEST_LINE = 1_000


def plain(text: str) -> str:
    """Valid Unicode, with no BOM and with line feeds alone."""
    return encode(text).decode("utf-8-sig", "replace").replace("\r\n", "\n")


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def shorten(text: str, most: int) -> str:
    """Keeps both ends: a compiler names the fault first, a test runner last."""
    if len(text) <= most:
        return text
    return (
        f"{text[: most // 2]}[... {len(text) - most} characters left out ...]{text[-most // 2 :]}"
    )


def show_line(lines: Sequence[str], number: int, *, numbered: bool = True) -> str:
    return f"{f'{number}| ' if numbered else ''}{shorten(lines[number - 1], _LONGEST_LINE)}"


def excerpt(lines: Sequence[str], anchors: Iterable[int], most: int, *, numbered: bool) -> str:
    """The lines nearest to the anchors, up to about `most` characters. Earlier anchors go first."""
    shown: dict[int, str] = {}
    pending = deque(anchors)
    while pending and most > 0:
        number = pending.popleft()
        if 1 <= number <= len(lines) and number not in shown:
            shown[number] = show_line(lines, number, numbered=numbered)
            most -= len(shown[number]) + 1
            pending += (number - 1, number + 1)
    parts, previous = [], 0
    for number in (*sorted(shown), len(lines) + 1):
        if number > previous + 1:
            parts.append(f"[... lines {previous + 1} to {number - 1} left out ...]")
        if number in shown:
            parts.append(shown[number])
        previous = number
    return "\n".join(parts)
