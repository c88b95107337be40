"""Which server a token is for. Only the environment says so: no repository can."""

import re
from collections.abc import Mapping

from mutant_killer.core.errors import InputError
from mutant_killer.forges.address import Address


def server_in(environment: Mapping[str, str], *names: str) -> str:
    """The web address in the first of these variables that is set."""
    for name in names:
        if not (url := environment.get(name, "").strip().rstrip("/")):
            continue
        url = url if "://" in url else f"https://{url}"
        if not (re.fullmatch(r"https?://[^@\s?#\\]+", url) and Address.of(url)):
            raise InputError(
                f"{name} is not a plain web address.", "Write it like https://git.example.com."
            )
        return url
    return ""


def token_in(environment: Mapping[str, str], name: str, given: str = "") -> str:
    token = given or environment.get(name, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(
            "The token holds a space, a line end or a character that no token has.",
            f"Copy it again into {name}.",
        )
    return token
