import pytest
from shop import prices


@pytest.mark.parametrize(("total", "cost"), [(10, 5), (80, 0)])
def test_shipping(total, cost):
    assert prices.shipping(total) == cost


def test_padding():
    assert prices.padding(4) == 0


def test_bottles_have_a_price():
    assert prices.bottle_price()


def test_the_price_of_a_bottle():
    assert prices.bottle_price() == 15
