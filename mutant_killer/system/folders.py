"""Finding the folders that hold a project's manifests."""

from collections.abc import Iterator
from pathlib import Path


def folders_above(path: str) -> Iterator[str]:
    """From the folder of `path` up to the repository's root, which is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def folders_with(root: Path, path: str, patterns: tuple[str, ...]) -> Iterator[str]:
    """The folders above `path` that hold a file with such a name, nearest first."""
    for folder in folders_above(path):
        if any(any((root / folder).glob(pattern)) for pattern in patterns):
            yield folder


def is_below(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def from_folder(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")


def is_plain_file(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()
