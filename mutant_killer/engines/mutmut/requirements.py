"""What pip must install so that a project's tests can run."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mutant_killer.core.errors import ProjectError
from mutant_killer.system.folders import folders_with

_FOR_TESTS = ("test", "tests", "testing")
_FOR_DEVELOPERS = ("dev", "develop", "development")
_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")
_FILES = ("requirements[-_/]{}.txt", "{}[-_/]requirements.txt")


def installs(root: Path, project: str, scratch: Path) -> list[list[str]]:
    """The arguments of each `pip install`, run in the project's folder."""
    folder = root / project
    (constraints := scratch / "constraints.txt").write_text("\n".join(_locked(root, project)))
    # On their own, as one hash in a file makes pip demand hashes of all that comes with it.
    files = [word for file in _requirement_files(folder) for word in ("-r", file)]
    declared = ["-c", str(constraints), *_declared(folder), *_from_pipfile(folder), "pytest"]
    return [files, declared] if files else [declared]


def _requirement_files(folder: Path) -> list[str]:
    present = [str(f.relative_to(folder)) for p in ("*.txt", "*/*.txt") for f in folder.glob(p)]

    def named(names: tuple[str, ...]) -> list[str]:
        patterns = [pattern.format(name) for pattern in _FILES for name in names]
        return sorted(path for path in present if re.fullmatch("|".join(patterns), path))

    main = ["requirements.txt"] if "requirements.txt" in present else []
    return [*main, *(named(_FOR_TESTS) or named(_FOR_DEVELOPERS))]


def _declared(folder: Path) -> Iterator[str]:
    document = _read(folder / "pyproject.toml")
    project, tools = document.get("project", {}), document.get("tool", {})
    poetry, uv = tools.get("poetry", {}), tools.get("uv", {})
    extras = project.get("optional-dependencies", {})
    groups = {
        "dev": [*uv.get("dev-dependencies", ()), *poetry.get("dev-dependencies", ())],
        **tools.get("pdm", {}).get("dev-dependencies", {}),
        **{name: [*g.get("dependencies", ())] for name, g in poetry.get("group", {}).items()},
        **document.get("dependency-groups", {}),
    }
    wanted = _FOR_TESTS if any(n in _FOR_TESTS for n in (*extras, *groups)) else _FOR_DEVELOPERS
    is_package = "build-system" in document and bool(project or poetry)
    is_application = False in (poetry.get("package-mode"), uv.get("package"))
    if (
        (is_package and not is_application)
        or (folder / "setup.py").exists()
        or ("build-system" in document and (folder / "setup.cfg").exists())
    ):
        # Only a build can tell which extras a setup.py has, and pip passes over those it lacks.
        names = [name for name in wanted if name in extras] if project else _FOR_TESTS
        yield from ("-e", f".[{','.join(names)}]" if names else ".")
    else:
        yield from project.get("dependencies", ())
        yield from (name for name in poetry.get("dependencies", ()) if name != "python")
        yield from (item for name in wanted for item in extras.get(name, ()))
    yield from (item for name in wanted for item in _group(groups, name))


def _group(groups: Mapping[str, list[Any]], name: str) -> Iterator[str]:
    others = {other: items for other, items in groups.items() if other != name}
    for item in groups.get(name, ()):
        yield from [item] if isinstance(item, str) else _group(others, item["include-group"])


def _locked(root: Path, project: str) -> Iterator[str]:
    for folder in folders_with(root, f"{project}/file".lstrip("/"), _LOCKS):
        lock = next(file for name in _LOCKS if (file := root / folder / name).exists())
        packages = _read(lock).get("package", ())
        # Which of several versions applies depends on the platform, so pip is left to choose.
        copies = Counter(package["name"] for package in packages)
        for package in (package for package in packages if copies[package["name"]] == 1):
            source = package.get("source", {})
            local = source.get("editable") or source.get("directory") or source.get("path")
            if local or source.get("type") in ("directory", "file"):
                if (place := (lock.parent / (local or source["url"])).resolve()) != root / project:
                    yield f"{package['name']} @ {place.as_uri()}"
            elif "git" in source or source.get("type") == "git":
                address = source.get("git") or f"{source['url']}#{source['resolved_reference']}"
                yield f"{package['name']} @ git+{re.sub('[?#](.*#)?', '@', address)}"
            elif "version" in package and "virtual" not in source:
                yield f"{package['name']}=={package['version']}"
        return


def _from_pipfile(folder: Path) -> Iterator[str]:
    lock = _read(folder / "Pipfile.lock")
    for name, entry in (lock.get("develop", {}) | lock.get("default", {})).items():
        if "version" in entry:
            yield f"{name}{entry['version']}; {entry.get('markers', '')}".removesuffix("; ")


def _read(file: Path) -> dict[str, Any]:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    try:
        return dict(json.loads(text) if text and file.stem == "Pipfile" else tomllib.loads(text))
    except ValueError as error:
        raise ProjectError(f"{file.name} cannot be read.", "Mend it.", str(error)) from error
