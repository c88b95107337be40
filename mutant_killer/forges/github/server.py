"""Which GitHub the token is for, and whether a remote is on it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from mutant_killer.core.forge import Forge
from mutant_killer.core.settings import Settings
from mutant_killer.forges.address import Address
from mutant_killer.forges.binding import server_in, token_in

if TYPE_CHECKING:
    from mutant_killer.forges.github.repository import GitHubRepository

_PUBLIC = "https://github.com"
_ALIASES = {"www.github.com": "github.com", "ssh.github.com": "github.com"}


def locate(remote: Address, environment: Mapping[str, str], settings: Settings) -> Forge | None:
    remote = replace(remote, host=_ALIASES.get(remote.host, remote.host))
    is_there = remote.is_on(_server(environment), by_any_name=settings.forge == "github")
    if is_there and re.fullmatch(r"[\w.-]+/[\w.-]+", remote.path):
        return _repository(remote.path, environment, settings)
    return None


def own_repository(environment: Mapping[str, str], settings: Settings) -> "GitHubRepository":
    """The one whose workflow is running, whatever it has checked out."""
    return _repository(environment.get("GITHUB_REPOSITORY", ""), environment, settings)


def _repository(
    name: str, environment: Mapping[str, str], settings: Settings
) -> "GitHubRepository":
    from mutant_killer.forges.github.repository import GitHubRepository

    server_url = _server(environment)
    api_url = server_in(environment, "GITHUB_API_URL") or _api_of(server_url)
    token = token_in(environment, "GITHUB_TOKEN", settings.github_token)
    return GitHubRepository(server_url, api_url, name, token)


def _server(environment: Mapping[str, str]) -> str:
    if server_url := server_in(environment, "GITHUB_SERVER_URL"):
        return server_url
    api_url = server_in(environment, "GITHUB_API_URL")
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    return api_url.replace("://api.", "://", 1) or _PUBLIC


def _api_of(server_url: str) -> str:
    if server_url == _PUBLIC or server_url.endswith(".ghe.com"):
        return server_url.replace("://", "://api.", 1)
    return f"{server_url}/api/v3"
