"""Putting a draft into its test file, as the file's authors would have."""

import re
from itertools import takewhile
from pathlib import PurePosixPath

from mutant_killer.core.errors import RejectedError
from mutant_killer.core.writing import Draft
from mutant_killer.languages import edits, layout
from mutant_killer.languages.document import Document
from mutant_killer.languages.imports import merge_imports, names_used
from mutant_killer.languages.outline import Edit, Item, Kind, Table
from mutant_killer.system.text import decode, encode

_MOST_LISTED = 30


def place(path: str, existing: str | None, draft: Draft) -> str:
    """The file's new text. Whether that is safe is for `find_additions` to say."""
    if not draft.code.strip():
        raise RejectedError("The draft has no code. Give at least one test or row.")
    if existing is None or not existing.strip():
        if draft.extends:
            raise RejectedError(f"{path} is new, so there is no test to extend. Give all the file.")
        document = Document(path, draft.code.strip("\r\n") + "\n")
        return document.saved(merge_imports(document, draft.imports, set()).content)
    document = Document(path, existing)
    used, imports = names_used(document.root), draft.imports
    if draft.extends:
        changes = _add_rows(document, _table(document, draft), draft.code)
    else:
        leading, code = _split_imports(path, draft.code)
        imports += "\n" + leading
        changes = [_add_members(document, _container(document, draft.container, code), code)]
    placed = Document(path, document.saved(edits.apply(document.content, changes)))
    if len(placed.errors) > len(document.errors):
        kind = (
            "rows, written like the existing ones" if draft.extends else "whole tests and helpers"
        )
        raise RejectedError(f"With the draft in it, {path} does not parse. Give only {kind}.")
    return placed.saved(merge_imports(placed, imports, used).content)


def _split_imports(path: str, code: str) -> tuple[str, str]:
    draft = Document(path, code)
    leading = list(takewhile(lambda item: item.kind is Kind.IMPORT, draft.root.items))
    end = leading[-1].end if leading else 0
    return decode(draft.content[:end]), decode(draft.content[end:]).lstrip("\r\n")


def _container(document: Document, trail: tuple[str, ...], code: str) -> Item:
    named = [
        item
        for item in document.root.descendants()
        if item.kind is Kind.CONTAINER and item.name and item.body
    ]
    if not trail:
        return _main_container(document, [item for item in named if len(item.trail) == 1], code)
    exact = [item for item in named if item.trail == trail]
    partial = [item for item in named if item.trail[-len(trail) :] == trail]
    if exact or len(partial) == 1:
        return (exact or partial)[-1]
    raise RejectedError(
        f"{document.path} has {'more than one' if partial else 'no'} container {list(trail)}. "
        f"It has: {_listing(partial or named)}. To make a new one, put it in the code and name "
        "the container around it."
    )


def _main_container(document: Document, outermost: list[Item], code: str) -> Item:
    pattern = document.language.needs_container
    tested = [item for item in outermost if item.tests()] or outermost
    if not tested or not re.search(pattern, code, re.DOTALL | re.MULTILINE):
        return document.root
    if not pattern:
        stem = PurePosixPath(document.path).stem
        return next((item for item in outermost if item.name == stem), tested[0])
    holds_all = len(tested[0].tests()) == len(document.root.tests())
    if holds_all or not tested[0].declares:
        return tested[0] if holds_all else document.root
    raise RejectedError(f"Name the class that the methods belong in: {_listing(tested)}.")


def _listing(items: list[Item]) -> str:
    return ", ".join(str(list(item.trail)) for item in items[:_MOST_LISTED]) or "none"


def _add_members(document: Document, container: Item, code: str) -> Edit:
    content, newline = document.content, document.newline
    margin = layout.member_margin(document, container)
    gap = newline * (layout.blank_lines(document, container) + 1)
    members = layout.fitted(code, document, margin)
    last = next((item for item in container.items[::-1] if item.kind is not Kind.COMMENT), None)
    if last and last.stays_last:
        start = layout.with_comments(document, last, container.items)
        return Edit(start, start, members + gap + margin)
    opening = (container.body or container.node).start_byte + 1
    end = edits.past_comment(content, max([opening, *(item.end for item in container.items)]))
    if content[end : end + 1] == b";":
        end += 1
    if members.startswith((b"(", b"[")) and content[end - 1 : end] == b")":
        raise RejectedError(
            "The draft starts with a bracket, which would continue the statement before it. "
            "Start with a name: use `it.each` or `for (... of ...)`."
        )
    insertion = (gap if container.items else newline) + margin + members
    following = edits.on_over_blanks(content, end)
    if following < len(content) and b"\n" not in content[end:following]:
        closing = newline + edits.indentation_at(content, container.start)
        return Edit(end, following, insertion + closing)
    return Edit(end, end, insertion)


def _tables(document: Document, item: Item) -> list[Table]:
    """Its own rows, or those of the loop or `describe.each` that it stands in."""
    for holder in item.ancestors():
        provided = [table for each in document.providers_of(holder) for table in each.tables]
        if tables := [table for table in (*holder.tables, *provided) if table.rows]:
            return tables
    return []


def _table(document: Document, draft: Draft) -> Table:
    items = list(document.root.descendants())
    wanted = draft.extends.strip("`")
    named = [item for item in items if item.name == wanted and _tables(document, item)]
    named = [item for item in named if item.kind is Kind.TEST] or named
    if len(named) > 1 and draft.container:
        depth = len(draft.container)
        named = [item for item in named if item.trail[-depth - 1 : -1] == draft.container]
    tables = [table for item in named for table in _tables(document, item)]
    if len(tables) == 1:
        return tables[0]
    if tables:
        raise RejectedError(
            f"`{draft.extends}` leads to several lists of rows. Name its container or the "
            f"helper that holds the rows, or write a new test. It is in: {_listing(named)}."
        )
    able = [test for test in document.root.tests() if _tables(document, test)]
    raise RejectedError(
        f"No test named `{draft.extends}` has a list of rows that can grow. "
        f"Write a new test, or extend one of these: {_listing(able)}."
    )


def _add_rows(document: Document, table: Table, code: str) -> list[Edit]:
    content, last = document.content, table.rows[-1]
    margin = edits.indentation_at(content, last.start)
    if table.commas:
        rows = layout.fitted(_without_last_comma(document.path, code), document, margin)
    else:
        lines = (line.strip() for line in encode(code).splitlines())
        rows = (document.newline + margin).join(filter(None, lines))
    stretch = (last.start, last.end)
    return edits.list_insertions(content, stretch, rows, document.newline, table.commas)


def _without_last_comma(path: str, code: str) -> str:
    """A comment on the last row moves above it, where it cannot swallow a comma or a bracket."""
    draft = Document(path, code.rstrip())
    content, comments = draft.content, draft.comments
    if comments and comments[-1].end_byte == len(content):
        start = comments[-1].start_byte
        line = content.rfind(b"\n", 0, start) + 1
        comment = edits.indentation_at(content, start) + content[start:] + b"\n"
        content = content[:line] + comment + content[line:start]
    return decode(content).rstrip().removesuffix(",")
