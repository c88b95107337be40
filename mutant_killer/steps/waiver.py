"""What lets a change pass despite a low score."""

from mutant_killer.steps.job import Job


def find_waiver(job: Job) -> str:
    if job.settings.informational:
        return "`informational` is on"
    label = job.settings.waive_label
    if label and job.event and label.casefold() in map(str.casefold, job.event.labels):
        return f"the pull request has the label `{label}`"
    return ""
