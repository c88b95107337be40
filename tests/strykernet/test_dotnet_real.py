"""The real SDK and the real Stryker.NET. These fail where NuGet cannot be reached."""

import pytest

from mutant_killer.core.engine import MutationRequest, Outcome, Selection
from support.site import started

pytestmark = [pytest.mark.dotnet, pytest.mark.slow]

SOURCE = "src/Ratings/Rating.cs"
TESTS = "tests/Ratings.Tests/RatingTests.cs"
CASE = "Ratings.Tests.RatingTests.Sorts_a_rating_into_its_band"
ROW = '[Theory]\n    [InlineData(8, "high")]'


def change(repo):
    text = repo.read(SOURCE).replace("band.", "band " + "😀" * 60).replace("\n", "\r\n")
    repo.write(SOURCE, f"\ufeff{text}").commit()
    return repo.edit(SOURCE, "rating >= 8)", "rating >= 8) // The top band.")


def test_the_example_fails_until_it_has_a_row_at_the_boundary(rating):
    ran = change(rating).gate("--base", "HEAD")
    assert ran.code == 1, ran
    assert {mutant["line"] for mutant in ran.json["mutants"]} == {8}
    uncaught = [m["replacement"] for m in ran.json["mutants"] if m["status"] != "killed"]
    assert uncaught == ["rating > 8"]
    ran = rating.edit(TESTS, "[Theory]", ROW).gate("--base", "HEAD")
    assert (ran.code, ran.json["score"]) == (0, 100)


def test_source_with_no_test_project_has_no_coverage(rating):
    rating.git("rm", "-rq", "tests")
    ran = change(rating).gate("--base", "HEAD")
    assert ran.code == 1, ran
    assert {mutant["status"] for mutant in ran.json["mutants"]} == {"no_coverage"}


def test_a_new_row_is_run_and_credited(rating):
    scope = {SOURCE: frozenset({8})}
    with started(rating, "strykernet") as (runner, root):
        [survivor] = (m for m in runner.mutate(MutationRequest(scope)).mutants if m.uncaught)
        (root / TESTS).write_text(rating.read(TESTS).replace("[Theory]", ROW))
        cases = runner.run_tests([TESTS]).cases
        assert [(case.name, case.outcome) for case in cases] == [(CASE, Outcome.PASSED)] * 4
        run = runner.mutate(MutationRequest(scope, (survivor,), Selection((TESTS,)), True))
        assert [m.killed_by for m in run.mutants if m.id == survivor.id] == [(CASE,)]
