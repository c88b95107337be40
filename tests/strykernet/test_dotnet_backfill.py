import pytest

from support.anthropic_server import AnthropicServer, answer, draft
from support.azure_server import Azure
from support.forge_server import serve
from support.gitlab_server import GitLab

TESTS = "tests/Ratings.Tests/RatingTests.cs"
ROWS = ('[InlineData(8, "high")]', '[InlineData(4, "middle")]')
PLACE = {"container": ["RatingTests"], "extends": "Sorts_a_rating_into_its_band"}
ANSWER = answer(*(draft(row, **PLACE) for row in ROWS))


@pytest.mark.slow
def test_backfill_proves_a_row_for_each_boundary(rating, dotnet):
    with AnthropicServer([ANSWER]) as claude:
        ran = rating.cli("backfill", "--dry-run", env=claude.environment | dotnet.env())
    assert ran.code == 0, ran
    assert all(f"+ {row}" in ran.text for row in ROWS), ran
    assert rating.status() == ""


@pytest.mark.slow
@pytest.mark.parametrize(("host", "command"), [(GitLab, "run"), (Azure, "backfill")])
def test_proven_rows_reach_a_pull_request_on_another_host(rating, dotnet, tmp_path, host, command):
    with serve(host, tmp_path / "host") as server, AnthropicServer([ANSWER]) as claude:
        server.host(rating)
        url = [server.url] if command == "run" else []
        ran = rating.cli(command, *url, env=claude.environment | dotnet.env() | server.env)
    assert ran.code == 0, ran
    [pull] = server.pulls
    assert (pull.title, pull.base) == ("Kill 2 mutants in Rating.cs", "main")
    assert all(row in server.file(pull.branch, TESTS) for row in ROWS)
