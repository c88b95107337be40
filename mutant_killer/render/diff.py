"""An edit as a unified diff, for people to read."""

from difflib import unified_diff

from mutant_killer.core.proposal import Edit


def diff_lines(edit: Edit) -> list[str]:
    old_name = "/dev/null" if edit.before is None else f"a/{edit.path}"
    before, after = _lines(edit.before or ""), _lines(edit.after)
    return list(unified_diff(before, after, old_name, f"b/{edit.path}", lineterm=""))


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
