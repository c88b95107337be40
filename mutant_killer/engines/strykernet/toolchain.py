"""The .NET SDK, and Stryker.NET in our cache."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from mutant_killer.core.engine import Finished, Site
from mutant_killer.core.errors import InputError, ToolError
from mutant_killer.engines.strykernet.config import read_json
from mutant_killer.system.cache import cached
from mutant_killer.system.folders import folders_above

VERSION = "4.16.0"
_MANIFESTS = (".config/dotnet-tools.json", "dotnet-tools.json")
_STEADY = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_CLI_UI_LANGUAGE": "en"}


class Toolchain:
    def __init__(self, site: Site) -> None:
        self._site = site

    @cached_property
    def _dotnet(self) -> Path:
        remedy = "Install the .NET SDK. In a workflow, run actions/setup-dotnet first."
        return self._site.shell.require("dotnet", remedy)

    def dotnet(
        self, arguments: Sequence[str | Path], cwd: Path, timeout: float | None = None
    ) -> Finished:
        return self.run([self._dotnet, *arguments], cwd, timeout)

    def run(
        self, command: Sequence[str | Path], cwd: Path, timeout: float | None = None
    ) -> Finished:
        # A tool's launcher looks for the runtime here, and never on the PATH.
        home = self._site.shell.environment.get("DOTNET_ROOT") or str(self._dotnet.resolve().parent)
        return self._site.shell.run(
            command, cwd, env={**_STEADY, "DOTNET_ROOT": home}, timeout=timeout
        )

    def version_for(self, paths: Sequence[str]) -> str:
        """The version in the tool manifest nearest to these projects, or else ours."""
        folders = dict.fromkeys(folder for path in paths for folder in folders_above(path))
        for file in (self._site.root / folder / name for folder in folders for name in _MANIFESTS):
            try:
                tools = read_json(file).get("tools", {}) if file.is_file() else {}
                if "dotnet-stryker" in tools:
                    return str(tools["dotnet-stryker"]["version"])
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                cause = f"The tool manifest {file.relative_to(self._site.root)} cannot be read."
                remedy = "Mend it, so that `dotnet tool restore` accepts it."
                raise InputError(cause, remedy, str(error)) from error
        return VERSION

    def stryker(self, version: str, folder: Path) -> Path:
        """`folder` is the project's, so that its nuget.config and global.json apply."""

        def install(into: Path) -> None:
            self._site.progress.stage(f"Fetching Stryker.NET {version}")
            wanted = ["dotnet-stryker", "--version", version, "--tool-path", str(into)]
            if not (done := self.dotnet(["tool", "install", *wanted], folder)).ok:
                raise ToolError(
                    f"Stryker.NET {version} could not be installed.",
                    "Check that the feeds in nuget.config can be reached and have dotnet-stryker.",
                    done.excerpt(),
                )

        return cached(self._site.cache, "stryker-net", version, install) / "dotnet-stryker"


def is_at_least(version: str, *wanted: int) -> bool:
    return tuple(map(int, re.findall(r"\d+", version)[:3])) >= wanted
