"""Python, with pytest and unittest."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mutant_killer.languages.expressions import chain_of, declared_names
from mutant_killer.languages.habits import python_home
from mutant_killer.languages.language import Language
from mutant_killer.languages.outline import Binding, Item, Kind
from mutant_killer.languages.references import uses_of_python_module
from mutant_killer.languages.tables import list_table
from mutant_killer.languages.tree import child, field, parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

_HOOK = re.compile(
    r"(setup|teardown)(_(method|class|function|module))?|(async)?([sS]etUp|[tT]earDown)\w*"
    r"|pytestmark|pytest_\w+|collect_ignore\w*|load_tests|__\w+__"
)
_SKIP = re.compile(r"(.*\.)?(skip|xfail|expectedFailure)(\(\))?")
_LISTS = ("list", "tuple")


def _read(node: Node, container: Item) -> Item:
    definition = field(node, "definition") or node
    decorators = [parts(part)[0] for part in parts(node) if part.type == "decorator"]
    match definition.type:
        case "import_statement" | "import_from_statement" | "future_import_statement":
            return _read_import(node)
        case "class_definition" | "function_definition":
            item = _read_definition(node, definition, container)
            _read_decorators(item, decorators)
            return item
        case "expression_statement" if assignment := child(node, "assignment"):
            return _read_assignment(node, assignment)
        case "pass_statement":
            return Item(Kind.FUNCTION, node)
        case "expression_statement" if child(node, "string") and not container.items:
            return Item(Kind.PREAMBLE, node)
    is_main = node.type == "if_statement" and "__main__" in text(field(node, "condition"))
    return Item(Kind.EFFECT, node, stays_last=is_main, evaluates=[node])


def _read_import(node: Node) -> Item:
    listed = node.type != "import_statement"
    source = text(field(node, "module_name")) or "__future__"
    bindings = []
    for each in node.children_by_field_name("name"):
        original, alias = text(field(each, "name") or each), text(field(each, "alias"))
        module = source if listed else original
        bindings.append(Binding(alias or original, module, original, each, listed))
    if not bindings:  # `from module import *` may replace any name.
        return Item(Kind.EFFECT, node)
    style = "from" if listed else ""
    return Item(Kind.IMPORT, node, bindings[0].module, bindings=bindings, style=style)


def _read_definition(node: Node, definition: Node, container: Item) -> Item:
    name, body = field(definition, "name"), field(definition, "body")
    item = Item(Kind.FUNCTION, node, text(name), (text(name),), name_node=name)
    collected = not container.parent or container.inherits or container.name.startswith("Test")
    if definition.type == "class_definition":
        item.kind, item.body, item.members = Kind.CONTAINER, body, parts(body)
        item.inherits = bool(parts(field(definition, "superclasses")))
    elif _HOOK.fullmatch(item.name):
        item.kind = Kind.HOOK
    elif item.name.startswith("test") and collected:
        item.kind = Kind.TEST
    defaults = (field(each, "value") for each in parts(field(definition, "parameters")))
    item.evaluates = list(filter(None, defaults))
    return item


def _read_decorators(item: Item, decorators: list[Node]) -> None:
    for chain in map(chain_of, decorators):
        arguments = parts(chain.arguments[-1]) if chain.arguments else []
        named = {text(field(each, "name")): field(each, "value") for each in arguments}
        item.evaluates = [*item.evaluates, *arguments]
        item.skipped |= bool(_SKIP.fullmatch(chain.text))
        if re.search(r"\bfixture\b", chain.text) and item.kind is not Kind.HOOK:
            unknown = any(each.type == "dictionary_splat" for each in arguments)
            automatic = unknown or text(named.get("autouse")) not in ("", "False")
            item.kind = Kind.HOOK if automatic else Kind.FUNCTION
            item.declares += (text(named["name"]).strip("'\""),) if "name" in named else ()
        elif chain.text.endswith(("parametrize()", "expand()")) and arguments:
            position = 1 if chain.text.endswith("parametrize()") else 0
            rows = named.get("argvalues") or arguments[min(position, len(arguments) - 1)]
            # A list of ids must be as long as the list of rows, so neither can grow alone.
            if (ids := named.get("ids")) and ids.type in _LISTS:
                continue
            if rows.type in _LISTS:
                item.tables = [*item.tables, list_table(rows)]
            elif rows.type == "identifier":
                item.providers = [*item.providers, text(rows)]


def _read_assignment(node: Node, assignment: Node) -> Item:
    names = tuple(map(text, declared_names(field(assignment, "left"))))
    value = field(assignment, "right")
    if not names:
        return Item(Kind.EFFECT, node, evaluates=[node])
    kind = Kind.HOOK if any(map(_HOOK.fullmatch, names)) else Kind.VARIABLE
    item = Item(kind, node, ", ".join(names), names, evaluates=[value] if value else [])
    item.tables = [list_table(value)] if value and value.type in _LISTS else []
    return item


LANGUAGE = Language(
    read=_read,
    assertion=r"""
        \bassert(?!_that\(\)$)\w*\(\) | (^|\bpytest\.)(raises|warns|deprecated_call)\(\)
      | ^(self|pytest)\.fail\(\) | ^assert_that\(\)$
    """,
    skip=r"^(pytest\.(skip|xfail)|self\.skipTest)\(\)",
    test_names=("test_{}", "{}_test", "{}_tests", "test{}"),
    test_home=python_home,
    uses=uses_of_python_module,
    unique_test_names=True,
    needs_container=r"def \w+\(\s*self\b",
    top_level_gap=2,
    runs_on_load=True,
)
