import pytest

from support.installs import lend_environment


@pytest.fixture
def shop(repo, monkeypatch):
    # The plugins that are installed here would only slow each run down.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    lend_environment(repo.copy("python-shop"), "src")
    repo.commit()
    return repo
