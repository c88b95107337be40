"""Loading a JSON report, within limits."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mutant_killer.reports.report import LARGEST_JSON_BYTES, check_size, unreadable


def load_json(report: Path, shrink: Callable[[dict[str, Any]], Any]) -> Any:
    """`shrink` replaces each object as it is parsed, so the whole tree is never in memory."""
    check_size(report, LARGEST_JSON_BYTES)
    try:
        return json.loads(report.read_bytes(), object_hook=shrink)
    except json.JSONDecodeError as error:
        why = f"it is not whole JSON ({error.msg}, line {error.lineno}, column {error.colno})"
        raise unreadable(report, why) from error
    except RecursionError as error:
        raise unreadable(report, "it is nested too deeply") from error
