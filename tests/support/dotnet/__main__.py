"""The `dotnet` command."""

import argparse
import os
import shlex
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from support.dotnet import stryker
from support.dotnet.build import FAULT, Project, discover
from support.dotnet.csharp import CompileError, HangError

_TRX = "http://microsoft.com/schemas/VisualStudio/TeamTest/2010"


def parse_arguments():
    parser = argparse.ArgumentParser("dotnet", allow_abbrev=False)
    parser.add_argument("--version", action="version", version="8.0.400")
    verbs = parser.add_subparsers(dest="verb", required=True)
    tool, build, test, run = (
        verbs.add_parser(verb, allow_abbrev=False) for verb in ("tool", "build", "test", "run")
    )
    tool.add_argument("action", choices=["install"])
    tool.add_argument("package", choices=["dotnet-stryker"])
    tool.add_argument("--version", required=True)
    tool.add_argument("--tool-path", type=Path, required=True)
    for verb in (build, test, run):
        verb.add_argument("--project" if verb is run else "project", type=Path)
        verb.add_argument("--configuration")
        verb.add_argument("--framework")
    for verb in (test, run):
        verb.add_argument("--no-build", action="store_true")
    test.add_argument("--logger", choices=["trx"])
    test.add_argument("--results-directory", type=Path)
    test.add_argument("--filter", default="")
    run.add_argument("rest", nargs="*")
    return parser.parse_args()


def install(given):
    if FAULT == "no-feed":
        sys.exit("Unable to load the service index for source https://nuget.example/v3/index.json.")
    launcher = given.tool_path / "dotnet-stryker"
    launcher.write_text(f'#!/bin/sh\nexec dotnet stryker {shlex.quote(given.version)} "$@"\n')
    launcher.chmod(0o755)


def run_xunit3(given, project):
    parser = argparse.ArgumentParser("xunit.v3", allow_abbrev=False)
    parser.add_argument("-trx", type=Path, required=True)
    parser.add_argument("-class", dest="classes", action="append")
    own = parser.parse_args(given.rest)
    cases = [c for c in discover(project) if not own.classes or c.owner in own.classes]
    run_cases(project, cases, own.trx)


def run_cases(project, cases, report):
    if any((project.folder / "bin").glob("*.stryker-unchanged")):
        sys.exit("The assembly under test is still the mutated one.")
    top = Element("TestRun", xmlns=_TRX)
    results, definitions = SubElement(top, "Results"), SubElement(top, "TestDefinitions")
    program, failed = project.compile(), False
    for case in cases:
        try:
            message = "" if case.skipped else program.failure(case)
        except HangError:
            sys.exit("The active test run was aborted. Reason: Test host process crashed")
        outcome = "NotExecuted" if case.skipped else "Failed" if message else "Passed"
        named = {"testId": case.id, "testName": case.display_name, "outcome": outcome}
        output = SubElement(SubElement(results, "UnitTestResult", named), "Output")
        SubElement(SubElement(output, "ErrorInfo"), "Message").text = message
        definition = SubElement(definitions, "UnitTest", id=case.id, name=case.display_name)
        SubElement(definition, "TestMethod", className=case.owner, name=case.method_name)
        failed |= bool(message)
    ElementTree(top).write(report, encoding="utf-8-sig", xml_declaration=False)
    sys.exit(int(failed))


def main():
    if sys.argv[1] == "stryker":
        assert os.environ["DOTNET_ROOT"], "A tool's launcher cannot find .NET."
        return stryker.main(sys.argv[2], sys.argv[3:])
    given = parse_arguments()
    if given.verb == "tool":
        return install(given)
    project = Project(given.project)
    if given.verb == "run":
        return run_xunit3(given, project)
    if given.verb == "test":
        cases = discover(project, given.filter, vstest=True)
        return run_cases(project, cases, given.results_directory / "results.trx")
    if FAULT == "no-feed":
        sys.exit(f"{project.file} : error NU1301: Unable to load the service index for source.")
    try:
        return project.compile()
    except CompileError as error:
        sys.exit(f"{error}\nBuild FAILED.")


if __name__ == "__main__":
    main()
