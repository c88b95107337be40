from dataclasses import replace

import pytest

from support.github_server import TOKEN
from support.shop import BRANCH, FILES, NEW_TEST, TEST_FILE, TESTS, in_new_file, proposal

pytestmark = pytest.mark.slow

SOURCE = FILES["src/age.js"]
OTHER = TESTS.replace("80", "90")
UNPROVEN = replace(proposal(), tests=(replace(proposal().tests[0], kills=()),))
BAD = {
    "source": (proposal("src/age.js", SOURCE, SOURCE + NEW_TEST), "not a test file"),
    "workflow": (proposal(".github/workflows/test/ci.yml", None, TESTS), "not a test file"),
    "above": (proposal("../test/a.test.js", None, TESTS), "outside the repository"),
    "roundabout": (proposal("test/../src/a.test.js", None, TESTS), "not a plain path"),
    "git's own": (proposal(".GIT/test/a.test.js", None, TESTS), "outside the repository"),
    "through a link": (proposal("test/link/a.test.js", None, TESTS), "not a plain path"),
    "edited test": (proposal(after=f"{OTHER}\n{NEW_TEST}"), "does not only gain tests"),
    "false start": (proposal(before=OTHER, after=f"{OTHER}\n{NEW_TEST}"), "did not start from"),
    "said to be new": (proposal(TEST_FILE, None, OTHER), "did not start from"),
    "no assertion": (proposal(after=f'{TESTS}\ntest("x", () => {{ isAdult(1); }});\n'), "flawed"),
    "stowaway": (
        proposal(after=f"{TESTS}\n{NEW_TEST}\n{NEW_TEST.replace('18', '19')}"),
        "other tests than",
    ),
    "token": (proposal(after=f"{TESTS}\n{NEW_TEST.replace('starts', TOKEN)}"), "a key or a token"),
    "unproven": (UNPROVEN, "not proven"),
}


@pytest.mark.parametrize("name", BAD)
def test_nothing_is_pushed_unless_every_proposal_only_adds_tests(shop, github, repo, name):
    bad, reason = BAD[name]
    (repo.root / "test/link").symlink_to("../src")

    ran = shop.save(in_new_file("good"), bad).publish()

    assert ran.code == 2, ran
    assert reason in ran.text
    assert (list(github.branches()), github.pulls) == (["main"], [])


def test_a_commit_that_is_not_on_the_base_branch_is_not_carried_along(shop, github, repo):
    repo.write("src/age.js", "// Not for review yet.").commit()
    github.push(repo, "HEAD:refs/pull/7/head")

    ran = shop.save().publish()

    assert ran.code == 2
    assert "is not on the remote's branch" in ran.text
    assert BRANCH not in github.branches()


@pytest.mark.parametrize(
    ("field", "reason"), [("commit", "name no commit"), ("base_branch", "no name of a branch")]
)
def test_what_names_a_commit_or_a_branch_is_no_option(shop, field, reason):
    ran = shop.save(**{field: "--upload-pack=touch x"}).publish()

    assert ran.code == 2
    assert reason in ran.text
