import json

import pytest

from mutant_killer.core.settings import Settings
from mutant_killer.steps.comment import post_comment
from mutant_killer.steps.job import start_job
from support.github_server import NAME, TOKEN, Fault
from support.site import Quiet

pytestmark = pytest.mark.slow

PULL = {"number": 1, "base": {"ref": "main"}, "head": {"sha": "1" * 40}}


@pytest.fixture
def post(github, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def post(markdown, has_news=True, pull=PULL, **settings):
        (file := tmp_path / "event.json").write_text(json.dumps({"pull_request": pull}))
        variables = {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": str(file)}
        variables |= github.env | {"GITHUB_REPOSITORY": NAME}
        settings = Settings(cache_dir=str(tmp_path / "cache"), **settings)
        with start_job(tmp_path, variables, settings, Quiet()) as job:
            return post_comment(job, markdown, has_news)

    return post


def texts(github):
    return [comment["body"].partition("\n")[2] for comment in github.comments]


def test_one_comment_is_made_for_news_and_then_kept_up_to_date(post, github):
    assert (post("Nothing to mutate", has_news=False), github.comments) == ("", [])
    assert post("Failed").endswith("#issuecomment-1")
    post(f"Failed again {TOKEN}")
    assert texts(github) == ["Failed again ***"]
    post("Nothing to mutate", has_news=False)
    assert texts(github) == ["Nothing to mutate"]


def test_only_its_own_comment_is_taken_on_whichever_page_and_from_any_release(post, github):
    github.page_size = 2
    marker = "<!-- mutant-killer-result:2 -->"
    github.add_comment(f"{marker}\nA person's", "someone")
    github.add_comment(f"{marker}\nAnother bot's", "other[bot]")
    github.add_comment(f"> {marker}\nA quotation")
    github.add_comment(f"{marker}\nOld")
    post("New")
    assert texts(github) == ["A person's", "Another bot's", "A quotation", "New"]


@pytest.mark.parametrize("status", [None, 502])
def test_a_lost_reply_makes_no_second_comment(post, github, status):
    github.faults.append(Fault("POST", status, carried_out=True, path="/comments"))
    assert post("Failed").endswith("#issuecomment-1")
    assert (texts(github), github.faults) == (["Failed"], [])


def test_the_gate_of_another_project_leaves_it_alone(post, github):
    post("Failed", project=("api",))
    post("Nothing to mutate", has_news=False, project=("web",))
    post("Nothing to mutate", has_news=False)
    assert texts(github) == ["Failed"]


def test_a_long_result_fits(post, github):
    assert post("x" * 100_000).endswith("#issuecomment-1")


def test_trouble_is_only_a_note(post, github):
    github.may_comment = False
    assert "pull-requests: write" in post("Failed")
    github.faults.append(Fault("GET", 429, headers={"Retry-After": "200"}))
    assert "rate limit" in post("Failed")
    github.faults.append(Fault("GET", 200))
    assert "not written" in post("Failed")
    assert github.comments == []


def test_nothing_is_sent_when_it_is_off_or_there_is_no_pull_request(post, github):
    assert (post("Failed", comment=False), post("Failed", pull=None)) == ("", "")
    assert github.requests == []
