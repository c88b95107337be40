"""Projects of any size. The tests miss each function's boundary, so each has one survivor."""

import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import Case, git
from benchmarks.timing import emptied

_EXAMPLES = Path(__file__).parents[1] / "examples"
_GRADLE = """\
plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.11.4'
}
test { useJUnitPlatform() }
"""
_PYPROJECT = """\
[project]
name = "shop"
version = "1"
[dependency-groups]
test = ["pytest"]
[tool.pytest.ini_options]
pythonpath = ["src"]
"""


@dataclass(frozen=True)
class Language:
    """Templates for str.format. `file` and `n` number the files, and the functions in each."""

    source_path: str
    source: str
    function: str
    test_path: str
    tests: str
    test: str


_JAVA = Language(
    "src/main/java/shop/Fees{file}.java",
    "package shop;\n\npublic class Fees{file} {{\n{body}}}\n",
    "  public static int fee{n}(int amount) {{\n    if (amount >= {limit}) {{\n"
    "      return amount * 2;\n    }}\n    return amount - 1;\n  }}\n",
    "src/test/java/shop/Fees{file}Test.java",
    "package shop;\n\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
    "import org.junit.jupiter.api.Test;\n\nclass Fees{file}Test {{\n{body}}}\n",
    "  @Test\n  void fee{n}At{amount}() {{\n"
    "    assertEquals({fee}, Fees{file}.fee{n}({amount}));\n  }}\n",
)
_JAVASCRIPT = Language(
    "src/fees{file}.js",
    "{body}",
    "export function fee{n}(amount) {{\n  if (amount >= {limit}) {{\n"
    "    return amount * 2;\n  }}\n  return amount - 1;\n}}\n",
    "test/fees{file}.test.js",
    "import {{ expect, it }} from 'vitest';\n"
    "import * as fees from '../src/fees{file}.js';\n\n{body}",
    "it('fee{n} of file {file} at {amount}', () => {{\n"
    "  expect(fees.fee{n}({amount})).toBe({fee});\n}});\n",
)
_PYTHON = Language(
    "src/fees{file}.py",
    "{body}",
    "def fee{n}(amount):\n    if amount >= {limit}:\n        return amount * 2\n"
    "    return amount - 1\n",
    "tests/test_fees{file}.py",
    "import fees{file}\n\n\n{body}",
    "def test_fee{n}_at_{amount}():\n    assert fees{file}.fee{n}({amount}) == {fee}\n",
)
LANGUAGES = {"maven": _JAVA, "gradle": _JAVA, "vitest": _JAVASCRIPT, "pytest": _PYTHON}
LIMIT = 100


def one_test(kind: str, file: int, n: int, amount: int) -> str:
    fee = amount * 2 if amount >= LIMIT else amount - 1
    return LANGUAGES[kind].test.format(file=file, n=n, amount=amount, fee=fee)


def suite_text(kind: str, file: int, functions: int, boundaries: Iterable[int] = ()) -> str:
    tests = [one_test(kind, file, n, amount) for n in range(functions) for amount in (5, 500)]
    tests += [one_test(kind, file, n, LIMIT) for n in boundaries]
    return LANGUAGES[kind].tests.format(file=file, body="\n".join(tests))


def generate(work: Path, kind: str, files: int, functions: int, added: int) -> Case:
    """Its last commit adds the last `added` functions of each file."""
    root = work / "generated" / f"{kind}-{files}x{functions}-{added}"
    case = Case("generated", kind, 1, str(root), json.dumps({"testRunner": kind}))
    if (root / ".git/generated").exists():
        case.reset()
        return case
    git(emptied(root), "init", "-q", "-b", "main")
    language = LANGUAGES[kind]
    _write(root / ".gitignore", "node_modules\ntarget\nbuild\n.gradle\n__pycache__\n")
    for name, text in _build_files(kind).items():
        _write(root / name, text)
    if kind == "vitest":
        subprocess.run(["npm", "ci", "--silent", "--prefer-offline"], cwd=root, check=True)
    for count in (functions - added, functions):
        for file in range(files if count else 0):
            body = "\n".join(language.function.format(n=n, limit=LIMIT) for n in range(count))
            source = language.source.format(file=file, body=body)
            _write(root / language.source_path.format(file=file), source)
            _write(root / language.test_path.format(file=file), suite_text(kind, file, count))
        git(root, "add", "-A")
        git(root, "commit", "-qm", f"Have {count} fees")
    (root / ".git/generated").touch()
    return case


def _build_files(kind: str) -> dict[str, str]:
    def of_example(example: str, *names: str) -> dict[str, str]:
        return {name: (_EXAMPLES / example / name).read_text() for name in names}

    return {
        "maven": of_example("java-calculator", "pom.xml"),
        "vitest": of_example("js-age", "package.json", "package-lock.json"),
        "gradle": {"build.gradle": _GRADLE, "settings.gradle": "rootProject.name = 'shop'\n"},
        "pytest": {"pyproject.toml": _PYPROJECT},
    }[kind]


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
