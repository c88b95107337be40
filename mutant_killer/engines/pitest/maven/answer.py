"""From what our Maven extension wrote to modules."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mutant_killer.engines.pitest.build import Artifact, Compiler, Module, PitSettings
from mutant_killer.engines.pitest.jdk import joined, split_arguments
from mutant_killer.engines.pitest.maven.surefire import read_suite

Described = Mapping[str, Any]

_PIT_NAMES = {"timeoutConstant": "timeoutConst", "extraFeatures": "features"}
# pitest-maven also takes these from the POM's properties and from -D.
_PIT_PROPERTIES = """
    avoidCallsTo excludedClasses excludedMethods excludedTestClasses features mutators
    skipPitest targetClasses targetTests
"""


def read_modules(answer: Described, root: Path) -> list[Module]:
    """A module comes once for each time that the build runs Surefire in it."""
    return [module for each in answer["modules"] for module in _modules(answer, each, root)]


def _modules(answer: Described, described: Described, root: Path) -> Iterator[Module]:
    folder = os.path.relpath(described["folder"], root)
    module = Module(
        folder="" if folder == "." else folder,
        sources=tuple(map(Path, described["sources"])),
        classes=(Path(described["classes"]),),
        jars=(Path(described["jar"]),) if described["jar"] else (),
        pit=_pit_settings(described, described["properties"] | answer["userProperties"]),
    )
    runs = [mojo for mojo in described["mojos"] if mojo["goal"] == "test"]
    compiles = [mojo for mojo in described["mojos"] if mojo["goal"] == "testCompile"]
    compiler = _compiler(answer, described, compiles[0]) if len(compiles) == 1 else None
    suites = [replace(read_suite(answer, described, run), compiler=compiler) for run in runs]
    if not suites:
        unbound = read_suite(answer, described, {"artifacts": described["artifacts"]})
        suites = [replace(unbound, obstacle="`mvn test` does not run them with Surefire")]
    for suite in [suite for suite in suites if not suite.obstacle] or suites[:1]:
        yield replace(module, suite=suite)


def _compiler(answer: Described, module: Described, mojo: Described) -> Compiler | None:
    processors = mojo.get("processorPath")
    if mojo.get("compilerId") != "javac" or (
        mojo.get("annotationProcessorPaths") and not processors
    ):
        return None

    def for_tests(name: str) -> Any:
        return mojo.get(f"test{name[0].upper()}{name[1:]}") or mojo.get(name)

    release = for_tests("release")
    valued = {
        "--release": release,
        "-source": None if release else for_tests("source"),
        "-target": None if release else for_tests("target"),
        "-encoding": mojo.get("encoding"),
        "-processorpath": joined(processors or ()),
        "-processor": ",".join(mojo.get("annotationProcessors") or ()),
    }
    switches = {
        "-g": True,
        "-parameters": mojo.get("parameters"),
        "--enable-preview": mojo.get("enablePreview"),
        f"-proc:{mojo.get('proc')}": mojo.get("proc"),
        "-Werror": mojo.get("failOnWarning"),
    }
    java = Path(mojo.get("toolchainJava") or f"{answer['javaHome'].removesuffix('/jre')}/bin/java")
    libraries = [Path(file) for *_, file in mojo["artifacts"] if file]
    return Compiler(
        javac=java.with_name("javac"),
        classpath=(Path(module["classes"]), *libraries),
        output=Path(module["testClasses"]),
        options=(
            *(word for pair in valued.items() if pair[1] for word in pair),
            *(switch for switch, is_on in switches.items() if is_on),
            *filter(None, mojo.get("compilerArgs") or ()),
            *split_arguments(for_tests("compilerArgument") or ""),
        ),
    )


def _pit_settings(module: Described, properties: Mapping[str, str]) -> PitSettings:
    if "pitestSettings" not in module:
        return PitSettings()
    options = {
        name: tuple(map(str.strip, properties[name].split(",")))
        for name in _PIT_PROPERTIES.split()
        if properties.get(name)
    }
    for _, _, settings in filter(None, module["pitestSettings"]):
        for name, text, children in settings:
            if name == "argLine":
                options[name] = (text or "",)
            elif name in ("pluginConfiguration", "environmentVariables"):
                options[name] = tuple(f"{key}={value or ''}" for key, value, _ in children)
            else:
                values = [value for _, value, _ in children] or (text or "").split(",")
                options[name] = tuple(value.strip() for value in values if value)
    for name, on_command_line in _PIT_NAMES.items():
        options[on_command_line] = options.get(on_command_line, ()) + options.pop(name, ())
    plugins = tuple(Artifact(*plugin) for plugin in module["pitestPlugins"] if all(plugin))
    # A value that still names a property is one that only a run of pitest-maven would be given.
    known = {n: tuple(v for v in values if "${" not in v) for n, values in options.items()}
    given = {name: values for name, values in known.items() if values}
    return PitSettings(module["pitestVersion"] or "", plugins, given)
