"""Streaming the entries out of Pitest's mutations.xml, of any age."""

import re
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from lxml import etree

from mutant_killer.reports.report import LARGEST_XML_BYTES, check_count, check_size, unreadable

_CHUNK_BYTES = 1 << 16
# Pitest escapes a test's name by the rules of XML 1.1, in a file that declares 1.0.
_CONTROL_CHARACTER = re.compile(rb"&#(?:[0-8]|1[124-9]|2\d|3[01]);")


class Entry(NamedTuple):
    """Sorts by line, then in the order of the bytecode."""

    line: int
    class_name: str
    method: str
    descriptor: str
    indexes: tuple[int, ...]
    mutator: str
    description: str
    file_name: str
    status: str
    tests_run: int
    """Below 0 where the report does not say."""
    killed_by: tuple[str, ...]


def read_entries(report: Path) -> Iterator[Entry]:
    check_size(report, LARGEST_XML_BYTES)
    parser: Any = etree.XMLPullParser(
        tag="mutation",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_blank_text=True,
        collect_ids=False,
    )
    count = 0
    try:
        for chunk in _chunks(report):
            parser.feed(chunk)
            elements = [element for _, element in parser.read_events()]
            if elements:
                if not count:
                    _check_document(report, elements[0].getroottree())
                check_count(report, count := count + len(elements))
                yield from map(_entry, elements)
                parent, last = elements[-1].getparent(), elements[-1]
                elements.clear()
                del parent[: parent.index(last)]
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise unreadable(report, f"it is not whole XML ({error.msg})") from error
    _check_document(report, root.getroottree())
    if stray := [child.tag for child in root if child.tag != "mutation"]:
        raise unreadable(report, f"it holds <{stray[0]}> where a <mutation> belongs")


def _chunks(report: Path) -> Iterator[bytes]:
    with report.open("rb") as file:
        chunk = file.read(_CHUNK_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
        while chunk:
            # A character reference must not be cut in two.
            while b"&" in chunk[-4:] and len(chunk) < 2 * _CHUNK_BYTES and (more := file.read(4)):
                chunk += more
            yield _CONTROL_CHARACTER.sub(b"&#65533;", chunk)
            chunk = file.read(_CHUNK_BYTES)


def _check_document(report: Path, tree: Any) -> None:
    if tree.docinfo.doctype:
        raise unreadable(report, "it declares a DOCTYPE, which Pitest never writes")
    if tree.getroot().tag != "mutations":
        raise unreadable(report, f"its root is <{tree.getroot().tag}>, not Pitest's <mutations>")


def _entry(element: Any) -> Entry:
    texts = {}
    indexes: tuple[int, ...] = ()
    for child in element:
        if (tag := child.tag) == "indexes":
            indexes = tuple([int(index.text) for index in child])
        elif text := child.text:
            texts[tag] = text.strip()
    if "index" in texts:
        indexes = (int(texts["index"]),)
    if killers := texts.get("killingTests"):
        killed_by = tuple(map(intern, killers.split("|")))
    else:
        killed_by = (intern(killer),) if (killer := texts.get("killingTest")) else ()
    return Entry(
        int(texts["lineNumber"]),
        intern(texts["mutatedClass"]),
        intern(texts["mutatedMethod"]),
        intern(texts.get("methodDescription", "")),
        indexes,
        intern(texts["mutator"]),
        intern(texts.get("description", "")),
        texts.get("sourceFile", ""),
        intern(element.get("status", "").strip().upper()),
        int(element.get("numberOfTestsRun", -1)),
        killed_by,
    )
