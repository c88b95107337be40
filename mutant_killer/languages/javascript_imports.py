"""`import` and `require`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mutant_killer.languages.expressions import chain_of
from mutant_killer.languages.outline import Binding, Item, Kind
from mutant_killer.languages.tree import child, field, parts, text

if TYPE_CHECKING:
    from tree_sitter import Node

_SPELLING = re.compile(r"^node:|(/index)?(\.[cm]?[jt]sx?)?/?$")


def _module(string: Node | None) -> str:
    return _SPELLING.sub("", text(string)[1:-1])


def read_import(node: Node) -> Item:
    clause = child(node, "import_clause", "import_require_clause")
    module = _module(field(node, "source") or field(clause, "source"))
    types_only = any(part.type == "type" for part in node.children)
    bindings = []
    for part in parts(clause):
        if part.type == "named_imports":
            for each in parts(part):
                original = text(field(each, "name"))
                name = text(field(each, "alias")) or original
                bindings.append(Binding(name, module, original, each, True, types_only))
        elif part.type != "string":
            name = text(child(part, "identifier") or part)
            bindings.append(Binding(name, module, "default", part, False, types_only))
    if not bindings:
        return Item(Kind.EFFECT, node, module)
    return Item(Kind.IMPORT, node, module, bindings=bindings, style="import")


def read_require(node: Node) -> Item | None:
    """For a declaration that does nothing but require."""
    bindings = []
    for declarator in parts(node):
        target, value = field(declarator, "name"), field(declarator, "value")
        chain = chain_of(value) if value else None
        if not target or not chain or not re.fullmatch(r"require\(\)(\.\w+)*", chain.text):
            return None
        module, member = _module(child(chain.arguments[0], "string")), chain.text.partition(".")[2]
        if target.type == "identifier":
            bindings.append(Binding(text(target), module, member or "default", declarator))
            continue
        for each in parts(target):
            name = field(each, "value") or each
            if name.child_count:
                return None
            original = ".".join(filter(None, (member, text(field(each, "key") or each))))
            bindings.append(Binding(text(name), module, original, each, listed=not member))
    if not bindings:
        return None
    return Item(Kind.IMPORT, node, bindings[0].module, bindings=bindings, style="require")
