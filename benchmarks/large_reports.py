"""`analyze` on large reports, against doing nothing but parse them."""

import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.cases import git
from benchmarks.results import Row
from benchmarks.session import Session
from benchmarks.timing import emptied, time_us, timed

_PER_FILE = 250
_BARE = {
    "mutations.xml": "from lxml import etree; etree.parse('mutations.xml')",
    "mutation.json": "import json; json.load(open('mutation.json'))",
}


def analyze(session: Session) -> None:
    for name in _BARE:
        for count in (500,) if session.tiny else (50_000, 500_000):
            row = Row("analyze", name, f"{count} in {name}", mutants=count)
            session.measure(row, partial(_compare, session, count))


def _compare(session: Session, count: int, row: Row) -> Row:
    root, logs = emptied(session.work / "generated/report"), session.logs("analyze")
    git(root, "init", "-q")
    (_write_pitest if row.group.endswith(".xml") else _write_stryker)(root, count // _PER_FILE)
    ours = time_us(["analyze", row.group], root, session.cache, logs / "ours")
    bare = timed([sys.executable, "-c", _BARE[row.group]], root, logs / "bare.log")
    counts = _counts(logs / "ours/result.json", logs / "counts.log")
    expected = {"killed": count - count // 5, "survived": count // 5}
    return replace(
        row,
        ours=ours.seconds,
        baseline=bare.seconds,
        note=f"{ours.seconds / bare.seconds:.1f} times the bare parse; "
        f"{ours.megabytes} MiB against {bare.megabytes}",
        faults=[] if expected.items() <= counts.items() else [f"We counted {counts}."],
    )


def _counts(result: Path, log: Path) -> dict[str, int]:
    # In a process of its own: a child's peak memory starts from its parent's.
    code = "import json, sys; print(json.dumps(json.load(open(sys.argv[1]))['counts']))"
    timed([sys.executable, "-c", code, result], result.parent, log)
    return dict(json.loads(log.read_text()))


def _status(n: int) -> str:
    return "Killed" if n % 5 else "Survived"


def _write_pitest(root: Path, files: int) -> None:
    (sources := root / "src/main/java/shop").mkdir(parents=True)
    methods = "".join(f"int f{n}(int a) {{ return a + {n}; }}\n" for n in range(_PER_FILE))
    with (root / "mutations.xml").open("w") as report:
        report.write("<mutations>\n")
        for file in range(files):
            (sources / f"C{file}.java").write_text(
                f"package shop;\nclass C{file} {{\n{methods}}}\n"
            )
            report.writelines(
                f"<mutation detected='{str(bool(n % 5)).lower()}' status='{_status(n).upper()}' "
                f"numberOfTestsRun='1'><sourceFile>C{file}.java</sourceFile>"
                f"<mutatedClass>shop.C{file}</mutatedClass><mutatedMethod>f{n}</mutatedMethod>"
                f"<methodDescription>(I)I</methodDescription><lineNumber>{n + 3}</lineNumber>"
                "<mutator>org.pitest.mutationtest.engine.gregor.mutators.MathMutator</mutator>"
                "<indexes><index>5</index></indexes><blocks><block>0</block></blocks>"
                f"<killingTest>{f'shop.C{file}Test.f{n}(shop.C{file}Test)' * bool(n % 5)}"
                "</killingTest><description>Replaced integer addition with subtraction"
                "</description></mutation>\n"
                for n in range(_PER_FILE)
            )
        report.write("</mutations>\n")


def _write_stryker(root: Path, files: int) -> None:
    (root / "src").mkdir()
    source = "".join(f"function f{n:03}(a) {{ return a + 1; }}\n" for n in range(_PER_FILE))
    column = source.index("a + 1") + 1
    with (root / "mutation.json").open("w") as report:
        report.write('{"schemaVersion": "1.0", "thresholds": {}, "files": {')
        for file in range(files):
            (root / f"src/m{file}.js").write_text(source)
            mutants = [
                {
                    "id": str(file * _PER_FILE + n),
                    "mutatorName": "ArithmeticOperator",
                    "replacement": "a - 1",
                    "status": _status(n),
                    "testsCompleted": 1,
                    "coveredBy": [str(n)],
                    "killedBy": [str(n)] * bool(n % 5),
                    "location": {
                        "start": {"line": n + 1, "column": column},
                        "end": {"line": n + 1, "column": column + len("a + 1")},
                    },
                }
                for n in range(_PER_FILE)
            ]
            entry = json.dumps({"language": "javascript", "source": source, "mutants": mutants})
            report.write(f'{"," * bool(file)}"src/m{file}.js": {entry}')
        report.write("}}")
