"""Branch names and titles. Whatever a repository calls its code, they hold only plain words."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

from mutant_killer.core.mutant import Mutant
from mutant_killer.core.proposal import Proposal

BRANCH_FOLDER = "mutant-killer"
BRANCH_PREFIX = f"{BRANCH_FOLDER}/"
_LONGEST_NAME = 60


def branch_names(proposal: Proposal, pr_per: str) -> Iterator[str]:
    """The names that its branch may take, best first."""
    mutant = proposal.kills[0]
    if pr_per == "mutant":
        owner, function = _place(mutant)
        stem = f"fix-{_slug(owner)}-{_slug(function or 'top-level')}-{_slug(str(mutant.line))}"
    elif pr_per == "file":
        stem = f"tests-{_slug(PurePosixPath(mutant.path).stem)}"
    else:
        stem = "tests"
    return (f"{BRANCH_PREFIX}{stem}-{index}" for index in count())


def title_of(proposal: Proposal, pr_per: str) -> str:
    kills = proposal.kills
    if pr_per == "mutant":
        return f"Kill mutant in {'.'.join(map(_word, filter(None, _place(kills[0]))))}"
    files = len({mutant.path for mutant in kills})
    where = _word(PurePosixPath(kills[0].path).name) if files == 1 else f"{files} files"
    return f"Kill {len(kills)} mutant{'s' * (len(kills) > 1)} in {where}"


def _place(mutant: Mutant) -> tuple[str, str]:
    """The class and the method. Outside a class, the file stands for it."""
    owner, _, function = mutant.function.rpartition(".")
    return owner or PurePosixPath(mutant.path).stem, function


def _word(name: str) -> str:
    return re.sub(r"[^\w.$-]+", "_", name).strip("_")[:_LONGEST_NAME] or "code"


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", letters))[:_LONGEST_NAME] or "code"
