"""Putting mutants to one suite in rounds: the nearest tests, all tests, then second opinions."""

import os
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from mutant_killer.core.engine import Outcome
from mutant_killer.core.errors import ExplainedError, ProjectError, ToolError
from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.engines.pitest import options
from mutant_killer.engines.pitest.build import Framework
from mutant_killer.engines.pitest.classfiles import Classes, mentioning
from mutant_killer.engines.pitest.launcher import HUNG, failures, launch
from mutant_killer.engines.pitest.pit import Answer, PitOnSuite, RedSuiteError, Round, Target
from mutant_killer.engines.pitest.toolkit import framework_of

# The nearest tests get a round of their own only where that leaves out most of the suite.
_NEAR_SHARE = 1 / 4
_NEAR_GRACE_MILLIS = 1000
_FRESH_GRACE_SECONDS = 30
_MOST_STRETCH = 10
_SETTLED = (Status.KILLED, Status.IGNORED)


def with_verdict(mutant: Mutant, later: Mutant) -> Mutant:
    """Its id and its words stay those of the first report, which held all its neighbours."""
    fields = ("status", "tests_run", "killed_by", "reason", "crashed")
    return mutant._replace(**{name: getattr(later, name) for name in fields})


class Rounds:
    def __init__(self, pit: PitOnSuite, target: Target, tests: Classes, name: str) -> None:
        self._pit = pit
        self._target = target
        self._tests = tests
        self._name = name
        self._mutants: dict[str, Mutant] = {}

    def run(self, only: Collection[str], *, matrix: bool, isolated: bool) -> Mapping[str, Mutant]:
        """`matrix` asks for every test that kills a mutant, and not only the first."""
        if not (matrix or isolated) and (near := self._nearest()) and self._ran_near(near, only):
            only = [handle for handle, m in self._mutants.items() if m.status not in _SETTLED]
            if not only:
                return self._mutants
        timed_out_before = self._with(Status.TIMEOUT)
        asked = Round(self._tests, only, matrix=matrix, export=matrix or isolated)
        started = time.monotonic()
        answer = self._patiently(asked, f"Trying mutants on the tests in {self._name}")
        seconds = time.monotonic() - started
        if self._tests and answer.mutants and not answer.tests_run:
            self._explain_no_test_ran()
        if doubted := self._with(Status.TIMEOUT) - timed_out_before:
            reaching = {name for handle in doubted for name in answer.reached_by[handle]}
            again = replace(asked, tests=reaching, only=doubted, export=False)
            self._patiently(again, "Confirming timeouts", fallback=self._tests)
        for handle in self._with(Status.KILLED) if matrix or isolated else ():
            if isolated or not self._names_its_killers(self._mutants[handle]):
                self._kill_afresh(handle, answer, 2 * seconds + _FRESH_GRACE_SECONDS)
        return self._mutants

    def _with(self, status: Status) -> set[str]:
        return {handle for handle, mutant in self._mutants.items() if mutant.status is status}

    def _nearest(self) -> set[str]:
        """Tests named for the mutated classes, and if they are few, those that use them."""
        outer = {name.partition("$")[0] for name in self._target.classes}
        simple = tuple(name.rpartition(".")[2].removesuffix("Kt") for name in outer)
        named = {
            test
            for test in self._tests
            if test.rpartition(".")[2].removeprefix("Test").startswith(simple)
        }
        most = len(self._tests) * _NEAR_SHARE
        using = mentioning(self._tests, outer) if most >= 1 else set()
        return next((near for near in (named | using, named) if 0 < len(near) <= most), set())

    def _ran_near(self, near: set[str], only: Collection[str]) -> bool:
        """Only a kill is final here. Tests that need others to run first are left for later."""
        with suppress(RedSuiteError):
            stage = f"Trying mutants on their nearest tests in {self._name}"
            self._take(self._pit.run(self._target, Round(near, only, _NEAR_GRACE_MILLIS), stage))
            return True
        return False

    def _patiently(self, given: Round, stage: str, fallback: Collection[str] = ()) -> Answer:
        """With the project's own time allowance, stretched as far as the machine is overloaded."""
        own = self._pit.own
        load = min(max(1.0, os.getloadavg()[0] / (os.cpu_count() or 1)), _MOST_STRETCH)
        asked = replace(
            given,
            explain=True,
            grace_millis=options.number(own, "timeoutConst", given.grace_millis) * load,
            slowdown=options.number(own, "timeoutFactor", given.slowdown) * load,
        )
        try:
            answer = self._pit.run(self._target, asked, stage)
        except RedSuiteError as red:
            if not (fallback or self._pit.ease(red)):
                raise self._explain_red(red) from None
            return self._patiently(replace(given, tests=fallback or given.tests), stage)
        if lost := self._mutants.keys() & asked.only - answer.mutants.keys():
            raise ToolError(
                f"Pitest lost {len(lost)} mutants between two runs.",
                "Switch off any Pitest feature that picks mutants by chance or by number.",
            )
        self._take(answer)
        return answer

    def _take(self, answer: Answer) -> None:
        for handle, mutant in answer.mutants.items():
            self._mutants[handle] = with_verdict(self._mutants.get(handle, mutant), mutant)

    def _names_its_killers(self, mutant: Mutant) -> bool:
        """PIT runs a TestNG class, or a JUnit 4 class with @BeforeClass, as one test."""
        if framework_of(self._pit.suite) is Framework.TESTNG:
            return False
        return all(name.endswith((")", "]")) for name in mutant.killed_by)

    def _kill_afresh(self, handle: str, answer: Answer, seconds: float) -> None:
        """Even in a new JVM, PIT runs JUnit 5 tests once before it puts a mutant in."""
        pit, mutant = self._pit, self._mutants[handle]
        classes = sorted(self._tests.keys() & answer.reached_by[handle]) or list(self._tests)
        run = launch(pit.site, pit.toolkit, pit.suite, classes, seconds, [answer.exported[handle]])
        killers = tuple(dict.fromkeys(case.name for case in failures(run)))
        if run.fault == HUNG:
            mutant = mutant._replace(status=Status.TIMEOUT, killed_by=())
        elif run.fault:
            mutant = mutant._replace(
                status=Status.INVALID, killed_by=(), crashed=True, reason=run.fault
            )
        else:
            status = Status.KILLED if killers else Status.SURVIVED
            mutant = mutant._replace(status=status, killed_by=killers)
        self._mutants[handle] = mutant

    def _explain_red(self, red: RedSuiteError) -> ExplainedError:
        pit = self._pit
        if failed := failures(launch(pit.site, pit.toolkit, pit.suite, red.classes)):
            return ProjectError(
                f"Tests in {self._name} fail with no mutant in place.",
                "Make them pass first: a failing test would seem to catch every mutant.",
                "\n".join(f"{case.name}\n{case.message}" for case in failed[:5]),
            )
        return ProjectError(
            f"Tests in {self._name} fail under Pitest with no mutant in place, but pass alone.",
            "Mend them if they are flaky or depend on other tests, or list them in Pitest's "
            "`excludedTestClasses`.",
            "\n".join(red.tests[:20]),
        )

    def _explain_no_test_ran(self) -> None:
        """Raises unless the classes really hold no test that is switched on."""
        pit = self._pit
        run = launch(pit.site, pit.toolkit, pit.suite, self._tests)
        if run.fault or any(case.outcome is not Outcome.SKIPPED for case in run.cases):
            raise ToolError(
                f"Pitest ran none of the tests in {self._name}. It ran as {pit.setup()}.",
                "Raise the versions of Pitest and its test plugin in the build, or take them out.",
                run.fault,
            )
