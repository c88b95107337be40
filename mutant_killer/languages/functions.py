"""Finding a file's functions, under names that no edit elsewhere changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mutant_killer.languages.syntax import Syntax
from mutant_killer.languages.tree import child, field, text

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME_FIELDS = ("name", "left", "key", "property", "operator")
_MOST_NAME_PARTS = 4


@dataclass(frozen=True)
class Span:
    name: str
    start: int
    end: int
    outer: Span | None


def function_spans(root: Node, syntax: Syntax) -> list[Span]:
    """In the order of their starts. A lambda with no name is part of the function around it."""
    spans: list[Span] = []
    pending: list[tuple[Node, tuple[str, ...], str, Span | None]] = [(root, (), "", None)]
    while pending:
        node, names, assigned, outer = pending.pop()
        kind, inside = node.type, bool(outer and outer.name != "(anonymous)")
        if kind in syntax.assignments:
            if not inside:
                assigned = ".".join(filter(None, (assigned, _name(node))))[-200:]
            elif syntax.names_local_lambdas and _assigns_lambda(node, syntax):
                assigned = _name(node)
        elif kind in syntax.types:
            names, assigned = _extend(names, _name(node) or assigned), ""
        elif kind in syntax.functions or kind in syntax.lambdas:
            own = _name(node)
            owner = assigned if kind in syntax.functions or not own else ""
            if own or owner or not outer:
                names = _extend(names, owner, own)
                outer = Span(".".join(names) or "(anonymous)", *node.byte_range, outer)
                spans.append(outer)
            assigned = ""
        below = reversed(node.named_children)
        pending += [(part, names, assigned, outer) for part in below if part.child_count]
    return spans


def _extend(names: tuple[str, ...], *more: str) -> tuple[str, ...]:
    return (*names, *filter(None, more))[-_MOST_NAME_PARTS:]


def _assigns_lambda(node: Node, syntax: Syntax) -> bool:
    value = field(node, "value") or field(node, "right")
    return value is not None and value.type in syntax.lambdas


def _name(node: Node) -> str:
    named = next(filter(None, (field(node, name) for name in _NAME_FIELDS)), None)
    named = named or child(child(node, "variable_declaration"), "identifier")
    if named is None or named.type.endswith("_pattern"):
        return ""
    name = " ".join(text(named).split()).strip("`'\"").replace(".prototype.", ".")
    for prefix in ("module.exports", "exports.", "this."):
        name = name.removeprefix(prefix)
    return name.lstrip(".")
