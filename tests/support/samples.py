"""A small test file in each language, and drafts that fit it."""

from mutant_killer.core.writing import Draft

JAVA = '''\
package shop;

import static org.junit.jupiter.api.Assertions.*;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CartTest {
  private final Cart cart = new Cart();

  @Test
  void adds() {
    // a sum
    assertEquals(3, total(1, 2));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 4"})
  void squares(int a, int b) {
    assertEquals(b, cart.square(a));
  }

  @ParameterizedTest
  @CsvSource(textBlock = """
      1, 2
      2, 4
      """)
  void doubles(int a, int b) {
    assertEquals(b, cart.twice(a));
  }

  @ParameterizedTest
  @MethodSource
  void halves(int a, int b) {
    assertEquals(b, cart.half(a));
  }

  static Stream<Arguments> halves() {
    return Stream.of(
        Arguments.of(2, 1),
        Arguments.of(4, 2) // even
    );
  }

  @Nested
  class Empty {
    @Test
    void isFree() {
      assertEquals(0, cart.price());
    }
  }
}
'''
JAVASCRIPT = """\
import { describe, expect, it } from 'vitest'
import { add } from '../src/cart.js'

const cart = new Cart()
const cases = [
  [1, 1],
  [2, 4],
]

describe('cart', () => {
  it('adds', () => {
    expect(add(1, 2)).toBe(3)
  })

  it.each([[1, 2], [2, 4]])('doubles %i', (a, b) => {
    expect(twice(a)).toBe(b)
  })

  it.each`
    a    | b
    ${2} | ${1}
  `('halves $a', ({ a, b }) => {
    expect(half(a)).toBe(b)
  })

  for (const [a, b] of cases) {
    it(`squares ${a}`, () => {
      expect(cart.square(a)).toBe(b)
    })
  }
})
"""
KOTLIN = """\
package shop

import kotlin.test.Test
import kotlin.test.assertEquals

@SpringBootTest
@ExtendWith(Slow::class)
class CartTest {
    private val cart = Cart()

    // a sum
    @Test
    fun `adds up`() {
        assertEquals(3, cart.add(1, 2))
    }

    @ParameterizedTest
    @CsvSource("1, 1", "2, 4")
    fun squares(a: Int, b: Int) = assertEquals(b, cart.square(a))

    @ParameterizedTest
    @MethodSource("pairs")
    fun halves(a: Int, b: Int) {
        assertEquals(b, cart.half(a))
    }

    companion object {
        @JvmStatic
        fun pairs() = listOf(
            Arguments.of(2, 1),
        )
    }
}
"""
CSHARP = """\
using Xunit;

namespace Shop
{
\tpublic class CartTests
\t{
\t\t[Theory]
\t\t[InlineData(1, 1)]
\t\tpublic void Squares(int a, int b)
\t\t{
\t\t\tAssert.Equal(b, Cart.Square(a));
\t\t}
\t}
}
"""
PYTHON = '''\
"""The cart."""

import pytest

from shop.cart import add


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 4)])
def test_squares(cart, a, b):
    with cart:
        cart.open()
        assert add(a, a) == b


class TestEmpty:
    def test_is_free(self):
        assert add(0, 0) == 0


if __name__ == "__main__":
    pytest.main()
'''

FILES = {
    "CartTest.java": JAVA,
    "cart.test.ts": JAVASCRIPT,
    "CartTest.kt": KOTLIN,
    "CartTests.cs": CSHARP,
    "test_cart.py": PYTHON,
}
ROWS = [
    ("CartTest.java", "squares", '"3, 9"'),
    ("CartTest.java", "doubles", "3, 6"),
    ("CartTest.java", "halves", "Arguments.of(6, 3),"),
    ("cart.test.ts", "doubles %i", "[3, 6]"),
    ("cart.test.ts", "halves $a", "${4} | ${2}"),
    ("cart.test.ts", "squares ${a}", "[3, 9]"),
    ("CartTest.kt", "squares", '"3, 9"'),
    ("CartTest.kt", "halves", "Arguments.of(6, 3)"),
    ("CartTests.cs", "Squares", "[InlineData(3, 9)]"),
    ("test_cart.py", "test_squares", "(3, 9)"),
]
_TESTS = {
    "CartTest.java": (
        "// why\n@Test\nvoid NAME() {\n    assertTrue(NAME_help());\n}\n\n"
        "private boolean NAME_help() {\n    return NAME_lib.ok();\n}",
        "import lib.NAME_lib;",
    ),
    "cart.test.ts": (
        "const NAME_help = () => NAME_lib()\n\n"
        "// why\nit('NAME', () => {\n    expect(NAME_help()).toBe(1)\n})",
        "import { NAME_lib } from '../src/cart'",
    ),
    "CartTest.kt": (
        "// why\n@Test\nfun `NAME`() {\n  assertEquals(1, NAME_lib())\n}",
        "import lib.NAME_lib",
    ),
    "CartTests.cs": (
        "[Fact]\npublic void NAME()\n{\n    Assert.True(NAME_lib.Ok());\n}",
        "using NAME_lib = Lib.NAME;",
    ),
    "test_cart.py": (
        "# why\ndef test_NAME():\n  assert NAME_lib()",
        "from shop.cart import NAME_lib",
    ),
}


def sound_draft(path, name):
    code, imports = (part.replace("NAME", name) for part in _TESTS[path])
    return Draft(code, imports)
