import pytest

from support.github_server import serve_github
from support.shop import Shop


@pytest.fixture
def github(tmp_path):
    with serve_github(tmp_path / "github") as github:
        yield github


@pytest.fixture
def shop(repo, github, tmp_path):
    return Shop.create(repo, github, tmp_path)
