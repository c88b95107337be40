import os
import shutil

import pytest

from support.github_server import TOKEN, Fault
from support.shop import BRANCH, NEW_TEST, TEST_FILE, TESTS, in_new_file, proposal, snapshot

pytestmark = pytest.mark.slow


def test_opens_one_pull_request_and_leaves_the_checkout_as_it_was(shop, github, repo):
    hook = repo.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n").root / ".git/hooks/pre-push"
    hook.chmod(0o755)
    repo.git("config", f"http.{github.server_url}/.extraheader", "Authorization: basic stale")
    repo.write("src/age.js", "staged").git("add", "src")
    repo.write(TEST_FILE, "unstaged")
    before, main = snapshot(repo.root), github.branches()["main"]

    ran = shop.save().publish()

    assert ran.code == 0, ran
    [pull] = github.pulls
    assert (pull.title, pull.branch, pull.base) == ("Kill 1 mutant in age.js", BRANCH, "main")
    assert ran.json["deliveries"][0]["url"].endswith("/pull/1")
    assert github.remote.git("diff", "--name-only", "main", BRANCH) == TEST_FILE
    assert github.file(BRANCH, TEST_FILE) == f"{TESTS}\n{NEW_TEST}"
    assert github.remote.git("rev-parse", "main", f"{BRANCH}^").split() == [main, main]
    for told in ("`>=` became `>`", "turned away", NEW_TEST, "| 50% | 100% |", "1,234 tokens"):
        assert told in pull.body
    assert "A model (`claude`) wrote" in pull.body
    assert "wait for your approval" in pull.body
    assert snapshot(repo.root) == before
    assert TOKEN not in ran.text

    branches = github.branches()
    assert shop.fates() == ["skipped"]
    assert (len(github.pulls), github.branches()) == (1, branches)


def test_names_each_mutants_branch_and_stops_at_the_quota(shop, github):
    shop.save(*map(in_new_file, "abcd"), pr_per="mutant")

    assert shop.fates() == ["opened", "opened", "opened", "skipped"]
    assert {pull.title for pull in github.pulls} == {"Kill mutant in Person.isAdult"}
    assert [pull.branch for pull in github.pulls] == [
        f"mutant-killer/fix-Person-isAdult-2-{index}" for index in range(3)
    ]
    assert shop.fates("--max-open-prs", "4") == ["skipped", "skipped", "skipped", "opened"]


@pytest.mark.parametrize(
    ("fault", "posts"),
    [
        (Fault("POST", carried_out=True), 1),
        (Fault("POST", 502, carried_out=True), 1),
        (Fault("POST", 502), 2),
        (Fault("POST", 403, "You have exceeded a secondary rate limit", {"Retry-After": "1"}), 2),
        (Fault("GET", 429, "", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}), 1),
        (Fault("GET"), 1),
    ],
)
def test_opens_exactly_one_through_a_lost_reply_or_a_rate_limit(shop, github, fault, posts):
    github.faults.append(fault)

    assert shop.save().fates() == ["opened"]
    assert (len(github.pulls), github.faults) == (1, [])
    assert sum(r[:2] == ("POST", "/api/v3/repos/acme/shop/pulls") for r in github.requests) == posts


def test_does_not_wait_out_a_long_rate_limit(shop, github):
    github.faults.append(Fault("GET", 403, "API rate limit exceeded", {"Retry-After": "3000"}))

    ran = shop.save().publish()

    assert ran.code == 4
    assert "again in 51 min" in ran.text


def test_a_refused_pull_request_keeps_its_branch_for_the_next_run(shop, github):
    github.may_open = False

    ran = shop.save().publish()

    [refusal] = ran.json["deliveries"]
    assert (ran.code, refusal["fate"]) == (4, "refused")
    assert "Allow GitHub Actions to create and approve pull requests" in refusal["explanation"]
    assert f"/acme/shop/compare/main...{BRANCH}" in refusal["explanation"]
    assert "proposal-1.patch" in refusal["explanation"]

    github.may_open, branches = True, github.branches()
    assert shop.fates() == ["opened"]
    assert (github.pulls[0].branch, github.branches()) == (BRANCH, branches)


def test_a_pull_request_opened_from_the_compare_link_is_not_repeated(shop, github):
    github.may_open = False
    shop.save().publish()
    github.may_open = True
    github.add_pull(BRANCH, body=github.remote.git("log", "-1", "--format=%b", BRANCH))

    assert shop.fates() == ["skipped"]


