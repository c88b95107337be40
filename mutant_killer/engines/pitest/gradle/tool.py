"""Gradle: which build holds a file."""

import re
from pathlib import Path

from mutant_killer.core.engine import Site
from mutant_killer.engines.pitest.build import Build
from mutant_killer.system.folders import folders_with, from_folder

_SETTINGS_FILES = ("settings.gradle", "settings.gradle.kts")
_BUILD_FILES = ("build.gradle", "build.gradle.kts")
_ABOVE_SOURCES = re.compile(r"(.*?/)??src/[^/]+/(?:java|kotlin)/")


class Gradle:
    manifests = (*_SETTINGS_FILES, *_BUILD_FILES)
    leftovers = ("build", ".gradle", ".kotlin")

    def locate(self, root: Path, path: str) -> tuple[str, str] | None:
        nearest = next(folders_with(root, path, self.manifests), None)
        if nearest is None:
            return None
        # A subproject needs no build file of its own: its parent's may configure it.
        above = _ABOVE_SOURCES.match(from_folder(path, nearest))
        module = f"{nearest}/{(above and above[1]) or ''}".strip("/")
        if "build-logic" in module.split("/"):
            return None
        return next(folders_with(root, path, _SETTINGS_FILES), nearest), module

    def start(self, project: str, site: Site) -> Build:
        from mutant_killer.engines.pitest.gradle.build import GradleBuild

        return GradleBuild(project, site)
