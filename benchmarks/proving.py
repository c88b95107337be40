"""Proving candidates, against running each one and then the tool on its whole class or file.

Both sides start from a built project whose survivors are known, and neither runs the whole suite.
"""

import os
import time
from dataclasses import replace
from functools import partial

from benchmarks import pitest, stryker
from benchmarks.cases import Case, git
from benchmarks.generated import LANGUAGES, generate, suite_text
from benchmarks.results import Row
from benchmarks.session import Session
from benchmarks.timing import downloads_only, timed
from benchmarks.verdicts import Verdicts, differences, verdict
from mutant_killer.core.engine import MutationRequest
from mutant_killer.core.proposal import Edit
from mutant_killer.core.settings import Settings
from mutant_killer.render.progress import TerminalProgress
from mutant_killer.steps.job import start_job
from mutant_killer.steps.proving.prover import Prover
from mutant_killer.steps.proving.rig import Rig
from mutant_killer.steps.selection import Selector
from mutant_killer.steps.workbench import open_workbench


def proving(session: Session) -> None:
    for kind in ("maven", "vitest"):
        session.measure(Row("proving", "generated", kind), partial(_compare, session))


def _compare(session: Session, row: Row) -> Row:
    functions, candidates = (2, 2) if session.tiny else (25, 10)
    case = generate(session.work, row.case, 1, functions, functions)
    tools = None
    while tools != (tools := downloads_only(session.cache)):
        seconds, alive, mine = _prove(session, case, functions, candidates)
    if row.case == "maven":
        timed([*pitest.MAVEN, "test"], case.root, session.logs(case.root.name) / "build.log")
    spent = 0.0
    theirs: list[Verdicts] = []
    while len(theirs) < candidates and spent < session.cap * seconds:
        took, verdicts = _rerun(session, case, suite_text(row.case, 0, functions, [len(theirs)]))
        spent += took
        theirs.append({key: verdicts.get(key, "nothing") for key in alive})
    faults = [f for pair in zip(mine, theirs, strict=False) for f in differences(*pair)]
    if len(mine) != candidates:
        faults.append(f"We proved {len(mine)} of {candidates} candidates.")
    note = f"{candidates} candidates, {len(theirs)} compared; a file of {functions} functions"
    capped = len(theirs) < candidates
    return replace(row, ours=seconds, baseline=spent, capped=capped, note=note, faults=faults)


def _prove(
    session: Session, case: Case, functions: int, candidates: int
) -> tuple[float, Verdicts, list[Verdicts]]:
    """The seconds, the survivors, and what each proven candidate does to them."""
    kind, output = case.project, session.logs(case.root.name) / "proof"
    path = LANGUAGES[kind].test_path.format(file=0)
    edit = Edit(path, *(suite_text(kind, 0, functions, range(n)) for n in (0, candidates)))
    settings = Settings(cache_dir=str(session.cache), output=str(output))
    with (
        TerminalProgress() as progress,
        start_job(case.root, os.environ, settings, progress) as job,
        open_workbench(job) as workbench,
    ):
        runner = workbench.runner(*Selector(job).project_of(path))
        survivors = [m for m in runner.mutate(MutationRequest(case.changed)).mutants if m.uncaught]
        targets = sorted(survivors, key=lambda mutant: mutant.line)[:candidates]
        started = time.monotonic()
        proof = Prover(Rig(job, workbench, runner), lambda *_: targets).prove(edit)
        seconds = time.monotonic() - started
    alive = {mutant.address: verdict(mutant.status) for mutant in survivors}
    kills = ({mutant.address: "caught" for mutant in test.kills} for test in proof.proven)
    return seconds, alive, [alive | killed for killed in kills]


def _rerun(session: Session, case: Case, text: str) -> tuple[float, Verdicts]:
    logs, is_java = session.logs(case.root.name), case.project == "maven"
    path = LANGUAGES[case.project].test_path.format(file=0)
    test = [*pitest.MAVEN, "test"] if is_java else ["node_modules/.bin/vitest", "run", path]
    tool = pitest.whole_classes if is_java else stryker.whole_files
    git(case.root, "reset", "-q", "--hard")
    (case.root / path).write_text(text)
    tested = timed(test, case.root, logs / "candidate.log")
    mutated, verdicts = tool(case, session.tools, logs, None)
    return tested.seconds + mutated.seconds, verdicts
