"""Which Azure DevOps the token is for, and whether a remote is on it."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from mutant_killer.core.forge import Forge
from mutant_killer.core.settings import Settings
from mutant_killer.forges.address import Address
from mutant_killer.forges.binding import server_in, token_in

_CLOUD = "https://dev.azure.com"
_OLD_NAME = re.compile(r"^https://([\w-]+)\.visualstudio\.com(/DefaultCollection)?(?=/|$)", re.I)
_CLOUD_SSH = re.compile(r"v3/([^/]+/[^/]+)/([^/]+)")
_CLOUD_SSH_HOSTS = ("ssh.dev.azure.com", "vs-ssh.visualstudio.com")
_IN_COLLECTION = r"/(?:([^/.][^/]*)/)?_git/(?:_optimized/|_full/)?([^/.][^/]*)"


def locate(remote: Address, environment: Mapping[str, str], settings: Settings) -> Forge | None:
    variable, server_url = _binding(environment)
    is_named = settings.forge == "azure"
    remote = _modern(remote, is_named)
    if not (remote.is_on(server_url, by_any_name=is_named) and (server := Address.of(server_url))):
        return None
    path = unquote(remote.path)
    collection = unquote(server.path) or path.partition("/")[0]
    if not (found := re.fullmatch(re.escape(collection) + _IN_COLLECTION, path, re.IGNORECASE)):
        return None
    collection_url = server_url if server.path else f"{server_url}/{quote(collection)}"
    token = token_in(environment, variable)

    from mutant_killer.forges.azure.repository import AzureRepository

    # A repository that is named as its project is may leave the project out.
    return AzureRepository(collection_url, found[1] or found[2], found[2], token)


def _binding(environment: Mapping[str, str]) -> tuple[str, str]:
    """The variable that holds the token, and its server. A pipeline's own token stays at home."""
    variable, names = "AZURE_DEVOPS_TOKEN", ["AZURE_DEVOPS_URL", "SYSTEM_COLLECTIONURI"]
    if not environment.get(variable, "").strip() and environment.get("SYSTEM_ACCESSTOKEN"):
        variable, names = "SYSTEM_ACCESSTOKEN", ["SYSTEM_COLLECTIONURI"]
    return variable, _renamed(server_in(environment, *names) or _CLOUD)


def _modern(remote: Address, is_named: bool) -> Address:
    """The cloud's SSH and visualstudio.com addresses, as dev.azure.com writes them."""
    may_be_cloud = remote.host in _CLOUD_SSH_HOSTS or (is_named and not remote.is_web)
    if may_be_cloud and (ssh := _CLOUD_SSH.fullmatch(remote.path)):
        return Address.of(f"{_CLOUD}/{ssh[1]}/_git/{ssh[2]}") or remote
    if remote.host.endswith(".visualstudio.com"):
        return Address.of(_renamed(f"https://{remote.host}/{remote.path}")) or remote
    return remote


def _renamed(url: str) -> str:
    return _OLD_NAME.sub(rf"{_CLOUD}/\1", url)
