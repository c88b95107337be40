"""Merging a draft's imports into those of a test file."""

import re
from collections.abc import Iterable
from itertools import takewhile

from mutant_killer.core.errors import RejectedError
from mutant_killer.languages import edits
from mutant_killer.languages.document import Document
from mutant_killer.languages.expressions import free_names
from mutant_killer.languages.layout import with_comments
from mutant_killer.languages.outline import Binding, Edit, Item, Kind
from mutant_killer.languages.tree import text

_NOT_CODE = (Kind.IMPORT, Kind.PREAMBLE, Kind.COMMENT)


def names_used(container: Item) -> set[str]:
    """Those that its code takes from the container itself or from around it."""
    used: set[str] = set()
    for item in container.items:
        if item.kind is Kind.CONTAINER and not item.name and not item.evaluates:
            used |= names_used(item)  # A namespace may hold imports.
        elif item.kind not in _NOT_CODE:
            used |= free_names(item.node)
    return used


def mentioned(code: str) -> set[str]:
    """All that it might mean as a name. Strings count: providers and fixtures are named there."""
    dotted = re.findall(r"(?<![\w.])\w+(?:\.\w+)+", code)
    modules = [".".join(name.split(".")[:size]) for name in dotted for size in (2, 3, 4)]
    implied = ["React"] if re.search(r"</|/>", code) else []
    return {*re.findall(r"[\w$]+", code), *re.findall(r"\w+", code), *modules, *implied}


def is_covered(binding: Binding, by: Iterable[Binding]) -> bool:
    """Whether a wildcard brings that name in already."""
    plain = binding.name == binding.original
    return plain and any(each.name == "*" and each.module == binding.module for each in by)


def binding_cuts(content: bytes, item: Item, gone: list[Binding]) -> list[edits.Stretch]:
    """What to cut so that an import loses some of its names."""
    if len(gone) == len(item.bindings):
        return [(item.start, item.end)]
    entries = [binding.node.byte_range for binding in item.bindings]
    return edits.list_cuts(content, entries, {binding.node.byte_range for binding in gone})


def merge_imports(document: Document, code: str, used: set[str]) -> Document:
    """`used` are names that existing code already finds somewhere, as globals perhaps."""
    draft = Document(document.path, code.strip() + "\n")
    for item in draft.root.items:
        if item.kind not in _NOT_CODE and draft.text(item) not in document.text(document.root):
            raise RejectedError(
                f"{draft.describe(item)} in `imports` is not an import of names. "
                "Give only such imports there, and put helpers with the tests."
            )
    if draft.errors:
        raise RejectedError("`imports` does not parse. Give whole import statements, one a line.")
    # Elsewhere an import can be needed without being named, as Kotlin's operators are.
    needed = mentioned(document.text(document.root)) if document.language.runs_on_load else None
    for item in draft.root.items:
        named = [each for each in item.bindings if needed is None or each.name in needed]
        wanted = [each for each in named if _is_missing(each, document, used)]
        if wanted:
            content = edits.apply(document.content, _additions(document, draft, item, wanted))
            document = Document(document.path, document.saved(content))
    return document


def _imports(document: Document) -> list[Item]:
    """Those that every test can see."""
    items = document.root.descendants()
    return [item for item in items if item.bindings and item.parent and not item.parent.trail]


def _is_missing(binding: Binding, document: Document, used: set[str]) -> bool:
    present = [each for item in _imports(document) for each in item.bindings]
    namesakes = [each for each in present if each.name == binding.name]
    if any(
        (each.module, each.original) == (binding.module, binding.original) for each in namesakes
    ):
        return False
    if namesakes and binding.name != "*":
        raise RejectedError(
            f"The file already imports `{binding.name}` from {namesakes[0].module}. "
            f"Use that one, or refer to the one of {binding.module} by another name."
        )
    declared = any(binding.name in item.declares for item in document.root.items)
    return not (declared or binding.name in used or is_covered(binding, present))


def _additions(
    document: Document, draft: Document, item: Item, wanted: list[Binding]
) -> list[Edit]:
    changes, imports = [], _imports(document)
    listed = [each for each in wanted if each.listed]
    hosts = [
        each
        for other in imports
        for each in other.bindings
        if listed
        and each.listed
        and (each.module, each.types_only) == (listed[0].module, listed[0].types_only)
        and (other.style == item.style or all(new.name == new.original for new in listed))
    ]
    if hosts:
        last = hosts[-1].node.byte_range
        below = document.newline + edits.indentation_at(document.content, last[0])
        separator = b"," + (below if edits.starts_line(document.content, last[0]) else b" ")
        names = separator.join(each.node.text or b"" for each in listed)
        changes = edits.list_insertions(document.content, last, names, document.newline, True)
        wanted = [each for each in wanted if not each.listed]
    if wanted:
        _check_style(item, imports)
        unwanted = [each for each in item.bindings if each not in wanted]
        stretches = binding_cuts(draft.content, item, unwanted) if unwanted else []
        outside = [Edit(0, item.start), Edit(item.end, len(draft.content))]
        statement = edits.apply(draft.content, [*outside, *edits.cuts(draft.content, stretches)])
        statement = document.newline.join(statement.splitlines())
        changes.append(_statement_insertion(document, item, statement))
    return changes


def _check_style(item: Item, imports: list[Item]) -> None:
    if item.style == "import" and {other.style for other in imports} == {"require"}:
        raise RejectedError(
            f"The file uses `require`, so `{text(item.node)}` would not load. Use `require`."
        )


def _statement_insertion(document: Document, item: Item, statement: bytes) -> Edit:
    content, newline, imports = document.content, document.newline, _imports(document)
    if not imports:
        return _first_import(document, statement)
    alike = [other for other in imports if other.style == item.style]
    first_test = next((test.start for test in document.root.tests()), len(content))
    neighbour = ([other for other in imports if other.start < first_test] or imports)[-1]
    gap = newline
    if document.language.sorts_imports and alike:
        kinship = {other: _shared_parts(other.name, item.name) for other in alike}
        nearest = [other for other in alike if kinship[other] == max(kinship.values())]
        earlier = [other for other in nearest if other.name < item.name]
        if not earlier:
            start = nearest[0].start
            return Edit(start, start, statement + newline + edits.indentation_at(content, start))
        neighbour = earlier[-1]
    elif document.language.sorts_imports:
        gap *= 2
    end = edits.past_comment(content, neighbour.end)
    return Edit(end, end, gap + edits.indentation_at(content, neighbour.start) + statement)


def _shared_parts(one: str, other: str) -> int:
    pairs = zip(one.split("."), other.split("."), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _first_import(document: Document, statement: bytes) -> Edit:
    items = document.root.items
    gap = document.newline * (document.language.top_level_gap + 1)
    first = next((item for item in items if item.kind not in _NOT_CODE), None)
    if not first:
        return Edit(len(document.content), len(document.content), statement + document.newline)
    # A comment at the very top is the file's own: a licence, or settings for the runner.
    start = with_comments(document, first, items) or first.start
    return Edit(start, start, statement + gap)
