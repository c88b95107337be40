"""Whole runs of `kill` and `backfill` on each kind of project, with a scripted model."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from support.anthropic_server import AnthropicServer, answer, draft
from support.dotnet import Dotnet
from support.installs import lend_environment, lend_packages
from support.repo import EXAMPLES

pytestmark = pytest.mark.slow

AGE = "src/main/java/shop/Age.java"
AGE_TEST = "src/test/java/shop/AgeTest.java"


@dataclass(frozen=True)
class Gap:
    """A line with an uncaught mutant, the test that kills it, and where that test belongs."""

    source: str
    line: int
    test_file: str
    test: dict


@dataclass(frozen=True)
class Case:
    command: str
    project: str | Path
    gaps: list[Gap]
    edits: list[tuple] = field(default_factory=list)
    """A path, an old text and a new one. With no old text it is a new file; with None, deleted."""
    flags: tuple[str, ...] = ()


def at_18(source_module, test_module):
    code = "@Test\npublic void eighteenIsAdult() {\n    assertTrue(new Age().isAdult(18));\n}"
    test = draft(code, container=["AgeTest"])
    return Gap(f"{source_module}/{AGE}", 5, f"{test_module}/{AGE_TEST}", test)


def row(code, extends, *container):
    return draft(code, extends=extends, container=container)


AT_60 = draft(
    "@Test\nfun `sixty passes`() {\n    assertEquals(true, passes(60))\n}", container=["ScoresTest"]
)
CART = "core/src/main/java/shop/Cart.java"
CART_CODE = "package shop;\n\nclass Cart {\n    int twice(int n) { return n * 2; }\n}\n"
CART_TEST = draft("""package shop;

import org.junit.jupiter.api.*;

class CartTest {
    @Test
    void doubles() {
        Assertions.assertEquals(6, new Cart().twice(3));
    }
}
""")
JUNIT_ROW = row('"18, true"', "tellsAdults", "AgeTest")
PARAMETERISED = """@org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({"30, true", "3, false"})
    void tellsAdults(int years, boolean adult) {
        assertTrue(age.isAdult(years) == adult);
    }

    @Test"""
AT_50 = draft(
    'test("with just enough", () => {\n  expect(passes(50)).toBe(true);\n});', container=["passes"]
)
NEW_SPEC = draft("""const { half } = require("@lib/half");

