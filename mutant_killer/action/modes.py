"""The action's two modes: each runs its step, and reports to the workflow."""

import json
from dataclasses import asdict, replace

from mutant_killer.action.inputs import MODES
from mutant_killer.action.workflow import Workflow
from mutant_killer.core.errors import ExitCode, InputError
from mutant_killer.core.proposal import Fate, exit_code
from mutant_killer.core.result import Result, Verdict
from mutant_killer.core.score import round_down
from mutant_killer.render import words
from mutant_killer.render.annotations import annotate
from mutant_killer.render.links import Links
from mutant_killer.render.summary import harvest_summary, result_summary
from mutant_killer.render.terminal import print_harvest, print_result
from mutant_killer.steps.base import find_base
from mutant_killer.steps.change import lines_in_pull_request
from mutant_killer.steps.gate import gate
from mutant_killer.steps.job import Job

ERROR_VERDICT = "error"


def run_gate(job: Job, workflow: Workflow) -> ExitCode:
    _require_a_change(job)
    result = gate(job)
    links = Links(
        workflow.repository_url,
        result.commit,
        job.event.pull_request_head if job.event else "",
        lines_in_pull_request(job, {mutant.path for mutant in result.mutants}),
    )
    print_result(result, job.secrets.blank)
    annotate_result(result, links, workflow)
    workflow.add_summary(result_summary(result, links, job.secrets.blank))
    score = round_down(result.counts.score)
    counts = {name.replace("_", "-"): number for name, number in asdict(result.counts).items()}
    del counts["pending"]  # A gate with any is an error.
    workflow.set_outputs(
        {"verdict": result.verdict, "score": "" if score is None else f"{score:g}", **counts}
    )
    return result.exit_code


def run_backfill(job: Job, workflow: Workflow) -> ExitCode:
    from mutant_killer.steps.backfill import backfill

    harvest, deliveries = backfill(job)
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


def _require_a_change(job: Job) -> None:
    """An event that names no change checks out the default branch, which would always pass."""
    event = job.environment.get("GITHUB_EVENT_NAME", "")
    if MODES.get(event) == "gate" or job.settings.base:
        return
    if find_base(job) == job.git.commit("HEAD"):
        raise InputError(
            f"The event `{event}` names no change, and the checkout adds nothing to the default "
            "branch, so the gate would check nothing.",
            "Check out the branch to be measured, or set `base`.",
        )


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
