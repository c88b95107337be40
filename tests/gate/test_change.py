"""Which change the gate sees. Go files stand in for source, so that no mutation tool is needed."""

import json

import pytest

from support.repo import Repo, run


@pytest.fixture
def origin(repo):
    repo.write("pom.xml", "<project/>").write("old.go", "one\n").commit()
    return repo


def seen(ran):
    assert ran.code == 0, ran
    return sorted(note["path"] for note in ran.json["file_notes"])


def shallow_clone(origin, branch):
    clone = origin.root.with_name("clone")
    url = origin.root.as_uri()
    assert run(["git", "clone", "-q", "--depth=1", "-b", branch, url, clone], origin.root).code == 0
    return Repo(clone)


def diverge(origin, commits=1):
    """The branch feature adds mine.go, while main gains theirs.go."""
    origin.git("checkout", "-qb", "feature")
    origin.write("mine.go", "mine\n").commit()
    for _ in range(commits):
        origin.commit()
    origin.git("checkout", "-q", "main")
    origin.write("theirs.go", "theirs\n").write("old.go", "two\n").commit()


def event(repo, name, **payload):
    file = repo.root.with_name("event.json")
    file.write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
    return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(file)}


def test_the_change_is_measured_from_the_merge_base_with_the_default_branch(origin):
    diverge(origin)
    origin.git("checkout", "-q", "feature")
    origin.write("untracked.go", "new\n")
    status = origin.status()

    assert seen(origin.gate()) == ["mine.go", "untracked.go"]
    assert origin.status() == status


@pytest.mark.parametrize("base", [[], ["--base", "main"], ["--base", "origin/main"]])
def test_a_shallow_clone_is_deepened_until_it_meets_the_base(origin, base):
    diverge(origin, commits=3)
    clone = shallow_clone(origin, "feature")
    refs = clone.git("for-each-ref")

    assert seen(clone.gate(*base)) == ["mine.go"]
    assert clone.git("for-each-ref") == refs


def test_an_ancestor_of_head_is_found_in_a_shallow_clone(origin):
    diverge(origin)
    assert seen(shallow_clone(origin, "main").gate("--base", "HEAD~1")) == ["old.go", "theirs.go"]


def test_an_unknown_base_is_an_error_that_suggests_the_nearest(origin):
    ran = origin.gate("--base", "mian")
    assert (ran.code, ran.out) == (2, "")
    assert "Did you mean `main`?" in ran.err


@pytest.mark.parametrize("base", ["main:hijacked", "+main", "--upload-pack=false"])
def test_a_base_is_never_read_as_a_refspec_or_an_option(origin, base):
    clone = shallow_clone(origin, "main")
    assert clone.gate(f"--base={base}").code == 2
    assert "hijacked" not in clone.git("for-each-ref")


def test_a_base_with_no_shared_history_is_an_error(origin):
    origin.git("checkout", "-q", "--orphan", "other")
    origin.commit("Unrelated")
    ran = origin.gate("--base", "main")
    assert ran.code == 2
    assert "shares with the base" in ran.err


def test_a_push_is_measured_from_the_commit_before_it(origin):
    before = origin.git("rev-parse", "HEAD")
    origin.write("first.go", "1\n").commit()
    origin.write("second.go", "2\n").commit()
    clone = shallow_clone(origin, "main")

    ran = clone.gate(env=event(clone, "push", before=before, ref="refs/heads/main"))

    assert seen(ran) == ["first.go", "second.go"]


def test_a_rebased_branch_is_not_blamed_for_what_the_default_branch_gained(origin):
    diverge(origin, commits=0)
    before = origin.git("rev-parse", "feature")
    origin.git("rebase", "-q", "main", "feature")
    ran = origin.gate(env=event(origin, "push", before=before, ref="refs/heads/feature"))
    assert seen(ran) == ["mine.go"]


