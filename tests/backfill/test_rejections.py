"""Each way in which a test can fall short of proof, against the real tools."""

import pytest

from support.anthropic_server import AnthropicServer, answer
from support.examples import (
    ADDS,
    AGE_TEST,
    AT_18,
    AT_18_IN_PLACE,
    CALCULATOR_TEST,
    IS_ADULT_AT_18,
    SUM_IS_5,
    age,
    age_test,
    calculator,
    calculator_test,
)

pytestmark = pytest.mark.slow

FS = 'import fs from "node:fs";'


def backfill(repo, *rounds):
    """The model's feedback after each round of drafts, and the one test file that results."""
    with AnthropicServer([answer(*drafts) for drafts in rounds]) as claude:
        ran = repo.cli(
            "backfill", "--dry-run", "--format=json", "--threshold=100", env=claude.environment
        )
    assert ran.code == 0, ran
    assert repo.git("status", "--porcelain") == ""
    told = "\n\n".join(request.last for request in claude.requests[1:])
    reasons = dict(part.split("\n", 1) for part in told.split("Rejected: ")[1:])
    (proposal,) = ran.json["proposals"]
    (edit,) = proposal["edits"]
    return reasons, edit["after"], [test["name"] for test in proposal["tests"]]


def assert_reasons(reasons, expected):
    wrong = {
        name: reasons.get(name) for name in expected if expected[name] not in reasons.get(name, "")
    }
    assert wrong == {}


def test_javascript_tests_that_prove_nothing_are_rejected(repo, tmp_path):
    coin = str(tmp_path / "coin")
    flips = f"fs.appendFileSync({coin!r}, 'x'); expect(fs.statSync({coin!r}).size % 2).toBe(1);"
    counts = "isAdult(18); globalThis.n = (globalThis.n ?? 0) + 1; expect(globalThis.n).toBe(1);"
    rewrites = "fs.appendFileSync(['src', 'age' + '.j' + 's'].join('/'), '\\n');"
    skipped = age_test("is skipped", IS_ADULT_AT_18)
    skipped["code"] = skipped["code"].replace("it(", "it.skip(")

    reasons, text, names = backfill(
        age(repo),
        [
            age_test("fails", "expect(isAdult(18)).toBe(false);"),
            age_test("asserts nothing", "isAdult(18);"),
            age_test("kills nothing", "expect(isAdult(40)).toBe(true);"),
            age_test("reads the source", 'expect(isAdult.toString()).toContain(">=");'),
            age_test("has bad syntax", "expect(isAdult(18)).toBe(;"),
            skipped,
        ],
        [
            age_test("is flaky", f"{flips} {IS_ADULT_AT_18}", imports=FS),
            age_test("fails its second run", counts),
            age_test("edits the source", f"{IS_ADULT_AT_18} {rewrites}", imports=FS),
        ],
        [AT_18],
    )

    assert_reasons(
        reasons,
        {
            "fails": "fails on the unmutated code",
            "asserts nothing": "assert",
            "kills nothing": "kills no mutant",
            "reads the source": "source",
            "Draft 5": "",
            "is skipped": "skip",
            "is flaky": "",
            "fails its second run": "twice in one process",
            "edits the source": "changes src/age.js",
        },
    )
    assert {"Draft 5", "is flaky"} <= reasons.keys()
    assert names == ["accepts someone of 18"]
    assert text == repo.read(AGE_TEST).removesuffix("});\n") + AT_18_IN_PLACE + "});\n"


def test_java_tests_that_prove_nothing_are_rejected(repo):
    counter = "private static int runs;\n\n"
    reasons, text, names = backfill(
        calculator(repo),
        [
            calculator_test("doesNotCompile", "assertEquals(5, calculator.plus(2, 3));"),
            calculator_test(
                "failsItsSecondRun", "calculator.add(1, 1); assertEquals(1, ++runs);", counter
            ),
            calculator_test("isDisabled", SUM_IS_5, "@org.junit.jupiter.api.Disabled\n"),
            calculator_test(
                "skipsItself",
                f"assumeTrue(calculator.add(0, 0) > 0); {SUM_IS_5}",
                imports="import static org.junit.jupiter.api.Assumptions.assumeTrue;",
            ),
        ],
        [
            calculator_test("hangs", f"Thread.sleep(Long.MAX_VALUE); {SUM_IS_5}"),
            calculator_test("exits", f"System.exit(0); {SUM_IS_5}"),
        ],
        [ADDS],
    )

    assert_reasons(
        reasons,
        {
            "doesNotCompile": "cannot find symbol",
            "failsItsSecondRun": "twice in one process",
            "isDisabled": "skip",
            "skipsItself": "skip",
            "hangs": "does not compile or run",
            "exits": "does not compile or run",
        },
    )
    assert names == ["addsTwoNumbers"]
    assert text.count("@Test") == repo.read(CALCULATOR_TEST).count("@Test") + 1
    assert "runs" not in text


def test_a_test_that_breaks_one_in_another_file_is_dropped_and_the_rest_kept(repo):
    calculator(repo).write(
        "src/test/java/calculator/ZoneTest.java",
        """package calculator;

class ZoneTest {
    @org.junit.jupiter.api.Test
    void hasNoZone() {
        org.junit.jupiter.api.Assertions.assertNull(System.getProperty("zone"));
    }
}
""",
    )
    repo.write(
        "src/test/resources/junit-platform.properties",
        "junit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$ClassName\n",
    ).commit()
    pollutes = calculator_test("pollutes", f'System.setProperty("zone", "x"); {SUM_IS_5}')["code"]
    sound = calculator_test("sums", SUM_IS_5)["code"]
    repo.edit(
        CALCULATOR_TEST,
        "    @Test\n    void subtracts",
        f"{pollutes}\n{sound}\n    @Test\n    void subtracts",
    )

    ran = repo.cli("verify", "--format=json")

    tests = {test["name"]: test for test in ran.json["tests"]}
    assert ran.code == 1
    assert "hasNoZone" in tests["pollutes"]["reason"]
    assert tests["sums"]["proven"]
    assert [mutant["line"] for mutant in tests["sums"]["kills"]] == [6, 6]
