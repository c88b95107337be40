"""Which project a file belongs to, and whether it is shipped."""

import json

import pytest

from mutant_killer.core.roles import Role
from mutant_killer.engines import ENGINES

locate = ENGINES["strykerjs"].locate


def make(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content if isinstance(content, str) else json.dumps(content))
    return root


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        (Role.SOURCE, "index.js src/config.ts src/app.config.ts src/build/a.js src/latest.ts"),
        (
            Role.CONFIG,
            "vite.config.ts karma.conf.js .eslintrc.cjs web/jest.config.js config/vite.ts",
        ),
        (Role.SCRIPT, "gulpfile.babel.js Gruntfile.js build.mjs scripts/release.js"),
        (Role.DECLARATION, "src/a.d.ts types/b.d.mts src/c.d.css.ts"),
        (Role.TEST, "test.js src/a.spec.tsx src/a_test.js src/__tests__/a.js test/a.js"),
        (Role.FIXTURE, "src/setupTests.js vitest.setup.ts src/__mocks__/a.js"),
    ],
)
def test_roles(tmp_path, role, paths):
    root = make(tmp_path, {"app/package.json": {"name": "app"}})

    roles = {path: locate(root, f"app/{path}").role for path in paths.split()}

    assert roles == dict.fromkeys(paths.split(), role)


@pytest.mark.parametrize(
    "workspace",
    [
        {"package.json": {"workspaces": ["./packages/*", "!packages/apart"]}},
        {"package.json": '\ufeff{"workspaces": {"packages": ["{apps,packages}/in/"]}}'},
        {"pnpm-workspace.yaml": "packages:\r\n  - packages/**\r\n  - '!**/apart'\r\n"},
    ],
)
def test_a_workspace_is_one_project(tmp_path, workspace):
    package = {"name": "a", "scripts": {"test": "jest"}}
    members = {f"packages/{name}/package.json": package for name in ("in", "apart")}
    root = make(tmp_path, workspace | members)

    homes = [locate(root, f"packages/{name}/src/a.js") for name in ("in", "apart")]

    assert [(home.project, home.module) for home in homes] == [
        ("", "packages/in"),
        ("packages/apart", "packages/apart"),
    ]


def test_a_manifest_that_only_marks_a_module_type_is_no_project(tmp_path):
    marker = {"type": "module"}
    files = {
        "a/package.json": {"name": "a"},
        "a/esm/package.json": marker,
        "b/package.json": marker,
    }
    root = make(tmp_path, files)

    home = locate(root, "a/esm/index.js")

    assert (home.project, home.module) == ("a", "a")
    assert locate(root, "b/index.js") is None


def test_an_entry_point_with_no_scripts_belongs_to_the_package_around_it(tmp_path):
    root = make(tmp_path, {"package.json": {"scripts": {}}, "hooks/package.json": {"name": "h"}})

    home = locate(root, "hooks/src/index.js")

    assert (home.project, home.module) == ("", "hooks")
