import pytest

from support.dotnet import Dotnet
from support.examples import AGE_TEST, AT_18, age
from support.repo import EXAMPLES

END = "  });\n});\n"


def add_test(repo):
    return repo.edit(AGE_TEST, END, f"  }});\n{AT_18['code']}\n}});\n")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("src/age.js", ">= 18", "> 17"),
        ("package.json", "vitest run", "true"),
        (AGE_TEST, "isAdult(10)", "isAdult(17)"),
        (AGE_TEST, 'it("refuses', 'it.skip("refuses'),
    ],
)
def test_a_change_that_does_more_than_add_tests_proves_nothing(repo, path, old, new):
    repo.copy(EXAMPLES / "js-age").commit()
    ran = add_test(repo).edit(path, old, new).cli("verify", "--format=json")
    assert ran.code == 1
    assert [(test["path"], test["proven"]) for test in ran.json["tests"]] == [(path, False)]


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (".mocharc.json", '{"grep": "someone of 18"}', "Only test files"),
        (
            "test/helpers.js",
            'import fs from "node:fs";\n'
            'export const code = () => fs.readFileSync("src/age.js", "utf8");\n',
            "reads source",
        ),
    ],
)
def test_another_new_file_cannot_do_what_a_test_may_not(repo, path, text, reason):
    repo.copy(EXAMPLES / "js-age").commit()
    (test,) = add_test(repo).write(path, text).cli("verify", "--format=json").json["tests"]
    assert (test["path"], test["proven"]) == (path, False)
    assert reason in test["reason"]


@pytest.mark.slow
def test_what_one_candidate_writes_helps_neither_itself_nor_the_next(repo):
    age(repo).write(".gitignore", "node_modules\ntmp/\n").write("test/limit.txt", "30").commit()
    repo.write("test/ages.js", "export const ofAge = () => 18;\n")
    bodies = {
        "records": 'fs.existsSync("seen") || fs.writeFileSync("seen", String(isAdult(18)));'
        'expect(String(isAdult(18))).toBe(read("seen"));',
        "alters data": 'fs.writeFileSync("test/limit.txt", "18"); expect(isAdult(18)).toBe(true);',
        "leaves": 'fs.mkdirSync("tmp", { recursive: true }); fs.writeFileSync("tmp/n", "18");'
        "expect(isAdult(18)).toBe(false);",
        "leans": 'expect(isAdult(Number(read("tmp/n")))).toBe(true);',
        "is sound": 'expect([read("test/limit.txt"), isAdult(ofAge())]).toEqual(["30", true]);',
    }
    repo.write(
        "test/more.test.js",
        'import fs from "node:fs";\nimport { expect, it } from "vitest";\n'
        'import { isAdult } from "../src/age.js";\nimport { ofAge } from "./ages.js";\n\n'
        'const read = (path) => fs.readFileSync(path, "utf8");\n'
        + "".join(f'\nit("{name}", () => {{\n  {body}\n}});\n' for name, body in bodies.items()),
    )

    ran = repo.cli("verify", "--format=json", "--include=src/age.js")

    reasons = {test["name"]: test["reason"] for test in ran.json["tests"]}
    assert [name for name in reasons if not reasons[name]] == ["is sound"], reasons
    assert "writes seen" in reasons["records"]
    assert "writes test/limit.txt" in reasons["alters data"]
    assert "ENOENT" in reasons["leans"]


def test_no_added_test_is_an_error_not_a_pass(repo):
    repo.copy(EXAMPLES / "js-age").commit()
    ran = repo.write("README.md", "Words\n").cli("verify")
    assert ran.code == 2
    assert "adds no test" in ran.err


@pytest.mark.slow
def test_a_new_test_file_is_proven_on_source_that_it_reaches_but_does_not_name(repo):
    age(repo).write("src/index.js", 'export { isAdult as mayVote } from "./age.js";\n').commit()
    repo.write(
        "test/voting.test.js",
        """import { expect, it } from "vitest";
import { mayVote } from "../src/index.js";

it("lets someone of 18 vote", () => {
  expect(mayVote(18)).toBe(true);
});
""",
    )
    status = repo.status()

    ran = repo.cli("verify")

    assert ran.code == 0, ran
    assert "kills src/age.js:2: `>=` became `>`" in ran.text
    assert repo.status() == status


@pytest.mark.slow
def test_a_row_gets_no_credit_for_the_row_beside_it(repo, tmp_path):
    dotnet = Dotnet.install(tmp_path / "dotnet")
    repo.copy(EXAMPLES / "csharp-rating").commit()
    last = '    [InlineData(9, "high")]\n'
    rows = (
        '    [InlineData(8, "high")]\n    [InlineData(1, "low")]\n    [InlineData(4, "middle")]\n'
    )
    repo.edit("tests/Ratings.Tests/RatingTests.cs", last, last + rows)

    ran = repo.cli("verify", "--format=json", env=dotnet.env())

    assert ran.code == 1, ran
    assert sorted(len(test["kills"]) for test in ran.json["tests"]) == [0, 1, 1]
