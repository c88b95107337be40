"""Which test of a file a runner means by the name of a case."""

import re
from collections.abc import Sequence
from functools import cache

from mutant_killer.languages.outline import Item

TWIN_SUFFIX = "_secondRun"

_Fit = tuple[int, int]


class CaseNames:
    """A name may hold the titles of several tests. It belongs to the one that explains most."""

    def __init__(self, tests: Sequence[Item]) -> None:
        self._tests = tests
        self._pattern = cache(_pattern)
        self._best = cache(self._best_fit)

    def means(self, test: Item, case_name: str) -> bool:
        fit = self._fit(test, case_name)
        return fit is not None and fit == self._best(case_name)

    def _best_fit(self, case_name: str) -> _Fit | None:
        return max(filter(None, (self._fit(test, case_name) for test in self._tests)), default=None)

    def _fit(self, test: Item, case_name: str) -> _Fit | None:
        if not self._pattern(test, True).search(case_name):
            return None
        containers = [item for item in test.ancestors() if item.name and item is not test]
        named = [item for item in containers if self._pattern(item, False).search(case_name)]
        # A title that is all placeholders fits anything, so its containers have to vouch for it.
        if not _weight(test) and len(named) < len(containers):
            return None
        return _weight(test) + sum(map(_weight, named)), len(named) - len(containers)


def _weight(item: Item) -> int:
    """How many characters of a case's name it accounts for."""
    return len(
        re.sub(r"\(\?>\.\*\?|\.\*|\\(?=.)", "", item.title_pattern)
        if item.title_pattern
        else item.name
    )


def _pattern(item: Item, is_last: bool) -> re.Pattern[str]:
    if not item.title_pattern:
        return re.compile(rf"(?<!\w){re.escape(item.name)}({TWIN_SUFFIX})?(?!\w)")
    start = r"\A" if item.title_pattern.startswith((".*", "(?>")) else r"(?<!\w)"
    end = r"(?!\s*\w)" if is_last else r"(?!\w)"
    return re.compile(start + item.title_pattern + end, re.DOTALL)
