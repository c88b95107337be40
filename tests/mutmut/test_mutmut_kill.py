import pytest

from support.anthropic_server import AnthropicServer, answer, draft

TEST = "def test_fifty_ships_free():\n    assert prices.shipping(50) == 0"


@pytest.mark.slow
def test_kill_takes_a_gate_from_failing_to_passing(shop, tmp_path):
    # An endless loop among the file's mutants would only cost time.
    shop.edit("src/shop/prices.py", "while width > 0:\n        width -= 2", "width = 0").commit()
    shop.edit("src/shop/prices.py", ">= FREE_FROM:", ">= FREE_FROM:  # changed")
    assert shop.gate("--output", tmp_path / "result").code == 1
    with AnthropicServer([answer(draft(TEST))]) as claude:
        ran = shop.cli("kill", tmp_path / "result", env=claude.environment)
    assert TEST in shop.read("tests/test_prices.py"), ran
    assert (ran.code, shop.gate().code) == (0, 0)
