"""Saying what a mutant changed, for someone new to mutation testing."""

import re
from functools import lru_cache

_LONGEST_QUOTE = 60
_TOKEN = re.compile(
    r"""\w+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[=!]==?|>>>?=?|<<=?|[<>]=?|=>|\?\.|\+\+|--"""
    r"|(?:&&|\|\||\?\?|\*\*|//|[-+*/%&|^])=?|\S"
)
_OPERATOR = re.compile(r"[-+*/%&|^<>=!?.~]+|and|or|not|is|in")


@lru_cache(maxsize=1 << 14)
def describe_change(
    original: str, replacement: str, mutator: str = "", empties_block: bool = False
) -> str:
    """Either text may be empty: the original when it is unknown, the other when it is removed."""
    if empties_block:
        return "the block was emptied"
    before, after = " ".join(original.split()), " ".join(replacement.split())
    if after in ("true", "false") and mutator.startswith("Conditional"):
        which = f" {quote(before)}" if 0 < len(before) <= _LONGEST_QUOTE else ""
        return f"the condition{which} became `{after}`"
    if after in ("", ";"):
        return f"{quote(before) if before else 'this code'} was removed"
    if not before:
        return f"this code became {quote(after)}"
    if before.startswith(("case ", "default:")) and after.endswith(":"):
        return f"the code under {quote(after)} was removed"
    if after.endswith("=> undefined"):
        return "the function's result became `undefined`"
    return _smallest_change(before, after) or _whole_change(before, after)


def quote(code: str) -> str:
    """As a Markdown code span on one line, which the code's own backticks do not end."""
    if len(code) > _LONGEST_QUOTE:
        code = f"{code[: _LONGEST_QUOTE - 1]}…"
    if "`" not in code:
        return f"`{code}`"
    fence = "`" * (max(map(len, re.findall("`+", code))) + 1)
    return f"{fence} {code} {fence}"


def _smallest_change(before: str, after: str) -> str:
    """Names one operator or one method, when nothing else differs."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    if len(old) != len(new):
        return ""
    differing = [at for at in range(len(old)) if old[at] != new[at]]
    if len(differing) != 1:
        return ""
    at = differing[0]
    is_named = _OPERATOR.fullmatch(old[at]) or old[at + 1 : at + 2] == ["("]
    if not is_named or (old.count(old[at]) > 1 and len(before) <= _LONGEST_QUOTE):
        return ""
    return f"{quote(old[at])} became {quote(new[at])}"


def _whole_change(before: str, after: str) -> str:
    if before == after:
        return "only the spacing changed"
    if after in (f"!({before})", f"!{before}", f"not {before}"):
        return f"{quote(before)} was negated"
    shared = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    if shared is None:
        shared = min(len(before), len(after))
    if shared > _LONGEST_QUOTE - 20:
        # Else both quotes would be cut off before the difference.
        before, after = f"…{before[shared - 15 :]}", f"…{after[shared - 15 :]}"
    return f"{quote(before)} became {quote(after)}"
