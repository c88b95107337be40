"""The hosts on which we open pull requests. A new one needs its folder and a line in FORGES."""

from collections.abc import Callable, Mapping

from mutant_killer.core.errors import InputError
from mutant_killer.core.forge import Forge
from mutant_killer.core.settings import Settings
from mutant_killer.forges.address import Address
from mutant_killer.forges.github.server import locate_on_github

Locate = Callable[[Address, Mapping[str, str], Settings], Forge | None]

FORGES: dict[str, Locate] = {"github": locate_on_github}


def find_forge(url: str, environment: Mapping[str, str], settings: Settings) -> Forge | None:
    """The forge whose configured server holds this remote. Nothing is sent anywhere."""
    if not (address := Address.of(url)):
        return None
    found = (locate(address, environment, settings) for locate in FORGES.values())
    return next(filter(None, found), None)


def no_forge(url: str) -> InputError:
    address = Address.of(url)
    if not address:
        return InputError(
            "The remote is not a repository on a server, so no pull request can be opened.",
            "Use the repository's HTTPS or SSH URL, or add `--dry-run`.",
        )
    return InputError(
        f"The remote on {address.host} is not a repository of the server that the token is for.",
        "For GitHub Enterprise, set GITHUB_SERVER_URL to its address. Otherwise, add `--dry-run`.",
    )
