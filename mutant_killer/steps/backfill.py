"""Backfill: find survivors at HEAD, have tests written, prove them and open pull requests."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from mutant_killer.core.proposal import Delivery, Harvest
from mutant_killer.reports.harvest_file import save_harvest
from mutant_killer.steps.harvesting.ground import open_ground
from mutant_killer.steps.harvesting.harvest import checked_writer, empty_harvest, gather
from mutant_killer.steps.harvesting.memory import Memory
from mutant_killer.steps.job import CODE_SUFFIXES, Job
from mutant_killer.steps.publish import open_desk
from mutant_killer.steps.remote import checked_out_branch
from mutant_killer.steps.workbench import open_workbench


def backfill(job: Job) -> tuple[Harvest, list[Delivery]]:
    settings = job.settings
    if settings.dry_run:
        harvest = _harvest(job, settings.max_open_prs)
        harvest = replace(harvest, base_branch=settings.base_branch or checked_out_branch(job.git))
        save_harvest(harvest, job.output)
        return harvest, []

    desk = open_desk(job, settings.base_branch)
    tidied = desk.tidy()
    if desk.free_slots > 0:
        busy_files = () if settings.pr_per == "mutant" else desk.busy_files
        harvest = _harvest(job, desk.free_slots, desk.spoken_for, busy_files)
    else:
        harvest = empty_harvest(job, "Nothing was asked, as `max-open-prs` of ours are open.")
    harvest = replace(harvest, base_branch=desk.base_branch)
    save_harvest(harvest, job.output)
    return harvest, [*tidied, *desk.deliver(harvest)]


def _harvest(
    job: Job, slots: int, spoken_for: Collection[str] = (), busy_files: Collection[str] = ()
) -> Harvest:
    writer = checked_writer(job)
    with _at_head(job) as clean, open_ground(clean, Memory(job), spoken_for) as ground:
        every = list(map(ground.subject, ground.selector.sources()))
        subjects = [subject for subject in every if subject.test_path not in busy_files]
        if waiting := len(every) - len(subjects):
            ground.survey.notes.append(
                f"Source files that wait on an open pull request: {waiting}."
            )
        ground.survey.measure(subjects, lambda subject: bool(ground.agenda.open_mutants(subject)))
        return gather(ground, subjects, writer, slots)


@contextmanager
def _at_head(job: Job) -> Iterator[Job]:
    """A pull request builds on HEAD, so uncommitted work must play no part in a proof."""
    git = job.git
    committed = {path: git.text_at("HEAD", path) for path in git.uncommitted()}
    # A new file that is not code stays, as a workflow may have written an .npmrc.
    undone = {p: t for p, t in committed.items() if t is not None or p.endswith(CODE_SUFFIXES)}
    if not undone:
        yield job
        return
    with open_workbench(job) as clean:
        for path, text in undone.items():
            clean.write(path, text)
        yield replace(job, folder=clean.root)
