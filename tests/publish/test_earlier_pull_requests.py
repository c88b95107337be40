import pytest

from mutant_killer.core.marker import Marker, Standing
from support.shop import BRANCH, MUTANT, NEW_TEST, TEST_FILE, TESTS, in_new_file, proposal

pytestmark = pytest.mark.slow

MARKER = Marker((MUTANT.id,), (TEST_FILE,), Standing.PROPOSED).line
CONFLICTING = f"{TESTS}\n// More to come.\n"
REDONE = proposal(before=CONFLICTING, after=f"{CONFLICTING}\n{NEW_TEST}")


@pytest.mark.parametrize("closed_since", [0, 150, 320])
def test_a_declined_one_is_not_proposed_again_however_long_ago(shop, github, closed_since):
    github.add_pull(BRANCH, body=f"{MARKER}\r\nEdited in a browser.", state="closed")
    for number in range(closed_since):
        github.add_pull(f"feature-{number}", state="closed")

    [skipped] = shop.save().publish().json["deliveries"]

    assert (skipped["fate"], skipped["url"][-2:]) == ("skipped", "/1")
    assert "declined" in skipped["explanation"]


def test_an_open_one_is_found_on_a_later_page(shop, github):
    github.page_size = 2
    for branch in ("a", "b", "c", BRANCH, "d", "e", "f"):
        github.add_pull(branch, body=MARKER)

    assert shop.save().fates() == ["skipped"]


def test_markers_count_only_on_our_own_branches(shop, github):
    github.add_pull(BRANCH, body=MARKER, fork=True)
    github.add_pull(BRANCH, body=MARKER, fork=True, state="closed")
    github.add_pull("feature", body=MARKER)
    github.add_pull(BRANCH, body=MARKER, state="closed", merged=True)

    assert shop.save().fates("--max-open-prs", "1") == ["opened"]


def test_merged_tests_are_not_sent_twice(shop, github):
    shop.save().publish()
    github.remote.git("update-ref", "refs/heads/main", BRANCH)
    vars(github.pulls[0]).update(state="closed", merged=True)

    assert shop.fates() == ["skipped"]


def test_closing_a_conflicting_one_frees_its_slot_and_its_mutants(shop, github):
    shop.save().publish()
    shop.advance(TEST_FILE, CONFLICTING)
    checkout = shop.clone("shallow", "--depth=1")

    fates = shop.save(REDONE).fates("--max-open-prs", "1", checkout=checkout)

    assert fates == ["closed", "opened"]
    assert [pull.state for pull in github.pulls] == ["closed", "open"]
    assert "mutant-killer closed this" in github.pulls[0].body
    assert github.file(github.pulls[1].branch, TEST_FILE) == REDONE.edits[0].after


def test_one_that_a_person_reopened_stays_open_and_can_be_declined(shop, github):
    shop.save().publish()
    shop.advance(TEST_FILE, CONFLICTING)
    assert shop.fates() == ["closed", "skipped"]

    github.pulls[0].state = "open"
    assert shop.save(REDONE).fates() == ["skipped"]
    assert github.pulls[0].state == "open"

    github.pulls[0].state = "closed"
    assert shop.fates() == ["skipped"]


@pytest.mark.parametrize(
    "touch",
    [
        ("commit", "--allow-empty", "-m", "Tidy"),
        ("commit", "--amend", "--no-edit"),
        ("rebase", "--force-rebase", "HEAD^"),
    ],
)
def test_a_branch_that_a_person_touched_is_neither_closed_nor_overwritten(shop, github, touch):
    shop.save().publish()
    person = shop.clone("person", "--branch", BRANCH)
    person.git(*touch)
    github.push(person, f"+HEAD:refs/heads/{BRANCH}")
    shop.advance(TEST_FILE, CONFLICTING)

    assert shop.save(REDONE).fates() == ["skipped"]
    assert github.pulls[0].state == "open"

    github.pulls.clear()
    assert shop.fates() == ["opened"]
    assert github.pulls[0].branch == "mutant-killer/tests-age-1"
    assert github.branches()[BRANCH] == person.git("rev-parse", "HEAD")


def test_an_amendment_under_our_own_name_counts_as_a_persons(shop, github):
    shop.save().publish()
    person = shop.clone("person", "--branch", BRANCH)
    person.write("notes.txt", "Mine").git("add", "notes.txt")
    message = person.git("cat-file", "commit", "HEAD").partition("\n")[2]
    forged = person.write("commit", f"tree {person.git('write-tree')}\n{message}\n")
    commit = forged.git("hash-object", "-w", "-t", "commit", "commit")
    github.push(person, f"+{commit}:refs/heads/{BRANCH}")
    github.pulls.clear()

    assert shop.save(in_new_file("other")).fates() == ["opened"]
    assert github.branches()[BRANCH] == commit


def test_the_base_branch_is_not_pushed_to_even_if_it_is_ours(shop, github):
    shop.save().publish()
    github.pulls.clear()
    base = github.branches()[BRANCH]

    assert shop.save(in_new_file("other"), commit=base, base_branch=BRANCH).fates() == ["opened"]
    assert github.branches()[BRANCH] == base


def test_a_long_history_with_none_of_ours_is_not_listed_to_its_end(shop, github):
    for number in range(1000):
        github.add_pull(f"feature-{number}", state="closed")

    assert shop.save().fates() == ["opened"]
    assert sum(path.startswith("/api/") for _, path, _ in github.requests) < 15
