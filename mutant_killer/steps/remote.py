"""The checkout's remote: its forge, and an outbox that leads there."""

from collections.abc import Iterator
from contextlib import contextmanager

from mutant_killer.core.errors import InputError
from mutant_killer.core.forge import Forge
from mutant_killer.core.naming import BRANCH_FOLDER
from mutant_killer.forges import find_forge, no_forge
from mutant_killer.steps.job import Job
from mutant_killer.system.git import Git, GitError
from mutant_killer.system.outbox import Outbox, open_outbox


def checked_out_branch(git: Git) -> str:
    """Empty when HEAD is detached."""
    return git.ask("branch", "--show-current") or ""


def forge_of(job: Job) -> Forge:
    git = job.git
    remotes = git("remote").split()
    upstream = git.ask("config", f"branch.{checked_out_branch(git)}.remote")
    name = next((n for n in (upstream, "origin", *remotes) if n and n in remotes), None)
    if not name:
        raise InputError(
            "This checkout has no remote, so no pull request can be opened.",
            "Add one with `git remote add origin URL`, or use `backfill --dry-run`.",
        )
    # `insteadOf` may spell out a short name, or lead from the forge to a mirror.
    urls = [git.ask("remote", "get-url", "--", name), git.ask("config", f"remote.{name}.url")]
    for url in filter(None, urls):
        if forge := find_forge(url, job.environment, job.settings):
            return forge
    raise no_forge(urls[0] or "", job.settings)


@contextmanager
def outbox_to(job: Job, forge: Forge) -> Iterator[Outbox]:
    try:
        with open_outbox(job.git, forge.git_url, forge.server_url, forge.token) as outbox:
            yield outbox
    except GitError as error:
        remedy = f"Check that {forge.git_url} can be reached, and that the token may read it."
        raise GitError(error.cause, remedy, job.secrets.blank(error.details)) from error


def base_tip(outbox: Outbox, branches: dict[str, str], base_branch: str, commit: str) -> str:
    """A push takes its history along, so the commit must be one that is public already."""
    if base_branch not in branches:
        raise InputError(
            f"The remote has no branch `{base_branch}`.",
            "Push it, or name the branch that pull requests should aim at with `base-branch`.",
        )
    if BRANCH_FOLDER in branches:
        raise InputError(
            f"The remote has a branch `{BRANCH_FOLDER}`, so git allows no `{BRANCH_FOLDER}/...`.",
            "Rename or delete that branch.",
        )
    if not outbox.reaches(branches[base_branch], commit):
        raise InputError(
            f"The commit {commit[:12]} is not on the remote's branch `{base_branch}`.",
            "Push it first, check out that branch, or name the right one with `base-branch`.",
        )
    return branches[base_branch]
