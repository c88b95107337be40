"""Judging mutants: each is written into the source, and meets the tests in a fresh process."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from mutant_killer.core.engine import Progress
from mutant_killer.core.errors import TimeLimitError
from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.engines.mutmut.lane import Case, Lane, Pick, Session
from mutant_killer.engines.mutmut.survey import Survey
from mutant_killer.engines.mutmut.tool import Edit

_SLOWDOWN = 3
_GRACE_SECONDS = 2
_PATIENT_SECONDS = 8
_USAGE_ERROR = 4


class Trial:
    def __init__(self, survey: Survey, arguments: Sequence[str], itemise: bool) -> None:
        self._survey = survey
        self._arguments = arguments
        self._itemise = itemise
        self._controls: dict[Pick, bool] = {survey.pick: True}

    def judge(
        self, edits: Sequence[Edit], lanes: Sequence[Lane], progress: Progress
    ) -> list[Mutant]:
        lanes = lanes if len(lanes) == 1 or self._can_share(edits, lanes) else lanes[:1]
        free: SimpleQueue[Lane] = SimpleQueue()
        for lane in lanes:
            free.put(lane)

        def judge_one(edit: Edit) -> Mutant:
            lane = free.get()
            try:
                return self._judge(edit, lane, patient=False)
            finally:
                free.put(lane)

        mutants = []
        with _threads(len(lanes)) as pool:
            for mutant in pool.map(judge_one, edits):
                mutants.append(mutant)
                progress.advance(len(mutants), len(edits))
        return [
            self._judge(edit, lanes[0], patient=True) if mutant.status is Status.TIMEOUT else mutant
            for edit, mutant in zip(edits, mutants, strict=True)
        ]

    def _can_share(self, edits: Sequence[Edit], lanes: Sequence[Lane]) -> bool:
        """Tests that need one port or database fail side by side, which would pass for kills."""
        reaches = [self._survey.reach(edit) for edit in edits]
        shared = any(reach.shared for reach in reaches)
        pick = self._survey.pick if shared else _pick([c for r in reaches for c in r.cases])
        with _threads(len(lanes)) as pool:
            runs = list(pool.map(lambda lane: self._unmutated(pick, lane), lanes))
        return all(session.green for session in runs)

    def _judge(self, edit: Edit, lane: Lane, patient: bool) -> Mutant:
        reach = self._survey.reach(edit)
        mutant = edit.mutant._replace(tests_run=len(reach.cases) or None)
        for pick in self._stages(edit):
            session = self._run(edit, lane, pick, patient)
            if not session.green and not self._is_the_mutants_doing(session, pick, lane):
                # These tests need others to run before them.
                return self._verdict(mutant, self._run(edit, lane, self._survey.pick, patient))
            if not session.green:
                return self._verdict(mutant, session)
        return mutant._replace(status=Status.SURVIVED)

    def _stages(self, edit: Edit) -> list[Pick]:
        """First the tests that run the mutant. Then those that may see a result kept from it."""
        reach, everything = self._survey.reach(edit), self._survey.pick
        if self._itemise or not reach.cases:
            return [everything]
        first = _pick(reach.cases)
        second = everything if reach.shared else Pick(first.files)
        return [first, second] if len(self._cases(second)) > len(self._cases(first)) else [first]

    def _run(self, edit: Edit, lane: Lane, pick: Pick, patient: bool) -> Session:
        if patient:
            # Timed anew, as the machine's load may have changed since the survey.
            limit = _SLOWDOWN * lane.run(pick, self._arguments).seconds + _PATIENT_SECONDS
        else:
            whole = self._survey.session
            left_out = _seconds(whole.cases) - _seconds(self._cases(pick))
            limit = _SLOWDOWN * (whole.seconds - left_out) + _GRACE_SECONDS
        with lane.holding({edit.file.path: edit.content}):
            return lane.run(pick, self._arguments, bail=not self._itemise, timeout=limit)

    def _is_the_mutants_doing(self, session: Session, pick: Pick, lane: Lane) -> bool:
        """Whether the same tests pass without it."""
        if session.ended and pick != self._survey.pick:
            pick = Pick(pick.files, frozenset(case.name for case in session.cases))
        if pick not in self._controls:
            self._controls[pick] = self._unmutated(pick, lane).green
        return self._controls[pick]

    def _unmutated(self, pick: Pick, lane: Lane) -> Session:
        limit = _SLOWDOWN * self._survey.session.seconds + _PATIENT_SECONDS
        return lane.run(pick, self._arguments, bail=True, timeout=limit)

    def _verdict(self, mutant: Mutant, session: Session) -> Mutant:
        if session.green:
            return mutant._replace(status=Status.SURVIVED)
        if session.done.timed_out:
            return mutant._replace(status=Status.TIMEOUT)
        killers = tuple(dict.fromkeys(case.name for case in session.failed))
        # A mutant that breaks an import turns the suite red, but it is no one test's kill.
        broke_import = session.errors or session.done.code == _USAGE_ERROR
        if killers or (broke_import and not self._itemise):
            return mutant._replace(status=Status.KILLED, killed_by=killers)
        reason = f"pytest ended with exit code {session.done.code}, and no test failed"
        return mutant._replace(status=Status.INVALID, crashed=True, reason=reason)

    def _cases(self, pick: Pick) -> list[Case]:
        return [
            case
            for case in self._survey.session.cases
            if (pick.files is None or case.file in pick.files)
            and (pick.names is None or case.name in pick.names)
        ]


@contextmanager
def _threads(number: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(number)
    try:
        yield pool
    except TimeLimitError:
        # The others are out of time too, and must put their source back before the caller goes on.
        pool.shutdown(cancel_futures=True)
        raise
    finally:
        # Ctrl-C must not wait for a test: the shell ends what is still running.
        pool.shutdown(wait=False, cancel_futures=True)


def _pick(cases: Sequence[Case]) -> Pick:
    return Pick(frozenset(case.file for case in cases), frozenset(case.name for case in cases))


def _seconds(cases: Sequence[Case]) -> float:
    return sum(case.seconds for case in cases)
