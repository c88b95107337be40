"""What Java, Kotlin and C# share: annotations say what a member is."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from mutant_killer.languages.outline import Binding, Edit, Item, Kind
from mutant_killer.languages.tree import parts, text, words
from mutant_killer.system.text import encode

if TYPE_CHECKING:
    from tree_sitter import Node

_TEST = re.compile(r"\w*(Test|Fact|Theory|TestMethod)|Test(Factory|Template|Case\w*)|Property")
_HOOK = re.compile(r"(Before|After)\w*|\w*(SetUp|TearDown|Initialize|Cleanup)")
_GLOBAL = re.compile(
    r"(Before|After)(Suite|Groups)|Assembly(Initialize|Cleanup)|ModuleInitializer|SetUpFixture"
)
_HOOK_NAMES = words("setUp tearDown suite Dispose DisposeAsync InitializeAsync")
_HARMLESS = words("""SuppressWarnings Suppress SafeVarargs Deprecated Nullable NonNull NotNull
    Nonnull JvmStatic JvmField Throws OptIn DataProvider TempDir Captor Language""")
_SKIPS = words("Disabled Ignore Explicit")
_SKIPPING = re.compile(r"\benabled\s*=\s*false|\bSkip\s*=|\bIgnore\s*=|\bExplicit\s*=\s*true")
_EXPECTING = re.compile(r"\b(expected|expectedExceptions|ExpectedResult)\s*=|ExpectedException")
_NAME = re.compile(r"@?\s*(?:\w+:)?(?:\w+\.)*(\w+?)(?:Attribute)?\b")
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_PROVIDER = re.compile(r'"(?:[\w.$]+#)?([^"(]+)[^"]*"|nameof\((\w+)\)')
_PROVIDING = words("MethodSource FieldSource MemberData TestCaseSource DynamicData")

JVM_ASSERTION = r"""
    \bassert(?!That\b|WithMessage\b)\w*\(\) | (^|\b(Assert\w*|softly)\.)fail\(\)
  | (^|\b(\w*Mock\w*|inOrder\w*(\(\))?|\w*[mM]ocked\w*)\.)(verify|coVerify|confirmVerified)\w*\(\)
  | \.verify(Complete|Error\w*)\(\) | ^(Equals|Step)Verifier\..*verify\(\)
  | \b(assertThat|then|expectThat|assertWithMessage)\(\)\.\w | \bassertThat\(\)$
  | \.(andExpect\w*|expect\w*|should\w*|must\w*)\(\) | ^(should|expect)[A-Z]\w*\(\)
"""
JVM_SKIP = r"\b(Assumptions\.abort|^abort)\(\)"


def annotation_name(annotation: Node) -> str:
    found = _NAME.match(text(annotation))
    return found[1] if found else ""


def read_class(node: Node, name: Node | None, body: Node | None, annotations: list[Node]) -> Item:
    named = {annotation_name(annotation) for annotation in annotations}
    own = text(name).strip("`")
    item = Item(Kind.CONTAINER, node, own, (text(name),), body=body, members=parts(body))
    item.skipped = _is_skipped(annotations)
    if any(map(_GLOBAL.fullmatch, named)):
        item.kind, item.members = Kind.EFFECT, ()
    return item


def read_method(node: Node, name: Node | None, annotations: list[Node], overrides: bool) -> Item:
    named = {annotation_name(annotation): annotation for annotation in annotations}
    item = Item(Kind.FUNCTION, node, text(name).strip("`"), (text(name),), name_node=name)
    if any(map(_GLOBAL.fullmatch, named)):
        item.kind = Kind.EFFECT
    elif overrides or any(map(_HOOK.fullmatch, named)):
        item.kind = Kind.HOOK
    elif any(map(_TEST.fullmatch, named)):
        item.kind = Kind.TEST
        item.skipped = _is_skipped(annotations)
        item.expects_error = any(_EXPECTING.search(_settings(each)) for each in annotations)
        _read_providers(item, named)
    elif item.name in _HOOK_NAMES or named.keys() - _HARMLESS:
        item.kind = Kind.HOOK
    return item


def read_field(node: Node, names: list[str], values: list[Node], annotations: list[Node]) -> Item:
    """A field with an annotation, such as @Mock or @Rule, is one that the runner acts on."""
    acted_on = {annotation_name(annotation) for annotation in annotations} - _HARMLESS
    kind = Kind.HOOK if acted_on else Kind.VARIABLE
    return Item(kind, node, ", ".join(names), tuple(names), evaluates=values)


def read_dotted_import(node: Node, path: str, alias: str = "", style: str = "") -> Item:
    module, _, original = "".join(path.split()).rpartition(".")
    binding = Binding(alias or original, module, original, node)
    return Item(Kind.IMPORT, node, f"{module}.{original}", bindings=[binding], style=style)


def _settings(annotation: Node) -> str:
    return _STRING.sub('""', text(annotation))


def _is_skipped(annotations: list[Node]) -> bool:
    return any(
        annotation_name(each) in _SKIPS or _SKIPPING.search(_settings(each)) for each in annotations
    )


def _read_providers(test: Item, named: Mapping[str, Node]) -> None:
    providers = re.findall(r'dataProvider\s*=\s*"([^"]+)"', text(named.get("Test")))
    for name in _PROVIDING & named.keys():
        annotation = named[name]
        given = ["".join(groups) for groups in _PROVIDER.findall(text(annotation))]
        providers += given or [test.name]
        if not given:
            # The provider is found by the test's name, which a copy does not have.
            explicit = f'{text(annotation).partition("(")[0]}("{test.name}")'
            test.twin_edits = [Edit(*annotation.byte_range, encode(explicit))]
    test.providers = providers
