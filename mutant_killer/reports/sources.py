"""Finding the file that a report speaks of, among the repository's files."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from posixpath import normpath
from unicodedata import normalize

from mutant_killer.core.errors import InputError
from mutant_killer.languages.source import Source, parse
from mutant_killer.system.text import encode, inside, read_text

_LARGEST_SOURCE_BYTES = 64 << 20
_TREES_KEPT = 32


class Sources:
    """Only the listed paths are ever read, whatever a report names."""

    def __init__(self, root: Path, paths: Iterable[str]) -> None:
        self.root = root
        self._paths = paths
        self._texts: dict[str, str | None] = {}
        # A syntax tree is many times the size of its text, and files are read one after another.
        self.parsed = lru_cache(_TREES_KEPT)(self._parse)
        self._absent: dict[str, tuple[str, int]] = {}

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = self._read(path) if path in self._listed else None
        return self._texts[path]

    def holds(self, path: str, text: str) -> bool:
        """Whether the file has that text, but for line ends and a BOM."""
        own = self.text(path)
        return own is not None and (own == text or comparable(own) == comparable(text))

    def of_class(self, file_name: str, package: str, report: Path) -> list[str]:
        """The likeliest files with that name and package. More than one means it is unclear."""
        named = [path for path in self._named(file_name) if self.text(path) is not None]
        mirrored = f"/{package.replace('.', '/')}/{file_name}"
        if len(named) == 1 and package and f"/{named[0]}".endswith(mirrored):
            return named
        found = [
            path
            for path in named
            if (declared := self.parsed(path).package) == package
            or (not declared and f"/{path}".endswith(mirrored))
        ]
        found = _best(found, self._nearness_to(report))
        return _best(found, lambda path: "/src/main/" in f"/{path}")

    def of_key(self, key: str, project_root: str, report: Path, text: str) -> list[str]:
        """The same for a path as another machine wrote it, and the text that it had there."""
        parts = normpath(key).split("/")
        whole = parts if is_absolute(key) else normpath(f"{project_root}/{key}").split("/")
        found = [
            path
            for path in self._named(parts[-1])
            if _ends_with(whole, path.split("/"))
            or _ends_with(path.split("/"), normpath(below(key, project_root)).split("/"))
            or self.holds(path, text)
        ]
        if len(found) > 1:
            # A path that fits outranks a text that fits: else a copy would hide a changed file.
            found = _best(found, lambda path: _shared(whole[::-1], path.split("/")[::-1]))
            found = _best(found, self._nearness_to(report))
            found = _best(found, lambda path: self.holds(path, text))
            found = _best(found, lambda path: _ends_with(whole, path.split("/")))
        return found

    def name_absent(self, key: str, project_root: str, version: int) -> str:
        """A path for a file that is not here. Two projects' src/index.ts get different ones."""
        path = below(key, project_root)
        first_root, first_version = self._absent.setdefault(path, (project_root, version))
        if first_root == project_root or first_version == version or is_absolute(path):
            return path
        return normpath(f"{project_root or '.'}/{path}")

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self._listed):
            by_name[_folded(path.rpartition("/")[2])].append(path)
        return by_name

    def _named(self, name: str) -> list[str]:
        return self._by_name.get(_folded(name), [])

    def _nearness_to(self, report: Path) -> Callable[[str], int]:
        """A module's report lies inside the module."""
        there, top = report.resolve().parts, self.root.resolve().parts
        return lambda path: _shared(there, (*top, *path.split("/")))

    def _parse(self, path: str) -> Source:
        return parse(path, self.text(path) or "")

    def _read(self, path: str) -> str | None:
        try:
            file = inside(self.root, path)
            readable = file.is_file() and file.stat().st_size <= _LARGEST_SOURCE_BYTES
            return read_text(file) if readable else None
        except (InputError, OSError):
            return None


def comparable(text: str) -> str:
    """As tools embed a file: bytes that are not UTF-8 have become U+FFFD."""
    try:
        text = encode(text).decode(errors="replace")
    except UnicodeEncodeError:
        text = text.encode(errors="replace").decode()
    return text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n")


def why_unmapped(candidates: list[str]) -> str:
    if not candidates:
        return "its source was not found"
    return f"it could be {' or '.join(candidates[:3])}"


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def below(key: str, project_root: str) -> str:
    top = f"{project_root.rstrip('/')}/"
    if project_root and is_absolute(key) and key.lower().startswith(top.lower()):
        return key[len(top) :]
    return key.removeprefix("./")


def _folded(name: str) -> str:
    """Windows changes a name's letter case, and macOS how its accents are encoded."""
    return normalize("NFC", name).lower()


def _shared(one: Iterable[str], other: Iterable[str]) -> int:
    """How many leading parts agree."""
    count = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs and _folded(mine) != _folded(theirs):
            break
        count += 1
    return count


def _ends_with(parts: list[str], end: list[str]) -> bool:
    return _shared(parts[::-1], end[::-1]) == len(end)


def _best(paths: list[str], merit: Callable[[str], int]) -> list[str]:
    if len(paths) < 2:
        return paths
    merits = list(map(merit, paths))
    highest = max(merits)
    return [path for path, own in zip(paths, merits, strict=True) if own == highest]
