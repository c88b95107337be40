"""What has to be built before tests run, for those that load built code and not the source."""

import shlex
from collections.abc import Iterable, Iterator
from posixpath import join, normpath
from typing import Any

from mutant_killer.core.engine import Site
from mutant_killer.core.errors import ProjectError
from mutant_killer.engines.strykerjs.packages import Package
from mutant_killer.engines.strykerjs.suites import Suite, Suites


class Builds:
    def __init__(self, site: Site, suites: Suites) -> None:
        self._site = site
        self._suites = suites
        self._files = frozenset(site.files)
        self._commands: dict[str, None] = {}

    def command(self, suite: Suite, mutated: Iterable[str] = ()) -> str:
        """It includes every build that ran before, whose output may hold another run's mutants."""
        holders = {self._suites.holder(path).folder for path in mutated}
        for package in self._built_siblings(suite.package):
            if package.folder in holders and self._is_built(package) and not suite.build:
                self._commands[self._in(package, "npm run build")] = None
        if suite.build:
            self._commands[self._in(suite.package, suite.build)] = None
        return " && ".join(self._commands)

    def build_missing(self, suite: Suite) -> bool:
        """Builds the siblings that a fresh checkout lacks. False if there are none."""
        missing = [p for p in self._built_siblings(suite.package) if not self._is_built(p)]
        for package in missing:
            self._site.progress.stage(f"Building {package.label}")
            folder, variables = self._site.root / package.folder, suite.environment(self._site)
            if not (
                done := self._site.shell.run(["npm", "run", "build"], folder, env=variables)
            ).ok:
                remedy = "Mend it, or build the workspace before this step."
                raise ProjectError(f"{package.label} does not build.", remedy, done.excerpt())
        return any(map(self._is_built, missing))

    def _built_siblings(self, package: Package) -> list[Package]:
        """Those that it uses and whose entry is not in git, each after the ones that it needs."""
        seen = {package.name}
        by_name = {each.name: each for each in self._suites.packages}

        def used_by(user: Package) -> Iterator[Package]:
            for name in user.needs | user.section("peerDependencies"):
                if name in by_name and name not in seen:
                    seen.add(name)
                    yield from (*used_by(by_name[name]), by_name[name])

        return [
            sibling
            for sibling in used_by(package)
            if "build" in sibling.scripts and self._outputs(sibling)
        ]

    def _outputs(self, package: Package) -> list[str]:
        entries = _strings([package.manifest.get(key) for key in ("main", "module", "exports")])
        paths = (normpath(join(package.folder, entry)) for entry in entries if "*" not in entry)
        return [path for path in paths if path not in self._files]

    def _is_built(self, package: Package) -> bool:
        return any((self._site.root / path).exists() for path in self._outputs(package))

    def _in(self, package: Package, command: str) -> str:
        folder = shlex.quote(str(self._site.root / package.folder))
        return f'(cd {folder} && PATH="$PWD/node_modules/.bin:$PATH" && {command})'


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
