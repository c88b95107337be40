"""Which lines belong together as one statement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mutant_killer.languages.syntax import Syntax
from mutant_killer.languages.tree import COMMENTS, LineIndex

if TYPE_CHECKING:
    from tree_sitter import Node

_BODY_FIELDS = frozenset({"body", "consequence", "alternative"})
# Kotlin's grammar names no bodies: there, they are known by what they follow.
_BEFORE_A_BODY = frozenset({")", "else", "->", "do"})


def statement_lines(root: Node, syntax: Syntax, index: LineIndex) -> Iterator[frozenset[int]]:
    """The lines of each statement that has several, less those of the statements inside it."""
    pending = [root]
    while pending:
        statement = pending.pop()
        if len(index.lines_of(*statement.byte_range)) == 1:
            continue
        if statement.type in syntax.blocks:
            pending += (part for part in statement.named_children if part.type not in COMMENTS)
            continue
        runs, inner = _split(statement, syntax)
        pending += inner
        groups = [frozenset(index.lines_of(*run)) for run in runs]
        yield from groups if statement.type in syntax.branches else [frozenset().union(*groups)]


def _split(statement: Node, syntax: Syntax) -> tuple[list[tuple[int, int]], list[Node]]:
    """The stretches of a statement's own tokens, and the statements that lie between them."""
    runs: list[tuple[int, int]] = []
    inner: list[Node] = []
    bodies = _bodies(statement) if statement.type in syntax.branches else set()
    apart = (syntax.blocks, syntax.branches, syntax.clauses)
    running = False
    pending = statement.children[::-1]
    while pending:
        node = pending.pop()
        if node.is_named and (node.id in bodies or any(node.type in kinds for kinds in apart)):
            inner.append(node)
            running = False
        elif node.type in COMMENTS:
            continue
        elif node.child_count:
            pending += reversed(node.children)
        else:
            runs.append((runs.pop()[0] if running else node.start_byte, node.end_byte))
            running = True
    return runs, inner


def _bodies(branch: Node) -> set[int]:
    found, previous = set(), ""
    for position, node in enumerate(branch.children):
        if node.type not in COMMENTS:
            if previous in _BEFORE_A_BODY or branch.field_name_for_child(position) in _BODY_FIELDS:
                found.add(node.id)
            previous = node.type
    return found
