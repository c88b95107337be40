"""Counting mutants, and scoring them exactly."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from math import floor

from mutant_killer.core.mutant import Mutant, Status


@dataclass(frozen=True)
class Counts:
    killed: int = 0
    timeout: int = 0
    survived: int = 0
    no_coverage: int = 0
    invalid: int = 0
    ignored: int = 0
    pending: int = 0

    @classmethod
    def of(cls, mutants: Iterable[Mutant]) -> "Counts":
        statuses = [mutant.status for mutant in mutants]
        return cls(*map(statuses.count, _IN_FIELD_ORDER))

    @property
    def caught(self) -> int:
        return self.killed + self.timeout

    @property
    def uncaught(self) -> int:
        return self.survived + self.no_coverage

    @property
    def scored(self) -> int:
        return self.caught + self.uncaught

    @property
    def score(self) -> Fraction | None:
        return _percent(self.caught, self.scored)

    @property
    def strength(self) -> Fraction | None:
        """The score among the mutants that some test reached."""
        return _percent(self.caught, self.caught + self.survived)

    def reaches(self, threshold: Decimal) -> bool:
        return self.score is None or self.score >= Fraction(threshold)


_IN_FIELD_ORDER = tuple(Status(field.name) for field in fields(Counts))


def round_down(percent: Fraction | None) -> float | None:
    """To two places, so that a score below the threshold never prints as the threshold."""
    return None if percent is None else floor(percent * 100) / 100


def show_percent(percent: Fraction | Decimal | None) -> str:
    return "n/a" if percent is None else f"{round_down(Fraction(percent)):g}%"


def _percent(part: int, whole: int) -> Fraction | None:
    return Fraction(100 * part, whole) if whole else None
