"""An interpreter for static methods on numbers and strings, and for the tests that call them."""

import json
import operator
import uuid
from dataclasses import dataclass

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

_PARSER = Parser(Language(tree_sitter_c_sharp.language()))
_MOST_STEPS = 5000
_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: int(left / right),
}
_ASSERTIONS = {
    **dict.fromkeys(("Assert.Equal", "Assert.AreEqual", "Assert.That"), operator.eq),
    **dict.fromkeys(("Assert.True", "Assert.IsTrue"), bool),
    "Assert.False": operator.not_,
    "Assert.NotEqual": operator.ne,
    "Assert.NotNull": lambda value: value is not None,
}
_ROWS = ("InlineData", "TestCase", "DataRow")
_TESTS = ("Fact", "Theory", "Test", "TestMethod", *_ROWS)


class CompileError(Exception): ...


class HangError(Exception): ...


class _ReturnError(Exception): ...


def parse(text):
    return _PARSER.parse(text.encode()).root_node


def find(node, *types):
    if node.type in types:
        yield node
    for child in node.named_children:
        yield from find(child, *types)


def part(node, name):
    return node.child_by_field_name(name)


def words(node):
    return node.text.decode()


@dataclass
class Case:
    file: object
    owner: str
    method: Node
    arguments: list
    skipped: bool
    is_nunit: bool

    @property
    def method_name(self):
        return words(part(self.method, "name")) + (self._row if self.is_nunit else "")

    @property
    def full_name(self):
        return f"{self.owner}.{self.method_name}"

    @property
    def display_name(self):
        return self.method_name if self.is_nunit else self.full_name + self._row

    @property
    def id(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, self.full_name + self._row))

    @property
    def _row(self):
        return f"({json.dumps(self.arguments)[1:-1]})" if self.arguments else ""


class Program:
    def __init__(self, texts):
        self._trees = {file: parse(text) for file, text in texts.items()}
        self._methods = {}
        self.reached = set()
        for file, tree in self._trees.items():
            if tree.has_error:
                raise CompileError(f"{file}(1,1): error CS1002: ; expected")
            for method in find(tree, "method_declaration"):
                if (name := self._qualified(method, words(part(method, "name")))) in self._methods:
                    raise CompileError(f"{file}(1,1): error CS0111: {name} is already defined")
                self._methods[name] = (file, method)
        for file, tree in self._trees.items():
            for call in find(tree, "invocation_expression"):
                if (name := self._callee(call)) not in {*self._methods, *_ASSERTIONS, "Is.EqualTo"}:
                    raise CompileError(f"{file}(1,1): error CS0117: no definition for {name}")

    def cases(self, files):
        for name, (file, method) in self._methods.items():
            marks = [(words(part(a, "name")).split(".")[-1], a) for a in find(method, "attribute")]
            if file not in files or not any(mark in _TESTS for mark, _ in marks):
                continue
            spaces = find(
                self._trees[file], "file_scoped_namespace_declaration", "namespace_declaration"
            )
            owner = ".".join([*(words(part(s, "name")) for s in spaces), name.partition(".")[0]])
            skipped = any("Skip" in words(a) or mark == "Ignore" for mark, a in marks)
            is_nunit = any(mark in ("Test", "TestCase") for mark, _ in marks)
            rows = [find(a, "attribute_argument") for mark, a in marks if mark in _ROWS]
            for row in rows or [[]]:
                values = [self._value(item.named_children[-1], {}, file) for item in row]
                yield Case(file, owner, method, values, skipped, is_nunit)

    def failure(self, case):
        """Why the case fails, or "". `reached` then holds the nodes that it ran."""
        self.reached, self._steps = set(), 0
        try:
            self._call(
                self._qualified(case.method, words(part(case.method, "name"))), case.arguments
            )
        except (AssertionError, ArithmeticError, TypeError) as error:
            return str(error) or type(error).__name__
        return ""

    def _call(self, name, arguments):
        if name in _ASSERTIONS:
            assert _ASSERTIONS[name](*arguments), f"{name}() Failure: {arguments}"
            return None
        if name == "Is.EqualTo":
            return arguments[0]
        file, method = self._methods[name]
        names = [words(part(parameter, "name")) for parameter in find(method, "parameter")]
        try:
            return self._value(part(method, "body"), dict(zip(names, arguments, strict=True)), file)
        except _ReturnError as returned:
            return returned.args[0]

    def _value(self, node, variables, file):  # noqa: C901
        def value(child):
            return self._value(
                part(node, child) if isinstance(child, str) else child, variables, file
            )

        self.reached.add((file, node.byte_range))
        children = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "integer_literal" | "string_literal" | "boolean_literal" | "null_literal":
                return json.loads(words(node))
            case "identifier":
                return variables[words(node)]
            case "prefix_unary_expression":
                return (operator.not_ if words(node)[0] == "!" else operator.neg)(
                    value(children[0])
                )
            case "binary_expression":
                if (sign := words(part(node, "operator"))) in ("&&", "||"):
                    left = value("left")
                    return value("right") if left == (sign == "&&") else left
                return _OPERATORS[sign](value("left"), value("right"))
            case "invocation_expression":
                given = part(node, "arguments").named_children
                return self._call(self._callee(node), [value(a.named_children[-1]) for a in given])
            case "if_statement":
                branch = part(node, "consequence" if value("condition") else "alternative")
                return branch and value(branch)
            case "while_statement":
                while value("condition"):
                    self._steps += 1
                    if self._steps > _MOST_STEPS:
                        raise HangError
                    value("body")
            case "return_statement":
                raise _ReturnError(value(children[0]) if children else None)
            case "local_declaration_statement":
                for declared in find(node, "variable_declarator"):
                    variables[words(part(declared, "name"))] = value(declared.named_children[-1])
            case "assignment_expression":
                variables[words(part(node, "left"))] = value("right")
            case (
                "block"
                | "expression_statement"
                | "parenthesized_expression"
                | "arrow_expression_clause"
            ):
                return [None, *map(value, children)][-1]
            case _:
                raise NotImplementedError(f"The stand-in cannot run `{words(node)}`.")
        return None

    def _callee(self, call):
        name = words(part(call, "function"))
        return ".".join(name.split(".")[-2:]) if "." in name else self._qualified(call, name)

    def _qualified(self, node, name):
        while node.type != "class_declaration":
            node = node.parent
        return f"{words(part(node, 'name'))}.{name}"
