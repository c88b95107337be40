import subprocess
import sys

from shop import prices


def test_change():
    command = [sys.executable, "-B", "-c", "from shop.till import main; main()", "10", "7"]
    assert subprocess.check_output(command, env={}, cwd="/") == b"3\n"


def test_free_shipping_starts_at_fifty():
    assert prices.FREE_FROM == 50
