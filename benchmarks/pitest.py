"""The Pitest baselines: its Maven plugin on whole classes, and the same with a line filter."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from lxml import etree

from benchmarks.cases import Case
from benchmarks.timing import CORES, Timed, timed
from benchmarks.verdicts import Verdicts, of_pitest
from mutant_killer.engines.pitest.build import Artifact, Framework, PitSettings
from mutant_killer.engines.pitest.toolkit import choose_pit
from mutant_killer.languages.source import parse
from mutant_killer.system.cache import cached
from mutant_killer.system.folders import folders_with
from mutant_killer.system.text import read_text

_GLUE = Path(__file__).with_name("glue")
_CHECKS = "animal.sniffer checkstyle enforcer jacoco japicmp pmd rat spotbugs spotless.check"
MAVEN = ("mvn", "-B", *(f"-D{check}.skip" for check in _CHECKS.split()))
_PIT = choose_pit(PitSettings(), 17, Framework.PLATFORM)
VERSION = _PIT.version


def whole_classes(case: Case, tools: Path, logs: Path, cap: float | None) -> tuple[Timed, Verdicts]:
    _add_plugin(case.root, None)
    return _run(case, logs / "classes.log", cap)


def line_filter(case: Case, tools: Path, logs: Path, cap: float | None) -> tuple[Timed, Verdicts]:
    """Counts only from PIT's first words to its last, in a JVM that Maven has already warmed."""
    filter_source = read_text(_GLUE / "LineFilter.java")
    _add_plugin(
        case.root, cached(tools, "filter", VERSION + filter_source, _compile) / "filter.jar"
    )
    run, verdicts = _run(case, logs / "filter.log", None)
    spans = re.findall(
        r"--- pitest.*?^(\d+) \[INFO\].*?^(\d+) \[INFO\] -{5}", read_text(run.log), re.M | re.S
    )
    return replace(run, seconds=sum(int(end) - int(start) for start, end in spans) / 1000), verdicts


def _run(case: Case, log: Path, cap: float | None) -> tuple[Timed, Verdicts]:
    root, changed = case.root, case.changed
    names = [f"{parse(p, read_text(root / p)).package}.{Path(p).stem}".lstrip(".") for p in changed]
    modules = {next(folders_with(root, path, ("pom.xml",))) or "." for path in changed}
    command = [
        *MAVEN,
        *("--projects", ",".join(sorted(modules)), "--also-make"),
        *("test-compile", f"org.pitest:pitest-maven:{VERSION}:mutationCoverage"),
        "-DtargetClasses=" + ",".join(f"{name},{name}$*" for name in names),
        "-DtargetTests=*",
        f"-Dthreads={CORES}",
        "-DoutputFormats=XML",
        "-DfailWhenNoMutations=false",
        "-Dorg.slf4j.simpleLogger.showDateTime=true",
    ]
    lines = ",".join(f"{Path(path).name}:{n}" for path in changed for n in changed[path])
    run = timed(command, root, log, cap=cap, env={"CHANGED_LINES": lines})
    return run, {} if run.capped else of_pitest(root, changed)


def _add_plugin(root: Path, filter_jar: Path | None) -> None:
    """A plugin's dependencies cannot be given on the command line."""
    is_jupiter = any("org.junit.jupiter" in read_text(pom) for pom in root.rglob("pom.xml"))
    needs = [_coordinates(artifact) for artifact in _PIT.plugins if is_jupiter]
    if filter_jar:
        system = f"<scope>system</scope><systemPath>{filter_jar}</systemPath>"
        needs.append(_coordinates(Artifact("benchmark", "filter", "1")) + system)
    dependencies = "".join(f"<dependency>{need}</dependency>" for need in needs)
    plugin = _coordinates(Artifact("org.pitest", "pitest-maven", VERSION))
    pom = etree.parse(root / "pom.xml")
    parent = pom.getroot()
    for name in ("build", "plugins"):
        found = parent.find(f"{{*}}{name}")
        parent = etree.SubElement(parent, name) if found is None else found
    parent.append(
        etree.fromstring(f"<plugin>{plugin}<dependencies>{dependencies}</dependencies></plugin>")
    )
    pom.write(root / "pom.xml")


def _coordinates(artifact: Artifact) -> str:
    fields = {"groupId": artifact.group, "artifactId": artifact.name, "version": artifact.version}
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in fields.items())


def _compile(into: Path) -> None:
    log = into.with_suffix(".log")
    for name in ("pitest", "pitest-entry"):
        artifact = f"-Dartifact=org.pitest:{name}:{VERSION}"
        timed([*MAVEN, "dependency:copy", artifact, f"-DoutputDirectory={into}"], into, log)
    shutil.copytree(_GLUE / "META-INF", into / "classes/META-INF")
    timed(["javac", "-cp", "*", "-d", "classes", _GLUE / "LineFilter.java"], into, log)
    timed(["jar", "cf", "filter.jar", "-C", "classes", "."], into, log)
