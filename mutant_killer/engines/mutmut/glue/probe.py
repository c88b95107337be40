"""Notes which statements run, in memory that pytest shares with every process that it starts."""

import mmap
import sys
from pathlib import Path

BY_TEST, BY_IMPORT = 1, 2

with Path(__file__).with_name("flags").open("r+b") as _file:
    flags = mmap.mmap(_file.fileno(), 0)


def reach(number: int) -> None:
    if not flags[number]:
        flags[number] = BY_IMPORT if _is_importing() else BY_TEST


def _is_importing() -> bool:
    """What an import leaves behind in pytest's own process, any later test may look at."""
    frame = sys._getframe() if "_pytest" in sys.modules else None
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None
