"""Stryker.NET: its options, its choice of projects, its filters and its report."""

import argparse
import json
import os
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from support.dotnet.build import FAULT, Project, discover
from support.dotnet.csharp import CompileError, HangError
from support.dotnet.mutators import mutants_of

_KEYS = {
    dict: "project-info thresholds since baseline",
    int: "concurrency additional-timeout",
    bool: "disable-bail disable-mix-mutants break-on-initial-test-failure",
    list: "mutate reporters test-projects ignore-mutations ignore-methods",
    str: """mutation-level language-version solution configuration target-framework project
        coverage-analysis verbosity dashboard-url test-case-filter test-runner report-file-name""",
}
_TYPES = {key: kind for kind, keys in _KEYS.items() for key in keys.split()}
_FRAMEWORKS = ("xunit", "xunit.v3", "NUnit", "MSTest")


def main(version, arguments):
    parser = argparse.ArgumentParser("stryker", allow_abbrev=False)
    parser.add_argument("--config-file", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--skip-version-check", action="store_true")
    given = parser.parse_args(arguments)
    config = json.loads(given.config_file.read_text())["stryker-config"]
    if wrong := [key for key, value in config.items() if type(value) is not _TYPES.get(key)]:
        sys.exit(f'The allowed keys for the "stryker-config" object exclude {wrong}')
    with Path(os.environ["STAND_IN_FOLDER"], "runs.jsonl").open("a") as log:
        print(json.dumps({"version": version, **config}), file=log)
    source, tests = _choose_projects(config)
    report = json.dumps(_Run(config, source, tests).report())
    if "json" in config.get("reporters", ()) and FAULT != "no-report":
        (given.output / "reports").mkdir()
        text = report[:200] if FAULT == "cut-report" else report
        (given.output / "reports/mutation-report.json").write_text(text)


def _choose_projects(config):
    here = [*Path.cwd().glob("*.sln"), *Path.cwd().glob("*.slnx")]
    if len(here) > 1 and "solution" not in config:
        sys.exit("Expected exactly one solution file (.sln or .slnx), found more than one")
    solution = Path(config["solution"]) if "solution" in config else next(iter(here), None)
    if solution and solution.parent == Path.cwd():
        listed = re.findall(r'"([^"]+\.csproj)"', solution.read_text().replace("\\", "/"))
        seen = {Project((solution.parent / path).resolve()) for path in listed}
        tests = [project for project in seen if project.uses(*_FRAMEWORKS)]
    else:
        tests = [Project(Path(path).resolve()) for path in config["test-projects"]]
        seen = {project for test in tests for project in test.references}
    sources = [p for p in seen - {*tests} if config["project"].lower() in str(p.file).lower()]
    if len(sources) != 1:
        sys.exit("Failed to analyze project builds. Stryker cannot continue.")
    return sources[0], [test for test in tests if sources[0] in test.closure]


class _Run:
    def __init__(self, config, source, tests):
        self._config, self._source = config, source
        self._mtp = config.get("test-runner") == "mtp"
        expression = "" if self._mtp else config.get("test-case-filter", "")
        self._cases = []
        for test in tests:
            try:
                found, program = discover(test, expression, vstest=not self._mtp), test.compile()
            except CompileError as error:
                sys.exit(f"{error}\nInitial build of targeted project failed.")
            for case in (case for case in found if not case.skipped):
                if program.failure(case) and config.get("break-on-initial-test-failure"):
                    sys.exit(f"Initial testrun has failing tests.\n{case.display_name}")
                blind = FAULT == "blind" or (test.uses("xunit.v3") and not self._mtp)
                reached = {node for node in program.reached if node[0] in source.texts}
                self._cases.append((test, case, set() if blind else reached))
        if not self._cases:
            sys.exit("No test result reported. Make sure your test project contains test")
        self._blind = not any(reached for *_, reached in self._cases)
        if self._blind:
            print("[ERR] It looks like the test coverage capture failed. Disable coverage based")
        self._backups = [
            test.folder / f"bin/{source.file.stem}.dll.stryker-unchanged" for test in tests
        ]

    def report(self):
        files = {str(file): self._file(file, text) for file, text in self._source.texts.items()}
        if not any("killedBy" in mutant for file in files.values() for mutant in file["mutants"]):
            for backup in self._backups:
                backup.parent.mkdir(exist_ok=True)
                backup.touch()
        test_files = {}
        for _, case, _ in () if self._mtp else self._cases:
            entry = test_files.setdefault(str(case.file), {"language": "cs", "tests": []})
            entry["tests"].append({"id": case.id, "name": case.full_name})
        about = {"schemaVersion": "2", "thresholds": {"high": 80, "low": 60}}
        return {
            **about,
            "projectRoot": str(self._source.folder),
            "files": files,
            "testFiles": test_files,
        }

    def _file(self, file, text):
        mutants = list(mutants_of(text))
        reasons = {mutant: self._filter(file, mutant) for mutant in mutants}
        if file.parent != self._source.folder and not self._spans(file, ""):
            return {"language": "none", "source": "File ignored by mutate filter", "mutants": []}
        active = [mutant for mutant in mutants if not reasons[mutant]]
        for block in active:
            if block.name.startswith("Block") and any(map(block.holds, active)):
                reasons[block] = "Removed by block already covered filter"
        entries = [
            {
                "id": str(number),
                "mutatorName": mutant.name,
                "location": mutant.location,
                "replacement": mutant.replacement,
                **self._verdict(file, mutant, reasons[mutant]),
            }
            for number, mutant in enumerate(mutants)
        ]
        return {"language": "cs", "source": text, "mutants": entries}

    def _filter(self, file, mutant):
        if any(
            mutant.name.lower().startswith(n.lower())
            for n in self._config.get("ignore-mutations", ())
        ):
            return "Removed by mutation type filter"
        start, end = mutant.span
        if FAULT == "spans-as-lines":
            start = end = mutant.location["start"]["line"]
        inside = [any(a <= start and end <= b for a, b in self._spans(file, s)) for s in ("", "!")]
        return "" if inside == [True, False] else "Removed by mutate filter"

    def _spans(self, file, sign):
        found = []
        for pattern in self._config.get("mutate") or ["**/*"]:
            mark, glob, spans = re.fullmatch(r"(!?)(.*?)((?:\{\d+\.\.\d+\})*)", pattern).groups()
            names = (str(file), str(file.relative_to(self._source.folder)))
            if mark == sign and any(fnmatchcase(name, glob) for name in names):
                pairs = re.findall(r"(\d+)\.\.(\d+)", spans) or [(0, 2**31 - 1)]
                found += [(int(start), int(end)) for start, end in pairs]
        return found

    def _verdict(self, file, mutant, reason):
        if mutant.broken:
            return {"status": "CompileError", "statusReason": "Mutant caused compile errors"}
        if reason:
            return {"status": "Ignored", "statusReason": reason}
        covering = [(t, c) for t, c, reached in self._cases if (file, mutant.node) in reached]
        if not covering:
            return {"status": "Survived" if self._blind else "NoCoverage"}
        if FAULT == "busy" and self._config.get("additional-timeout", 5000) <= 5000:
            return {"status": "Timeout", "killedBy": []}
        killers, hung = [], False
        for test, case in covering:
            try:
                killers += [case.id] * bool(test.compile({file: mutant.text}).failure(case))
            except HangError:
                hung = True
        return {
            "status": "Killed" if killers else "Timeout" if hung else "Survived",
            "coveredBy": [case.id for _, case in covering],
            "killedBy": killers if self._config.get("disable-bail") else killers[:1],
        }