describe("half", () => {
  it("halves a number", () => {
    assert.equal(half(6), 3);
  });
});
""")
AT_0 = draft(
    'it("freezes at zero", () => {\n  assert.equal(freezes(0), true);\n});', container=["water"]
)
FREEZING = Gap("src/weather.js", 4, "test/weather.test.js", AT_0)
NET = draft(
    'test("takes a tax of two off", () => assert.equal(require("@shop/rules").net(12, 2), 10));'
)
RATING_ROW = row('[InlineData(8, "high")]', "Sorts_a_rating_into_its_band", "RatingTests")

CASES = {
    "gradle-kotlin": Case(
        "kill",
        "gradle-kotlin",
        [Gap("src/main/kotlin/Scores.kt", 3, "src/test/kotlin/ScoresTest.kt", AT_60)],
    ),
    "gradle-subproject-new-file": Case(
        "backfill",
        "gradle-subprojects",
        [Gap(CART, 4, "core/src/test/java/shop/CartTest.java", CART_TEST)],
        [(CART, "", CART_CODE)],
    ),
    "maven-dependent-module": Case("kill", "maven-reactor", [at_18("core", "core-tests")]),
    "junit4-testng-and-a-jupiter-row": Case(
        "backfill",
        "maven-frameworks",
        [
            at_18("junit4", "junit4"),
            at_18("testng", "testng"),
            Gap(f"junit6/{AGE}", 5, f"junit6/{AGE_TEST}", JUNIT_ROW),
        ],
        [(f"junit6/{AGE_TEST}", "@Test", PARAMETERISED)],
    ),
    "jest-typescript": Case(
        "kill", "js-jest", [Gap("src/grade.ts", 4, "test/unit/grade.test.js", AT_50)]
    ),
    "mocha-new-file": Case(
        "backfill",
        "js-mocha",
        [Gap("lib/half.js", 1, "checks/half.spec.js", NEW_SPEC)],
        [("lib/half.js", "", "exports.half = (n) => n / 2;\n")],
    ),
    "node-test": Case("kill", "js-node-test", [FREEZING]),
    "plain-command": Case(
        "kill", "js-node-test", [FREEZING], flags=("--test-command=node test/weather.test.js",)
    ),
    "sibling-package": Case(
        "kill",
        "js-workspace",
        [Gap("packages/rules/index.js", 2, "packages/till/test/net.js", NET)],
        [
            ("packages/till/test/net.js", "net(12, 2), 10", "net(12, 0), 12"),
            ("packages/rules/package.json", ', "scripts": { "test": "node --test" }', ""),
            ("packages/rules/test/total.js", None, None),
        ],
    ),
    "csharp-row": Case(
        "kill",
        EXAMPLES / "csharp-rating",
        [Gap("src/Ratings/Rating.cs", 8, "tests/Ratings.Tests/RatingTests.cs", RATING_ROW)],
    ),
    "pytest-row": Case(
        "backfill",
        "python-shop",
        [Gap("src/shop/prices.py", 14, "tests/test_prices.py", row("(50, 0)", "test_shipping"))],
        # An endless loop among the file's mutants would only cost time.
        [("src/shop/prices.py", "while width > 0:\n        width -= 2", "width = 0")],
    ),
}


def set_up(repo, case, tmp_path):
    """Commits the project with its packages at hand, and gives the environment that it needs."""
    repo.copy(case.project)
    for path, old, new in case.edits:
        if old is None:
            (repo.root / path).unlink()
        elif old:
            repo.edit(path, old, new)
        else:
            repo.write(path, new)
    if (repo.root / "package.json").exists() and "Dependencies" in repo.read("package.json"):
        lend_packages(repo)
    if (repo.root / "pyproject.toml").exists():
        lend_environment(repo, "src")
    repo.commit()
    if any(repo.root.glob("src/*/*.csproj")):
        return Dotnet.install(tmp_path / "dotnet").env()
    # The pytest plugins that are installed here would only slow each run down.
    return {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def fill_gaps(repo, case, env, *arguments):
    """The harvest of a run in which the model knows one test for each gap, and no other."""
    left = list(case.gaps)

    def model(request):
        for gap in left:
            code = repo.read(gap.source).splitlines()[gap.line - 1].strip()
            if (
                f"mutants of {gap.source} " in request.prompt
                and code in request.prompt.rpartition("<mutants>")[2]
            ):
                left.remove(gap)
                return answer(gap.test)
        return answer()

    with AnthropicServer(model) as claude:
        options = ("--format=json", "--threshold=100", "--max-mutants=50", *case.flags)
        ran = repo.cli(*arguments, *options, env=claude.environment | env)
    assert (ran.code, left) == (0, []), ran
    proven = [test for proposal in ran.json["proposals"] for test in proposal["tests"]]
    kills = {(m["path"], m["line"], test["path"]) for test in proven for m in test["kills"]}
    assert kills == {(gap.source, gap.line, gap.test_file) for gap in case.gaps}, ran
    return ran.json


def cases_of(command):
    chosen = [pytest.param(c, id=name) for name, c in CASES.items() if c.command == command]
    return pytest.mark.parametrize("case", chosen)


@cases_of("kill")
def test_kill_fills_the_gaps_that_a_gate_found(repo, tmp_path, case):
    env, result = set_up(repo, case, tmp_path), tmp_path / "result"
    for gap in case.gaps:
        lines = repo.read(gap.source).split("\n")
        lines[gap.line - 1] += " "
        repo.write(gap.source, "\n".join(lines))
    gate = repo.gate("--base=HEAD", "--threshold=100", "--output", result, *case.flags, env=env)
    assert gate.code == 1, gate

    fill_gaps(repo, case, env, "kill", result)

    edited = {path for gap in case.gaps for path in (gap.source, gap.test_file)}
    assert set(repo.git("diff", "--name-only").split()) == edited
    for gap in case.gaps:
        assert " ".join(gap.test["code"].split()) in " ".join(repo.read(gap.test_file).split())


@cases_of("backfill")
def test_backfill_fills_the_gaps_that_it_finds(repo, tmp_path, case):
    env = set_up(repo, case, tmp_path)
    status = repo.status()

    fill_gaps(
        repo, case, env, "backfill", "--dry-run", *(f"--include={gap.source}" for gap in case.gaps)
    )

    assert repo.status() == status


@pytest.mark.parametrize(
    ("project", "source"),
    [
        ("js-workspace", "packages/untested/index.js"),
        ("maven-reactor", "lonely/src/main/java/shop/Lonely.java"),
    ],
)
def test_a_module_in_which_no_test_can_run_costs_no_tokens(repo, project, source):
    repo.copy(project).commit()

    with AnthropicServer() as claude:
        ran = repo.cli("backfill", "--dry-run", f"--include={source}", env=claude.environment)

    assert ran.code == 0, ran
    assert f"{source} gets no tests: its module has no test runner" in ran.text
