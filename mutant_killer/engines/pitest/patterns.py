"""The patterns that builds use to choose classes, as regular expressions."""

import re

_ANT = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def ant_pattern(pattern: str) -> str:
    """Such as "**/*Test.class". A trailing slash means all below."""
    pattern = f"{pattern}**" if pattern.endswith("/") else pattern
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", pattern)
    return "".join(_ANT.get(part) or re.escape(part) for part in parts)
