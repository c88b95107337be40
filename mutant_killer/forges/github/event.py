"""The event that started a GitHub Actions job."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mutant_killer.core.errors import InputError


@dataclass(frozen=True)
class Event:
    name: str
    server_url: str
    default_branch: str
    branch: str
    """The branch that was pushed to, or that a pull request aims at."""
    before: str = ""
    """The commit before a push or a merge group. Empty for the push of a new branch."""
    pull_request_head: str = ""
    labels: tuple[str, ...] = ()


def read_event(environment: Mapping[str, str], checkout: Path) -> Event | None:
    """None outside GitHub Actions, and for a checkout that is not the job's own."""
    name, file = environment.get("GITHUB_EVENT_NAME"), environment.get("GITHUB_EVENT_PATH")
    workspace = Path(environment.get("GITHUB_WORKSPACE") or checkout).resolve()
    if not name or not file or not checkout.resolve().is_relative_to(workspace):
        return None
    try:
        payload = json.loads(Path(file).read_bytes())
        pull = payload.get("pull_request") or {}
        before = payload.get("merge_group", {}).get("base_sha") or payload.get("before") or ""
        return Event(
            name=name,
            server_url=environment.get("GITHUB_SERVER_URL") or "https://github.com",
            default_branch=(payload.get("repository") or {}).get("default_branch", ""),
            branch=pull["base"]["ref"]
            if pull
            else payload.get("ref", "").removeprefix("refs/heads/"),
            before=before if before.strip("0") and not pull else "",
            pull_request_head=pull["head"]["sha"] if pull else "",
            labels=tuple(label["name"] for label in pull.get("labels", ())),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"The {name} event in {file} cannot be read: {error!r}.",
            "Leave GITHUB_EVENT_PATH as the runner set it.",
        ) from error
