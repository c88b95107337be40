from decimal import Decimal

import pytest

from mutant_killer.core.errors import ExplainedError, InputError, ToolError
from mutant_killer.core.result import FileNote, Result
from mutant_killer.core.settings import Settings
from mutant_killer.reports.result_file import save_result
from mutant_killer.steps.analyze import analyze
from mutant_killer.steps.job import start_job
from support.repo import COMMAND, environment, run
from support.reports import pitest_mutant, pitest_xml, stryker_json, stryker_mutant, write_all
from support.site import Quiet

OLD = "export function inRange(n) {\n  if (n < 0) return false;\n  return n < 9;\n}\n"
NEW = OLD.replace("n < 9", "n <= 10")
CALC = "package demo;\nclass Calc {\n  int add(int a, int b) {\n    return a + b;\n  }\n}\n"
JAVA = "core/src/main/java/demo/Calc.java"


def js_report(source=NEW, status="Survived", **more):
    mutants = [
        stryker_mutant(source, "n < 0", "n <= 0"),
        stryker_mutant(source, "n <= 10", "n < 10", status, **more),
    ]
    return stryker_json({"src/range.js": (source, mutants)})


@pytest.fixture
def changed(repo):
    repo.write("package.json", "{}").write("src/range.js", OLD).write(JAVA, CALC)
    repo.write(".gitignore", "/report*\n").commit()
    return repo.write("src/range.js", NEW).write("report", js_report())


@pytest.fixture
def analysis(changed, tmp_path):
    def analysis(*reports, output="out", **given):
        settings = Settings(output=str(tmp_path / output), cache_dir=str(tmp_path / "c"), **given)
        with start_job(changed.root, environment(), settings, Quiet()) as job:
            paths = [changed.root / report for report in reports or ["report"]]
            return analyze(job, paths, gated="base" in given or "threshold" in given)

    return analysis


def test_outside_any_repository(tmp_path):
    write_all(tmp_path, {"src/range.js": NEW, "reports/mutation.json": js_report()})
    command = [*COMMAND, "analyze", "reports", "--output", "out"]
    shown = run([*command, "--format", "json"], tmp_path)
    assert (shown.code, shown.json["verdict"], shown.json["score"]) == (0, "not_gated", 50)
    assert shown.json["functions"][0]["function"] == "inRange"
    gated = run([*command, "--threshold", "50.01"], tmp_path)
    assert gated.code == 1
    assert "`<=` became `<`" in gated.text


def test_with_a_base_only_the_change_counts(changed, tmp_path):
    ran = changed.cli("analyze", "report", "--base=main", "--format=json", f"--output={tmp_path}/o")
    assert (ran.code, [mutant["line"] for mutant in ran.json["mutants"]]) == (1, [3])


def test_the_threshold_and_the_waiver(analysis):
    assert analysis(threshold=Decimal(50)).verdict == "passed"
    assert analysis(threshold=Decimal(51), informational=True).verdict == "waived"


@pytest.mark.parametrize("given", [{}, {"base": "main"}])
def test_ignore_comments_apply(changed, analysis, given):
    source = NEW.replace("10;", "10; // mutant-killer: ignore a rough bound")
    changed.write("src/range.js", source).write("report", js_report(source))
    assert analysis(**given).mutants[-1].reason == "a rough bound"


def test_include_and_exclude(changed, analysis):
    changed.write("report2", pitest_xml(pitest_mutant(4))).write("scripts/a.js", "a()")

    def paths(**given):
        return {mutant.path for mutant in analysis("report", "report2", **given).mutants}

    assert paths(exclude=("*.js",)) == paths(include=("core/",)) == {JAVA}
    assert paths(include=("scripts/",)) == {JAVA, "src/range.js"}
    with pytest.raises(InputError, match="leave none"):
        paths(exclude=("*",))


@pytest.mark.parametrize(
    ("report", "why"),
    [
        (js_report(f"{NEW}// more\n"), "stale"),
        (js_report(status="Pending"), "did not finish"),
        (pitest_xml(pitest_mutant(4, "RUN_ERROR")), "crashed on every mutant"),
    ],
    ids=["stale", "unfinished", "crashed"],
)
def test_a_doubtful_report_is_shown_but_passes_no_gate(changed, analysis, tmp_path, report, why):
    changed.write("report", report)
    assert why in analysis(output="shown").notes[0]
    analysis(tmp_path / "shown")
    for path in ("report", tmp_path / "shown"):
        with pytest.raises(ExplainedError, match=why):
            analysis(path, threshold=Decimal(0), informational=True)
        assert not (tmp_path / "out/result.json").exists()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/new.js", "export const twice = (n) => n * 2;\n"),
        ("src/new.js", 'export const NAME = "x";\n'),
        (JAVA, CALC.replace("}\n}", "}\n  int one() {\n    return 1;\n  }\n}")),
        ("core/src/main/java/demo/Job.java", "class Job {\n  void run() {\n    save();\n  }\n}\n"),
    ],
)
def test_changed_code_that_no_report_covers_is_an_error(changed, analysis, path, text):
    changed.write("report2", pitest_xml(pitest_mutant(4))).write(path, text)
    with pytest.raises(InputError, match=f"do not cover the changed code at {path}"):
        analysis("report", "report2", base="main")
    assert analysis("report", "report2", base="main", exclude=(path,)).counts.survived == 1


