"""The scratch copy in which engines work, and their runners."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mutant_killer.core.engine import Engine, Runner, Site
from mutant_killer.engines import ENGINES
from mutant_killer.steps.job import Job
from mutant_killer.system.workspace import copy_checkout


class Workbench:
    def __init__(self, job: Job, folder: Path) -> None:
        self._job = job
        self._folder = folder
        self._runners: dict[tuple[Engine, str], Runner] = {}
        # Some suites fail below a dot folder, and some tools name a project after its folder.
        self.root = folder / "copy" / (job.git.root.name.lstrip(".") or "repository")
        copy_checkout(job.git, job.files, self.root, self._is_leftover)

    def runner(self, engine: Engine, project: str) -> Runner:
        if (engine, project) not in self._runners:
            job = self._job
            site = Site(
                root=self.root,
                checkout=job.git.root,
                files=job.files,
                scratch=Path(tempfile.mkdtemp(prefix="runner-", dir=self._folder)),
                cache=job.cache,
                settings=job.settings,
                shell=job.shell,
                progress=job.progress,
            )
            self._runners[engine, project] = engine.start(project, site)
        return self._runners[engine, project]

    def _is_leftover(self, path: Path) -> bool:
        ours = path in (self._job.cache, self._job.output, self._folder)
        return ours or any(engine.is_leftover(path) for engine in ENGINES.values())


@contextmanager
def open_workbench(job: Job) -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory(prefix="mk-", ignore_cleanup_errors=True) as folder:
        try:
            yield Workbench(job, Path(folder).resolve())
        finally:
            job.shell.end_all()
