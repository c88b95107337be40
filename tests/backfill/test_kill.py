import pytest

from support.anthropic_server import AnthropicServer, answer
from support.examples import AGE_TEST, AT_18, AT_18_IN_PLACE, age

pytestmark = pytest.mark.slow


def test_a_reports_survivor_is_killed_on_top_of_uncommitted_work(repo, tmp_path):
    report = tmp_path / "report"
    age(repo).edit("src/age.js", "age >= 18;", "age >= 18; // years")
    mine = "\ufeff" + repo.read(AGE_TEST).replace("a child", "a young child").replace("\n", "\r\n")
    repo.write(AGE_TEST, mine)
    assert repo.gate("--output", report).code == 1

    def edits_the_file_meanwhile(_):
        repo.write(AGE_TEST, f"{mine}// Typed during the run\r\n")
        return answer(AT_18)

    with AnthropicServer(edits_the_file_meanwhile) as claude:
        overtaken = repo.cli("kill", report, env=claude.environment)
    assert overtaken.code == 2
    assert "proposal-1.patch" in overtaken.err
    assert repo.read(AGE_TEST) == f"{mine}// Typed during the run\r\n"

    with AnthropicServer([answer(AT_18)]) as claude:
        ran = repo.cli("kill", report, "--source=src/age.js", "--test=test", env=claude.environment)
    assert ran.code == 0, ran
    added = AT_18_IN_PLACE.replace("\n", "\r\n")
    assert repo.read(AGE_TEST).replace(added, "") == f"{mine}// Typed during the run\r\n"
    assert added in repo.read(AGE_TEST)

    with AnthropicServer() as claude:
        assert repo.cli("kill", report, env=claude.environment).code == 0
        stale = repo.edit("src/age.js", ">= 18", ">= 21").cli(
            "kill", report, env=claude.environment
        )
    assert stale.code == 2
    assert "stale" in stale.err
    assert claude.requests == []
