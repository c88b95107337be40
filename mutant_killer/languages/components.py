"""Vue and Svelte files: scripts inside markup."""

import re

from mutant_killer.languages.syntax import JAVASCRIPT, SYNTAXES, Syntax

COMPONENT_SUFFIXES = frozenset({".vue", ".svelte"})

_PART = re.compile(
    rb"""<!--.*?(?:-->|\Z)
    | <script(?P<attributes>(?:\s(?:"[^"]*"|'[^']*'|[^'"<>])*+)?)>(?P<code>.*?)(?:</script\s*>|\Z)
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_LANG = re.compile(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def split_component(content: bytes) -> tuple[Syntax, bytes, list[tuple[int, int]]]:
    """The scripts' syntax, the file with all else blanked out, and the markup's comments."""
    syntax, scripts, comments = JAVASCRIPT, bytearray(content.translate(_BLANKS)), []
    for part in _PART.finditer(content):
        if part["code"] is None:
            comments.append(part.span())
            continue
        scripts[part.start("code") : part.end("code")] = part["code"]
        if lang := _LANG.search(part["attributes"]):
            syntax = SYNTAXES[".tsx" if lang[1] == b"tsx" else ".ts"]
    return syntax, bytes(scripts), comments
