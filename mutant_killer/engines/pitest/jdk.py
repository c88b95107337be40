"""The JDK: asking what it is, starting it quickly, and compiling our glue with it."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mutant_killer.core.engine import Site
from mutant_killer.core.errors import ProjectError, ToolError
from mutant_killer.system.text import read_text, write_text

GLUE = Path(__file__).with_name("glue")
_INSTALL = "Install a JDK, such as with actions/setup-java."
_COLLECTOR = re.compile(r"-XX:\+Use\w+GC")
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


@dataclass(frozen=True)
class Jdk:
    java: Path
    javac: Path
    version: int


def default_java(site: Site) -> Path:
    home = site.shell.environment.get("JAVA_HOME")
    return Path(home, "bin/java") if home else site.shell.require("java", _INSTALL)


def ask_jdk(site: Site, java: Path) -> Jdk:
    said = site.shell.run([java, "-XshowSettings:properties", "-version"], site.scratch)
    home = re.search(r"^\s*java\.home = (.+)", said.output, re.MULTILINE)
    version = re.search(r"java\.specification\.version = (?:1\.)?(\d+)", said.output)
    if not (said.ok and home and version):
        raise ToolError(f"{java} does not start.", _INSTALL, said.excerpt())
    return Jdk(java, javac_in(Path(home[1])), int(version[1]))


def javac_in(java_home: Path) -> Path:
    # Java 8 calls the jre folder inside its JDK its home.
    for home in (java_home, java_home.parent):
        if (javac := home / "bin/javac").is_file():
            return javac
    raise ToolError(f"The Java in {java_home} has no compiler.", _INSTALL)


def quick_start(site: Site, beside: Iterable[str] = ()) -> list[str]:
    """Flags for a JVM that lives for seconds. It refuses to start with two garbage collectors."""
    given = [*beside, *(site.shell.environment.get(name, "") for name in _OPTION_VARIABLES)]
    has_collector = any(_COLLECTOR.search(text) or text.startswith("@") for text in given)
    return ["-XX:TieredStopAtLevel=1", *([] if has_collector else ["-XX:+UseSerialGC"])]


def joined(paths: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, paths))


def quoted(argument: str) -> str:
    """For a file of arguments, as java and javac read it."""
    if not re.search(r"""[\s"'#\\]""", argument):
        return argument
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", argument).replace("\n", r"\n"))


def in_file(file: Path, arguments: Iterable[str | Path]) -> str:
    """One argument that stands for all of these: a classpath can outgrow a command line."""
    write_text(file, "".join(f"{quoted(str(argument))}\n" for argument in arguments))
    return f"@{file}"


def glue_key(folder: str) -> str:
    files = sorted(file for file in (GLUE / folder).rglob("*") if file.is_file())
    return "".join(map(read_text, files))


def compile_glue(
    site: Site, javac: Path, folder: str, classpath: Iterable[Path], into: Path, *names: str
) -> None:
    """Compiles the named classes of a folder of glue, or all, for any Java from 8 up."""
    named = [GLUE / folder / f"{name}.java" for name in names]
    options = ["-source", "8", "-target", "8", "-proc:none", "-nowarn", "-encoding", "UTF-8"]
    paths = ["-cp", joined(classpath), "-d", str(into)]
    files = named or sorted((GLUE / folder).glob("*.java"))
    arguments = in_file(site.scratch / "glue.args", [*options, *paths, *files])
    flags = [f"-J{flag}" for flag in quick_start(site)]
    compiled = site.shell.run([javac, *flags, arguments], site.scratch)
    if not compiled.ok:
        raise ToolError(
            "Our Java helper does not compile against this project's tools.",
            "Move to a newer version of the tool that the compiler names below.",
            compiled.excerpt(),
        )
    if (resources := GLUE / folder / "META-INF").is_dir():
        shutil.copytree(resources, into / "META-INF", copy_function=shutil.copyfile)


def split_arguments(line: str) -> list[str]:
    """As Maven splits them: quotes group, and a backslash is a letter like any other."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise ProjectError(
            f"The arguments `{line}` in the build leave a quote open.", "Close it."
        ) from None
