"""Our mutants and verdicts beside those of a plain run of the project's own, older Stryker."""

import json

import pytest

from mutant_killer.core.engine import MutationRequest
from mutant_killer.reports.sources import Sources
from mutant_killer.reports.stryker_json import read_stryker
from support.repo import run
from support.site import started

PATH = "src/stock.js"
INCREMENTAL = "reports/stryker-incremental.json"


@pytest.mark.slow
def test_any_lines_give_what_the_whole_file_gives_for_them(project, tmp_path):
    repo = project("js-own-stryker", packages="js-own-stryker")
    repo.edit("stryker.conf.js", "testRunner:", "incremental: true, testRunner:")
    plain = run(["npx", "stryker", "run"], repo.root)
    report = repo.root / "reports/mutation/mutation.json"
    assert json.loads(report.read_text())["framework"]["version"] == "8.7.1", plain
    whole = read_stryker(report, Sources(repo.root, [PATH]))
    assert {m.status for m in whole} == {"killed", "survived", "no_coverage", "ignored"}
    # Whoever reused these verdicts would find no survivor.
    stale = repo.read(INCREMENTAL).replace('"Survived"', '"Killed"')
    repo.write(INCREMENTAL, stale).commit()

    cache = tmp_path / "cache"
    with started(repo, "strykerjs", cache_dir=str(cache)) as (runner, _):
        for lines in (frozenset(range(1, 23, 2)), frozenset(range(2, 23, 2))):
            ours = runner.mutate(MutationRequest({PATH: lines})).mutants

            assert {(m.id, m.status) for m in ours} == {
                (m.id, m.status)
                for m in whole
                if lines & set(range(m.line, (m.line if m.empties_block else m.end_line) + 1))
            }
    assert not list(cache.glob("stryker-*"))
    assert repo.read(INCREMENTAL) == stale
