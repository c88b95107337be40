"""What the writer of tests is told, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from mutant_killer.core.mutant import Mutant


@dataclass(frozen=True)
class Brief:
    """Uncaught mutants of one function, and the file in which their tests belong."""

    mutants: tuple[Mutant, ...]
    source: str
    """The whole text of the mutants' file."""
    function_lines: range
    test_path: str
    test_code: str | None
    """None when that file is still to be made."""
    style_sample: str
    """Another test file of the project, to follow when `test_code` is None."""
    libraries: tuple[str, ...]


@dataclass(frozen=True)
class Draft:
    """New tests, not yet in their file."""

    code: str
    """Tests and their helpers; rows, if `extends` is set; all of the file, if it is new."""
    imports: str = ""
    container: tuple[str, ...] = ()
    """The classes or `describe` titles that lead to the place, outermost first."""
    extends: str = ""
    """The name of the parameterised test that gains `code` as rows."""
    why: str = ""
    """In the model's words: the fault that would have gone unnoticed."""


class Doubt(StrEnum):
    EQUIVALENT = "equivalent"
    LOOKS_WRONG = "looks_wrong"


@dataclass(frozen=True)
class Opinion:
    """Why the model wrote no test for a mutant. It never changes a score."""

    mutant: Mutant
    doubt: Doubt
    explanation: str


@dataclass(frozen=True)
class Answer:
    drafts: tuple[Draft, ...] = ()
    opinions: tuple[Opinion, ...] = ()
    problem: str = ""
    """Why there is nothing usable, such as a refusal. Asking again would not help."""


@dataclass(frozen=True)
class Usage:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
        )


class BudgetError(Exception):
    """The tokens or the time for asking are used up. The message says which."""


class Conversation(Protocol):
    @property
    def usage(self) -> Usage: ...

    def ask(self, feedback: str = "") -> Answer:
        """First with no feedback; after that, with why the last answer fell short."""


class Writer(Protocol):
    """Its conversations may run in threads of their own."""

    @property
    def usage(self) -> Usage: ...

    def check(self) -> None:
        """Raises for a bad key, model or prompt, without spending a token."""

    def converse(self, brief: Brief) -> Conversation: ...

    def stop(self) -> None:
        """Makes every `ask`, under way or yet to come, raise BudgetError soon."""
