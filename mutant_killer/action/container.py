"""Running as root in a container, on folders and variables that belong to the runner."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mutant_killer.system.git import Git

# The setup-* actions set these to folders of the runner, which a container does not have.
_TOOL_HOMES = ("JAVA_HOME", "MAVEN_HOME", "M2_HOME", "GRADLE_HOME", "DOTNET_ROOT", "VIRTUAL_ENV")
_ROOT = 0
# A file system's clock can lag ours.
_SLACK_SECONDS = 2


def usable_environment(environment: Mapping[str, str], workspace: Path) -> dict[str, str]:
    usable = {
        name: value
        for name, value in environment.items()
        if not name.startswith(_TOOL_HOMES) or Path(value or os.devnull).is_dir()
    }
    if not _is_lent(workspace):
        return usable
    # Git distrusts another user's repository, and each of its submodules.
    return dict(Git(workspace, usable).with_setting("safe.directory", "*").environment)


@contextmanager
def handing_back(workspace: Path, environment: Mapping[str, str]) -> Iterator[None]:
    """Gives what we wrote to each folder's owner, or later steps could not change or delete it."""
    started = time.time() - _SLACK_SECONDS
    others = (environment.get(name) for name in ("HOME", "RUNNER_TEMP"))
    lent = list(filter(_is_lent, (workspace, *map(Path, filter(None, others)))))
    try:
        yield
    finally:
        for folder in lent:
            _hand_back(folder, started)


def _is_lent(folder: Path) -> bool:
    return os.geteuid() == _ROOT and folder.is_dir() and folder.stat().st_uid != _ROOT


def _hand_back(top: Path, since: float) -> None:
    owner = top.stat()
    for _, folders, files, parent in os.fwalk(top):
        for name in (*folders, *files):
            with suppress(OSError):
                found = os.lstat(name, dir_fd=parent)
                if found.st_uid == _ROOT and found.st_ctime >= since:
                    os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)
