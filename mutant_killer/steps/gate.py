"""The gate: mutate the changed lines, and judge the change by what the tests caught."""

from dataclasses import replace

from mutant_killer.core.engine import MutationRequest
from mutant_killer.core.result import Result
from mutant_killer.reports.result_file import RESULT_NAME, save_result
from mutant_killer.steps.change import find_change
from mutant_killer.steps.job import Job
from mutant_killer.steps.selection import Plan, Selector
from mutant_killer.steps.waiver import find_waiver


def gate(job: Job) -> Result:
    # If this run fails, an earlier one's result must not pass for it.
    (job.output / RESULT_NAME).unlink(missing_ok=True)
    change = find_change(job)
    plan = Selector(job).plan(change.lines)
    result = Result(
        mutants=(),
        threshold=job.settings.threshold,
        files=plan.passed_over,
        waiver=find_waiver(job),
        base=change.base,
        commit=change.commit,
    )
    if plan.work:
        result = _measure(job, plan, result)
    elif not plan.passed_over:
        result = replace(result, notes=(f"No source file has changed since {change.base[:10]}.",))
    save_result(result, job.output)
    return result


def _measure(job: Job, plan: Plan, result: Result) -> Result:
    from mutant_killer.steps.sifting import file_notes, require_finished, sift
    from mutant_killer.steps.workbench import open_workbench

    with open_workbench(job) as workbench:
        for work in plan.work:
            run = workbench.runner(work.engine, work.project).mutate(MutationRequest(work.scope))
            mutants = sift(workbench.root, run.mutants, work.scope)
            require_finished(mutants)
            result = replace(
                result,
                mutants=(*result.mutants, *mutants),
                files=(*result.files, *file_notes(work.scope, mutants, run.unmeasured)),
                notes=(*result.notes, *run.notes),
            )
    return result