def test_a_change_that_stryker_skipped_is_not_covered(changed, analysis):
    changed.write("report", js_report(status="Ignored", statusReason="Removed by since filter"))
    with pytest.raises(InputError, match=r"src/range\.js:3"):
        analysis(base="main")


def test_files_with_nothing_to_mutate_are_listed_and_fail_nothing(changed, analysis):
    shape = "core/src/main/java/demo/Shape.java"
    changed.write(
        shape, "package demo;\ninterface Shape {\n  /** a * b */\n  int area(int a);\n}\n"
    )
    changed.write("src/index.js", 'export * from "./range.js";\n').write(
        "src/a.test.js", "a(1 + 1)"
    )
    changed.write("report", js_report(status="Killed"))
    changed.write("report2", pitest_xml(pitest_mutant(4)))
    oops = "core/src/main/java/demo/Oops.java"
    changed.write(oops, "class Oops extends Error {\n  Oops(String s) {\n    super(s);\n  }\n}\n")
    result = analysis("report", "report2", base="main")
    assert result.verdict == "passed"
    assert result.files == tuple(
        FileNote(p, "not in the reports") for p in (oops, shape, "src/index.js")
    )


def test_a_function_whose_mutants_do_not_compile_is_named(changed, analysis):
    source = f"{NEW}function other(n) {{ return n > 5; }}\n"
    mutants = [
        stryker_mutant(source, "n < 0", "n <= 0"),
        stryker_mutant(source, "n > 5", "n >= 5", "CompileError"),
    ]
    changed.write("report", stryker_json({"src/other.js": (source, mutants)}))
    assert "`other`" in analysis().files[0].reason


def test_our_own_results_merge_with_the_report_that_they_came_from(analysis, tmp_path):
    first = analysis(output="first", base="main")
    assert analysis(tmp_path / "first", base="main") == first
    assert analysis(tmp_path / "first", "report").mutants == analysis().mutants


def test_a_result_of_another_commit_passes_no_gate(changed, analysis, tmp_path):
    analysis(output="first", base="main")
    changed.git("switch", "-qc", "topic")
    changed.commit()
    analysis(output="second", base="main")
    with pytest.raises(InputError, match="A result is stale"):
        analysis(tmp_path / "first", base="main")
    with pytest.raises(InputError, match="different commits"):
        analysis(tmp_path / "first", tmp_path / "second", threshold=Decimal(0))


def test_a_gate_on_another_project_does_not_cover_this_one(changed, analysis, tmp_path):
    head = changed.git("rev-parse", "HEAD")
    note = FileNote("src/range.js", "outside `project`")
    save_result(Result((), Decimal(80), (note,), base=head, commit=head), tmp_path)
    with pytest.raises(InputError, match="do not cover"):
        analysis(tmp_path / "result.json", base="main")
    assert analysis(tmp_path / "result.json", "report").files == ()


@pytest.mark.parametrize(
    "member",
    [
        "int one() {\n    return 1; // mutant-killer: ignore in excludedMethods\n  }",
        "static {\n    if (isOn()) load();\n  }",
        "record Age(int n) {\n    Age {\n      if (n < 0) throw new Error();\n    }\n  }",
    ],
)
def test_code_that_pitest_is_known_to_skip_has_no_score(changed, analysis, member):
    changed.write("src/range.js", OLD).write(JAVA, CALC.replace("}\n}", f"}}\n  {member}\n}}"))
    changed.write("report", pitest_xml(pitest_mutant(4)))
    result = analysis(base="main")
    assert (result.counts.score, result.files[0].reason) == (
        None,
        "no mutants on the changed lines",
    )


def test_the_base_in_the_settings_file_does_not_empty_a_gate_on_everything(changed):
    changed.write(".mutant-killer.yml", "base: main\n").commit()
    ran = changed.cli("analyze", "report", "--threshold=80", "--format=json")
    assert (ran.code, ran.json["score"]) == (1, 50)


def test_ignoring_one_crashed_mutant_does_not_excuse_the_others(changed, analysis):
    source = "a < 0; // mutant-killer: ignore\nb < 0;\n"
    mutants = [stryker_mutant(source, f"{n} < 0", "true", "RuntimeError") for n in "ab"]
    mutants.append(stryker_mutant(source, "a < 0", "false"))
    changed.write("src/range.js", source)
    changed.write("report", stryker_json({"src/range.js": (source, mutants)}))
    with pytest.raises(ToolError, match="crashed on every mutant"):
        analysis(threshold=Decimal(80))


def test_a_result_of_an_earlier_commit_passes_no_gate(changed, analysis, tmp_path):
    earlier = changed.git("rev-parse", "HEAD")
    save_result(Result((), Decimal(80), base=earlier, commit=earlier), tmp_path)
    changed.commit()
    assert "It can pass no gate." in analysis(tmp_path / "result.json").notes[0]
    with pytest.raises(InputError, match="is checked out"):
        analysis(tmp_path / "result.json", threshold=Decimal(80))
