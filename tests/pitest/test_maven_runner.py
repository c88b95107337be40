"""The requests that prove a test, on real Maven builds."""

import pytest

from mutant_killer.core.engine import Outcome, Selection
from mutant_killer.core.mutant import Status
from support.maven import whole
from support.site import started

pytestmark = pytest.mark.slow

AGE = "src/main/java/shop/Age.java"
AGE_TEST = "src/test/java/shop/AgeTest.java"
AT_18 = "@Test public void eighteenIsAdult() { assertTrue(age.isAdult(18)); }"


def add(file, code):
    file.write_text(f"{file.read_text().rstrip().removesuffix('}')}\n{code}\n}}\n")


def named(run, word):
    return [case for case in run.cases if word in case.name]


def survivors(run):
    return tuple(mutant for mutant in run.mutants if mutant.status is Status.SURVIVED)


@pytest.mark.parametrize("module", ["junit4", "junit6", "testng"])
def test_a_new_test_is_run_and_named_as_the_killer(repo, module):
    repo.copy("maven-frameworks").commit()
    source, test = f"{module}/{AGE}", f"{module}/{AGE_TEST}"
    with started(repo, "pitest") as (runner, root):
        only = survivors(runner.mutate(whole(source)))
        add(root / test, AT_18)
        run = runner.run_tests([test])
        assert ([case.outcome for case in run.cases], run.fault) == ([Outcome.PASSED] * 3, "")
        (new,) = named(run, "eighteenIsAdult")
        for isolated in (False, True):
            request = whole(source, only=only, tests=Selection((test,)), isolated=isolated)
            (mutant,) = runner.mutate(request).mutants
            assert (mutant.handle, mutant.killed_by) == (only[0].handle, (new.name,))
        assert any(module[:5] in library for library in runner.test_libraries(test))


def test_test_files_come_and_go_without_maven(repo, tmp_path):
    repo.copy("maven-reactor").commit()
    source, test = f"core/{AGE}", f"core-tests/{AGE_TEST}"
    other = "core-tests/src/test/java/shop/OtherTest.java"
    with started(repo, "pitest", output=str(tmp_path / "out")) as (runner, root):
        only = survivors(runner.mutate(whole(source)))
        original = (root / test).read_text()

        def run_with(code, timeout=None):
            (root / test).write_text(original)
            add(root / test, code)
            return runner.run_tests([test], timeout)

        assert "cannot find symbol" in run_with("@Test void a() { missing(); }").fault
        assert "exited with 0" in run_with("@Test void a() { System.exit(0); }").fault
        assert "in time" in run_with("@Test void a() { for (;;) {} }", timeout=2).fault
        run = run_with(
            '@Test void red() { assertTrue(false, "on purpose"); }'
            " @Test @org.junit.jupiter.api.Disabled void off() {}"
        )
        assert named(run, "off()")[0].outcome is Outcome.SKIPPED
        assert "on purpose" in named(run, "red()")[0].message

        run_with("static int n; @Test void a() { new Age().isAdult(1); assertTrue(++n == 1); }")
        request = whole(source, only=only, tests=Selection((test,)), isolated=True)
        assert [m.status for m in runner.mutate(request).mutants] == [Status.SURVIVED]

        (root / test).write_text(original)
        (root / other).write_text(
            original.replace("AgeTest", "OtherTest").replace("Ages.grownUp()", "18")
        )
        assert len(runner.run_suite([test]).cases) == 2
        request = whole(source, only=only, tests=Selection((test,)))
        assert [m.status for m in runner.mutate(request).mutants] == [Status.SURVIVED]
        assert not survivors(runner.mutate(whole(source)))
        (root / other).unlink()
        assert len(runner.run_suite([test]).cases) == 1
    assert (tmp_path / "out/tools.log").read_text().count(" test  # in ") == 1


def test_spring_boot_with_mockito_and_lombok(repo):
    repo.copy("maven-spring-boot").commit()
    door, test = "src/main/java/shop/Door.java", "src/test/java/shop/DoorTest.java"
    with started(repo, "pitest") as (runner, root):
        run = runner.mutate(whole(door, "src/main/java/shop/Customer.java"))
        scored = [m for m in run.mutants if m.status is not Status.IGNORED]
        assert sorted((m.path, m.status) for m in scored) == [
            (door, Status.KILLED),
            (door, Status.KILLED),
            (door, Status.SURVIVED),
        ]
        (root / test).write_text(repo.read(test).replace("30", "18"))
        assert [case.outcome for case in runner.run_tests([test]).cases] == [Outcome.PASSED]


def test_kotlin_is_mapped_by_its_package_and_recompiled_by_maven(repo):
    repo.copy("maven-kotlin").commit()
    source, test = "src/main/kotlin/data/People.kt", "src/test/kotlin/data/PeopleTest.kt"
    with started(repo, "pitest") as (runner, root):
        run = runner.mutate(whole(source))
        assert {m.path for m in run.mutants} == {source}
        assert [(m.line, m.mutator) for m in run.mutants if m.uncaught] == [
            (6, "ConditionalsBoundaryMutator")
        ]
        (root / test).write_text(repo.read(test).replace("30", "18"))
        request = whole(source, only=survivors(run), tests=Selection((test,)))
        (mutant,) = runner.mutate(request).mutants
        assert "counts the adults" in mutant.killed_by[0]


def test_classes_that_a_failed_build_deleted_come_back(repo):
    repo.copy("maven-statements").commit()
    test, other = "src/test/java/com/example/CartTest.java", "src/test/java/OtherTest.java"
    with started(repo, "pitest") as (runner, root):
        cases = runner.run_suite([test]).cases
        # With a file that is not Java among the changes, Maven compiles.
        (root / "src/test/data.txt").write_text("")
        (root / other).write_text("class OtherTest extends Missing {}")
        assert "cannot find symbol" in runner.run_tests([other]).fault
        (root / other).unlink()
        (root / "src/test/data.txt").unlink()
        assert (runner.run_suite([test]).cases, len(cases)) == (cases, 6)
