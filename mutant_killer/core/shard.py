"""One of several runs that share a mutation run between them."""

from dataclasses import dataclass
from enum import StrEnum

# The most jobs that a GitHub Actions matrix can have.
MOST_SHARDS = 256


class Purpose(StrEnum):
    GATE = "gate"
    BACKFILL = "backfill"


@dataclass(frozen=True)
class Shard:
    number: int
    """From 1."""
    total: int

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"


@dataclass(frozen=True)
class Part:
    """What a shard's result records, so that it can be merged with the others."""

    shard: Shard
    purpose: Purpose
    fingerprint: str
    """Of the whole work and of the settings that bear on it: the same in every shard."""
    paths: tuple[str, ...]
    """The files in which this shard has lines, in the order of an unsharded run."""
    unmeasured: tuple[tuple[str, str], ...] = ()
    """Those that a tool passed over, each with its reason."""
    unfinished: tuple[str, ...] = ()
    """Those for which a backfill had no time."""
