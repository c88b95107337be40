"""The cache folder. Losing it costs time, never correctness."""

import os
import shutil
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

_DONE = ".complete"
# A cache that was filled as the image was built, and that builds cannot change.
_PREFETCHED = Path(sys.prefix, "share/mutant-killer")


def cached(cache: Path, name: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` makes for this key, made once however many runs share the cache.

    Nothing may write to it afterwards: a folder that has changed is made anew.
    """
    folder = cache / f"{name}-{sha256(key.encode(errors='replace')).hexdigest()[:16]}"
    if (_PREFETCHED / folder.name / _DONE).is_file():
        return _PREFETCHED / folder.name
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / _DONE).write_text(_inventory(folder))
    return folder


def _is_whole(folder: Path) -> bool:
    done = folder / _DONE
    return done.is_file() and done.read_bytes() == _inventory(folder).encode()


def _inventory(folder: Path) -> str:
    """A digest of names and sizes, which shows an entry that was cut short or half deleted."""
    digest = sha256()
    pending = [str(folder)]
    while pending:
        for entry in sorted(os.scandir(pending.pop()), key=lambda entry: entry.name):
            if entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            elif entry.name != _DONE:
                digest.update(f"{entry.name!r}{entry.stat(follow_symlinks=False).st_size}".encode())
    return digest.hexdigest()
