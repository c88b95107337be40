from functools import cache

CURRENCY = "EUR"


def doubled(amount):
    return amount + amount


FREE_FROM = doubled(25)


def shipping(total):
    if total >= FREE_FROM:
        return 0
    if total < 0:
        return -total
    return 5


def padding(width):
    while width > 0:
        width -= 2
    return width


def deposit():
    return 15


@cache
def bottle_price():
    return deposit()
