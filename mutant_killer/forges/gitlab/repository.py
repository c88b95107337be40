"""A project on GitLab, as a Forge."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from mutant_killer.core.errors import InputError
from mutant_killer.core.forge import PullRequest, State
from mutant_killer.forges.calls import Service
from mutant_killer.forges.rest import Rest

_GRANT = "the `api` scope and the Developer role"
_GITLAB = Service(
    "GitLab", "GITLAB_TOKEN", lambda _: f"Check the project's path, and give the token {_GRANT}."
)
_STATES = {"closed": State.CLOSED, "merged": State.MERGED}
_PER_PAGE = 100
# GitLab drops carriage returns before it looks, and some versions look inside code blocks.
_QUICK_ACTION = re.compile(r"^(?=\r*/\r*\w)", re.MULTILINE)


class _Project(NamedTuple):
    id: int
    path: str
    default_branch: str


class GitLabProject:
    longest_body = 250_000  # GitLab takes 1 MiB.

    def __init__(self, server_url: str, name: str, token: str, job_token: str) -> None:
        self.server_url = server_url
        self.token = "" if token == job_token else token
        self._name = name
        self._has_job_token = bool(job_token)

    @property
    def git_url(self) -> str:
        return f"{self.server_url}/{self._name}.git"

    def default_branch(self) -> str:
        return self._project.default_branch

    def pull_requests(self, branch_prefix: str) -> list[PullRequest]:
        # No filter takes a part of a branch's name, but the marker has the same word.
        marked = {"search": branch_prefix.rstrip("/"), "in": "description"}
        # Open ones first: one that is closed meanwhile then shows twice, rather than never.
        listed = [*self._list(state="opened"), *self._list(state="closed", **marked)]
        return list({p.number: p for p in listed if p.branch.startswith(branch_prefix)}.values())

    def open_from(self, branch: str) -> PullRequest | None:
        return next(self._list(state="opened", source_branch=branch), None)

    def create(self, branch: str, base_branch: str, title: str, body: str) -> PullRequest:
        fields = {"source_branch": branch, "target_branch": base_branch, "title": title}
        fields["description"] = _inert(body)
        return self._api.ask("open the merge request", "POST", self._requests, _read, body=fields)

    def update(self, number: int, body: str, *, close: bool = False) -> None:
        fields = {"description": _inert(body)} | ({"state_event": "close"} if close else {})
        path = f"{self._requests}/{number}"
        self._api.ask("update the merge request", "PUT", path, _read, body=fields)

    def compare_url(self, branch: str, base_branch: str) -> str:
        ends = {"merge_request[source_branch]": branch, "merge_request[target_branch]": base_branch}
        return f"{self.server_url}/{self._name}/-/merge_requests/new?{urlencode(ends)}"

    def push_remedy(self, words: str) -> str:
        if "remote rejected" in words:
            return (
                "Under Settings > Repository, let the push rules and the protected branches allow "
                "unsigned commits on `mutant-killer/*`."
            )
        return f"Check that the server can be reached, and give the token {_GRANT}."

    @cached_property
    def _api(self) -> Rest:
        if not self.token:
            raise InputError(
                "CI_JOB_TOKEN cannot open merge requests, and there is no other GitLab token."
                if self._has_job_token
                else "There is no GitLab token, so no merge request can be opened.",
                f"Set GITLAB_TOKEN to an access token with {_GRANT}, or use `backfill --dry-run`.",
            )
        url = f"{self.server_url}/api/v4/projects/"
        return Rest(_GITLAB, url, {"Authorization": f"Bearer {self.token}"})

    @cached_property
    def _project(self) -> _Project:
        def read(reply: Any) -> _Project:
            default = reply.get("default_branch") or ""
            return _Project(reply["id"], reply["path_with_namespace"], default)

        project = self._api.ask(f"show {self._name}", "GET", quote(self._name, safe=""), read)
        self._name = project.path  # It may have been renamed since it was cloned.
        return project

    @property
    def _requests(self) -> str:
        return f"{self._project.id}/merge_requests"

    def _list(self, **filters: str) -> Iterator[PullRequest]:
        def read(page: Any) -> list[tuple[int, PullRequest]]:
            return [(request["source_project_id"], _read(request)) for request in page]

        for number in count(1):
            query: dict[str, str | int] = {"sort": "asc", "per_page": _PER_PAGE, "page": number}
            page = self._api.ask(
                "list the merge requests", "GET", self._requests, read, query | filters
            )
            yield from (pull for source, pull in page if source == self._project.id)
            if not page:
                return


def _inert(body: str) -> str:
    return _QUICK_ACTION.sub(" ", body)


def _read(request: Any) -> PullRequest:
    return PullRequest(
        number=request["iid"],
        url=request["web_url"],
        title=request["title"],
        body=request["description"] or "",
        state=_STATES.get(request["state"], State.OPEN),
        branch=request["source_branch"],
        base_branch=request["target_branch"],
    )
