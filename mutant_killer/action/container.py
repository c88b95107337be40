"""Starting as root in our image, on folders and variables that belong to the runner."""

import os
import shutil
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from mutant_killer.core.errors import InputError
from mutant_killer.core.settings import Settings
from mutant_killer.system import builder
from mutant_killer.system.git import Git

# The setup-* actions set these to folders of the runner, which a container does not have.
_TOOL_HOMES = ("JAVA_HOME", "MAVEN_HOME", "M2_HOME", "GRADLE_HOME", "DOTNET_ROOT", "VIRTUAL_ENV")
# These hold the Docker socket, the credentials of actions/checkout, and the command files.
_RUNNERS_FOLDERS = ("/run", "/github/runner_temp", "/github/file_commands", "/github/home")
_REGISTRY_SETTINGS = (".npmrc", ".yarnrc.yml", ".m2/settings.xml", ".gradle/gradle.properties")
_DOWNLOADS = (
    *(".m2/repository", ".m2/wrapper", ".gradle/caches", ".gradle/wrapper"),
    *(".npm/_cacache", ".yarn/berry", ".local/share/pnpm", ".cache"),
)
# A file system's clock can lag ours.
_SLACK_SECONDS = 2


def usable_environment(environment: Mapping[str, str], workspace: Path) -> dict[str, str]:
    usable = {
        name: value
        for name, value in environment.items()
        if not name.startswith(_TOOL_HOMES) or Path(value or os.devnull).is_dir()
    }
    if not _is_another_users(workspace):
        return usable
    # Git distrusts another user's repository, and each of its submodules.
    return dict(Git(workspace, usable).with_setting("safe.directory", "*").environment)


@contextmanager
def handing_back(workspace: Path) -> Iterator[None]:
    """Gives what we wrote to the workspace's owner, or later steps could not delete it."""
    started = time.time() - _SLACK_SECONDS
    try:
        yield
    finally:
        if os.geteuid() == builder.ROOT:
            owner = workspace.stat()
            for path, found in _walk(workspace):
                by_root = found.st_uid == builder.ROOT and found.st_ctime >= started
                if by_root or found.st_uid == builder.ID:
                    os.lchown(path, owner.st_uid, owner.st_gid)


@contextmanager
def confining_builds(
    workspace: Path, environment: dict[str, str], settings: Settings
) -> Iterator[Settings]:
    """Builds may then read the workspace and write to the cache, and do no more on the runner."""
    if not workspace.stat().st_mode & stat.S_IXOTH:
        raise InputError(
            "Builds run as another user, who may not read the workspace.",
            "Give the runner a umask of 022, or use the action in the folder `runner`.",
        )
    git = Git.around(workspace, environment)
    output = _folder_for("output", settings.output, git)
    cache = settings.cache_dir and _folder_for("cache-dir", settings.cache_dir, git)
    if cache and (output.is_relative_to(cache) or cache.is_relative_to(output)):
        raise InputError("`output` and `cache-dir` overlap.", "Give each a folder of its own.")
    _copy_registry_settings(environment)
    with ExitStack() as undo:
        for path, closed in _exposed(workspace):
            # Builds own the cache, and could put a link where we restore a mode.
            if not (cache and path.is_relative_to(cache)):
                _change_mode(path, path.stat().st_mode & ~closed, undo)
        _lend(output)
        os.chown(output, builder.ROOT, builder.OUR_GROUP)
        _change_mode(output, 0o770, undo)
        if cache:
            _lend(cache)
        _lend(builder.HOME)
        with builder.confined():
            if cache:
                _keep_downloads(cache)
            yield replace(settings, cache_dir=str(cache or builder.HOME / "mutant-killer"))


def _is_another_users(folder: Path) -> bool:
    return os.geteuid() == builder.ROOT and folder.is_dir() and folder.stat().st_uid != builder.ROOT


def _folder_for(setting: str, path: str, git: Git) -> Path:
    folder = (git.root / path).resolve()
    is_inside = folder.is_relative_to(git.root) and ".git" not in folder.parts
    if not is_inside or folder.is_file() or git("--literal-pathspecs", "ls-files", str(folder)):
        raise InputError(
            f"In the image, `{setting}` must be a folder of its own inside the workspace.",
            f"Give a path such as .mutant-killer/{setting}, in which git tracks no file.",
        )
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _copy_registry_settings(environment: dict[str, str]) -> None:
    home = Path(environment.get("HOME", os.devnull))
    files = {name: home / name for name in _REGISTRY_SETTINGS}
    # actions/setup-node writes this one into the runner's temp folder.
    if npmrc := environment.pop("NPM_CONFIG_USERCONFIG", ""):
        files[".npmrc"] = Path(npmrc)
    for name, file in files.items():
        if file.is_file():
            (builder.HOME / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, builder.HOME / name)


def _exposed(workspace: Path) -> Iterator[tuple[Path, int]]:
    """Each with the permissions that builds must lose."""
    yield from ((f, stat.S_IRWXO) for f in map(Path, _RUNNERS_FOLDERS) if f.is_dir())
    for path, found in _walk(workspace):
        if stat.S_ISLNK(found.st_mode):
            continue
        if path.name in ("config", "config.worktree") and ".git" in path.parts:
            yield path, stat.S_IRWXO
        elif found.st_mode & stat.S_IWOTH:
            yield path, stat.S_IWOTH


def _change_mode(path: Path, mode: int, undo: ExitStack) -> None:
    undo.callback(path.chmod, path.stat().st_mode)
    path.chmod(mode)


def _lend(folder: Path) -> None:
    for path, _ in _walk(folder):
        os.lchown(path, builder.ID, builder.ID)


def _keep_downloads(cache: Path) -> None:
    (cache / ".gitignore").write_text("*\n")
    for name in _DOWNLOADS:
        kept, link = cache / "downloads" / name, builder.HOME / name
        kept.mkdir(parents=True, exist_ok=True)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(kept)


def _walk(top: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Follows no link."""
    pending = [top]
    while pending:
        with suppress(OSError):
            found = (path := pending.pop()).lstat()
            yield path, found
            if stat.S_ISDIR(found.st_mode):
                pending.extend(path.iterdir())
