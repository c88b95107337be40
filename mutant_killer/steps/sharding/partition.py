"""Cutting the work into shards. Only the source and the scope go in, so all machines agree."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from mutant_killer.core.lines import counted_lines
from mutant_killer.core.mutant import Mutant
from mutant_killer.core.result import group
from mutant_killer.languages.source import Source
from mutant_killer.steps.selection import Work
from mutant_killer.steps.sharding.cost import PROJECT_COST, line_cost

Read = Callable[[str], Source]

# A file stays whole if it is less than this part of a shard. So few files have to be parsed.
_WHOLE_FILES_IN_A_SHARD = 16
# A statement beyond this cost, such as a long table, is cut between its lines.
_LARGEST_WHOLE_STATEMENT = 200


@dataclass(frozen=True)
class _Piece:
    project: int
    path: str
    lines: frozenset[int]
    cost: int


def expected_cost(work: Sequence[Work], read: Read) -> int:
    return PROJECT_COST * len(work) + sum(file.cost for file in _files(work, read))


def partition(work: Sequence[Work], read: Read, total: int) -> list[list[Work]]:
    """Stretches of the work in its own order, so that few shards have to build each project, and
    such that the dearest is as cheap as can be. With too little work, the last ones are empty."""
    files = list(_files(work, read))
    cost = sum(file.cost for file in files)
    small = cost // (total * _WHOLE_FILES_IN_A_SHARD)
    pieces = [p for f in files for p in ([f] if f.cost <= small else _statements(f, read(f.path)))]
    least = PROJECT_COST + max((piece.cost for piece in pieces), default=0)
    limits = range(least, cost + PROJECT_COST * (len(work) + 1) + 1)
    limit = limits[bisect_left(limits, True, key=lambda most: len(_fill(pieces, most)) <= total)]
    shards = [_as_work(work, stretch) for stretch in _fill(pieces, limit)]
    return shards + [[] for _ in range(total - len(shards))]


def deciding_line(mutant: Mutant, source: Source, lines: frozenset[int]) -> int:
    """The first of the whole scope's lines that make the mutant count. Its shard has the mutant."""
    own = counted_lines(mutant) if mutant.column else source.whole_statements([mutant.line])
    return min(lines.intersection(own))


def _files(work: Sequence[Work], read: Read) -> Iterator[_Piece]:
    for index, project in enumerate(work):
        for path, lines in project.scope.items():
            yield _Piece(index, path, lines, _cost(read(path), lines))


def _statements(file: _Piece, source: Source) -> Iterator[_Piece]:
    left = set(file.lines)
    for first in sorted(file.lines):
        if first not in left:
            continue
        lines = source.whole_statements([first]) & left
        left -= lines
        whole = _cost(source, lines) <= _LARGEST_WHOLE_STATEMENT
        for part in [lines] if whole else (frozenset([line]) for line in sorted(lines)):
            yield replace(file, lines=part, cost=_cost(source, part))


def _cost(source: Source, lines: frozenset[int]) -> int:
    return sum(line_cost(source.lines[line - 1]) for line in lines if line <= len(source.lines))


def _fill(pieces: Sequence[_Piece], limit: int) -> list[list[_Piece]]:
    stretches: list[list[_Piece]] = [[]]
    load, project = 0, -1
    for piece in pieces:
        load += piece.cost + (PROJECT_COST if piece.project != project else 0)
        if load > limit:
            stretches.append([])
            load = piece.cost + PROJECT_COST
        stretches[-1].append(piece)
        project = piece.project
    return stretches


def _as_work(work: Sequence[Work], pieces: Sequence[_Piece]) -> list[Work]:
    found = []
    for index, own in group(pieces, lambda piece: piece.project).items():
        files = group(own, lambda piece: piece.path)
        scope = {path: frozenset(n for p in files[path] for n in p.lines) for path in files}
        found.append(replace(work[index], scope=scope))
    return found
