"""Telling the code that a project ships from the code around it."""

import re
from enum import StrEnum


class Role(StrEnum):
    SOURCE = "source"
    TEST = "a test"
    FIXTURE = "a fixture"
    STORY = "a story"
    CONFIG = "a tool's configuration"
    SCRIPT = "a build or release script"
    DOCS = "documentation"
    EXAMPLE = "an example"
    BENCHMARK = "a benchmark"
    MIGRATION = "a migration"
    GENERATED = "generated code"
    VENDORED = "vendored code"
    DECLARATION = "type declarations"


def _by_name(names: dict[Role, str]) -> dict[str, Role]:
    return {name: role for role, words in names.items() for name in words.split()}


_ANYWHERE = _by_name(
    {
        Role.TEST: "test tests __tests__",
        Role.FIXTURE: "fixtures __fixtures__ __mocks__ testdata",
        Role.STORY: "__stories__",
        Role.MIGRATION: "migrations",
        Role.GENERATED: "generated __generated__",
        Role.VENDORED: "_vendor third_party third-party node_modules site-packages",
    }
)
# Deeper down these are ordinary names: src/build/ and src/scripts/ are shipped.
_AT_THE_TOP = _by_name(
    {
        Role.TEST: "spec specs e2e cypress",
        Role.STORY: "stories",
        Role.SCRIPT: "scripts script build",
        Role.DOCS: "docs doc",
        Role.EXAMPLE: "examples example samples demo demos playground",
        Role.BENCHMARK: "benchmarks benchmark bench",
        Role.GENERATED: "dist out coverage",
        Role.VENDORED: "vendor",
    }
)
_FILE_NAMES = {
    Role.TEST: re.compile(r".+[.-](test|spec|cy)\.\w+|.+\.test-d\.\w+"),
    Role.STORY: re.compile(r".+\.stor(y|ies)\.\w+"),
    Role.BENCHMARK: re.compile(r".+\.bench\.\w+"),
    Role.GENERATED: re.compile(r".+\.(min|gen|generated)\.\w+"),
    Role.CONFIG: re.compile(r"\..+"),
}


def folder_role(folder: str) -> Role:
    """The role of all that lies in `folder`, given from its module's top."""
    names = folder.lower().split("/")
    if names[0] in _AT_THE_TOP:
        return _AT_THE_TOP[names[0]]
    if names[0].startswith("."):
        return Role.CONFIG
    # The innermost wins: tests/fixtures/ holds fixtures.
    return next((_ANYWHERE[name] for name in reversed(names) if name in _ANYWHERE), Role.SOURCE)


def conventional_role(path: str) -> Role:
    """The role of a file, given from its module's top, by conventions that languages share."""
    folder, _, name = path.rpartition("/")
    by_name = (role for role, pattern in _FILE_NAMES.items() if pattern.fullmatch(name.lower()))
    return next(by_name, folder_role(folder))
