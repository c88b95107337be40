"""One JavaScript project: a package, or a workspace of them."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from mutant_killer.core.engine import (
    MutationRequest,
    MutationRun,
    Outcome,
    Site,
    SuiteRun,
)
from mutant_killer.core.errors import ProjectError, ToolError
from mutant_killer.core.mutant import Mutant, Status
from mutant_killer.core.roles import Role, conventional_role
from mutant_killer.engines.strykerjs.dependencies import ensure_installed
from mutant_killer.engines.strykerjs.packages import Package, installed, version_of
from mutant_killer.engines.strykerjs.plain_run import run_plainly, shell_command
from mutant_killer.engines.strykerjs.scripts import COMMAND, Call
from mutant_killer.engines.strykerjs.stryker_run import StrykerFailedError, StrykerRun
from mutant_killer.engines.strykerjs.suites import Suite, Suites
from mutant_killer.engines.strykerjs.toolkit import Toolkit, find_toolkit, node_version
from mutant_killer.system.folders import from_folder

_TEST_LIBRARY = re.compile(
    r"vitest|jest|mocha|ava|tape?|uvu|jasmine|chai.*|should|expect|sinon|supertest|nock|msw"
    r"|fast-check|jsdom|happy-dom|ts-jest|@jest/globals|@testing-library/.*|@vue/test-utils"
)
# The variable that switches a mutant on never reaches a browser, nor a cached task.
_OUT_OF_REACH = re.compile(
    r"\b(karma|cypress|playwright|wtr|web-test-runner|testem|wdio|(ng|ember) test|turbo|nx)\b"
)
_NAME_THE_COMMAND = "Set `test-command` to a command that runs them in Node."


class StrykerRunner:
    def __init__(self, project: str, site: Site) -> None:
        self._project = project
        self._site = site
        self._toolkits: dict[tuple[str, str], Toolkit] = {}
        self._stand_ins: dict[int, Suite] = {}
        self._builds: dict[str, None] = {}
        self._notes: list[str] = []

    def mutate(self, request: MutationRequest) -> MutationRun:
        found: dict[tuple[str, str], Mutant] = {}
        unmeasured: dict[str, str] = {}
        waiting = {path: list(self._suites_for(path, request)) for path in request.scope}
        while waiting:
            # Files that are at the same suite share a run. What it leaves goes on to the next.
            first_path = next(iter(waiting))
            suite, is_new = waiting[first_path][0], _is_new(first_path, found)
            paths = [
                p
                for p, ahead in waiting.items()
                if ahead[0] is suite and _is_new(p, found) == is_new
            ]
            left = tuple(m for m in found.values() if m.path in paths and m.uncaught)
            scope = {path: request.scope[path] for path in paths}
            run = self._mutate(suite, replace(request, scope=scope, only=left or request.only))
            unmeasured |= run.unmeasured if is_new else {}
            for mutant in run.mutants:
                key = mutant.path, mutant.handle
                if key not in found or mutant.status in (
                    Status.KILLED,
                    Status.TIMEOUT,
                    Status.SURVIVED,
                ):
                    found[key] = mutant
            uncaught = {mutant.path for mutant in found.values() if mutant.uncaught}
            for path in paths:
                del waiting[path][0]
                if not waiting[path] or path not in uncaught:
                    del waiting[path]
        ordered = sorted(found.values(), key=lambda m: (m.path, m.line, m.column, m.handle))
        return MutationRun(tuple(ordered), unmeasured, tuple(self._notes))

    def run_tests(self, files: Sequence[str], timeout: float | None = None) -> SuiteRun:
        runs = []
        for package, own in self._by_package(files):
            # Of a script's several runs, the first that takes these files is enough.
            for suite in self._running(package):
                run = run_plainly(self._site, suite, self._build(suite), own, timeout)
                if run.cases or run.fault or not run.itemised:
                    break
            runs.append(run)
        return _joined(runs)

    def run_suite(self, beside: Sequence[str], timeout: float | None = None) -> SuiteRun:
        suites = {
            id(s): s for package, _ in self._by_package(beside) for s in self._running(package)
        }
        return _joined(
            [run_plainly(self._site, s, self._build(s), (), timeout) for s in suites.values()]
        )

    def test_libraries(self, test_file: str) -> Sequence[str]:
        package = self._suites.holder(test_file)
        folder = self._site.root / package.folder
        names = filter(_TEST_LIBRARY.fullmatch, self._suites.top.needs | package.needs)
        found = [f"{name} {version_of(installed(folder, name))}".strip() for name in names]
        if any(suite.runner == "node" for suite in self._suites.running(package)):
            found.insert(0, f"node:test and node:assert of Node {self._node}")
        return found

    @cached_property
    def _node(self) -> int:
        return node_version(self._site)

    @cached_property
    def _suites(self) -> Suites:
        suites = Suites(self._project, self._site)
        assert self._node
        suites.variables = ensure_installed(self._site, suites.top, suites.packages)
        return suites

    def _by_package(self, files: Sequence[str]) -> list[tuple[Package, list[str]]]:
        packages = {path: self._suites.holder(path) for path in files}
        distinct = {package.folder: package for package in packages.values()}.values()
        return [(each, [path for path in files if packages[path] == each]) for each in distinct]

    def _running(self, package: Package) -> list[Suite]:
        return self._suites.running(package) or [Suite(package, None)]

    def _suites_for(self, path: str, request: MutationRequest) -> list[Suite]:
        if request.tests:
            holders = self._by_package(request.tests.files)
            return [suite for package, _ in holders for suite in self._running(package)]
        package = self._suites.holder(path)
        if not self._suites.running(package) and (test := self._a_test_of(package)):
            raise ToolError(
                f"{package.label} has tests, such as {test}, but no script that runs them.",
                "Add a `test` script to its package.json, or set `test-command`.",
            )
        return self._suites.reaching(package) or [self._suites.untested(package)]

    def _a_test_of(self, package: Package) -> str:
        scripts = (p for p in self._site.files if re.search(r"\.[cm]?[jt]sx?$", p))
        tests = (
            p for p in scripts if conventional_role(from_folder(p, package.folder)) is Role.TEST
        )
        return next((path for path in tests if self._suites.holder(path) == package), "")

    def _mutate(self, suite: Suite, request: MutationRequest) -> MutationRun:
        label = suite.package.label
        if (
            suite.call
            and (program := _OUT_OF_REACH.search(suite.call.command))
            and suite.runner == COMMAND
        ):
            cause = f"The tests of {label} run through `{program[0]}`, which Stryker cannot drive."
            raise ToolError(cause, _NAME_THE_COMMAND)
        driven = self._stand_ins.get(id(suite), suite)
        try:
            return StrykerRun(
                self._site, driven, self._toolkit(driven), request, self._build(suite)
            ).run()
        except StrykerFailedError as failure:
            words = str(failure)
        if driven is suite:
            self._require_green(suite, request)
        if not suite.call or driven.runner == COMMAND:
            raise ToolError(
                f"Stryker cannot run the tests of {label}, though they pass without it.",
                "If a test reads the source as text, leave it out with `test-command`; "
                "if Stryker cannot read a file, leave that out with `exclude`.",
                words,
            )
        call = replace(
            suite.call, runner=COMMAND, command=shell_command(self._site, suite, suite.call)
        )
        self._stand_ins[id(suite)] = replace(
            suite, call=call, config={**suite.config, "testRunner": COMMAND}
        )
        self._notes.append(
            f"Stryker's {suite.runner} runner could not run the tests of {label}, so their command "
            "was run for each mutant, which is slower."
        )
        return self._mutate(suite, request)

    def _require_green(self, suite: Suite, request: MutationRequest) -> None:
        if not suite.call:
            return
        self._site.progress.stage(f"Running the tests of {suite.package.label} without Stryker")
        files = request.tests.files if request.tests else ()
        run = run_plainly(self._site, suite, self._build(suite), files)
        failed = [f"{c.name}\n{c.message}" for c in run.cases if c.outcome is Outcome.FAILED]
        if failed or run.fault:
            lines = [line for words in (run.fault, *failed) for line in words.splitlines()[:30]]
            raise ProjectError(
                f"The tests of {suite.package.label} fail with no mutant in place.",
                "Make them pass first. If they need a build or other settings, set `test-command`.",
                "\n".join([line for line in lines if not line.lstrip().startswith("at ")][:40]),
            )

    def _toolkit(self, suite: Suite) -> Toolkit:
        if (key := (suite.package.folder, suite.runner)) not in self._toolkits:
            folder, checkers = self._site.root / key[0], suite.config.get("checkers", ())
            self._toolkits[key] = find_toolkit(
                self._site, self._project, folder, suite.runner, checkers, self._node
            )
        return self._toolkits[key]

    def _build(self, suite: Suite) -> str:
        """With every build that ran before, as its output may still hold another run's mutants."""
        if suite.build:
            folder = shlex.quote(str(self._site.root / suite.package.folder))
            self._builds[
                f'(cd {folder} && PATH="$PWD/node_modules/.bin:$PATH" && {suite.build})'
            ] = None
        return " && ".join(self._builds)


def _is_new(path: str, found: dict[tuple[str, str], Mutant]) -> bool:
    return all(path != known for known, _ in found)


def _joined(runs: Sequence[SuiteRun]) -> SuiteRun:
    faults = "\n".join(run.fault for run in runs if run.fault)
    if not all(run.itemised for run in runs):
        failed = (c for run in runs for c in run.cases if c.outcome is Outcome.FAILED)
        return SuiteRun((), faults or "\n".join(f"{c.name}: {c.message}" for c in failed), False)
    return SuiteRun(tuple(case for run in runs for case in run.cases), faults)
