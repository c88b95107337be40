"""A grown file with only some of its new tests, or with each of them twice."""

from collections.abc import Collection, Iterable, Sequence

from mutant_killer.languages import edits
from mutant_killer.languages.alignment import Growth, NewRow
from mutant_killer.languages.case_names import TWIN_SUFFIX
from mutant_killer.languages.document import Document
from mutant_killer.languages.imports import binding_cuts, mentioned
from mutant_killer.languages.layout import with_comments
from mutant_killer.languages.outline import Edit, Item, Kind, Row
from mutant_killer.system.text import encode

Added = Item | NewRow


def removals(document: Document, growth: Growth, dropped: Collection[Added]) -> list[Edit]:
    """Takes out these tests and rows, with the containers, helpers and imports only they need."""
    added = growth.all_items()
    tested = [item for item in added if item.tests()]
    gone = [item for item in tested if all(test in dropped for test in item.tests())]
    inside = {each for item in gone for each in item.descendants()}
    helpers = [item for item in added if item.is_helper and item not in inside]
    optional = {each for item in helpers for each in item.descendants()}
    staying = [item for item in added if item not in inside and item not in optional]
    rows_gone = [each for each in growth.rows if each in dropped]
    rows_kept = [each.row for each in growth.rows if each not in dropped]

    freed = _needs(document, [*gone, *(each.row for each in rows_gone)], helpers)
    unasked = [item for item in helpers if not freed & set(item.declares)]
    code = [_own_text(item) for item in staying if item.kind not in (Kind.IMPORT, Kind.COMMENT)]
    needed = _needs(document, [*code, *rows_kept, *unasked], helpers)
    gone += [item for item in helpers if item not in unasked and not needed & set(item.declares)]
    gone += [
        item for item in added if item.stays_last and item.items and set(item.items) <= {*gone}
    ]

    comments = [item for item in added if item.kind is Kind.COMMENT]
    stretches = [_with_own_comments(document, item, comments) for item in gone]
    stretches += _row_cuts(document, rows_gone)
    bindings = [*growth.bindings, *((item, each) for item in staying for each in item.bindings)]
    spare = [(item, each) for item, each in bindings if each.name in freed - needed]
    for item in dict.fromkeys(item for item, _ in spare):
        stretches += binding_cuts(document.content, item, [b for at, b in spare if at is item])
    return edits.cuts(document.content, stretches)


def _needs(document: Document, users: Iterable[Item | Row], helpers: list[Item]) -> set[str]:
    """Every word in them, and in the helpers that they mention."""
    needed = {word for user in users for word in mentioned(document.code(user))}
    waiting = set(helpers)
    while reached := {item for item in waiting if needed & set(item.declares)}:
        waiting -= reached
        needed = needed.union(*(mentioned(document.code(item)) for item in reached))
    return needed


def _own_text(item: Item) -> Row:
    """A container's members speak for themselves."""
    return Row(item.start, item.items[0].start if item.items else item.end)


def _with_own_comments(document: Document, item: Item, comments: list[Item]) -> edits.Stretch:
    end = edits.past_comment(document.content, item.end)
    is_own = any(comment.end == end for comment in comments)
    return with_comments(document, item, comments), end if is_own else item.end


def _row_cuts(document: Document, gone: Sequence[NewRow]) -> list[edits.Stretch]:
    stretches: list[edits.Stretch] = []
    for table in {id(each.table): each.table for each in gone}.values():
        rows = {(each.row.start, each.row.end) for each in gone if each.table is table}
        entries = [(row.start, row.end) for row in table.rows]
        stretches += edits.list_cuts(document.content, entries, rows) if table.commas else rows
    return stretches


def twin(document: Document, added: Added) -> list[Edit]:
    """Puts a copy right after it."""
    content = document.content
    part = added.row if isinstance(added, NewRow) else added
    below = document.newline + edits.indentation_at(content, part.start)
    if isinstance(added, NewRow):
        # Before the row, so that cuts of the rows after it need not know of the copy.
        copy = content[part.start : part.end] + (b"," if added.table.commas else b"") + below
        return [Edit(part.start, part.start, copy)] if added.table.repeatable else []
    changes = [Edit(0, added.start), Edit(added.end, len(content)), *added.twin_edits]
    if name := added.name_node:
        end = name.end_byte - (name.text or b"").endswith(b"`")
        changes.append(Edit(end, end, encode(TWIN_SUFFIX)))
    copy = edits.apply(content, changes)
    if added.parent and not added.parent.body:  # The one statement of a loop with no braces.
        return [
            Edit(added.start, added.start, b"{" + copy + below),
            Edit(added.end, added.end, b"}"),
        ]
    return [Edit(added.end, added.end, document.newline + below + copy)]
