import shutil

import pytest

from mutant_killer.action.container import usable_environment
from mutant_killer.action.inputs import choose_mode
from mutant_killer.core.errors import InputError
from support.runner import Job

TOKEN = "ghs_0123456789abcdef"


@pytest.fixture
def job(repo):
    before = repo.write("package.json", "{}").commit()
    repo.commit()
    return Job.on("push", repo, ref="refs/heads/main", before=before)


def assert_explained(step, code, words):
    assert (step.code, step.outputs["verdict"]) == (code, "error"), step
    assert "score" not in step.outputs
    (annotation,) = step.annotations("error")
    for told in (step.err, step.summary, annotation["message"]):
        assert words in told


def test_a_misspelt_input_is_an_error_that_names_the_nearest(job):
    assert_explained(job.run(treshold="100"), 2, "`threshold`")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"threshold": "high"}, "from 0 to 100"),
        ({"format": "json"}, "no input named `format`"),
        ({"base": "nowhere", "informational": "true"}, "The base `nowhere`"),
    ],
)
def test_a_wrong_input_fails_even_an_informational_run(job, inputs, words):
    assert_explained(job.run(**inputs), 2, words)


@pytest.mark.slow
def test_a_job_without_a_checkout_is_told_to_add_one(job):
    shutil.rmtree(job.checkout.root / ".git")

    assert_explained(job.run(), 2, "actions/checkout")


@pytest.mark.slow
def test_the_runner_is_told_of_a_secret_first_and_nothing_else_shows_it(job):
    step = job.run(github_token=TOKEN, base=TOKEN)

    first, second, *rest = step.out.splitlines()
    assert f"::add-mask::{TOKEN}" in (first, second)
    assert step.code == 2
    assert TOKEN[4:] not in f"{rest} {step.err} {step.summary}"


@pytest.mark.slow
def test_an_event_that_is_refused_is_explained(job):
    job.event = "pull_request_target"

    assert_explained(job.run(mode="gate"), 2, "Its checkout is the base branch")


@pytest.mark.parametrize("mode", ["auto", "gate", "backfill"])
def test_pull_request_target_is_refused_in_every_mode(mode):
    with pytest.raises(InputError, match="Run it on pull_request"):
        choose_mode(mode, "pull_request_target")


def test_the_event_chooses_the_mode_unless_one_is_given():
    assert choose_mode("auto", "schedule") == choose_mode("auto", "workflow_dispatch") == "backfill"
    assert choose_mode("backfill", "release") == "backfill"
    with pytest.raises(InputError, match="`release`"):
        choose_mode("auto", "release")


def test_a_tool_home_that_the_container_lacks_is_dropped(tmp_path):
    kept = {"MAVEN_HOME": str(tmp_path), "OTHER": "/gone"}
    stale = {"JAVA_HOME": "/gone", "JAVA_HOME_17_X64": "/gone", "GRADLE_HOME": ""}

    assert usable_environment(kept | stale, tmp_path) == kept