def test_a_checkout_of_the_base_does_not_pass_for_the_pull_request(origin):
    diverge(origin)
    pull = {"base": {"ref": "main"}, "head": {"sha": origin.git("rev-parse", "feature")}}
    clone = shallow_clone(origin, "main")
    ran = clone.gate(env=event(clone, "pull_request", pull_request=pull))
    assert ran.code == 2
    assert "lacks the pull request" in ran.err


def test_outside_a_checkout_the_gate_says_so(tmp_path):
    ran = Repo(tmp_path).gate()
    assert ran.code == 2
    assert "actions/checkout" in ran.err


def test_a_repository_with_no_supported_project_is_an_error(repo):
    repo.write("main.go", "package main\n").commit()
    ran = repo.gate()
    assert ran.code == 2
    assert "no project that can be mutated" in ran.err


def test_a_failed_run_leaves_no_earlier_result_behind(origin):
    assert origin.gate("--output", "out").code == 0
    assert (origin.root / "out/result.json").exists()
    assert origin.git("status", "--porcelain") == ""

    assert origin.gate("--output", "out", "--base", "nowhere").code == 2
    assert not (origin.root / "out/result.json").exists()


def test_a_push_to_the_branch_that_base_names_is_still_measured(origin):
    before = origin.write(".mutant-killer.yml", "base: main\n").commit()
    origin.write("pushed.go", "1\n").commit()
    ran = origin.gate(env=event(origin, "push", before=before, ref="refs/heads/main"))
    assert seen(ran) == ["pushed.go"]


@pytest.mark.parametrize("name", ["pull_request_target", "schedule"])
def test_naming_the_base_does_not_let_a_checkout_of_it_pass_in_ci(origin, name):
    diverge(origin)
    pull = {"base": {"ref": "main"}, "head": {"sha": origin.git("rev-parse", "feature")}}
    payload = {"pull_request": pull} if name != "schedule" else {}
    assert origin.gate("--base=main", env=event(origin, name, **payload)).code == 2


def test_a_pass_with_no_source_says_what_it_saw(origin):
    assert "That is HEAD itself" in origin.gate().json["notes"][0]
    origin.write("src/test/java/ATest.java", "class ATest {}\n")
    assert "Only tests have: `src/test/java/ATest.java`." in origin.gate().json["notes"][0]


def test_a_change_outside_a_sparse_checkout_is_listed_as_not_measured(origin):
    origin.write("src/main/java/A.java", "class A {}\n").commit()
    origin.git("sparse-checkout", "set", "docs")
    ran = origin.cli("gate", "--base=HEAD~1")
    assert "A.java: not in this sparse checkout" in ran.out
    assert ran.out.endswith("Passed, but nothing was checked: 1 file not measured\n")


def test_a_detached_worktree_has_its_own_change(origin):
    diverge(origin)
    tree = Repo(origin.root.with_name("tree"))
    origin.git("worktree", "add", "-q", "--detach", tree.root, "feature")
    assert seen(tree.write("untracked.go", "new\n").gate()) == ["mine.go", "untracked.go"]


def test_submodules_and_nested_checkouts_keep_their_changes_to_themselves(origin):
    library = Repo.create(origin.root.with_name("library"))
    library.write("pom.xml", "<project/>").write("inner.go", "1\n").commit()
    origin.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "three.js")
    inner = Repo(origin.root / "three.js").write("inner.go", "2\n")
    Repo.create(origin.root / "nested.js").write("nested.go", "1\n").commit()
    assert seen(origin.write("outer.go", "1\n").gate()) == ["outer.go"]
    assert seen(inner.gate()) == ["inner.go"]


def test_an_empty_gate_asks_git_little_and_loads_no_heavy_library(origin, tmp_path):
    watched = {"GIT_TRACE": str(tmp_path / "trace"), "PYTHONPROFILEIMPORTTIME": "1"}
    ran = origin.gate(env=watched)
    loaded = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert seen(ran) == []
    assert "mutant_killer.cli" in loaded
    assert not loaded & {"rich", "yaml", "lxml", "jinja2", "tree_sitter", "psutil", "ssl"}
    assert 0 < (tmp_path / "trace").read_text().count("built-in") <= 6
