"""An engine's runner on a scratch copy, for the requests that the gate does not make."""

from contextlib import contextmanager

from mutant_killer.core.settings import Settings
from mutant_killer.engines import ENGINES
from mutant_killer.steps.job import start_job
from mutant_killer.steps.workbench import open_workbench
from support.repo import environment


class Quiet:
    def stage(self, text): ...
    def advance(self, done, total): ...
    def detail(self, line): ...


@contextmanager
def started(repo, engine, project="", **settings):
    """Yields the runner, and the root of the copy in which it works."""
    with (
        start_job(repo.root, environment(), Settings(**settings), Quiet()) as job,
        open_workbench(job) as workbench,
    ):
        yield workbench.runner(ENGINES[engine], project), workbench.root
