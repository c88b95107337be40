"""A backfill's shard: it mutates its part of all source, for as long as there is time."""

from collections.abc import Sequence
from dataclasses import replace

from mutant_killer.core.engine import MutationRun
from mutant_killer.core.result import FileNote, Result
from mutant_killer.core.shard import Purpose, Shard
from mutant_killer.steps.harvesting.slices import Item, in_slices
from mutant_killer.steps.job import Job
from mutant_killer.steps.measuring import measure, with_runs
from mutant_killer.steps.sharding.joining import OUT_OF_TIME
from mutant_killer.steps.sharding.planning import Share, plan_everything
from mutant_killer.steps.workbench import open_workbench


def take_census(job: Job, shard: Shard, commit: str) -> Result:
    share = Share(job, plan_everything(job), shard, Purpose.BACKFILL)
    result = Result((), None, commit=commit, part=share.part)
    if not share.work:
        return result
    work_of = {path: work for work in share.work for path in work.scope}
    items = [Item(p, (w.engine, w.project), len(w.scope[p])) for p, w in work_of.items()]
    runs: list[MutationRun] = []
    with open_workbench(job) as workbench:

        def mutate(files: Sequence[Item]) -> None:
            work = work_of[files[0].path]
            scope = {file.path: work.scope[file.path] for file in files}
            runs.append(measure(workbench, replace(work, scope=scope)))

        left = sorted(item.path for item in in_slices(job.shell, items, mutate, job.shell.deadline))
    unfinished = set(left)
    done = {path: w.scope[path] for path, w in work_of.items() if path not in unfinished}
    result = replace(result, part=replace(share.part, unfinished=tuple(left)))
    result = with_runs(result, done, runs, share.keep)
    return replace(result, files=(*result.files, *(FileNote(path, OUT_OF_TIME) for path in left)))
