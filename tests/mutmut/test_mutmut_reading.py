import pytest

from mutant_killer.core.engine import Home
from mutant_killer.core.roles import Role
from mutant_killer.engines.mutmut import Mutmut
from mutant_killer.engines.mutmut.requirements import installs


@pytest.mark.parametrize(
    ("path", "home"),
    [
        ("lib/a/setup.py", Home("lib", "lib", Role.SOURCE)),
        ("lib/a/b_test.py", Home("lib", "lib", Role.TEST)),
        ("lib/a/b_pb2.py", Home("lib", "lib", Role.GENERATED)),
        ("lib/noxfile.py", Home("lib", "lib", Role.SCRIPT)),
        ("app/main.py", Home("app", "app", Role.SOURCE)),
        ("app/tests/test_new.py", Home("app", "app", Role.TEST)),
        ("tools/release.py", None),
    ],
)
def test_where_files_belong(repo, path, home):
    for name in (
        "lib/pyproject.toml",
        "lib/a/__init__.py",
        "lib/a/setup.py",
        "app/tests/test_a.py",
    ):
        repo.write(name, "")
    for folder in ("app", "app/tests", "tools"):
        repo.write(f"{folder}/requirements.txt", "")
    assert Mutmut().locate(repo.root, path) == home


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            dict.fromkeys(
                ("requirements.txt", "requirements-dev.txt", "tests/requirements.txt"), ""
            ),
            "-r requirements.txt -r tests/requirements.txt | pytest",
        ),
        ({"setup.py": ""}, "-e .[test,tests,testing] pytest"),
        (
            {"pyproject.toml": "[build-system]\n[project.optional-dependencies]\ndev=['a']"},
            "-e .[dev] pytest",
        ),
        (
            {
                "pyproject.toml": "[project]\ndependencies=['a']\n[dependency-groups]\n"
                "test=['b', {include-group='more'}]\nmore=['c']\ndev=['d']"
            },
            "a b c pytest",
        ),
        (
            {
                "pyproject.toml": "[build-system]\n[tool.poetry]\npackage-mode=false\n"
                "dependencies={python='3', a='1'}\ngroup.dev.dependencies={b='2'}"
            },
            "a b pytest",
        ),
        ({"Pipfile.lock": '{"default": {"a": {"version": "==1"}}}'}, "a==1 pytest"),
    ],
)
def test_what_is_installed(repo, tmp_path, files, expected):
    for path, text in files.items():
        repo.write(path, text)
    commands = " | ".join(map(" ".join, installs(repo.root, "", tmp_path)))
    assert commands.replace(f"-c {tmp_path}/constraints.txt ", "") == expected


def test_a_package_locked_to_a_folder_or_to_git_never_comes_from_the_index(repo, tmp_path):
    sources = {
        "a": "editable='a'",
        "b": "editable='b'",
        "c": "git='https://host/c?tag=v1#abc'",
        "d": "",
    }
    entries = (
        f"[[package]]\nname='{n}'\nversion='1'\nsource={{{s}}}\n" for n, s in sources.items()
    )
    installs(repo.write("uv.lock", "".join(entries)).root, "a", tmp_path)
    assert (tmp_path / "constraints.txt").read_text().split("\n") == [
        f"b @ file://{repo.root}/b",
        "c @ git+https://host/c@abc",
        "d==1",
    ]
