"""The requests that proving a test makes, against the stand-in."""

import pytest

from mutant_killer.core.engine import MutationRequest, Outcome, Selection
from mutant_killer.core.mutant import Status
from support.site import started

pytestmark = pytest.mark.slow

SCOPE = {"src/Ratings/Rating.cs": frozenset({8, 12})}
PROJECT = "tests/Ratings.Tests/Ratings.Tests.csproj"
OLD = "tests/Ratings.Tests/RatingTests.cs"
NEW = "tests/Ratings.Tests/EdgeTests.cs"
FRAMEWORKS = {
    "xunit": ("xunit.runner.visualstudio", '[Theory][InlineData(8, "high")]', "Equal(band, {})"),
    "NUnit": ("NUnit3TestAdapter", '[TestCase(8, "high")]', "That({}, Is.EqualTo(band))"),
    "MSTest": ("MSTest", '[TestMethod][DataRow(8, "high")]', "AreEqual(band, {})"),
    "xunit.v3": ("Moq", '[Theory][InlineData(8, "high")]', "Equal(band, {})"),
}


@pytest.fixture(autouse=True)
def _stand_in(dotnet, monkeypatch):
    for name, value in dotnet.env().items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_only_the_selected_test_takes_credit(rating, framework):
    adapter, row, assertion = FRAMEWORKS[framework]
    rating.edit(PROJECT, "xunit.runner.visualstudio", adapter).edit(
        PROJECT, '"xunit"', f'"{framework}"'
    )
    with started(rating, "strykernet") as (runner, root):
        survivors = tuple(m for m in runner.mutate(MutationRequest(SCOPE)).mutants if m.uncaught)
        assert [mutant.replacement for mutant in survivors] == ["rating > 8", "rating > 4"]
        # Another file kills the other survivor, with a test whose name holds the selected one's.
        other = (
            rating.read(OLD).replace("(6,", "(4,").replace("Ratings.Tests", "A.B.EdgeTests.Edges")
        )
        (root / OLD).write_text(other)
        check = assertion.format("Rating.Band(rating)")
        method = f"{row} public void Edge(int rating, string band) {{ Assert.{check}; }}"
        (root / NEW).write_text(text := f"namespace A.B {{ class EdgeTests {{ {method} }} }}")

        [case] = runner.run_tests([NEW]).cases
        assert (case.name, case.outcome) == ("A.B.EdgeTests.Edge", Outcome.PASSED)
        request = MutationRequest(SCOPE, survivors, Selection((NEW,), frozenset([case.name])), True)
        again = {mutant.handle: mutant for mutant in runner.mutate(request).mutants}
        killed, spared = (again[mutant.handle] for mutant in survivors)
        assert (killed.id, killed.status, spared.uncaught) == (survivors[0].id, Status.KILLED, True)
        assert killed.killed_by == (() if framework == "xunit.v3" else (case.name,))
        assert len(runner.run_suite([NEW]).cases) == 4
        assert (root / NEW).read_text() == text
        assert any(name.startswith(framework.lower()) for name in runner.test_libraries(NEW))


def test_failures_skips_and_compile_errors_are_told_apart(rating):
    with started(rating, "strykernet") as (runner, root):
        # With no mutant to test, Stryker.NET leaves its mutated assembly behind.
        runner.mutate(MutationRequest({"src/Ratings/Rating.cs": frozenset({1})}))
        tests = '[Fact] void A() { Assert.True(false); } [Fact(Skip = "x")] void B() { }'
        (root / NEW).write_text(f"class T {{ {tests} }}")
        run = runner.run_tests([NEW])
        assert [case.outcome for case in run.cases] == [Outcome.FAILED, Outcome.SKIPPED]
        assert ("Assert.True" in run.cases[0].message, run.fault) == (True, "")
        (root / NEW).write_text("class T {")
        assert runner.run_tests([NEW]).fault.startswith(f"{NEW}(1,1): error CS")
