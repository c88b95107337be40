"""`Mutant.handle`: the tool's own address for a mutant, as fields joined by tabs.

Pitest:  class, method, descriptor, the mutator's full name, indexes joined by commas.
Stryker: start line, start column, end line, end column, mutator, replacement. All are as in the
         report: from 1, in UTF-16 units, the end exclusive, and a BOM counts.
"""

from typing import NamedTuple


class PitestHandle(NamedTuple):
    class_name: str
    method: str
    descriptor: str
    mutator: str
    indexes: tuple[int, ...]

    @classmethod
    def parse(cls, handle: str) -> "PitestHandle":
        class_name, method, descriptor, mutator, indexes = handle.split("\t")
        numbers = tuple(int(index) for index in indexes.split(",") if index)
        return cls(class_name, method, descriptor, mutator, numbers)


class StrykerHandle(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int
    mutator: str
    replacement: str

    @classmethod
    def parse(cls, handle: str) -> "StrykerHandle":
        line, column, end_line, end_column, mutator, replacement = handle.split("\t", 5)
        return cls(int(line), int(column), int(end_line), int(end_column), mutator, replacement)
