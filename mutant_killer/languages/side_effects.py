"""Whether working out a value changes state that existing tests can see.

This goes by the look of the code. What it misses is left to the run of the whole suite.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from mutant_killer.languages.document import Document
from mutant_killer.languages.expressions import (
    CALLS,
    FUNCTIONS,
    MEMBERS,
    SELVES,
    Chain,
    assignment_targets,
    chain_of,
    chains,
    free_names,
)
from mutant_killer.languages.outline import Item, Kind
from mutant_killer.languages.tree import find, parts, text, words

if TYPE_CHECKING:
    from tree_sitter import Node

_CHANGING = re.compile(
    r"""(set|Set|reset|Reset|clear|Clear|register|Register|install|stub|enable|disable)([A-Z_]\w*)?
    | spyOn|mockStatic|mockConstruction|mockkStatic|mockkObject|useFakeTimers|doMock|patch
    | mock(Impl|Return|Resolved|Rejected)\w*|config(ure)?|definePropert\w+|setattr|delattr
    | (before|after)(Each|All)?
    | chdir|seed|putenv|use|extend|put|push|pop|append|insert|update|exit|eval|exec|should""",
    re.VERBOSE,
)
_HARMLESS = words("set setOf re.exec")
_READING = words("map filter slice concat join get size length toString with copy stream resolve")
_PASSED_ON = CALLS | words("""arguments argument_list argument value_argument annotated_lambda
    parenthesized_expression""")


class SideEffects:
    def __init__(self, document: Document, added: Iterable[Item]) -> None:
        self._document, self._added = document, set(added)

    def first_in(self, nodes: Iterable[Node], user: Item, usual: Container[str] = ()) -> str:
        """The code of a side effect, if there is one. Calls that are `usual` here pass."""
        pending, seen = [(node, user, False) for node in nodes], {user}
        while pending:
            node, item, is_called = pending.pop()
            enter = (lambda node: True) if is_called else _runs_at_once
            outer = {name for name in free_names(node) if not self._is_own(name, item)}
            for target in assignment_targets(node, enter):
                if chain_of(target).first_name in outer or any(find(node, {"global_statement"})):
                    return f"{text(target)} = ..."
            for chain in (each for each in chains(node, enter) if each.text not in usual):
                if self._changes(chain, item, outer - SELVES):
                    return chain.text
                for helper in self._document.helpers_named(chain.first_name, item):
                    if helper not in seen and helper.kind is Kind.FUNCTION:
                        seen.add(helper)
                        pending.append((helper.node, helper, True))
        return ""

    def only_sets_up_its_own(self, statement: Item) -> bool:
        """Such as `app.use(...)` on an `app` that the new code made."""
        expression = next(iter(parts(statement.node)), statement.node)
        target = next(assignment_targets(expression, lambda node: False), expression)
        return bool(statement.evaluates) and self._is_own(chain_of(target).first_name, statement)

    def _is_own(self, name: str, user: Item) -> bool:
        return any(
            helper in self._added
            and helper.kind is Kind.VARIABLE
            and not any(value.type in MEMBERS | {"identifier"} for value in helper.evaluates)
            for helper in self._document.helpers_named(name, user)
        )

    def _is_shared_variable(self, name: str, user: Item) -> bool:
        helpers = self._document.helpers_named(name, user)
        return any(each.kind is Kind.VARIABLE and each not in self._added for each in helpers)

    def _changes(self, chain: Chain, user: Item, outer: set[str]) -> bool:
        callee, called, _ = chain.text.partition("()")
        if not called or callee in _HARMLESS or chain.first_name not in outer:
            return False
        method = callee.rpartition(".")[2]
        if callee == "Object.assign":
            return any(chain_of(each).first_name in outer for each in parts(chain.arguments[0])[:1])
        if self._is_shared_variable(chain.first_name, user):
            return method not in _READING
        return bool(_CHANGING.fullmatch(method))


def _runs_at_once(node: Node) -> bool:
    """A function runs if it is called, or handed to something that may call it."""
    return node.type not in FUNCTIONS or bool(node.parent and node.parent.type in _PASSED_ON)
