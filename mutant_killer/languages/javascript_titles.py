"""The title of a JavaScript test, and what a runner makes of it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mutant_killer.languages.tree import field, parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

_PLACEHOLDER = re.compile(r"%[sdifjoOpc#$]|\$[\w#]+(?:\.\w+)*")
_HOLE = "\0"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r": ""}


def title_of(node: Node) -> str:
    """As written, where it is not a plain string."""
    if node.type == "string":
        return _literal(node)
    return text(node)[1:-1] if node.type == "template_string" else text(node)


def title_pattern(node: Node, has_rows: bool) -> str:
    pieces, pending = [], [node]
    while pending:
        part = pending.pop()
        if part.type == "binary_expression" and text(field(part, "operator")) == "+":
            pending += reversed(parts(part))
        else:
            pieces.append(_literal(part) if part.type in ("string", "template_string") else _HOLE)
    title = "".join(pieces)
    if has_rows:
        title = "%".join(_PLACEHOLDER.sub(_HOLE, piece) for piece in title.split("%%"))
    first, *rest = (re.escape(piece.strip()) for piece in re.split(f"{_HOLE}[{_HOLE} ]*", title))
    # Atomic groups keep a title with many placeholders from backtracking without end.
    return first + "".join(f"(?>.*?{piece})" for piece in rest[:-1]) + ".*".join(["", *rest[-1:]])


def _literal(string: Node) -> str:
    pieces = "".join(map(_piece, parts(string)))
    return pieces.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _piece(node: Node) -> str:
    written = text(node)
    if node.type == "template_substitution":
        return _HOLE
    if node.type != "escape_sequence":
        return written
    if code := re.fullmatch(r"\\[ux]\{?([0-9a-fA-F]+)\}?", written):
        return chr(min(int(code[1], 16), 0x10FFFF))
    return _ESCAPES.get(written[1], written[1])
