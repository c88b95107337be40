"""Running builds as an unprivileged user, where the action's container has one.

While `confined`, this process opens files as that user too. So a link that a build leaves in the
scratch copy or the cache leads nowhere that the build could not go itself. Our real user stays
root, which keeps builds from reading or signalling us.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

ROOT = 0
HOME = Path("/home/builder")
ID = 61327
"""Of the user and its group, as in the Dockerfile. No runner is likely to use it."""
OUR_GROUP = ID + 1
"""We have it and builds do not: it opens the folder for the results."""


class Identity(TypedDict, total=False):
    """Arguments for `subprocess`."""

    user: int
    group: int


def is_confined() -> bool:
    return (os.getuid(), os.geteuid()) == (ROOT, ID)


@contextmanager
def confined() -> Iterator[None]:
    os.setgroups([])
    os.setresgid(ID, OUR_GROUP, ROOT)
    os.seteuid(ID)
    try:
        yield
    finally:
        os.seteuid(ROOT)
        os.setresgid(ROOT, ROOT, ROOT)


@contextmanager
def unconfined() -> Iterator[None]:
    """For work in a folder that builds must not reach. It holds for all threads."""
    earlier = os.geteuid()
    if is_confined():
        os.seteuid(ROOT)
    try:
        yield
    finally:
        if os.geteuid() != earlier:
            os.seteuid(earlier)


@contextmanager
def seeing_builds() -> Iterator[None]:
    """Linux shows a process's environment only to a thread with the same user and group."""
    if not is_confined():
        yield
        return
    import ctypes

    set_group = ctypes.CDLL(None).setfsgid
    set_group(ID)
    try:
        yield
    finally:
        set_group(OUR_GROUP)


def for_builds() -> Identity:
    return {"user": ID, "group": ID} if os.getgid() == ID else {}


def variables_for_builds() -> dict[str, str]:
    return {"HOME": str(HOME), "USER": HOME.name} if for_builds() else {}


def for_git(folder: Path) -> Identity:
    """Git runs what a repository's settings name, and builds can edit those of a scratch copy."""
    if not is_confined():
        return {"group": OUR_GROUP} if for_builds() else {}
    is_scratch = folder.is_relative_to(Path(tempfile.gettempdir()).resolve())
    return for_builds() if is_scratch else {"user": ROOT, "group": OUR_GROUP}
