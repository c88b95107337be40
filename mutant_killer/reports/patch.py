"""Edits as a patch that `git apply` takes."""

import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff

from mutant_killer.core.proposal import Edit
from mutant_killer.system.text import encode

_GIT_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def patch_of(edits: Iterable[Edit]) -> str:
    return "".join(line for edit in edits for line in _patch_lines(edit))


def _patch_lines(edit: Edit) -> Iterator[str]:
    old, new = _quoted(f"a/{edit.path}"), _quoted(f"b/{edit.path}")
    yield f"diff --git {old} {new}\n"
    if edit.before is None:
        old = "/dev/null"
        yield "new file mode 100644\n"
    before, after = _GIT_LINE.findall(edit.before or ""), _GIT_LINE.findall(edit.after)
    for line in unified_diff(before, after, old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    octal = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], encode(path)).decode()
    return path if octal == path and " " not in path else f'"{octal}"'
