"""A stand-in for `dotnet` and Stryker.NET 4.16, for machines that cannot reach NuGet.

It refuses the arguments and settings that the real ones refuse, and gets its verdicts by running
the project's tests in an interpreter for a small part of C#.
"""

import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Dotnet:
    folder: Path

    @classmethod
    def install(cls, folder):
        folder.mkdir(parents=True)
        tests = shlex.quote(str(Path(__file__).parents[2]))
        python = shlex.quote(sys.executable)
        script = f'#!/bin/sh\nPYTHONPATH={tests} exec {python} -m support.dotnet "$@"\n'
        (folder / "dotnet").write_text(script)
        (folder / "dotnet").chmod(0o755)
        return cls(folder)

    def env(self, fault=""):
        """For `repo.cli`. The cache is its own, so that no real run ever finds the stand-in there.

        Faults: no-feed, no-report, cut-report, spans-as-lines, blind, busy.
        """
        return {
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "STAND_IN_FOLDER": str(self.folder),
            "STAND_IN_FAULT": fault,
        }

    @property
    def runs(self):
        """The version and settings of each run of Stryker.NET so far."""
        log = self.folder / "runs.jsonl"
        return list(map(json.loads, log.read_text().splitlines())) if log.exists() else []
