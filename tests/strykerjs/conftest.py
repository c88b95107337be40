import pytest

from support.installs import lend_packages


@pytest.fixture
def project(repo):
    """Commits one of tests/projects with its packages installed. `new` files stay uncommitted."""

    def make(name, *new, packages="js-packages"):
        lend_packages(repo.copy(name), packages)
        repo.git("add", "-A")
        for path in new:
            repo.git("rm", "-q", "--cached", path)
        repo.git("commit", "-q", "-m", "Start")
        return repo

    return make
