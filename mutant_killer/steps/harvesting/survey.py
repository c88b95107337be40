"""Learning which mutants are uncaught: a slice a night, where the repository is large."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from hashlib import sha256
from pathlib import Path

from mutant_killer.core.engine import MutationRequest, Scope
from mutant_killer.core.errors import TimeLimitError
from mutant_killer.core.mutant import Mutant
from mutant_killer.core.result import group
from mutant_killer.steps.harvesting.memory import Memory
from mutant_killer.steps.harvesting.subject import Subject
from mutant_killer.steps.job import Job
from mutant_killer.steps.proving.rig import Rig, every_line, lines_of
from mutant_killer.steps.sifting import require_finished, sift

_SHARE_OF_THE_TIME = 1 / 3
# The first slice is sized for a slow suite; the later ones by how the one before went.
_FIRST_LINES_PER_SECOND = 0.5
_MOST_GROWTH = 4


class Survey:
    def __init__(self, job: Job, root: Path, memory: Memory, read: Callable[[str], str]) -> None:
        self._job = job
        self._root = root
        self._memory = memory
        self._read = read
        self._remembered: set[Subject] = set()
        self.notes: list[str] = []

    def measure(self, subjects: Sequence[Subject], has_work: Callable[[Subject], bool]) -> None:
        """Goes past its share of the time only while it has found no work."""
        shell = self._job.shell
        deadline, now = shell.deadline, time.monotonic()
        until = now + (deadline - now) * _SHARE_OF_THE_TIME
        waiting = [subject for subject in subjects if not self._recall(subject)]
        # Should the cache be lost, another day still starts with other files.
        waiting.sort(key=lambda s: sha256(f"{date.today()}{s.path!r}".encode()).digest())
        size = (until - now) * _FIRST_LINES_PER_SECOND
        while waiting:
            found = any(map(has_work, subjects))
            part, started = list(_slice(waiting, size)), time.monotonic()
            try:
                with shell.until(until if found else deadline):
                    self._measure_whole(part)
            except TimeLimitError:
                if len(waiting) == len(subjects):
                    raise
                break
            waiting = [subject for subject in waiting if not subject.fresh]
            now = time.monotonic()
            rate = sum(subject.text.count("\n") for subject in part) / (now - started)
            size = min(size * _MOST_GROWTH, rate * ((until if now < until else deadline) - now) / 2)
        if waiting:
            self.notes.append(
                f"{len(waiting)} of {len(subjects)} source files are still to be mutated. "
                "The next run with this `cache-dir` goes on with them."
            )

    def refresh(self, subject: Subject) -> None:
        """Tests may have been added since its mutants were last run."""
        uncaught = [mutant for mutant in subject.mutants if mutant.uncaught]
        now = {m.id: m for m in self._mutate(subject.rig, lines_of(uncaught))}
        if lost := sum(mutant.id not in now for mutant in uncaught):
            self.notes.append(f"{lost} uncaught mutants of {subject.path} could not be made again.")
        subject.mutants = [
            now.get(m.id, m) for m in subject.mutants if m.id in now or not m.uncaught
        ]
        subject.fresh = True
        # A report's mutants may be a part of the file's, so they start no entry.
        if subject in self._remembered:
            self._memory.keep_mutants(self._key(subject), subject.mutants)

    def _recall(self, subject: Subject) -> bool:
        known = self._memory.mutants(self._key(subject))
        subject.mutants = known or []
        self._remembered.add(subject)
        return known is not None

    def _measure_whole(self, subjects: Sequence[Subject]) -> None:
        scope = {s.path: every_line(s.text) for s in subjects}
        by_file = group(self._mutate(subjects[0].rig, scope), lambda mutant: mutant.path)
        for subject in subjects:
            subject.mutants, subject.fresh = by_file.get(subject.path, []), True
            self._memory.keep_mutants(self._key(subject), subject.mutants)

    def _mutate(self, rig: Rig, scope: Scope) -> list[Mutant]:
        run = rig.runner.mutate(MutationRequest(scope))
        mutants = sift(self._root, run.mutants, scope)
        require_finished(mutants)
        self.notes += [note for note in run.notes if note not in self.notes]
        return mutants

    def _key(self, subject: Subject) -> tuple[str, ...]:
        settings = self._job.settings
        tests = self._read(subject.test_path)
        return subject.path, subject.text, tests, settings.test_command, *settings.build_args


def _slice(waiting: Sequence[Subject], lines: float) -> Iterator[Subject]:
    """At least one file, and all of one project."""
    for subject in waiting:
        if subject.rig is waiting[0].rig:
            yield subject
            if (lines := lines - subject.text.count("\n")) <= 0:
                return
