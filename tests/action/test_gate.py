"""The action with the real mutation tools."""

import pytest

from support.repo import EXAMPLES
from support.runner import Job

pytestmark = pytest.mark.slow


def test_a_survivor_fails_a_pull_request_on_its_own_line_though_the_base_moved_it(repo):
    repo.copy(EXAMPLES / "js-age")
    repo.edit("src/age.js", "export", "// Ages.\n\n\n\nexport").edit("src/age.js", "18", "21")
    repo.commit()
    repo.git("switch", "-qc", "topic")
    head = repo.edit("src/age.js", "21", "18").commit()
    repo.git("switch", "-q", "main")
    repo.edit("src/age.js", "// Ages.", "// More.\n" * 20 + "// Ages.").commit()
    job = Job.on_pull_request(repo, "topic", labels=["Skip Mutants"])

    failed = job.run(threshold="100", waive_label="another")

    assert failed.code == 1, failed
    assert failed.outputs.items() >= {"verdict": "failed", "score": "75", "survived": "1"}.items()
    (warning,) = failed.annotations("warning")
    assert (warning["file"], warning["line"]) == ("src/age.js", "6")
    assert warning["message"].startswith("`>=` became `>` and 2 tests still passed")
    assert f"[`src/age.js:6`](https://github.com/owner/name/blob/{head}/" in failed.summary
    assert job.checkout.git("status", "--porcelain") == ""

    waived = job.run(threshold="100", waive_label="skip mutants")

    assert (waived.code, waived.outputs["verdict"]) == (0, "waived"), waived
    assert "has the label `skip mutants`" in waived.summary
    assert not waived.annotations("error")


def test_an_informational_gate_on_java_passes_despite_a_stale_java_home(repo):
    before = repo.commit()
    repo.copy(EXAMPLES / "java-calculator").commit()
    job = Job.on("push", repo, ref="refs/heads/main", before=before)

    step = job.run({"JAVA_HOME": "/opt/hostedtoolcache/gone"}, informational="true")

    assert (step.code, step.outputs["verdict"]) == (0, "waived"), step
    assert "`informational` is on" in step.summary
    assert [warning["line"] for warning in step.annotations("warning")] == ["6"]
