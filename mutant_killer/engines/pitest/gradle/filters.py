"""Which classes a Gradle test task runs, as the regular expressions of a Suite."""

import re
from collections.abc import Iterable, Sequence

from mutant_killer.engines.pitest.patterns import ant_pattern


def included(files: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """A class must pass both `include`, by its file, and `filter`, by its name."""
    by_file, by_name = tuple(map(ant_pattern, files)), tuple(map(_name_pattern, names))
    if by_file and by_name:
        return tuple(f"(?=(?:{'|'.join(by_file)})$){pattern}" for pattern in by_name)
    return by_file or by_name


def excluded(
    files: Sequence[str], names: Sequence[str], passed_over: Iterable[str]
) -> tuple[str, ...]:
    """`passed_over` are class files that a closure in the build leaves out."""
    return (*map(ant_pattern, files), *map(_name_pattern, names), *map(re.escape, passed_over))


def unexplained(
    passed_over: Iterable[str], includes: Sequence[str], excludes: Sequence[str]
) -> list[str]:
    """Of the class files that the task leaves out, those that its patterns would let in."""

    def matches(patterns: Sequence[str], file: str) -> bool:
        return any(re.fullmatch(ant_pattern(pattern), file) for pattern in patterns)

    return [
        file
        for file in passed_over
        if (not includes or matches(includes, file)) and not matches(excludes, file)
    ]


def names_a_method(pattern: str) -> bool:
    """Gradle tries a pattern on classes and methods alike. Only letter case tells them apart."""
    *before, last = (part.lstrip("*") for part in pattern.split("."))
    after_a_class = any(part[:1].isupper() for part in before)
    return last[:1].islower() and (after_a_class or not last.endswith("*"))


def _name_pattern(pattern: str) -> str:
    def translated(name: str) -> str:
        return ".*".join(re.escape(part.replace(".", "/")) for part in name.split("*"))

    # "FooTest.*" means all of that class's methods.
    options = dict.fromkeys(map(translated, (pattern, pattern.removesuffix(".*"))))
    if pattern[:1].isupper():  # Then it is a name without its package.
        return rf"(?:.*/)?(?![^/]*/)(?:{'|'.join(options)})(?:\$.*)?\.class"
    return rf"(?:{'|'.join(options)})(?:\$.*)?\.class"
