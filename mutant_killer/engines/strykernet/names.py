"""The names of tests, as "Namespace.Class.Method". The rows of a theory share one."""

import re
from collections.abc import Iterable
from pathlib import Path

from tree_sitter import Node

from mutant_killer.engines.strykernet.patterns import source_text
from mutant_killer.languages.syntax import SYNTAXES
from mutant_killer.languages.tree import child, field, find, parse_tree, text

_TEST_ATTRIBUTE = re.compile(r"\[<?[\w., ]*(Fact|Theory|Test|Property|Scenario)")
_ARGUMENTS = re.compile(r"""\((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[^"])*?\)(?=\.\w|$)|<[^()]*>""")


def plain_name(name: str) -> str:
    """NUnit puts the arguments of a fixture and of a row in the name."""
    return _ARGUMENTS.sub("", name).partition("(")[0].strip()


def holds_tests(file: Path) -> bool:
    return file.is_file() and bool(_TEST_ATTRIBUTE.search(source_text(file)))


def methods_in(files: Iterable[Path]) -> frozenset[str]:
    names = set()
    for file in files:
        top = parse_tree(SYNTAXES[".cs"].grammar, source_text(file).encode())
        outermost = _name(child(top, "file_scoped_namespace_declaration"))
        for method in find(top, {"method_declaration"}):
            names.add(".".join(filter(None, (outermost, _owner(method), _name(method)))))
    return frozenset(names)


def classes_of(names: Iterable[str]) -> list[str]:
    return sorted({name.rpartition(".")[0] for name in names})


def filter_for(names: Iterable[str], within: str) -> str:
    """A VSTest filter for these methods and their rows, and for any name that holds theirs.
    `within` is the project's own filter."""
    either = "|".join(f"FullyQualifiedName~{name}" for name in sorted(names))
    return f"({within})&({either})" if within else either


def _owner(method: Node) -> str:
    namespaces, types = [], []
    node = method.parent
    while node:
        if node.type == "namespace_declaration":
            namespaces.append(_name(node))
        elif node.type in SYNTAXES[".cs"].types:
            types.append(_name(node))
        node = node.parent
    return ".".join([*reversed(namespaces), "+".join(reversed(types))])


def _name(node: Node | None) -> str:
    return text(field(node, "name")).replace("@", "")
