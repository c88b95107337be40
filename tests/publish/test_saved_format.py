import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from mutant_killer.core.errors import InputError
from mutant_killer.core.proposal import Edit, Harvest, Miss
from mutant_killer.core.writing import Doubt, Opinion, Usage
from mutant_killer.reports.harvest_file import harvest_json, load_harvest, save_harvest
from mutant_killer.reports.patch import patch_of
from mutant_killer.system.text import read_text, write_text
from support.shop import MUTANT, proposal

HARVEST = Harvest(
    commit="1" * 40,
    base_branch="main",
    pr_per="file",
    model="claude",
    proposals=(proposal(before="\ufeffcaf\udce9\r\n", after="\ufeffcaf\udce9\r\nmore"),),
    misses=(Miss(MUTANT._replace(killed_by=("a",)), "It never compiled."),),
    opinions=(Opinion(MUTANT, Doubt.EQUIVALENT, "Both are the same."),),
    usage=Usage(1, 2, 3, 4),
    ending="Done.",
    notes=("A note.",),
    failed=True,
)


def test_what_is_saved_opens_whole_and_replaces_an_earlier_harvest(tmp_path):
    save_harvest(replace(HARVEST, proposals=(proposal(),) * 3), tmp_path)
    save_harvest(HARVEST, tmp_path)

    assert load_harvest(tmp_path) == HARVEST
    assert {file.name for file in tmp_path.iterdir()} == {"harvest.json", "proposal-1.patch"}


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_the_first_format_still_opens_whole(tmp_path, start):
    saved = Path(__file__).with_name("harvest-1.json").read_bytes()
    (tmp_path / "harvest.json").write_bytes(start + saved.replace(b"\n", b"\r\n"))

    assert load_harvest(tmp_path) == HARVEST


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "There is no"),
        ('{"version": 1, "comm', "cannot be read"),
        pytest.param("[" * 100_000, "cannot be read", id="deep"),
        ("[]", "names no version"),
        ('{"version": 2}', "has format 2"),
        (json.dumps(harvest_json(HARVEST) | {"proposals": [{}]}), "damaged at proposals.0.edits"),
    ],
)
def test_a_damaged_or_newer_file_is_explained(tmp_path, text, cause):
    if text:
        (tmp_path / "harvest.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_harvest(tmp_path)


PIECES = ["a", "b", "\n", "\r\n", "\r", "\f", "\u2028", "\ufeff", "\udce9", "-- ", "++ ", "\\"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.sampled_from(["a.js", 'né "w\\.js', "a b/c\td.js"]), st.none() | TEXTS, TEXTS)
@example("a.js", "\ufeffa\r\nb", "\ufeffa\r\nb\r\nc")
def test_git_applies_every_patch_to_the_byte(repo, path, before, after):
    assume(after and after != before)
    (repo.root / path).unlink(missing_ok=True)
    if before is not None:
        write_text(repo.root / path, before)
    write_text(repo.root / "patch", patch_of([Edit(path, before, after)]))

    repo.git("apply", "patch")

    assert read_text(repo.root / path) == after
