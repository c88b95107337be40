"""Finding a test's assertions, and telling those that could fail from those that could not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mutant_killer.languages.document import Document
from mutant_killer.languages.expressions import (
    SELVES,
    Chain,
    all_names,
    assignment_targets,
    chains,
    free_names,
)
from mutant_killer.languages.outline import Item, Kind
from mutant_killer.languages.tree import field, find, parts, text, walk, words

if TYPE_CHECKING:
    from tree_sitter import Node

_LIBRARY = re.compile(r"(this|self|chai|sinon|t|pytest|softly|(\w+\.)*\w*(Assert|Truth)\w*)?\.?")
_NEUTRAL = re.compile(r"true|false|null|undefined|NaN|Infinity|Boolean|Is|[aA]ssert\w*")
_MATCHER = re.compile(r"\b(is|not|equalTo|notNullValue)\(")
# A project's own assertion, such as assertParses("1 + 1"), calls the code itself.
_CUSTOM = re.compile(
    r"""(self\.|this\.)?(assert|expect|verify|[sS]hould)_?
    (?!(Not)?(True|False|Equals?|Null|Same|That|that|ArrayEquals|Is|IsNot|IsNone|IsNotNone|In|All
        |Greater|Less|AlmostEqual|Contains|DoesNotThrow|InstanceOf)\()\w+\(\)""",
    re.VERBOSE,
)
_FAILS = re.compile(r"\b[fF]ail\(\)")
_INFIX = re.compile(r"(should|must)\w*|`should.*")
_GENERIC = re.compile(r"\b(assert|should)\w+<")
_DECLARATIONS = words("variable_declarator property_declaration assignment")
_SCALAR = re.compile(
    r"true|false|number|integer|float|.*(string|integer|number|boolean)(_literal)?"
)


def assertions_in(document: Document, item: Item) -> Iterator[bool]:
    """For each assertion in the item's own code, whether it looks at more than constants."""
    constants = _constants(item.node)

    def varies(operands: list[Node]) -> bool:
        names = {name for operand in operands for name in free_names(operand)} - constants
        matchers = {name for operand in operands for name in _MATCHER.findall(text(operand))}
        return not all(map(_NEUTRAL.fullmatch, names - matchers))

    for node in find(item.node, {"assert_statement", "infix_expression", "binary_expression"}):
        if node.type == "assert_statement":
            yield varies(parts(node)[:1])
        elif node.type == "binary_expression":
            # Kotlin's grammar takes `assertFailsWith<Bad> { ... }` for two comparisons.
            if parts(node)[-1].type == "lambda_literal" and _GENERIC.search(text(node)):
                yield varies(parts(node)[-1:])
        elif _INFIX.fullmatch(text(parts(node)[1])):
            yield varies(parts(node)[::2])
    for chain in chains(item.node):
        written = _spelt_out(document, chain)
        found = re.search(document.language.assertion, written, re.VERBOSE)
        if not found or _is_local(document, item, chain) or _lacks_matcher(chain):
            continue
        subject = written[: found.start()]
        has_subject = not _LIBRARY.fullmatch(subject) and subject.rstrip(".") not in constants
        operands = [*chain.arguments, *([] if chain.first_name else [chain.root])]
        can_fail = bool(_CUSTOM.fullmatch(written) or (_FAILS.search(written) and _may_pass(item)))
        yield has_subject or can_fail or varies(operands)


def _spelt_out(document: Document, chain: Chain) -> str:
    """`strictEqual()` is `assert.strictEqual()` if that is where it was imported from."""
    binding = document.bindings.get(chain.first_name)
    from_assert = binding and binding.module in ("assert", "assert/strict", "uvu/assert")
    return f"assert.{chain.text}" if from_assert else chain.text


def _is_local(document: Document, item: Item, chain: Chain) -> bool:
    """A function of this file is judged by what it does, whatever it is called."""
    names = [name for name in chain.text.removesuffix("()").split(".") if name not in SELVES]
    helpers = document.helpers_named(names[0], item) if len(names) == 1 else []
    # A helper that calls its own name is handing on to the library's overload of it.
    return any(helper.kind is Kind.FUNCTION and helper is not item for helper in helpers)


def _lacks_matcher(chain: Chain) -> bool:
    bare = re.search(r"\bassert(That|_that)\(\)$", chain.text)
    return bool(bare) and len(parts(chain.arguments[-1])) < 2


def _may_pass(item: Item) -> bool:
    """`fail()` tells something only where the test has a way around it."""
    return any(re.match(r"(try|if|switch|for|lambda|arrow)", node.type) for node in walk(item.node))


def _constants(top: Node) -> set[str]:
    """Local variables that are given a plain literal, and nothing else ever."""
    writes = Counter(name for target in assignment_targets(top) for name in all_names(target))
    constants = set()
    for node in find(top, _DECLARATIONS):
        below = [part for part in parts(node) if part.type != "modifiers"]
        target, value = field(node, "name") or below[0], below[-1]
        if value.type == "equals_value_clause":
            value = parts(value)[0]
        name = text(target).partition(":")[0].strip()
        is_literal = len(below) > 1 and _SCALAR.fullmatch(value.type) and not free_names(value)
        if is_literal and writes[name] == (node.type == "assignment"):
            constants.add(name)
        else:
            writes[name] += 2
    return {name for name in constants if writes[name] < 2}
