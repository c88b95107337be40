"""Java, with JUnit 3 to 6 and TestNG."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mutant_killer.languages import annotated
from mutant_killer.languages.expressions import chain_of
from mutant_killer.languages.habits import jvm_home
from mutant_killer.languages.language import Language
from mutant_killer.languages.outline import Item, Kind, Table
from mutant_killer.languages.references import uses_of_class
from mutant_killer.languages.tables import list_table, text_block_table
from mutant_killer.languages.tree import child, field, parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

_COLLECTION = re.compile(
    r"((\w+\.)*(Stream|List|IntStream|LongStream|DoubleStream)\.of|(\w+\.)*asList)\(\)"
    r"(\.(stream|iterator)\(\))?"
)
# The compiler turns these into line ends, quotes and comment marks before it reads anything.
_HIDDEN_SYNTAX = re.compile(r"(?<!\\)(\\\\)*\\u+00(0a|0d|22|2a|2f|5c)", re.IGNORECASE)


def _read(node: Node, container: Item) -> Item:
    match node.type:
        case "package_declaration":
            return Item(Kind.PREAMBLE, node)
        case "import_declaration":
            path = ".".join(map(text, parts(node)))
            static = any(part.type == "static" for part in node.children)
            return annotated.read_dotted_import(node, path, style="static" if static else "")
        case "class_declaration" | "interface_declaration":
            name, body = field(node, "name"), field(node, "body")
            item = annotated.read_class(node, name, body, _annotations(node))
            item.inherits = bool(field(node, "superclass") or field(node, "interfaces"))
            return item
        case "enum_declaration" | "record_declaration" | "annotation_type_declaration":
            declared = text(field(node, "name"))
            return Item(Kind.FUNCTION, node, declared, (declared,))
        case "method_declaration":
            return _read_method(node, container)
        case "field_declaration" | "constant_declaration":
            declarators = node.children_by_field_name("declarator")
            names = [text(field(each, "name")) for each in declarators]
            values = [value for each in declarators if (value := field(each, "value"))]
            item = annotated.read_field(node, names, values, _annotations(node))
            item.tables = _collection(values[0]) if len(values) == 1 else []
            return item
    return Item(Kind.HOOK if container.parent else Kind.EFFECT, node)


def _annotations(node: Node) -> list[Node]:
    return parts(child(node, "modifiers"))


def _read_method(node: Node, container: Item) -> Item:
    annotations = _annotations(node)
    item = annotated.read_method(node, field(node, "name"), annotations, overrides=False)
    if item.kind is Kind.FUNCTION and not annotations and _is_implied_test(item, container):
        item.kind = Kind.TEST
    if item.kind is Kind.TEST:
        item.tables = [table for each in annotations for table in _annotation_rows(each)]
        return item
    returned = parts(child(field(node, "body"), "return_statement"))
    item.tables = _collection(returned[0]) if returned else []
    for each in annotations:
        if annotated.annotation_name(each) == "DataProvider":
            item.declares += tuple(re.findall(r'name\s*=\s*"([^"]+)"', text(each)))
    return item


def _is_implied_test(method: Item, container: Item) -> bool:
    """By its name in JUnit 3, or in TestNG by a @Test on its class."""
    public = "public" in text(child(method.node, "modifiers")).split()
    marked = "Test" in map(annotated.annotation_name, _annotations(container.node))
    named = method.name.startswith("test") and container.inherits
    plain = not parts(field(method.node, "parameters"))
    return public and plain and text(field(method.node, "type")) == "void" and (marked or named)


def _annotation_rows(annotation: Node) -> list[Table]:
    if annotated.annotation_name(annotation) not in ("CsvSource", "ValueSource"):
        return []
    for argument in parts(field(annotation, "arguments")):
        key, value = text(field(argument, "key")), field(argument, "value") or argument
        if key == "textBlock" and text(value).startswith('"""'):
            return [text_block_table(value)]
        if key != "nullValues" and value.type == "element_value_array_initializer":
            return [list_table(value)]
    return []


def _collection(value: Node) -> list[Table]:
    if array := (value if value.type == "array_initializer" else child(value, "array_initializer")):
        return [list_table(array)]
    chain = chain_of(value)
    if not _COLLECTION.fullmatch(chain.text):
        return []
    given = parts(chain.arguments[0])
    # Arrays.asList(new Object[][] {...}) spreads its one array.
    array = child(given[0], "array_initializer") if len(given) == 1 else None
    return [list_table(array or chain.arguments[0])]


def _objection(item: Item, path: str, has_older_code: bool) -> str:
    if not item.items and (found := _HIDDEN_SYNTAX.search(text(item.node))):
        return f"The escape {found[0]} can hide code. Write the character in the usual way."
    return ""


LANGUAGE = Language(
    read=_read,
    assertion=annotated.JVM_ASSERTION,
    skip=annotated.JVM_SKIP,
    test_names=("{}Test", "{}Tests", "Test{}", "{}TestCase", "{}UnitTest", "{}Spec"),
    test_home=jvm_home,
    uses=uses_of_class,
    needs_container="",
    sorts_imports=True,
    objection=_objection,
)
