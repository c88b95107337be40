"""Which GitHub the token is for, and whether a remote is on it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mutant_killer.core.errors import InputError
from mutant_killer.core.forge import Forge
from mutant_killer.core.settings import Settings
from mutant_killer.forges.address import Address

_PUBLIC = "https://github.com"
_ALIASES = {"www.github.com": "github.com", "ssh.github.com": "github.com"}


def locate_on_github(
    remote: Address, environment: Mapping[str, str], settings: Settings
) -> Forge | None:
    api_url = _url(environment, "GITHUB_API_URL")
    server_url = _url(environment, "GITHUB_SERVER_URL") or _server_of(api_url)
    server = Address.of(server_url)
    remote = replace(remote, host=_ALIASES.get(remote.host, remote.host))
    if not (server and remote.is_on(server) and re.fullmatch(r"[\w.-]+/[\w.-]+", remote.path)):
        return None
    token = settings.github_token or environment.get("GITHUB_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(
            "The GitHub token holds a space, a line end or a character that no token has.",
            "Copy it again into `github-token` or GITHUB_TOKEN.",
        )

    from mutant_killer.forges.github.repository import GitHubRepository

    return GitHubRepository(server_url, api_url or _api_of(server_url), remote.path, token)


def _url(environment: Mapping[str, str], name: str) -> str:
    url = environment.get(name, "").strip().rstrip("/")
    if url and not (re.fullmatch(r"https?://[^@\s]+", url) and Address.of(url)):
        raise InputError(
            f"{name} is not a plain web address.", "Write it like https://github.example.com."
        )
    return url


def _server_of(api_url: str) -> str:
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    return api_url.replace("://api.", "://", 1) or _PUBLIC


def _api_of(server_url: str) -> str:
    if server_url == _PUBLIC or server_url.endswith(".ghe.com"):
        return server_url.replace("://", "://api.", 1)
    return f"{server_url}/api/v3"
