from difflib import ndiff

import pytest

from mutant_killer.core.errors import RejectedError
from mutant_killer.core.writing import Draft
from mutant_killer.languages.placement import place
from support.samples import FILES, JAVA, JAVASCRIPT, PYTHON, sound_draft

ONE = "it('is new', () => {\n  expect(one(two)).toBe(1)\n})"


def gained(before, after):
    return [line[2:] for line in ndiff(before.split("\n"), after.split("\n")) if line[0] == "+"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("CartTest.java", "  }\n\n  // why\n  @Test\n  void x() {\n    assertTrue(x_help());\n"),
        ("CartTest.java", "Stream;\nimport lib.x_lib;\nimport org."),
        ("cart.test.ts", "  it('x', () => {\n    expect(x_help()).toBe(1)\n  })\n})\n"),
        ("cart.test.ts", "import { add, x_lib } from '../src/cart.js'\n"),
        ("CartTest.kt", "        assertEquals(1, x_lib())\n    }\n\n    companion object"),
        ("CartTests.cs", "\t\t{\n\t\t\tAssert.True(x_lib.Ok());\n\t\t}\n\t}\n}\n"),
        ("test_cart.py", "== 0\n\n\n# why\ndef test_x():\n    assert x_lib()\n\n\nif __name__"),
    ],
)
def test_a_draft_joins_the_file_in_its_style(path, expected):
    assert expected in place(path, FILES[path], sound_draft(path, "x"))


@pytest.mark.parametrize("path", FILES)
def test_a_bom_line_ends_and_odd_bytes_are_kept(path):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n").replace("a sum", "a s\udcfcm")

    draft = sound_draft(path, "x")
    assert place(path, saved(FILES[path]), draft) == saved(place(path, FILES[path], draft))


def test_a_nested_class_is_found_and_a_text_block_is_left_alone():
    code = '@Test\nvoid x() {\n    assertEquals("""\n a\n   \n""", f());\n}'
    placed = place("CartTest.java", JAVA, Draft(code, container=("Empty",)))
    assert placed.endswith('      assertEquals("""\n a\n   \n""", f());\n    }\n  }\n}\n')


def test_a_python_method_goes_into_the_class_that_is_named():
    draft = Draft("    def test_x(self):\n        assert add(1, 0)", container=("TestEmpty",))
    assert "== 0\n\n    def test_x(self):\n        assert" in place("test_a.py", PYTHON, draft)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("describe('a', () => {})\n", "describe('a', () => {\n  it('x', f)\n})\n"),
        ("it('a', f)\nit('b', f) // b", "it('a', f)\nit('b', f) // b\nit('x', f)"),
    ],
)
def test_an_empty_block_opens_and_a_file_without_blank_lines_gains_none(before, after):
    assert place("a.test.js", before, Draft("it('x', f)")) == after


@pytest.mark.parametrize(
    ("path", "name", "rows", "lines"),
    [
        ("CartTest.java", "squares", '"3, 9",', ['  @CsvSource({"1, 1", "2, 4", "3, 9"})']),
        ("CartTest.java", "doubles", "3, 6\n4, 8", ["      3, 6", "      4, 8"]),
        (
            "CartTest.java",
            "halves",
            "of(0, 0) // zero",
            ["        Arguments.of(4, 2), // even", "        // zero", "        of(0, 0)"],
        ),
        ("cart.test.ts", "cases", "[3, 9],\n[4, 16]", ["  [3, 9],", "  [4, 16],"]),
        ("cart.test.ts", "halves $a", "${4} | ${2}", ["    ${4} | ${2}"]),
        ("CartTests.cs", "Squares", "[InlineData(3, 9)]", ["\t\t[InlineData(3, 9)]"]),
    ],
)
def test_rows_go_at_the_end_of_their_table(path, name, rows, lines):
    assert gained(FILES[path], place(path, FILES[path], Draft(rows, extends=name))) == lines


@pytest.mark.parametrize(
    ("existing", "imports", "merged"),
    [
        ("import { one } from 'a'", "import { one, two } from 'a'", "import { one, two } from 'a'"),
        ("import one from 'a'", "import one, { two } from 'a'", None),
        ("import type { T } from 'a'", "import { two } from 'a'", "+import { two } from 'a'"),
        (
            "import {\n  one,\n} from 'a'",
            "import {two} from 'a'",
            "import {\n  one,\n  two,\n} from 'a'",
        ),
        (
            "const { one } = require('a')",
            "import { two } from 'a'",
            "const { one, two } = require('a')",
        ),
        ("var one = require('node:a')", "const one = require('a')", "var one = require('node:a')"),
        ("import a from 'a'", "import { it, unused } from 'vitest'", "import a from 'a'"),
    ],
)
def test_imports_merge(existing, imports, merged):
    merged = (merged or "+import { two } from 'a'").replace("+", existing + "\n")
    placed = place("a.test.ts", f"{existing}\n\nit('a', f)\n", Draft(ONE, imports))
    assert placed.partition("\n\n")[0] == merged


def test_java_imports_that_are_there_or_under_a_wildcard_are_not_repeated():
    imports = """
        import org.junit.jupiter.api.Test;
        import static org.junit.jupiter.api.Assertions.assertThrows;
        import static org.mockito.Mockito.verify;"""
    lines = gained(JAVA, place("CartTest.java", JAVA, Draft("@Test void x() {}", imports)))
    assert [line for line in lines if "import" in line] == [imports.split("\n")[-1].strip()]


def test_a_first_import_goes_below_the_files_own_comment():
    placed = place("a.test.js", "// licence\nit('a', f)\n", Draft(f"import one from 'a'\n{ONE}"))
    assert placed.startswith("// licence\nimport one from 'a'\n\nit('a', f)\n\nit('is new'")


def test_a_comment_that_ends_a_python_test_stays_with_it():
    before = "def test_a():\n    assert f()\n    # end\n"
    assert place("test_a.py", before, Draft("def test_b(): pass")).startswith(before)


def test_a_new_file_is_the_draft():
    assert place("a.test.js", None, Draft(ONE)) == ONE + "\n"


@pytest.mark.parametrize(
    ("draft", "advice"),
    [
        (Draft(" "), "at least one test"),
        (Draft(ONE, container=("basket",)), r"It has: \['cart'\]"),
        (Draft("[1]", extends="adds"), "extend one of these: .*doubles %i"),
        (Draft("it('x', () => {"), "does not parse"),
        (Draft(ONE, "vi.mock('a')"), "not an import"),
        (Draft(ONE, "import { add } from 'other'"), "already imports `add`"),
    ],
)
def test_a_draft_that_cannot_be_placed_is_told_why(draft, advice):
    with pytest.raises(RejectedError, match=advice):
        place("cart.test.ts", JAVASCRIPT, draft)


def test_a_draft_that_would_continue_the_statement_before_it_is_told_so():
    with pytest.raises(RejectedError, match="starts with a bracket"):
        place("a.test.js", "it('a', f)\n", Draft("[1].forEach(f)"))


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(RejectedError, match="over 100 levels"):
        place("a.test.js", "describe('a', () => {" * 2000 + "})" * 2000, Draft(ONE))
