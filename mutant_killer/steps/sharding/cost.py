"""What mutating a line is expected to cost, told from its text alone: about one per mutant."""

import re

# Starting a project's tool, building it and running its tests once, in each shard that has it.
PROJECT_COST = 100
_MOST_FOR_A_LINE = 40
_NOT_CODE = re.compile(r"//|/\*|\*|#|@|(?:import|from|package|using)\s|\W*$")
_MUTABLE = re.compile(
    r"\"[^\"]*\"|'[^']*'|&&|\|\||[<>=!]==?|[-+*/%!?<>]|\b(?:if|for|while|case|return|and|or|not)\b"
)


def line_cost(text: str) -> int:
    if _NOT_CODE.match(text.lstrip()):
        return 0
    return min(1 + len(_MUTABLE.findall(text)), _MOST_FOR_A_LINE)
