"""The scratch copy in which engines work, and their runners."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mutant_killer.core.engine import Engine, Runner, Site
from mutant_killer.core.proposal import Edit
from mutant_killer.engines import ENGINES
from mutant_killer.steps.job import Job
from mutant_killer.system.text import inside, read_text, write_text
from mutant_killer.system.workspace import copy_checkout


class Workbench:
    def __init__(self, job: Job, folder: Path) -> None:
        self._job = job
        self._folder = folder
        self._runners: dict[tuple[Engine, str], Runner] = {}
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._texts: dict[str, str | None] = {}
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

    def read(self, path: str) -> str | None:
        file = inside(self.root, path)
        return read_text(file) if file.is_file() else None

    def write(self, path: str, text: str | None) -> None:
        """None removes the file."""
        if text is None:
            inside(self.root, path).unlink(missing_ok=True)
        else:
            write_text(inside(self.root, path), text)

    @contextmanager
    def trying(self, edits: Iterable[Edit]) -> Iterator[None]:
        """Afterwards, the files hold exactly the bytes that they held before."""
        with ExitStack() as undo:
            for edit in edits:
                undo.callback(self.write, edit.path, self.read(edit.path))
                self.write(edit.path, edit.after)
            yield

    @contextmanager
    def guarding_code(self) -> Iterator[list[str]]:
        """Puts back the files of code that get altered meanwhile, and then lists them."""
        for path in self._job.code_files:
            if self._stamps.get(path, ()) != (stamp := self._stamp(path)):
                self._stamps[path], self._texts[path] = stamp, self.read(path)
        altered: list[str] = []
        try:
            yield altered
        finally:
            for path, text in self._texts.items():
                if self._stamp(path) != self._stamps[path] and self.read(path) != text:
                    altered.append(path)
                    self.write(path, text)

    def _stamp(self, path: str) -> tuple[int, int] | None:
        try:
            status = (self.root / path).lstat()
        except OSError:
            return None
        return status.st_ctime_ns, status.st_size

    def _is_leftover(self, path: Path) -> bool:
        # Git lists what is in a folder that ignores itself, as ours do.
        checkout, folders = self._job.git.root, (self._job.cache, self._job.output, self._folder)
        ours = any(path.is_relative_to(f) and not checkout.is_relative_to(f) for f in folders)
        return ours or any(engine.is_leftover(path) for engine in ENGINES.values())


@contextmanager
def open_workbench(job: Job) -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory(prefix="mk-", ignore_cleanup_errors=True) as folder:
        try:
            yield Workbench(job, Path(folder).resolve())
        finally:
            job.shell.end_all()
