"""The package as users get it: built, installed elsewhere, and run outside the checkout."""

import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from support import examples
from support.repo import ROOT, Repo, run

pytestmark = pytest.mark.slow

PIP = (sys.executable, "-m", "pip", "-q")


@pytest.fixture
def source(tmp_path):
    """A repository of what git would publish."""
    copy = Repo.create(tmp_path / "source")
    shutil.copytree(ROOT / "mutant_killer", copy.root / "mutant_killer")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy.root)
    copy.commit()
    return copy


def succeed(*command):
    ran = run(command, ROOT.parent)
    assert ran.code == 0, ran
    return ran.out.strip()


def install(requirement, source, home):
    """It borrows our dependencies, which saves their download, but not our own package."""
    succeed(sys.executable, "-m", "venv", "--without-pip", home)
    succeed(*PIP, "--python", home / "bin/python", "install", "--no-deps", requirement)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    found = succeed(home / "bin/python", "-c", "import mutant_killer as m; print(m.__file__)")
    assert Path(found).is_relative_to(packages)
    published = source.git("ls-files", "mutant_killer").splitlines()
    assert [path for path in published if not (packages / path).is_file()] == []
    return home / "bin/mutant-killer"


def assert_gate_finds_survivors(command, repo, start):
    output = repo.root.parent / "output"
    ran = run([command, "gate", "--base", start, "--format", "json", "--output", output], repo.root)
    assert ran.code == 1, ran
    assert ran.json["counts"]["killed"]
    assert ran.json["counts"]["survived"]
    assert ran.json["mutants"][0]["path"] in (output / "report.html").read_text("utf-8")


def test_from_a_wheel_the_gate_runs_on_java(source, repo, tmp_path):
    succeed(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, source.root)
    command = install(next(tmp_path.glob("*.whl")), source, tmp_path / "venv")
    start = repo.commit()
    assert_gate_finds_survivors(command, examples.calculator(repo), start)


def test_from_a_git_url_the_gate_runs_on_javascript(source, repo, tmp_path):
    command = install(f"git+{source.root.as_uri()}", source, tmp_path / "venv")
    start = repo.commit()
    assert_gate_finds_survivors(command, examples.age(repo), start)
