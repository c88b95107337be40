"""What a backfill learns before it spends a token."""

from contextlib import contextmanager

import pytest

from mutant_killer.core.errors import ExplainedError, InputError
from mutant_killer.core.settings import Settings
from mutant_killer.steps.job import start_job
from mutant_killer.steps.publish import open_desk
from support.github_server import serve_github
from support.repo import environment
from support.shop import MUTANT, TEST_FILE, TESTS, snapshot
from support.site import Quiet

pytestmark = pytest.mark.slow


@contextmanager
def desk_of(shop, base_branch="", checkout=None, **env):
    root, settings = (checkout or shop.repo).root, Settings(cache_dir=str(shop.folder / "cache"))
    with start_job(root, environment(**shop.github.env | env), settings, Quiet()) as job:
        yield open_desk(job, base_branch)


def test_opening_changes_nothing_and_tidying_frees_what_conflicts(shop, github, repo):
    shop.save().publish()
    shop.advance(TEST_FILE, f"{TESTS}\n// More to come.\n")
    before = snapshot(repo.root), snapshot(github.folder)

    with desk_of(shop) as desk:
        assert (desk.free_slots, desk.spoken_for, desk.busy_files) == (2, {MUTANT.id}, {TEST_FILE})
        assert (snapshot(repo.root), snapshot(github.folder)) == before
        assert github.pulls[0].state == "open"
        desk.tidy()
        assert (desk.free_slots, desk.spoken_for, desk.busy_files) == (3, set(), set())
    with desk_of(shop) as desk:
        assert (desk.free_slots, desk.spoken_for) == (3, set())


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"GITHUB_TOKEN": ""}, "no GitHub token"),
        ({"GITHUB_TOKEN": "expired-token"}, "Bad credentials"),
        ({"GITHUB_TOKEN": "two\nlines"}, "holds a space"),
        ({"base_branch": "develop"}, "no branch `develop`"),
    ],
)
def test_a_bad_token_or_branch_is_found(shop, how, cause):
    with pytest.raises(InputError, match=cause), desk_of(shop, **how):
        pass


def test_a_read_only_token_is_found(shop, github):
    github.may_push = False
    with pytest.raises(InputError, match="contents: write"), desk_of(shop):
        pass


def test_a_branch_that_is_in_the_way_of_all_ours_is_found(shop, github, repo):
    github.push(repo, "HEAD:refs/heads/mutant-killer")
    with pytest.raises(InputError, match="Rename or delete"), desk_of(shop):
        pass


def test_a_missing_remote_is_found(shop, repo):
    repo.git("remote", "remove", "origin")
    with pytest.raises(InputError, match="no remote"), desk_of(shop):
        pass


@pytest.mark.parametrize("base_moves", [False, True])
def test_an_unpushed_commit_is_found(shop, base_moves):
    shop.advance("README.md", "First")
    checkout = shop.clone("shallow", "--depth=1")
    checkout.commit("Not pushed")
    if base_moves:
        shop.advance("README.md", "Second")
    with pytest.raises(InputError, match="is not on the"), desk_of(shop, checkout=checkout):
        pass


def test_an_ssh_remote_is_pushed_to_with_the_token(shop, repo):
    repo.git("remote", "set-url", "origin", "git@127.0.0.1:acme/shop.git")
    assert shop.save().fates(GIT_SSH_COMMAND="false") == ["opened"]


def test_the_token_goes_to_no_other_server(shop, github, repo):
    with serve_github(shop.folder / "other") as other:
        github.redirect_git_to = other.server_url
        with pytest.raises(ExplainedError), desk_of(shop):
            pass
        repo.git("remote", "set-url", "origin", other.url)
        with pytest.raises(InputError, match="GITHUB_SERVER_URL"), desk_of(shop):
            pass
    assert other.requests == []
