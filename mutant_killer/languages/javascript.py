"""JavaScript and TypeScript, with Vitest, Jest, Mocha and node:test."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mutant_killer.languages.expressions import LAMBDAS, Chain, chain_of, chains, declared_names
from mutant_killer.languages.habits import script_home
from mutant_killer.languages.javascript_imports import read_import, read_require
from mutant_killer.languages.javascript_titles import title_of, title_pattern
from mutant_killer.languages.language import Language
from mutant_killer.languages.outline import Item, Kind
from mutant_killer.languages.references import uses_of_script
from mutant_killer.languages.tables import list_table, template_table
from mutant_killer.languages.tree import child, field, parts, text, words

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIERS = r"""(\.(only|skip|todo|concurrent|sequential|serial|shuffle|fails|failing)
    |\.(each|for|skipIf|runIf)\(\))*\(\)"""
_SUITE = re.compile(rf"([xf]?(describe|context|suite)|test\.describe){_MODIFIERS}", re.VERBOSE)
_TEST = re.compile(rf"[xf]?(it|test|specify){_MODIFIERS}", re.VERBOSE)
_SKIPPED = re.compile(r"^x|\.(skip|todo|fails|failing)\b")
_HOOK = re.compile(
    r"((test|it)\.)?((before|after)(Each|All)?|around(Each|All)|setup|teardown)\(\)|this\.\w+\(\)"
)
_FOCUS = re.compile(r"(it|test|specify|describe|context|suite)\b.*\.only\b|f(it|describe)\b.*\(")
_MODULE_MOCK = re.compile(r"(vi|vitest|jest)\.(mock|unmock|hoisted|unstable_mockModule)\(")
_NOT_MOCHA = re.compile(r"""\b(vitest|jest|node:test|bun:test)\b|\bvi\.|\.to[A-Z]\w+\(""")
_DECLARATIONS = words("""function_declaration generator_function_declaration class_declaration
    abstract_class_declaration interface_declaration type_alias_declaration enum_declaration
    function_signature""")


def _read(node: Node, container: Item) -> Item:
    inner = field(node, "declaration") or node
    if node.type == "import_statement" and not container.parent:
        return read_import(node)
    if inner.type in _DECLARATIONS:
        name = text(field(inner, "name"))
        return Item(Kind.FUNCTION, node, name, (name,), evaluates=[inner])
    if inner.type in ("lexical_declaration", "variable_declaration"):
        return read_require(node) or _read_variables(node, inner)
    if node.type == "export_statement" and not field(node, "source"):
        return Item(Kind.FUNCTION, node, evaluates=parts(node))
    if node.type in ("for_in_statement", "for_statement"):
        return _read_loop(node, field(node, "right"), field(node, "body"))
    if node.type == "if_statement" and not field(node, "alternative"):
        return _read_loop(node, None, field(node, "consequence"))
    if node.type in ("empty_statement", "hash_bang_line"):
        return Item(Kind.PREAMBLE, node)
    expression = parts(node)[0] if node.type == "expression_statement" else node
    return _read_expression(node, expression)


def _read_expression(node: Node, expression: Node) -> Item:
    if expression.type == "string":
        return Item(Kind.PREAMBLE, node, text(expression))
    exported = re.fullmatch(r"(?:module\.)?exports(?:\.(\w+))?", text(field(expression, "left")))
    if exported and (value := field(expression, "right")):
        name = exported[1] or "exports"
        return Item(Kind.FUNCTION, node, name, (name,), evaluates=[value])
    chain = chain_of(expression)
    arguments = parts(chain.arguments[-1]) if chain.arguments else []
    if arguments and (_SUITE.fullmatch(chain.text) or _TEST.fullmatch(chain.text)):
        return _read_test_or_suite(node, chain, arguments)
    if _HOOK.fullmatch(chain.text):
        values = [each for each in arguments if each.type not in LAMBDAS]
        return Item(Kind.HOOK, node, chain.text, evaluates=values)
    if chain.text.endswith(".forEach()") and arguments:
        rows = field(field(expression, "function"), "object")
        return _read_loop(node, rows, field(arguments[0], "body"))
    return Item(Kind.EFFECT, node, evaluates=[node])


def _read_test_or_suite(node: Node, chain: Chain, arguments: list[Node]) -> Item:
    has_rows = bool(re.search(r"\.(each|for)\(", chain.text))
    item = Item(Kind.TEST, node, title_of(arguments[0]))
    item.title_pattern = title_pattern(arguments[0], has_rows)
    options = _options(arguments)
    item.skipped = bool(_SKIPPED.search(chain.text) or options & {"skip", "todo", "fails"})
    item.skipped |= len(arguments) == 1 and arguments[0].type not in LAMBDAS
    item.evaluates = [*chain.arguments[:-1], *(a for a in arguments if a.type not in LAMBDAS)]
    if has_rows:
        rows = chain.arguments[-2]
        _read_rows(item, rows if rows.type == "template_string" else next(iter(parts(rows)), None))
    if _SUITE.fullmatch(chain.text):
        callback = next((each for each in arguments if each.type in LAMBDAS), None)
        item.kind = Kind.CONTAINER if callback else Kind.EFFECT
        _read_body(item, field(callback, "body"))
    return item


def _options(arguments: Sequence[Node]) -> set[str]:
    pairs = (pair for each in arguments if each.type == "object" for pair in parts(each))
    settings = {text(field(pair, "key")).strip("'\""): field(pair, "value") for pair in pairs}
    return {key for key, value in settings.items() if value and value.type in ("true", "string")}


def _read_loop(node: Node, rows: Node | None, body: Node | None) -> Item:
    """A loop or an `if` that declares tests is a container with no name."""
    if not body or not any(_TEST.fullmatch(chain.text) for chain in chains(body)):
        return Item(Kind.EFFECT, node, evaluates=[node])
    header = [rows] if rows else [part for part in parts(node) if part != body]
    item = Item(Kind.CONTAINER, node, evaluates=header)
    _read_body(item, body)
    _read_rows(item, rows)
    return item


def _read_body(item: Item, body: Node | None) -> None:
    if body and body.type == "statement_block":
        item.body, item.members = body, parts(body)
    elif body:
        item.members = [body]


def _read_rows(item: Item, rows: Node | None) -> None:
    if rows and rows.type in ("as_expression", "satisfies_expression"):
        rows = parts(rows)[0]
    if rows and chain_of(rows).text in ("Object.entries()", "Object.keys()"):
        rows = child(field(rows, "arguments"), "identifier")
    if rows and rows.type == "identifier":
        item.providers = [text(rows)]
    elif rows and rows.type in ("array", "object"):
        item.tables = [list_table(rows)]
    elif rows and rows.type == "template_string":
        item.tables = [template_table(rows)]


def _read_variables(node: Node, declaration: Node) -> Item:
    declarators = parts(declaration)
    names = tuple(
        text(name) for each in declarators for name in declared_names(field(each, "name"))
    )
    values = [value for each in declarators if (value := field(each, "value"))]
    functions = bool(values) and all(value.type in LAMBDAS for value in values)
    item = Item(Kind.FUNCTION if functions else Kind.VARIABLE, node, ", ".join(names), names)
    item.evaluates = values
    if len(values) == 1 and values[0].type not in ("identifier", "template_string"):
        _read_rows(item, values[0])
        item.providers = ()
    return item


def _objection(item: Item, path: str, has_older_code: bool) -> str:
    if "__mocks__" in path.split("/"):
        return "A file in __mocks__ replaces a module for existing tests too. Mock in the test."
    for chain in chains(item.node):
        is_test = _TEST.fullmatch(chain.text) or _SUITE.fullmatch(chain.text)
        if _FOCUS.match(chain.text) or (is_test and "only" in _options(parts(chain.arguments[-1]))):
            return "`only` keeps the other tests from running. Leave it out."
        if has_older_code and _MODULE_MOCK.match(chain.text):
            return (
                f"`{chain.text}` is hoisted, so it replaces the module for the existing tests too. "
                "Spy inside the new test and restore afterwards, or pass in a fake."
            )
    file = item.parent if item.parent and not item.parent.parent else None
    if item.kind is Kind.HOOK and file and not _NOT_MOCHA.search(text(file.node)):
        return "Mocha runs a top-level hook for every file's tests. Put it in a new `describe`."
    return ""


LANGUAGE = Language(
    read=_read,
    assertion=r"""
        \bexpect(\.soft|\.poll)?\(\)\.
        (?!(.*\.)?(to[A-Z]\w*|not|to|be|have|equal|eql|resolves|rejects)$)
      | (?<!^chai)\.expect\(\) | ^(expect|verify)[A-Z]\w*(?<!TypeOf)\(\)
      | (?<!^console\.)\bassert(?!ion)\w*(\.\w+)*\(\) | \.should\.\w | ^should(\(\))?\.\w
      | ^t\.(is|not|ok|true|false|truthy|falsy|same|match|throws\w*|rejects|\w*[eE]qual)\(\)
    """,
    skip=r"^(this|t|ctx|context)\.(skip|todo)\(\)$|^(skip|pending)\(\)$",
    test_names=("{}.test", "{}.spec", "{}-test", "{}_test", "{}-spec", "{}Spec", "test-{}", "{}"),
    test_home=script_home,
    uses=uses_of_script,
    needs_container=r"\A(?!.*^\s*(describe|suite|context)\b)",
    indent="  ",
    runs_on_load=True,
    prints_functions=True,
    objection=_objection,
)
