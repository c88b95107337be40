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
