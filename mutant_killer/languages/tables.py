"""The shapes in which rows are written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mutant_killer.languages.outline import Row, Table
from mutant_killer.languages.tree import parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

_CSV_LINE = re.compile(rb"^[ \t]*([^#\s](?:[^\r\n]*\S)?)", re.MULTILINE)
_QUOTES = len('"""')


def rows_of(nodes: Sequence[Node]) -> tuple[Row, ...]:
    return tuple(Row(*node.byte_range, (node,)) for node in nodes)


def list_table(node: Node) -> Table:
    return Table((node,), rows_of(parts(node)), repeatable=node.type != "object")


def text_block_table(node: Node) -> Table:
    start = node.start_byte + _QUOTES
    lines = _CSV_LINE.finditer((node.text or b"")[_QUOTES:-_QUOTES])
    rows = tuple(Row(start + line.start(1), start + line.end(1)) for line in lines)
    # The first line may name the columns, so it has to stay first.
    heading = text(node)[_QUOTES:-_QUOTES].strip().partition("\n")[0].strip()
    return Table((node,), rows, commas=False, heading=heading)


def template_table(node: Node) -> Table:
    """Jest's table in a template string: a line of headings, then a `${value}` for each cell."""
    cells = [part for part in parts(node) if part.type == "template_substitution"]
    heading = "".join(text(node).partition("${")[0].split())
    width = heading.count("|") + 1
    lines = (tuple(cells[first : first + width]) for first in range(0, len(cells), width))
    rows = tuple(Row(line[0].start_byte, line[-1].end_byte, line) for line in lines)
    return Table((node,), rows, commas=False, heading=heading)
