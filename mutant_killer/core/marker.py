"""The hidden line by which a later run knows what a pull request of ours holds."""

import json
import re
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from mutant_killer.core.forge import cut

_VERSION = 1
_LINE = re.compile(r"^<!-- mutant-killer:(\d{1,6}) (\{.*\}) -->(?=[ \t\r]*$)", re.MULTILINE)
# Each could end the comment, or mean something to a forge that reads inside it.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>@# "}


class Standing(StrEnum):
    PROPOSED = "proposed"
    WITHDRAWN = "withdrawn"
    """We closed it, so nobody declined it."""
    KEPT = "kept"
    """Not ours to close: a person reopened it, or a later release wrote it."""


@dataclass(frozen=True)
class Marker:
    mutants: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    standing: Standing = Standing.KEPT

    @classmethod
    def read(cls, body: str) -> "Marker":
        """Only the first counts: quoted code further down may look like one."""
        if not (line := _LINE.search(body)):
            return cls()
        try:
            fields = json.loads(line[2])
            standing = Standing(fields["standing"])
            if int(line[1]) != _VERSION and standing is Standing.PROPOSED:
                standing = Standing.KEPT
            mutants, files = (tuple(map(str, fields[name])) for name in ("mutants", "files"))
        except (ValueError, KeyError, TypeError, RecursionError):
            return cls()
        return cls(mutants, files, standing)

    @property
    def line(self) -> str:
        fields = json.dumps(asdict(self), separators=(",", ":")).translate(_ESCAPES)
        return f"<!-- mutant-killer:{_VERSION} {fields} -->"

    def within(self, room: int) -> "Marker":
        """Drops the last ids or files until the line fits."""
        marker = self
        while len(marker.line) > room and (marker.mutants or marker.files):
            if len("".join(marker.files)) > len("".join(marker.mutants)):
                marker = replace(marker, files=marker.files[: len(marker.files) * 9 // 10])
            else:
                marker = replace(marker, mutants=marker.mutants[: len(marker.mutants) * 9 // 10])
        return marker


def restate(body: str, standing: Standing, note: str, room: int) -> str:
    """The body under a marker of that standing, followed by the note."""
    marker = replace(Marker.read(body), standing=standing)
    return cut(f"{marker.line}\n{note}\n{_LINE.sub('', body, count=1)}", room)
