"""The requests that proving a test makes."""

import json
from dataclasses import dataclass

import pytest

from mutant_killer.core.engine import MutationRequest, Outcome, Selection
from mutant_killer.core.errors import ToolError
from mutant_killer.core.mutant import Status
from support.site import started

pytestmark = pytest.mark.slow


@dataclass
class Case:
    source: str
    test_file: str
    header: str
    constant: str
    """True unless the static mutant of line 1 is on."""
    boundary: str
    """True unless the boundary mutant is on."""
    line: int
    library: str
    others: int


CASES = {
    "js-vitest": Case(
        "src/price.ts",
        "test/new.test.ts",
        'import assert from "assert"; import * as code from "@/price";',
        'code.UNIT === "piece"',
        "code.price(10, true) === 20",
        5,
        "vitest 3.2.4",
        3,
    ),
    "js-jest": Case(
        "src/grade.ts",
        "test/unit/new.test.js",
        'const assert = require("assert"), code = require("../../src/grade");',
        'code.BEST === "A"',
        "code.passes(50)",
        4,
        "jest 29.7.0",
        2,
    ),
    "js-mocha": Case(
        "lib/count.js",
        "checks/new.spec.js",
        'const code = require("@lib/count");',
        'code.START === "zero"',
        "!code.isLarge(100)",
        9,
        "mocha 11.7.1",
        3,
    ),
    "js-node-test": Case(
        "src/weather.js",
        "test/new.test.js",
        'import assert from "assert"; import { describe, it } from "node:test";'
        'import * as code from "../src/weather.js";',
        'code.SCALE === "celsius"',
        "code.freezes(0)",
        4,
        "node:test",
        2,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_selected_tests_get_the_credit_under_the_names_that_they_run_by(project, name):
    case, repo = CASES[name], project(name)
    scope = {case.source: frozenset({1, case.line})}
    with started(repo, "strykerjs") as (runner, root):
        first = runner.mutate(MutationRequest(scope)).mutants
        constant, *_, boundary = (
            m for m in first if m.uncaught and m.mutator != "ConditionalExpression"
        )
        killed_by_others = next(
            m for m in first if m.status is Status.KILLED and m.replacement == "true"
        )
        (root / case.test_file).write_text(f"""{case.header}
            describe("new", () => {{
              it("knows the constant", () => assert({case.constant}));
              it("knows the boundary", () => assert({case.boundary}));
              it("knows it (again)", () => assert({case.boundary}));
              it.skip("waits", () => {{}});
            }});""")
        alone = runner.run_tests([case.test_file])
        suite = runner.run_suite([case.test_file])
        only = (constant, boundary, killed_by_others)
        request = MutationRequest(scope, only, Selection((case.test_file,)), isolated=True)
        answer = {m.handle: m for m in runner.mutate(request).mutants}

        assert (alone.fault, suite.fault) == ("", "")
        assert {c.name: c.outcome for c in alone.cases} == {
            "new knows the constant": Outcome.PASSED,
            "new knows the boundary": Outcome.PASSED,
            "new knows it (again)": Outcome.PASSED,
            "new waits": Outcome.SKIPPED,
        }
        assert len(suite.cases) == len(alone.cases) + case.others
        assert answer.keys() == {m.handle for m in only}
        assert answer[constant.handle].killed_by == ("new knows the constant",)
        assert answer[boundary.handle].killed_by == (
            "new knows the boundary",
            "new knows it (again)",
        )
        assert all(name.startswith("new ") for name in answer[killed_by_others.handle].killed_by)
        assert (root / case.source).read_text() == repo.read(case.source)
        assert any(case.library in library for library in runner.test_libraries(case.test_file))

        (root / case.test_file).write_text(
            f'{case.header}\nit("fails", () => assert(false, "oh"));'
        )
        [failed] = runner.run_tests([case.test_file]).cases
        assert (failed.name, failed.outcome, "oh" in failed.message) == (
            "fails",
            Outcome.FAILED,
            True,
        )

        (root / case.test_file).write_text('throw new Error("cannot load");')
        assert "cannot load" in runner.run_tests([case.test_file]).fault

        (root / case.test_file).write_text("for (;;);")
        assert "did not end in time" in runner.run_tests([case.test_file], timeout=1).fault


def test_a_test_that_only_runs_out_of_time_is_no_killer(project):
    repo = project("js-vitest")
    scope = {"src/price.ts": frozenset({1})}
    with started(repo, "strykerjs") as (runner, root):
        (root / "test/new.test.ts").write_text(
            'import { UNIT } from "@/price";\n'
            'it("hangs", () => UNIT || new Promise(() => {}), 500);'
        )
        request = MutationRequest(scope, tests=Selection(("test/new.test.ts",)))

        [mutant] = runner.mutate(request).mutants

    assert (mutant.status, mutant.killed_by) == (Status.TIMEOUT, ())


def test_the_source_is_put_back_after_stryker_is_killed(project):
    repo = project("js-node-test")
    command = 'if grep -q stryMutAct src/weather.js; then kill -9 "$PPID"; fi'
    repo.write("stryker.conf.json", json.dumps({"commandRunner": {"command": command}}))
    with started(repo, "strykerjs") as (runner, root):
        with pytest.raises(ToolError, match="Stryker cannot run the tests"):
            runner.mutate(MutationRequest({"src/weather.js": frozenset({4})}))

        assert (root / "src/weather.js").read_text() == repo.read("src/weather.js")
