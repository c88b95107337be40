import pytest

from mutant_killer.core.errors import InputError
from mutant_killer.core.secrets import basic_credentials
from mutant_killer.core.settings import Settings
from mutant_killer.steps.clone import cloned
from support.github_server import TOKEN, serve_github
from support.repo import Repo, environment
from support.shop import TEST_FILE, TESTS, snapshot

pytestmark = pytest.mark.slow


def clone(shop, url=None, **settings):
    return cloned(url or shop.github.url, environment(**shop.github.env), Settings(**settings))


def test_the_clone_holds_no_token_and_is_deleted_afterwards(shop, github):
    with clone(shop, github.url.replace("://", f"://{TOKEN}@")) as folder:
        assert Repo(folder).read(TEST_FILE) == TESTS
        assert Repo(folder).git("branch", "--show-current") == "main"
        content = b"".join(snapshot(folder).values())
        assert TOKEN.encode() not in content
        assert basic_credentials(TOKEN).encode() not in content
    assert not folder.exists()


def test_a_work_dir_is_kept_and_loses_nothing(shop, github, repo):
    github.push(repo, "HEAD:refs/heads/develop")
    work = shop.folder / "work"
    with clone(shop, work_dir=str(work), base_branch="develop") as first:
        Repo(first).write(TEST_FILE, "My own work")
    before = snapshot(work)

    with clone(shop, work_dir=str(work)) as second:
        pass
    with pytest.raises(InputError), clone(shop, work_dir=str(work), base_branch="nope"):
        pass

    assert (first, second.parent) == (work, work)
    assert Repo(first).git("branch", "--show-current") == "develop"
    assert Repo(second).read(TEST_FILE) == TESTS
    assert before.items() <= snapshot(work).items()


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_local_repository_serves_only_a_dry_run(shop, repo, scheme):
    with clone(shop, f"{scheme}{repo.root}", dry_run=True) as folder:
        assert Repo(folder).read(TEST_FILE) == TESTS
    with pytest.raises(InputError, match="--dry-run"), clone(shop, f"{scheme}{repo.root}"):
        pass


def test_another_server_is_not_sent_the_token(shop):
    with (
        serve_github(shop.folder / "other") as other,
        pytest.raises(InputError, match="could not be cloned"),
        clone(shop, other.url, dry_run=True),
    ):
        pass
    assert {authorization for _, _, authorization in other.requests} == {""}


def test_a_password_in_the_url_is_refused_and_not_shown(shop, github):
    url = github.url.replace("://", "://me:hunter2@")
    with pytest.raises(InputError, match="holds a password") as raised, clone(shop, url):
        pass
    assert "hunter2" not in str(raised.value)
    assert github.requests == []
