"""The project's own Stryker.NET configuration."""

import json
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from mutant_killer.core.errors import InputError
from mutant_killer.engines.strykernet.patterns import source_text
from mutant_killer.engines.strykernet.projects import Project
from mutant_killer.system.folders import folders_above

_NAMES = ("stryker-config.json", "stryker-config.yml", "stryker-config.yaml")
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
# What decides the mutants and their verdicts. Reports, thresholds, `since` and `baseline` do not
# come along: they would upload results, or take verdicts from another run.
_HONOURED = {
    **dict.fromkeys(("concurrency", "additional-timeout"), int),
    **dict.fromkeys(("mutate", "ignore-mutations", "ignore-methods", "test-projects"), list),
    **dict.fromkeys(("mutation-level", "language-version", "coverage-analysis", "solution"), str),
    **dict.fromkeys(("configuration", "target-framework", "test-case-filter", "test-runner"), str),
    "disable-mix-mutants": bool,
    "project": str,
}


@dataclass(frozen=True)
class Config:
    path: str = ""
    values: dict[str, Any] = field(default_factory=dict)

    def resolve(self, given: str) -> str:
        joined = posixpath.join(posixpath.dirname(self.path), given.replace("\\", "/"))
        return posixpath.normpath(joined)


def find_config(root: Path, source: Project | None, tests: Iterable[Project]) -> Config:
    """From the folders in which someone would run Stryker.NET for this project."""
    projects = [*([source] if source else []), *tests]
    above = (folder for project in projects for folder in folders_above(project.path))
    for folder in dict.fromkeys([*(project.folder for project in projects), *above]):
        paths = (posixpath.join(folder, name) for name in _NAMES)
        if path := next((path for path in paths if (root / path).is_file()), ""):
            config = Config(path, _read(root, path))
            meant_for = config.values.get("project", "").replace("\\", "/").lower()
            if not source or meant_for.rpartition("../")[2] in source.path.lower():
                return config
    return Config()


def read_json(file: Path) -> Any:
    """.NET's tools allow comments in JSON."""
    return json.loads(_STRING_OR_COMMENT.sub(lambda found: found[1] or "", source_text(file)))


def _read(root: Path, path: str) -> dict[str, Any]:
    file = root / path
    remedy = "Mend it, so that `dotnet stryker` accepts it."
    try:
        document = read_json(file) if file.suffix == ".json" else yaml.safe_load(source_text(file))
        given = dict(document["stryker-config"])
    except (ValueError, yaml.YAMLError, KeyError, TypeError, RecursionError) as error:
        cause = f"{path} holds no `stryker-config` object that can be read."
        raise InputError(cause, remedy, str(error)) from error
    values = {key: given[key] for key in _HONOURED if given.get(key) is not None}
    for key, value in values.items():
        items = value if isinstance(value, list) else ()
        if not isinstance(value, _HONOURED[key]) or not all(isinstance(i, str) for i in items):
            raise InputError(f"`{key}` in {path} has the wrong kind of value.", remedy)
    return values
