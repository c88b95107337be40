"""The gate: mutate the changed lines, and judge the change by what the tests caught."""

from dataclasses import replace

from mutant_killer.core.result import Result
from mutant_killer.core.shard import Purpose, Shard
from mutant_killer.reports.result_file import RESULT_NAME, save_result
from mutant_killer.steps.change import find_change
from mutant_killer.steps.html_report import save_html_report
from mutant_killer.steps.job import HTML_NAME, Job
from mutant_killer.steps.selection import Plan, Selector
from mutant_killer.steps.waiver import find_waiver


def gate(job: Job) -> Result:
    # If this run fails, an earlier one's result must not pass for it.
    for name in (RESULT_NAME, HTML_NAME):
        (job.output / name).unlink(missing_ok=True)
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
    if job.settings.shard:
        result = _measure_shard(job, plan, job.settings.shard, result)
    elif plan.work:
        result = measure(job, plan, result)
    if not plan.work and not plan.passed_over:
        result = replace(result, notes=(change.why_no_source(),))
    save_result(result, job.output, job.secrets.blank)
    if not result.part:
        save_html_report(job, result)
    return result


def measure(job: Job, plan: Plan, result: Result) -> Result:
    from mutant_killer.steps.measuring import measure_all, with_runs

    return with_runs(result, plan.scope, measure_all(job, plan.work))


def _measure_shard(job: Job, plan: Plan, shard: Shard, result: Result) -> Result:
    from mutant_killer.steps.measuring import measure_all, with_runs
    from mutant_killer.steps.sharding.planning import Share

    share = Share(job, plan, shard, Purpose.GATE)
    runs = measure_all(job, share.work) if share.work else []
    return with_runs(replace(result, part=share.part), share.scope, runs, share.keep)
