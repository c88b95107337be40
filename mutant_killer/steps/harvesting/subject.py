"""A source file that may get tests, and the place where they belong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonpath

from mutant_killer.core.mutant import Mutant
from mutant_killer.languages.source import Source, parse
from mutant_killer.steps.proving.rig import Rig

_LINES_AROUND_TOP_LEVEL_CODE = 10


@dataclass(eq=False)
class Subject:
    path: str
    text: str
    rig: Rig
    test_path: str
    other_tests: Sequence[str]
    mutants: list[Mutant] = field(default_factory=list)
    fresh: bool = False
    """Whether this run has seen its uncaught mutants live through the existing suite."""

    @cached_property
    def source(self) -> Source:
        return parse(self.path, self.text)

    def lines_around(self, mutant: Mutant) -> range:
        if function := self.source.function_at(mutant.line, mutant.column):
            return function.lines
        last = min(len(self.source.lines), mutant.line + _LINES_AROUND_TOP_LEVEL_CODE)
        return range(max(1, mutant.line - _LINES_AROUND_TOP_LEVEL_CODE), last + 1)

    def nearest_other_test(self) -> str | None:
        def nearness(path: str) -> tuple[bool, int]:
            same_kind = path.partition(".")[2] == self.test_path.partition(".")[2]
            return same_kind, len(commonpath([path, self.test_path]))

        return max(self.other_tests, key=nearness, default=None)
