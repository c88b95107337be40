import pytest

from support.anthropic_server import AnthropicServer, answer, draft

TESTS = "tests/Ratings.Tests/RatingTests.cs"
ROWS = ('[InlineData(8, "high")]', '[InlineData(4, "middle")]')


@pytest.mark.slow
def test_backfill_proves_a_row_for_each_boundary(rating, dotnet):
    place = {"container": ["RatingTests"], "extends": "Sorts_a_rating_into_its_band"}
    with AnthropicServer([answer(*(draft(row, **place) for row in ROWS))]) as claude:
        ran = rating.cli("backfill", "--dry-run", env=claude.environment | dotnet.env())
    assert ran.code == 0, ran
    assert all(f"+ {row}" in ran.text for row in ROWS), ran
    assert rating.status() == ""
