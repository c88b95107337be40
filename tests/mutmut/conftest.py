import sys
import sysconfig

import pytest

from support.repo import run


def lend_environment(repo, *editable):
    """A .venv with the pytest that runs these tests, and editable installs of these folders."""
    assert run([sys.executable, "-m", "venv", "--without-pip", ".venv"], repo.root).code == 0
    folders = [sysconfig.get_path("purelib"), *(str(repo.root / path) for path in editable)]
    [packages] = repo.root.glob(".venv/lib/*/site-packages")
    (packages / "editable.pth").write_text("\n".join(folders))


@pytest.fixture
def shop(repo, monkeypatch):
    # The plugins that are installed here would only slow each run down.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    lend_environment(repo.copy("python-shop"), "src")
    repo.commit()
    return repo
