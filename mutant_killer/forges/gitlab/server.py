"""Which GitLab the token is for, and whether a remote is on it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from mutant_killer.core.forge import Forge
from mutant_killer.core.settings import Settings
from mutant_killer.forges.address import Address
from mutant_killer.forges.binding import server_in, token_in

_ALIASES = {"www.gitlab.com": "gitlab.com", "altssh.gitlab.com": "gitlab.com"}
_PROJECT = re.compile(r"\.?\w[\w.-]*(/\.?\w[\w.-]*)+")


def locate(remote: Address, environment: Mapping[str, str], settings: Settings) -> Forge | None:
    server_url = server_in(environment, "GITLAB_HOST", "CI_SERVER_URL") or "https://gitlab.com"
    remote = replace(remote, host=_ALIASES.get(remote.host, remote.host))
    # A GitLab may be served from a folder, which its SSH URLs leave out.
    folder = f"{urlsplit(server_url).path}/" if remote.is_web else "/"
    name = f"/{remote.path}".removeprefix(folder)
    is_there = remote.is_on(server_url, by_any_name=settings.forge == "gitlab")
    if not (is_there and _PROJECT.fullmatch(name)):
        return None
    token = token_in(environment, "GITLAB_TOKEN")

    from mutant_killer.forges.gitlab.repository import GitLabProject

    return GitLabProject(server_url, name, token, environment.get("CI_JOB_TOKEN", ""))