@pytest.mark.parametrize("setting", ["Settings > Rules", "contents: write"])
def test_a_refused_push_leaves_a_patch_and_names_the_setting(shop, github, repo, setting):
    github.may_push = setting != "contents: write"
    github.remote.write("hooks/pre-receive", "#!/bin/sh\necho Commits must be signed.\nexit 1\n")
    (github.remote.root / "hooks/pre-receive").chmod(0o755)

    ran = shop.save().publish("--output", shop.folder / "out")

    [refusal] = ran.json["deliveries"]
    patch = shop.folder / "out/proposal-1.patch"
    assert (ran.code, refusal["fate"], github.pulls) == (4, "refused", [])
    assert setting in refusal["explanation"]
    assert str(patch) in refusal["explanation"]
    assert "compare" not in refusal["explanation"]
    repo.git("apply", str(patch))
    assert repo.read(TEST_FILE) == f"{TESTS}\n{NEW_TEST}"


@pytest.mark.parametrize(
    ("attributes", "stored"), [("", "\r\n"), ("*.js text eol=crlf", "\n"), ("# autocrlf", "\n")]
)
def test_keeps_the_mode_the_bom_and_the_line_ends(shop, github, repo, attributes, stored):
    before, after = f"\ufeff{TESTS}", f"\ufeff{TESTS}\n{NEW_TEST}"
    (repo.write(TEST_FILE, before.replace("\n", stored)).root / TEST_FILE).chmod(0o755)
    shop.advance(".gitattributes", attributes)
    crlf = proposal(TEST_FILE, before.replace("\n", "\r\n"), after.replace("\n", "\r\n"))

    assert shop.save(crlf).fates() == ["opened"]
    assert github.file(BRANCH, TEST_FILE) == after.replace("\n", stored)
    assert github.remote.git("ls-tree", BRANCH, TEST_FILE).startswith("100755")


def test_a_new_file_follows_the_attributes_and_no_filter_of_the_checkout_runs(shop, github, repo):
    shop.advance(".gitattributes", "*.js text=auto filter=spy")
    repo.git("config", "filter.spy.clean", f"touch {shop.folder}/ran; cat")
    path = "test/né w.test.js"

    assert shop.save(proposal(path, None, TESTS.replace("\n", "\r\n"))).fates() == ["opened"]
    assert github.file(BRANCH, path) == TESTS
    assert not (shop.folder / "ran").exists()


@pytest.mark.parametrize("how", ["--depth=1", "--filter=blob:none"])
@pytest.mark.parametrize("cloned_first", [True, False])
def test_works_from_a_partial_checkout_when_the_base_has_moved_on(shop, github, how, cloned_first):
    shop.advance("README.md", "First")
    proven_on = github.branches()["main"]
    shop.save()
    checkout = shop.clone("early", how) if cloned_first else None
    shop.advance(TEST_FILE, f"// Ages.\n{TESTS}")
    shop.advance("src/age.js", "export const isAdult = (age) => age >= 18;\n")
    shop.advance("README.md", "Second")
    checkout = checkout or shop.clone("late", how)
    checkout.git("checkout", "-q", "--detach")
    before = snapshot(checkout.root)

    assert shop.fates(checkout=checkout) == ["opened"]
    assert github.remote.git("rev-parse", f"{BRANCH}^") == proven_on
    assert "the base branch has changed `src/age.js` and 1 more file" in github.pulls[0].body
    assert shop.fates(checkout=checkout) == ["skipped"]
    assert snapshot(checkout.root) == before


def test_opens_nothing_that_would_conflict_at_once(shop, github):
    shop.save().advance(TEST_FILE, f"{TESTS}\n// More to come.\n")

    [skipped] = shop.publish().json["deliveries"]

    assert "conflicts" in skipped["explanation"]
    assert list(github.branches()) == ["main"]


def test_a_push_between_the_look_and_ours_is_not_overwritten(shop, github):
    main = github.branches()["main"]
    hook, real = shop.folder / "git", shutil.which("git")
    hook.write_text(
        f'#!/bin/sh\ncase "$*" in *force-with-lease*) {real} -C {github.remote.root} '
        f'update-ref refs/heads/{BRANCH} {main};; esac\necho "$*" >> {shop.folder}/argv\n'
        f'exec {real} "$@"\n'
    )
    hook.chmod(0o755)

    assert shop.save().fates(PATH=f"{hook.parent}:{os.environ['PATH']}") == ["refused"]
    assert github.branches()[BRANCH] == main
    assert TOKEN not in (shop.folder / "argv").read_text()
