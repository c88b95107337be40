"""What earlier runs paid to learn. It only orders and skips work: every proof is made afresh."""

import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from mutant_killer import __version__
from mutant_killer.core.mutant import Mutant
from mutant_killer.reports.result_file import mutant_from_json, mutant_json
from mutant_killer.steps.job import Job
from mutant_killer.system.text import replace_text

# After this long, other tests or a second try may well give another answer.
DAYS_REMEMBERED = 30


class Memory:
    """Each entry is named after all that it depends on, so a change simply misses it."""

    def __init__(self, job: Job) -> None:
        # By the remote, as each run may have a new clone. A token in its URL is left out.
        url = re.sub(r"//[^/]*@", "//", job.git.ask("config", "remote.origin.url") or "")
        self._repository = url or str(job.git.root)
        self._folder = job.cache / "memory"
        self._folder.mkdir(exist_ok=True)
        oldest = time.time() - DAYS_REMEMBERED * 86400
        for entry in self._folder.iterdir():
            with suppress(OSError):
                if entry.stat().st_mtime < oldest:
                    entry.unlink()

    def mutants(self, key: Iterable[str]) -> list[Mutant] | None:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            return list(map(mutant_from_json, json.loads(self._entry("mutants", key).read_bytes())))
        return None

    def keep_mutants(self, key: Iterable[str], mutants: Iterable[Mutant]) -> None:
        replace_text(self._entry("mutants", key), json.dumps(list(map(mutant_json, mutants))))

    def was_tried(self, key: Iterable[str]) -> bool:
        return self._entry("tried", key).exists()

    def keep_tried(self, key: Iterable[str]) -> None:
        self._entry("tried", key).touch()

    def _entry(self, kind: str, key: Iterable[str]) -> Path:
        digest = sha256(json.dumps([__version__, self._repository, *key]).encode()).hexdigest()
        return self._folder / f"{kind}-{digest}"
