"""Workspaces, installed by their lock files with the real package managers."""

import pytest

from support.repo import run

pytestmark = pytest.mark.slow

BERRY = ["npx", "--yes", "--package=@yarnpkg/cli-dist@4", "yarn"]
LOCKING = {
    "npm": ["npm", "install", "--package-lock-only"],
    "pnpm": ["npx", "--yes", "pnpm@10", "install", "--lockfile-only"],
    "yarn": ["npx", "--yes", "yarn@1", "install"],
    "berry": [*BERRY, "install", "--mode=update-lockfile", "--no-immutable"],
}


@pytest.mark.parametrize("manager", LOCKING)
def test_tests_in_a_sibling_package_count(repo, manager):
    repo.copy("js-workspace")
    if manager == "pnpm":
        repo.edit("package.json", '"workspaces": ["packages/*"],', "")
        repo.write("pnpm-workspace.yaml", "packages:\n  - packages/*\n")
        repo.edit("packages/till/package.json", "^1.0.0", "workspace:*")
    locked = run(LOCKING[manager], repo.root)
    assert locked.code == 0, locked
    repo.commit()
    repo.git("clean", "-fdxq")
    for path in ("packages/rules/index.js", "packages/untested/index.js"):
        repo.write(path, repo.read(path).replace(";", "; "))
    before = repo.status()

    ran = repo.gate("--base", "HEAD")

    assert sorted((m["path"], m["line"], m["status"]) for m in ran.json["mutants"]) == [
        *[("packages/rules/index.js", 1, "killed")] * 2,
        *[("packages/rules/index.js", 2, "killed")] * 2,
        *[("packages/untested/index.js", 1, "no_coverage")] * 2,
    ]
    assert repo.status() == before


@pytest.mark.parametrize("runner", ["vitest run --globals", "jest", "mocha"])
def test_each_runner_reaches_a_sibling_through_the_users_own_install(project, runner):
    repo = project("js-workspace")
    (repo.root / "node_modules/@shop").mkdir()
    (repo.root / "node_modules/@shop/rules").symlink_to("../../packages/rules")
    repo.edit("packages/till/package.json", "node --test", runner)
    (repo.root / "packages/till/test/net.js").unlink()
    check = 'it("nets", () => require("assert").equal(require("@shop/rules").net(12, 2), 10));'
    repo.write("packages/till/test/net.test.js", check)
    repo.edit("packages/rules/index.js", "gross - tax;", "gross - tax; ")

    ran = repo.gate("--base", "HEAD")

    assert [m["killed_by"] for m in ran.json["mutants"]] == [["nets"], ["nets"]], ran


def test_a_stale_lock_file_is_the_projects_fault(repo):
    repo.copy("js-workspace").write("package-lock.json", '{"lockfileVersion": 3, "packages": {}}')
    repo.commit()
    repo.edit("packages/rules/index.js", "gross - tax", "tax - gross")

    ran = repo.gate("--base", "HEAD")

    assert ran.code == 3, ran
    assert "could not be installed with `npm ci" in ran.text


def test_a_sibling_that_tests_load_as_built_code_is_built_with_its_mutants(repo):
    repo.copy("js-workspace").write(".gitignore", "node_modules\ndist\n")
    built = '"main": "dist/index.js", "scripts": {"build": "mkdir -p dist && cp index.js dist",'
    repo.edit("packages/rules/package.json", '"main": "index.js", "scripts": {', built)
    repo.edit("packages/rules/test/total.js", '".."', '"../index.js"').commit()
    repo.write("packages/rules/index.js", repo.read("packages/rules/index.js").replace(";", "; "))

    ran = repo.gate("--base", "HEAD")

    assert (ran.json["counts"]["killed"], ran.json["score"]) == (4, 100), ran


def test_a_red_sibling_adds_no_kills(repo):
    repo.copy("js-workspace").edit("packages/till/test/net.js", "10", "11").commit()
    repo.edit("packages/rules/index.js", "gross - tax;", "gross - tax; ")

    ran = repo.gate("--base", "HEAD")

    assert (ran.code, ran.json["counts"]["killed"]) == (1, 0), ran
    assert "`packages/till` fail with no mutant in place" in ran.json["notes"][0]
