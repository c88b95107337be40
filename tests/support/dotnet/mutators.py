"""Some of Stryker.NET's mutators, with its names and its way of counting."""

from dataclasses import dataclass

from support.dotnet.csharp import find, parse, part, words

_SWAPS = {
    "Equality": {">": "< >=", "<": "> <=", ">=": "< >", "<=": "> <", "==": "!=", "!=": "=="},
    "Arithmetic": {"+": "-", "-": "+", "*": "/", "/": "*"},
    "Logical": {"&&": "||", "||": "&&"},
}


@dataclass(frozen=True)
class Mutant:
    source: bytes
    node: tuple
    name: str
    replacement: str
    broken: bool = False

    @property
    def text(self):
        start, end = self.node
        return self.source[:start].decode() + self.replacement + self.source[end:].decode()

    @property
    def span(self):
        return tuple(_units(self.source[:offset]) for offset in self.node)

    @property
    def location(self):
        lines = [self.source[:offset].split(b"\n") for offset in self.node]
        start, end = ({"line": len(seen), "column": _units(seen[-1]) + 1} for seen in lines)
        return {"start": start, "end": end}

    def holds(self, other):
        inside = self.node[0] <= other.node[0] and other.node[1] <= self.node[1]
        return inside and other != self and not other.broken


def mutants_of(text):
    for node in find(parse(text), "binary_expression", "string_literal", "block"):
        for name, replacement in _changes(node):
            # Stryker.NET cannot tell that these are strings, and `-` does not apply to them.
            broken = name.startswith("Arithmetic") and words(part(node, "left")) == "text"
            yield Mutant(text.encode(), node.byte_range, name, replacement, broken)


def _changes(node):
    if node.type == "block":
        yield from [("Block removal mutation", "{}")] * bool(node.named_children)
    elif node.type == "string_literal":
        yield "String mutation", '"Stryker was here!"' if words(node) == '""' else '""'
    else:
        left, sign, right = (words(part(node, name)) for name in ("left", "operator", "right"))
        for kind, swaps in _SWAPS.items():
            for new in swaps.get(sign, "").split():
                yield f"{kind} mutation", f"{left} {new} {right}"
        if node.parent.type in ("if_statement", "while_statement") and sign not in ("==", "!="):
            yield "Negate expression", f"!({words(node)})"


def _units(content):
    return len(content.decode().encode("utf-16-le")) // 2
