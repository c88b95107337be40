import shutil

import pytest
from platformdirs import user_cache_path

from mutant_killer.system.cache import cached
from support.repo import PROJECTS, run


def installed_once(name):
    """The node_modules of one of tests/projects, shared by all tests and runs."""
    files = sorted((PROJECTS / name).glob("package*.json"))

    def install(folder):
        for file in files:
            shutil.copy(file, folder)
        ran = run(["npm", "install", "--ignore-scripts"], folder)
        assert ran.code == 0, ran

    key = "".join(file.read_text() for file in files)
    return cached(user_cache_path("mutant-killer-tests"), name, key, install) / "node_modules"


@pytest.fixture
def project(repo):
    """Commits one of tests/projects with its packages installed. `new` files stay uncommitted."""

    def make(name, *new, packages="js-packages"):
        repo.copy(name)
        modules = repo.root / "node_modules"
        modules.mkdir()
        for package in installed_once(packages).iterdir():
            # It finds the project from its own real place, so it cannot be shared.
            if package.name == "module-alias":
                shutil.copytree(package, modules / package.name)
            else:
                (modules / package.name).symlink_to(package)
        repo.git("add", "-A")
        for path in new:
            repo.git("rm", "-q", "--cached", path)
        repo.git("commit", "-q", "-m", "Start")
        return repo

    return make
