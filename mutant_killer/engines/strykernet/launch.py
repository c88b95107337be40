"""One run of Stryker.NET, on one source project."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from mutant_killer.core.engine import Finished, Site
from mutant_killer.core.errors import ProjectError, ToolError
from mutant_killer.engines.strykernet import SOLUTIONS
from mutant_killer.engines.strykernet.config import Config
from mutant_killer.engines.strykernet.projects import Project
from mutant_killer.engines.strykernet.toolchain import Toolchain, is_at_least

_BACKUP = ".stryker-unchanged"
_ABOUT_THE_TESTS = ("test-case-filter", "target-framework")
_EMPTY_SUITE = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net{major}.0</TargetFramework>
    <RestoreRootConfigDirectory>{folder}</RestoreRootConfigDirectory>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="17.14.1" />
    <PackageReference Include="xunit" Version="2.9.3" />
    <PackageReference Include="xunit.runner.visualstudio" Version="2.8.2" />
    <ProjectReference Include={project} />
  </ItemGroup>
</Project>
"""
_EMPTY_TEST = "public class Empty { [Xunit.Fact] public void Passes() { } }\n"


class NoTestsError(ToolError):
    """Stryker.NET found no test to run."""


@dataclass(frozen=True)
class Launcher:
    site: Site
    toolchain: Toolchain
    source: Project
    tests: Sequence[Project]
    config: Config
    solution: str

    @property
    def uses_mtp(self) -> bool:
        asked = bool(self.tests) and self.config.values.get("test-runner", "").lower() == "mtp"
        return asked or any(test.needs_mtp for test in self.tests)

    @property
    def test_names(self) -> str:
        return ", ".join(test.path for test in self.tests)

    def run(self, changes: Mapping[str, Any]) -> tuple[Path, str]:
        """Gives the report, and the log on one line."""
        root = self.site.root
        version = self.toolchain.version_for([p.path for p in (self.source, *self.tests)])
        folder = Path(tempfile.mkdtemp(prefix="stryker-", dir=self.site.scratch))
        cwd, aim = self._aim(folder)
        replaced = ("solution", "test-runner", *(() if self.tests else _ABOUT_THE_TESTS))
        # Ours replaces the project's file, as options on the command line could not switch
        # anything off, and some settings have no option.
        values = {
            **{k: v for k, v in self.config.values.items() if k not in replaced},
            **aim,
            **self._runner(version),
            **changes,
            "reporters": ["json"],
            "break-on-initial-test-failure": True,
        }
        (config := folder / "config.json").write_text(json.dumps({"stryker-config": values}))
        program = self.toolchain.stryker(version, root / self.source.folder)
        quiet = ["--skip-version-check"] if is_at_least(version, 4, 3) else []
        command = [str(program), "--config-file", str(config), "--output", str(folder), *quiet]
        self.site.progress.stage(f"Mutating {Path(self.source.path).name}")
        try:
            done = self.toolchain.run(command, cwd)
        finally:
            # It leaves the mutated assembly in place when it has no mutant to test.
            for backup in list(root.rglob(f"*{_BACKUP}")):
                backup.replace(backup.with_suffix(""))
        report, log = folder / "reports/mutation-report.json", " ".join(done.output.split())
        if not done.ok or not report.is_file():
            raise self._failure(done, log)
        return report, log

    def _aim(self, spare: Path) -> tuple[Path, dict[str, Any]]:
        """Where to run it, and the settings that name the projects."""
        root, source = self.site.root, self.source
        tests = [root / test.path for test in self.tests] or [self._empty_suite(spare)]
        aim = {"project": str(root / source.path), "test-projects": list(map(str, tests))}
        if self.tests and not any(source.path in test.references for test in self.tests):
            # Outside a solution, it sees only what a test project references directly.
            if not self.solution:
                raise ToolError(
                    f"Stryker.NET cannot reach {source.path} from {self.test_names}.",
                    "Reference it directly from a test project, or list them in one solution.",
                )
            return (root / self.solution).parent, {**aim, "solution": str(root / self.solution)}
        if self.tests and "solution" in self.config.values:
            aim["solution"] = str(root / self.config.resolve(self.config.values["solution"]))
        # In a solution's folder it would pass over `test-projects`.
        folders = (root / source.folder, *(test.parent for test in tests), spare)
        return next(f for f in folders if not any(any(f.glob(p)) for p in SOLUTIONS)), aim

    def _runner(self, version: str) -> dict[str, str]:
        if not self.uses_mtp:
            return {}
        if stuck := [test.path for test in self.tests if not test.speaks_mtp]:
            raise ToolError(
                f"Stryker.NET must run the tests of {self.source.path} on Microsoft Testing "
                f"Platform, but {stuck[0]} runs only on VSTest.",
                "List test projects of one kind as `test-projects` in stryker-config.json.",
            )
        if not is_at_least(version, 4, 12, 2):
            raise ToolError(
                f"Stryker.NET {version} cannot drive the tests of {self.test_names}, which need "
                "Microsoft Testing Platform.",
                "Run `dotnet tool update dotnet-stryker`, and commit the tool manifest.",
            )
        return {"test-runner": "mtp"}

    def _empty_suite(self, spare: Path) -> Path:
        """Stryker.NET lists no mutant without a test project, so it gets one that tests nothing."""
        project = self.site.root / self.source.path
        sdk = self.toolchain.dotnet(["--version"], project.parent).excerpt(1)
        (file := spare / "empty/Empty.Tests.csproj").parent.mkdir()
        blanks = {"folder": escape(str(project.parent)), "project": quoteattr(str(project))}
        file.write_text(_EMPTY_SUITE.format(major=sdk.partition(".")[0], **blanks))
        file.with_name("Empty.cs").write_text(_EMPTY_TEST)
        return file

    def _failure(self, done: Finished, log: str) -> ProjectError | ToolError:
        if "Initial testrun has" in log:
            cause = f"The tests of {self.test_names} fail with no mutant in place."
            return ProjectError(cause, "Make `dotnet test` pass first.", done.excerpt(40))
        if "Initial build of targeted project failed" in log:
            cause = f"{self.source.path}, or a project that is built with it, does not build."
            return ProjectError(cause, "Make `dotnet build` pass first.", done.excerpt(40))
        if "No test result reported" in log:
            return NoTestsError(
                f"Stryker.NET cannot drive the tests of {self.test_names}: it found none to run.",
                "Check that the project references its framework's test adapter.",
                done.excerpt(),
            )
        ending = "wrote no report" if done.ok else f"failed with exit code {done.code}"
        return ToolError(
            f"Stryker.NET {ending} for {self.source.path}.",
            "Mend what it reports below, or leave the project out with `exclude`.",
            done.excerpt(),
        )
