"""The mutation tools. A new one gets a folder here and a line in ENGINES."""

from mutant_killer.core.engine import Engine

ENGINES: dict[str, Engine] = {}
