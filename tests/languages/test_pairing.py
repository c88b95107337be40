import pytest

from mutant_killer.languages.pairing import find_test_file

MAIN, TEST = "src/main/java/shop", "src/test/java/shop"


def junit(body="", package="shop"):
    return f"package {package};\nclass T {{ @Test void t() {{ {body} }} }}"


def spec(*lines):
    return "\n".join([*lines, "it('t', f)"])


def pair(source, tests, module="", text="package shop;\nexport function total() {}"):
    files = tests if isinstance(tests, dict) else dict.fromkeys(tests, spec())
    return find_test_file(source, module, files, {source: text, **files}.__getitem__)


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (
            f"{MAIN}/Cart.java",
            {f"{TEST}/CartTest.java": junit()},
            {f"{TEST}/a/CartTest.java": junit("Cart", "shop.a"), f"{TEST}/A.java": junit("Cart")},
        ),
        (
            f"{MAIN}/Cart.java",
            {f"{TEST}/TillTest.kt": junit("Cart Cart")},
            {
                f"{TEST}/AisleTest.java": junit("Cart"),
                f"{TEST}/CartIT.java": junit("Cart Cart Cart"),
                f"{TEST}/BillTest.java": junit("@Mock Cart a; Cart Cart"),
            },
        ),
        (
            "src/a/util.ts",
            {"test/utilities.test.ts": spec("import { x } from '../src/a/util.js'")},
            {"test/util.test.ts": spec("import { x } from '../src/b/util'")},
        ),
        ("src/cart/index.js", {"test/cart.js": spec()}, {"test/a/index.js": spec()}),
        ("src/UserCard.vue", {"src/__tests__/user-card.spec.ts": spec()}, {}),
        (
            "src/sum.ts",
            {"test/money.test.ts": spec("import { total } from '../src'")},
            {"test/a.test.ts": spec("import { total } from '../src/sum'", "vi.mock('../src/sum')")},
        ),
        (
            "shop/a/cart.py",
            {"tests/test_till.py": "from shop.a import (\n  cart,\n)\ndef test_t(): pass"},
            {"tests/test_cart.py": "from shop.b.cart import add\ndef test_t(): pass"},
        ),
    ],
)
def test_the_existing_test_file_is_found(source, right, wrong):
    assert [pair(source, right | wrong)] == list(right)


def test_tests_in_a_sibling_module_are_found():
    tests = {f"checks/{TEST}/TillTest.java": junit("Cart")}
    assert [pair(f"core/{MAIN}/Cart.java", tests, "core")] == list(tests)
    tests = {"Shop.Tests/CartTests.cs": "[Fact] void T() { new Cart(); }"}
    assert [pair("Shop/Cart.cs", tests, "Shop")] == list(tests)


@pytest.mark.parametrize(
    ("source", "tests", "expected"),
    [
        (f"{MAIN}/Cart.java", [], f"{TEST}/CartTest.java"),
        (f"{MAIN}/Cart.java", [f"{TEST}/ATests.java"], f"{TEST}/CartTests.java"),
        ("src/main/kotlin/Cart.kt", [], "src/test/kotlin/shop/CartTest.kt"),
        ("src/a/cart.js", [], "test/cart.test.js"),
        ("lib/a/cart.js", ["test/till.js"], "test/cart.js"),
        ("lib/cart.js", ["checks/till.spec.js"], "checks/cart.spec.js"),
        ("shop/a/cart.js", ["shop/b/till.spec.js"], "shop/a/cart.spec.js"),
        ("shop/cart.js", ["bank/a.spec.js", "post/b.spec.js"], "shop/cart.spec.js"),
        ("shop/cart.py", ["testing/test_till.py"], "testing/test_cart.py"),
        ("src/a/cart.ts", ["src/b/till.spec.ts"], "src/a/cart.spec.ts"),
        ("src/a/cart.ts", ["tests/b/till.test.js"], "tests/a/cart.test.js"),
        ("src/a/Cart.tsx", ["src/b/__tests__/B.test.tsx"], "src/a/__tests__/Cart.test.tsx"),
        ("src/Cart.svelte", ["src/till.test.ts"], "src/Cart.test.ts"),
        ("src/Cart.vue", [], "test/Cart.test.js"),
        ("shop/a/cart.py", ["tests/b/test_cart.py"], "tests/a/test_a_cart.py"),
    ],
)
def test_a_new_file_follows_the_project(source, tests, expected):
    assert pair(source, tests) == expected


def test_a_new_file_goes_into_its_own_module_or_test_project():
    assert pair("p/a/src/cart.ts", ["p/b/spec/b.spec.ts"], "p/a") == "p/a/spec/cart.spec.ts"
    tests = ["test/Bank.Tests/ATests.cs", "test/Shop.Tests/BTests.cs"]
    assert pair("src/Shop/A/Cart.cs", tests, "src/Shop") == "test/Shop.Tests/A/CartTests.cs"


def test_a_sibling_package_that_imports_the_source_by_name_holds_its_tests():
    tests = {
        "p/till/test/net.js": spec("require('@shop/rules').net(1)"),
        "p/app/test/a.js": spec("require('@other/rules').allow(1)"),
        "p/app/test/b.js": spec("require('net')"),
    }
    assert pair("p/rules/index.js", tests, "p/rules", "exports.net = f") == "p/till/test/net.js"


def test_a_module_with_no_tests_gets_its_new_file_in_its_test_module():
    tests = {f"{module}/{TEST}/TillTest.java": junit() for module in ("app", "core-tests")}
    assert pair(f"core/{MAIN}/Cart.java", tests, "core") == f"core-tests/{TEST}/CartTest.java"
    assert pair(f"web/{MAIN}/Cart.java", tests, "web") == f"web/{TEST}/CartTest.java"
