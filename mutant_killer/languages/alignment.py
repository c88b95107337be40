"""Matching a test file with its earlier self: all that was there must still be there."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mutant_killer.core.errors import RejectedError
from mutant_killer.languages.document import Document
from mutant_killer.languages.expressions import is_string
from mutant_killer.languages.outline import Binding, Item, Kind, Row, Table
from mutant_killer.languages.tree import COMMENTS, text

if TYPE_CHECKING:
    from tree_sitter import Node

_QUOTED = re.compile(r"""([a-zA-Z]*)(['"])(.*)\2""")
_ESCAPE = re.compile(r"""\\(['"])|(\\.)""")


@dataclass(frozen=True, eq=False)
class NewRow:
    holder: Item
    table: Table
    row: Row


@dataclass
class Growth:
    """What a file has gained. The items are those of its later text."""

    items: list[Item] = field(default_factory=list)
    """Only the outermost: all inside them is new too."""
    rows: list[NewRow] = field(default_factory=list)
    bindings: list[tuple[Item, Binding]] = field(default_factory=list)
    """Names that joined an existing import."""
    earlier: dict[Item, Item] = field(default_factory=dict)
    """The earlier self of each container or other item that grew."""

    def all_items(self) -> list[Item]:
        return [item for outermost in self.items for item in outermost.descendants()]


def align(before: Document, after: Document) -> Growth:
    alignment = _Alignment(before, after)
    alignment.compare(before.root, after.root)
    return alignment.growth


class _Alignment:
    def __init__(self, before: Document, after: Document) -> None:
        self.before, self.after, self.growth = before, after, Growth()

    def compare(self, old: Item, new: Item) -> None:
        self.growth.earlier[new] = old
        if old.kind is Kind.IMPORT:
            self._compare_imports(old, new)
            return
        if _frame(old) != _frame(new) or len(old.tables) != len(new.tables):
            raise self._changed(old)
        rows = [
            NewRow(new, table, row)
            for earlier, table in zip(old.tables, new.tables, strict=True)
            for row in self._new_rows(old, earlier, table)
        ]
        self.growth.rows += rows
        if old.kind is Kind.CONTAINER:
            self._compare_members(old, new)
        elif not rows or _extra(_comments(self.before, old), _comments(self.after, new)) is None:
            raise self._changed(old)

    def _compare_members(self, old: Item, new: Item) -> None:
        places: defaultdict[Hashable, list[int]] = defaultdict(list)
        for place, item in enumerate(new.items):
            places[self.after.text(item)].append(place)
            places[item.kind, item.name].append(place)
        position = 0
        for item in old.items:
            same = _next(places[self.before.text(item)], position)
            found = _next(places[item.kind, item.name], position) if same is None else same
            if found is None:
                raise RejectedError(
                    f"The existing {self.before.describe(item)} was removed, renamed or moved. "
                    "Leave all existing code as it is, and only add."
                )
            if same is None:
                self.compare(item, new.items[found])
            self.growth.items += new.items[position:found]
            position = found + 1
        self.growth.items += new.items[position:]

    def _compare_imports(self, old: Item, new: Item) -> None:
        had, has = ({_meaning(each): each for each in item.bindings} for item in (old, new))
        if not had.keys() < has.keys() or old.style != new.style or _source(old) != _source(new):
            raise self._changed(old)
        self.growth.bindings += [(new, each) for key, each in has.items() if key not in had]

    def _new_rows(self, holder: Item, old: Table, new: Table) -> list[Row]:
        had = [_row_key(self.before, row) for row in old.rows]
        extra = _extra(had, [_row_key(self.after, row) for row in new.rows])
        if extra is None or old.heading != new.heading:
            raise self._changed(holder)
        return [new.rows[place] for place in extra]

    def _changed(self, item: Item) -> RejectedError:
        what = f"The existing {self.before.describe(item)}" if item.parent else "Existing code"
        return RejectedError(
            f"{what} was changed. Leave it exactly as it is, and add a new test or row instead."
        )


def _next(places: list[int], position: int) -> int | None:
    at = bisect_left(places, position)
    return places[at] if at < len(places) else None


def _extra(old: Sequence[object], new: Sequence[object]) -> list[int] | None:
    """The places in `new` that are left over once `old` is found in it in order, if it is."""
    extra, matched = [], 0
    for place, each in enumerate(new):
        if matched < len(old) and each == old[matched]:
            matched += 1
        else:
            extra.append(place)
    return extra if matched == len(old) else None


def _meaning(binding: Binding) -> tuple[str, str, str, bool]:
    return binding.name, binding.module, binding.original, binding.types_only


def _source(item: Item) -> set[str]:
    """The module as it is spelt, where that is in quotes."""
    return set(re.findall(r"""['"]([^'"]*)['"]""", text(item.node))[-1:])


def _comments(document: Document, item: Item) -> list[list[str]]:
    return [text(comment).split() for comment in document.comments_in(item.start, item.end)]


def _row_key(document: Document, row: Row) -> object:
    return [_tokens(node) for node in row.nodes] or document.text(row)


def _frame(item: Item) -> list[tuple[int, str, str]]:
    """All of an item but its members and its rows."""
    return _tokens(item.node, [*item.members, *(n for table in item.tables for n in table.nodes)])


def _tokens(top: Node, without: Iterable[Node] = ()) -> list[tuple[int, str, str]]:
    """The tree, less what a formatter may change: blanks, quotes, and marks that end a list."""
    skipped = {node.id for node in without}
    tokens: list[tuple[int, str, str]] = []
    pending = [(top, 0)]
    while pending:
        node, depth = pending.pop()
        if node.id in skipped or node.type in COMMENTS or node.type == ";":
            continue
        if node.type in (")", "]", "}") and tokens and tokens[-1][1] == ",":
            tokens.pop()
        if is_string(node):
            tokens.append((depth, node.type, _unquoted(text(node))))
        else:
            written = "" if node.child_count else text(node).strip().replace("\r\n", "\n")
            tokens.append((depth, node.type, written))
            pending += [(part, depth + 1) for part in reversed(node.children)]
    return tokens


def _unquoted(string: str) -> str:
    found = _QUOTED.fullmatch(string)
    if not found:
        return string.replace("\r\n", "\n")
    inside = found[3] if "r" in found[1].lower() else _ESCAPE.sub(r"\1\2", found[3])
    return f'{found[1]}"{inside}"'
