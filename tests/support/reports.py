"""Small reports, written as the mutation tools write them."""

import json
from xml.sax.saxutils import escape

from mutant_killer.reports.sources import Sources

MUTATORS = "org.pitest.mutationtest.engine.gregor.mutators"
ADDITION = ("MathMutator", "Replaced integer addition with subtraction")
BOUNDARY = ("ConditionalsBoundaryMutator", "changed conditional boundary")
NEGATION = ("NegateConditionalsMutator", "negated conditional")


def pitest_mutant(
    line,
    status="KILLED",
    change=ADDITION,
    method="add",
    name="demo.Calc",
    file="Calc.java",
    index=3,
):
    return (
        f"<mutation detected='true' status='{status}' numberOfTestsRun='1'>"
        f"<sourceFile>{file}</sourceFile><mutatedClass>{name}</mutatedClass>"
        f"<mutatedMethod>{escape(method)}</mutatedMethod>"
        f"<methodDescription>(II)I</methodDescription><lineNumber>{line}</lineNumber>"
        f"<mutator>{MUTATORS}.{change[0]}</mutator><indexes><index>{index}</index></indexes>"
        f"<killingTest/><description>{escape(change[1])}</description></mutation>\n"
    )


def pitest_xml(*mutants):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<mutations>\n{"".join(mutants)}</mutations>\n'


def stryker_mutant(source, original, replacement, status="Killed", nth=0, **more):
    """Of the nth place where `original` stands, counted as JavaScript's parser counts."""
    start = -1
    for _ in range(nth + 1):
        start = source.index(original, start + 1)

    def position(offset):
        before = source[:offset].replace("\r\n", "\n").replace("\r", "\n").replace("\u2028", "\n")
        units = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        return {"line": before.count("\n") + 1, "column": units + 1}

    location = {"start": position(start), "end": position(start + len(original))}
    fields = {"id": "1", "mutatorName": "EqualityOperator", "replacement": replacement}
    return fields | {"status": status, "location": location} | more


def stryker_json(files, **more):
    """`files` gives each path its source and its mutants."""
    entries = {
        path: {"language": "javascript", "source": source, "mutants": mutants}
        for path, (source, mutants) in files.items()
    }
    return json.dumps({"schemaVersion": "1.0", "thresholds": {}, "files": entries} | more)


def write_all(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return sources_in(root)


def sources_in(root):
    return Sources(root, [file.relative_to(root).as_posix() for file in root.rglob("*.*")])
