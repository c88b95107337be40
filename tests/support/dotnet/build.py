"""Projects, and finding their tests as VSTest does."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from support.dotnet.csharp import Program

FAULT = os.environ.get("STAND_IN_FAULT", "")
_ADAPTERS = ("xunit.runner.visualstudio", "NUnit3TestAdapter", "MSTest")
_CONDITION = re.compile(r"FullyQualifiedName(!?)([=~])((?:\\.|[^()|&])+)")


@dataclass(frozen=True)
class Project:
    file: Path

    @property
    def folder(self):
        return self.file.parent

    @property
    def references(self):
        given = re.findall(r'ProjectReference Include="(.*?)"', self.file.read_text())
        return [Project((self.folder / path.replace("\\", "/")).resolve()) for path in given]

    @property
    def closure(self):
        return {self}.union(*(project.closure for project in self.references))

    @property
    def texts(self):
        files = sorted(self.folder.rglob("*.cs"))
        return {file: file.read_bytes().decode("utf-8-sig", "replace") for file in files}

    def uses(self, *packages):
        return any(f'Include="{package}"' in self.file.read_text() for package in packages)

    def compile(self, changed=None):
        texts = {file: text for project in self.closure for file, text in project.texts.items()}
        return Program(texts | (changed or {}))


def discover(project, expression="", vstest=False):
    if vstest and not project.uses(*_ADAPTERS):
        return []
    cases = project.compile().cases(project.texts)
    return [case for case in cases if not expression or _matches(expression, case.full_name)]


def _matches(expression, name):
    def judge(condition):
        negated, operator, value = condition.groups()
        value = re.sub(r"\\(.)", r"\1", value).lower()
        holds = value in name.lower() if operator == "~" else value == name.lower()
        return str(int(holds != bool(negated)))

    bits = _CONDITION.sub(judge, expression)
    assert re.fullmatch(r"[01()|&]+", bits), f"Incorrect format for TestCaseFilter: {expression}"
    return eval(bits)
