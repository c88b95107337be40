"""What a pull request of ours says."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import replace

from mutant_killer.core.forge import cut, length_of
from mutant_killer.core.marker import Marker
from mutant_killer.core.proposal import Harvest, Judgement, Proposal
from mutant_killer.render.inert import closing_no_issue
from mutant_killer.render.markdown import fill
from mutant_killer.render.screen import Blank

# No row is shorter, so this bounds how many can fit.
_SHORTEST_ROW = 20
# In less, one test's code could crowd out what all of them kill. The diff shows it anyway.
_ROOM_FOR_CODE = 10_000


def commit_message(title: str, marker: Marker) -> str:
    """It has the marker too: a pull request opened by hand starts with this text as its body."""
    return f"{title}\n\nA model wrote these tests, and mutant-killer proved them.\n\n{marker.line}"


def pull_request_body(
    harvest: Harvest,
    proposal: Proposal,
    marker: Marker,
    changed_since: Collection[str],
    room: int,
    blank: Blank,
) -> str:
    """With as many mutants as fit in `room` characters, and the number of those left out."""
    rows = sum(len(test.kills) for test in proposal.tests)
    involved = {m.path for m in proposal.kills} | {edit.path for edit in proposal.edits}

    def showing(most: int) -> str:
        tests = list(_first_kills(proposal, most))
        shown = {mutant.id for test in tests for mutant in test.kills}
        text = fill(
            "pull_request.md.j2",
            blank,
            harvest=harvest,
            proposal=proposal,
            tests=tests,
            most=most,
            mutants_left_out=len(proposal.kills) - len(shown),
            outdated=sorted(involved.intersection(changed_since)),
            language=_language,
            with_code=room >= _ROOM_FOR_CODE,
        )
        return f"{marker.line}\n{closing_no_issue(text)}"

    everything = max(rows, len(proposal.scores), len(proposal.opinions))
    everything = min(everything, room // _SHORTEST_ROW)
    if length_of(whole := showing(everything)) <= room:
        return whole
    fitting = bisect_right(range(1, everything), room, key=lambda most: length_of(showing(most)))
    return cut(showing(fitting), room)


def _first_kills(proposal: Proposal, most: int) -> Iterator[Judgement]:
    for test in proposal.tests:
        if most > 0:
            yield replace(test, kills=test.kills[:most])
        most -= len(test.kills)


def _language(path: str) -> str:
    """A code block may name its language by a file's suffix."""
    suffix = re.search(r"\.([a-z]{1,6})$", path)
    return suffix[1] if suffix else ""
