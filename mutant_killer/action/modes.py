"""The action's modes: each runs its step, and reports to the workflow."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from mutant_killer.action.inputs import choose_mode, read_inputs
from mutant_killer.action.workflow import Workflow
from mutant_killer.core.errors import ExitCode, ExplainedError, InputError
from mutant_killer.core.proposal import Delivery, Fate, Harvest, exit_code
from mutant_killer.core.result import Result, Verdict
from mutant_killer.core.score import round_down
from mutant_killer.core.shard import Purpose
from mutant_killer.render import words
from mutant_killer.render.annotations import annotate
from mutant_killer.render.inert import for_log
from mutant_killer.render.links import Links
from mutant_killer.render.summary import error_summary, harvest_summary, result_summary
from mutant_killer.render.terminal import print_harvest, print_result
from mutant_killer.steps.change import lines_in_pull_request
from mutant_killer.steps.comment import COMMENT_BYTES, post_comment
from mutant_killer.steps.gate import gate
from mutant_killer.steps.job import Job

ERROR_VERDICT = "error"


def _gate(job: Job, workflow: Workflow) -> ExitCode:
    with _commenting_on_errors(job):
        return _report_result(job, workflow, gate(job))


def _plan(job: Job, workflow: Workflow) -> ExitCode:
    from mutant_killer.steps.sharding.planning import plan_shards

    purpose = choose_mode(job.settings.plan_for, job.environment.get("GITHUB_EVENT_NAME", ""))
    shards = list(map(str, plan_shards(job, Purpose(purpose))))
    print(words.plan(len(shards)))
    workflow.set_outputs({"shards": json.dumps(shards), "shard-count": len(shards)})
    return ExitCode.PASSED


def _analyze(job: Job, workflow: Workflow) -> ExitCode:
    from mutant_killer.steps.analyze import analyze_as_asked

    given = read_inputs(job.environment).keys()
    with _commenting_on_errors(job):
        result = analyze_as_asked(job, _reports(job), given)
        return _report_result(job, workflow, result)


def _backfill(job: Job, workflow: Workflow) -> ExitCode:
    from mutant_killer.steps.backfill import backfill, backfill_shard

    if job.settings.shard:
        return _report_result(job, workflow, backfill_shard(job))
    return _report_harvest(job, workflow, *backfill(job))


def _publish(job: Job, workflow: Workflow) -> ExitCode:
    from mutant_killer.reports.harvest_file import load_harvest
    from mutant_killer.steps.publish import publish

    folder, *more = _reports(job)
    if more:
        raise InputError("`reports` names several folders.", "Publish one dry run at a time.")
    deliveries = [] if job.settings.dry_run else publish(job, folder)
    # The job that wrote the tests has answered for how that ended.
    return _report_harvest(job, workflow, replace(load_harvest(folder), failed=False), deliveries)


RUNS: dict[str, Callable[[Job, Workflow], ExitCode]] = {
    "gate": _gate,
    "plan": _plan,
    "analyze": _analyze,
    "backfill": _backfill,
    "publish": _publish,
}


def _reports(job: Job) -> list[Path]:
    if not job.settings.reports:
        raise InputError(
            f"The mode `{job.settings.mode}` has nothing to read.",
            "Set `reports` to the folder into which the earlier jobs' results were downloaded.",
        )
    return [job.folder / path for path in job.settings.reports]


def _report_result(job: Job, workflow: Workflow, result: Result) -> ExitCode:
    blank = job.secrets.blank
    links = Links(
        workflow.repository_url,
        result.commit,
        job.event.pull_request_head if job.event else "",
        lines_in_pull_request(job, {mutant.path for mutant in result.mutants}),
    )
    print_result(result, blank)
    if not result.part:
        annotate_result(result, links, workflow)
        workflow.add_summary(result_summary(result, links, blank))
        has_news = any(mutant.uncaught for mutant in result.mutants)
        _comment(job, result_summary(result, links, blank, COMMENT_BYTES), has_news)
    score = round_down(result.counts.score)
    counts = {name.replace("_", "-"): number for name, number in asdict(result.counts).items()}
    del counts["pending"]  # A gate with any is an error.
    workflow.set_outputs(
        {"verdict": result.verdict, "score": "" if score is None else f"{score:g}", **counts}
    )
    return result.exit_code


@contextmanager
def _commenting_on_errors(job: Job) -> Iterator[None]:
    """An earlier run's comment must not stand for this one."""
    try:
        yield
    except ExplainedError as error:
        if not job.settings.shard:
            _comment(job, error_summary(error, "", job.secrets.blank), has_news=False)
        raise


def _comment(job: Job, markdown: str, has_news: bool) -> None:
    if note := post_comment(job, markdown, has_news):
        print(for_log(job.secrets.blank(note)))


def _report_harvest(
    job: Job, workflow: Workflow, harvest: Harvest, deliveries: Sequence[Delivery]
) -> ExitCode:
    # Outside the container, only a path from the workspace leads to a patch that was kept.
    inside = f"{job.folder}/"
    deliveries = [replace(d, explanation=d.explanation.replace(inside, "")) for d in deliveries]
    links = Links(workflow.repository_url, harvest.commit)
    print_harvest(harvest, deliveries, job.secrets.blank)
    if harvest.failed:
        workflow.annotate("error", harvest.ending)
    for delivery in deliveries:
        if delivery.fate is Fate.REFUSED:
            workflow.annotate("error", f"{delivery.title}: {delivery.explanation} {delivery.url}")
    code = exit_code(harvest, deliveries)
    workflow.add_summary(harvest_summary(harvest, deliveries, links, job.secrets.blank))
    opened = [delivery.url for delivery in deliveries if delivery.fate is Fate.OPENED]
    workflow.set_outputs(
        {
            "verdict": ERROR_VERDICT if code else Verdict.NOT_GATED,
            "proven-tests": sum(len(proposal.tests) for proposal in harvest.proposals),
            "kills": len({m.id for proposal in harvest.proposals for m in proposal.kills}),
            "tokens": harvest.usage.total,
            "pull-requests": json.dumps(opened),
        }
    )
    return code


def annotate_result(result: Result, links: Links, workflow: Workflow) -> None:
    annotations = annotate(result, links.line_in_head)
    for note in annotations.shown:
        workflow.annotate("warning", note.message, title=note.title, file=note.path, line=note.line)
    if annotations.left_out:
        lines = words.plural(annotations.left_out, "more line")
        workflow.annotate(
            "notice", f"Left out here: {lines} with uncaught mutants. See the summary."
        )
    if result.verdict is Verdict.FAILED:
        workflow.annotate("error", f"{words.headline(result)}. {words.overview(result)}")
    elif result.verdict is Verdict.WAIVED:
        workflow.annotate("notice", f"{words.headline(result)}. {words.waiver(result)}")
