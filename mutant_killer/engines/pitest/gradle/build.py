"""Asking a Gradle build to describe itself and to fetch jars."""

import os
from collections.abc import Sequence
from pathlib import Path

from mutant_killer.core.engine import Site
from mutant_killer.core.errors import ToolError
from mutant_killer.engines.pitest.build import Artifact, Module
from mutant_killer.engines.pitest.gradle.description import PIT_SETTINGS, read_module
from mutant_killer.engines.pitest.gradle.launcher import Launcher
from mutant_killer.engines.pitest.gradle.problems import build_problem, fetch_problem
from mutant_killer.engines.pitest.gradle.tool import Gradle

_ANDROID = "an Android project"
_FOREIGN_PLUGINS = {
    "com.android.base": _ANDROID,
    "com.android.application": _ANDROID,
    "com.android.library": _ANDROID,
    "org.jetbrains.kotlin.multiplatform": "a Kotlin Multiplatform project",
    "org.jetbrains.kotlin.js": "a Kotlin/JS project",
}


class GradleBuild:
    def __init__(self, project: str, site: Site) -> None:
        self._project = project
        self._site = site
        self._launcher = Launcher(project, site)
        self._described: list[str] = []

    def describe(self, files: Sequence[str], *, dependents: bool) -> Sequence[Module]:
        root = self._site.root
        homes = {
            str(root / file): home[1] for file in files if (home := Gradle().locate(root, file))
        }
        # Without its SDK an Android build fails before it can say what it is.
        for folder in sorted(set(homes.values())):
            if (root / folder / "src/main/AndroidManifest.xml").exists():
                raise _cannot_drive(folder or root.name, _ANDROID)
        request = {
            "files": list(homes),
            "dependents": dependents,
            "foreignPlugins": list(_FOREIGN_PLUGINS),
            "pitSettings": PIT_SETTINGS,
        }
        finished, answer = self._launcher.run("describe.gradle", request)
        if answer is None:
            raise build_problem(self._project, finished)
        for path, plugin in answer.get("foreign", ()):
            name = (self._project or root.name) if path == ":" else path
            raise _cannot_drive(name, _FOREIGN_PLUGINS[plugin])
        self._described += (module["path"] for module in answer["modules"])
        return [
            read_module(module, folder)
            for module in answer["modules"]
            # A build may keep its sources anywhere. Callers know them by the folder of `locate`.
            for folder in sorted({homes[file] for file in module["files"]})
            or [os.path.relpath(module["folder"], root).removesuffix(".")]
        ]

    def fetch(self, artifacts: Sequence[Artifact], into: Path, *, transitive: bool) -> None:
        into.mkdir(parents=True, exist_ok=True)
        request = {
            "artifacts": list(map(str, artifacts)),
            "into": str(into),
            "transitive": transitive,
            "projects": self._described,
        }
        finished, answer = self._launcher.run("fetch.gradle", request)
        if answer is None:
            raise fetch_problem(artifacts, finished)


def _cannot_drive(name: str, kind: str) -> ToolError:
    return ToolError(
        f"`{name}` is {kind}, whose tests Pitest cannot run, so its code cannot be measured.",
        "Leave it out with `exclude`, or name the plain JVM subprojects with `project`.",
    )
