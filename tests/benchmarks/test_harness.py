import json
import sys

from support.repo import ROOT, run

COMMAND = [sys.executable, "-m", "benchmarks"]
PACKAGE = json.dumps({"scripts": {"test": "node --test"}})
SOURCE = "export function f(a) {\n  // Doubles.\n  return a * 2;\n}\n"


def test_the_rule_takes_the_newest_small_changes_of_code_whose_tests_pass(repo, tmp_path):
    repo.write("package.json", PACKAGE).write("src/f.js", SOURCE).commit()
    repo.edit("src/f.js", "a * 2", "a * 3").commit()
    second = repo.edit("src/f.js", "a * 3", "a * 4").commit()
    repo.edit("src/f.js", "a * 4", "broken").commit()
    first = repo.edit("src/f.js", "broken", "a * 5").commit()
    repo.edit("src/f.js", "Doubles", "Multiplies").commit("Only a comment")
    repo.edit("src/f.js", "  return", "    return").commit("Only spaces")
    repo.write("test/f.test.js", SOURCE).commit("Only a test")
    repo.edit("src/f.js", "{\n", "{\n" + "  a++;\n" * 61).commit("Too large")

    work = tmp_path / "work"
    test = "! grep -q broken src/f.js"
    ran = run([*COMMAND, work, "choose", repo.root, "--count=2", "--test", test], ROOT)

    assert ran.code == 0, ran
    ranks = {f.stem[-8:]: json.loads(f.read_text())["rank"] for f in work.glob("cases/*.json")}
    assert ranks == {first[:8]: 1, second[:8]: 2}


def test_the_means_take_the_latest_rows_and_a_fault_fails_the_run(tmp_path):
    rows = [
        {"case": "a", "baseline": 100},
        {"case": "a", "baseline": 2},
        {"case": "b", "baseline": 8, "capped": True},
        {"case": "empty", "baseline": 50, "mutants": 0},
        {"case": "wrong", "baseline": 50, "faults": ["A verdict differs."]},
    ]
    lines = (json.dumps({"part": "gate", "group": "main", "ours": 1} | row) for row in rows)
    (tmp_path / "results.jsonl").write_text("\n".join(lines))

    ran = run([*COMMAND, tmp_path, "tables"], ROOT)

    assert "| gate | main | 2 | >4.00x | 2.00x (a) |" in ran.out
    assert (ran.code, ran.err) == (1, "Failed: gate wrong\n")


def test_a_differing_or_missing_mutant_is_a_fault(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.verdicts import differences

    def faults(ours, theirs, **options):
        sides = ({("f.js", name): said for name, said in side.items()} for side in (ours, theirs))
        return len(differences(*sides, **options))

    assert faults({"a": "caught"}, {"a": "caught"}) == 0
    assert faults({"a": "caught"}, {"a": "survived"}, may_lack=True) == 1
    assert faults({"a": "caught"}, {}) == 1
    assert faults({"a": "caught"}, {}, may_lack=True) == 0
    assert faults({}, {"a": "caught"}, may_lack=True) == 1
    assert faults({"a": "caught"}, {"a": "pending"}) == 0
    assert faults({}, {"a": "pending"}) == 1
