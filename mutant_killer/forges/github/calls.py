"""GitHub's refusals, in the terms that all forges share."""

from collections.abc import Callable
from dataclasses import replace

from github import GithubException
from github.Requester import Requester

from mutant_killer.forges.calls import LONGEST_WAIT_SECONDS, RefusalError, Reply, Service


def _permission(words: str) -> str:
    if "not permitted to create" in words:
        return (
            'Switch on "Allow GitHub Actions to create and approve pull requests" under Settings > '
            "Actions > General, in the repository and in its organisation."
        )
    return (
        "Check the repository's name, and give the token `contents: write` and "
        "`pull-requests: write` on it."
    )


_GITHUB = Service("GitHub", "`github-token` or GITHUB_TOKEN", _permission)


def call(
    action: str,
    request: Callable[[], Reply],
    *,
    repeatable: bool = True,
    longest_wait: float = LONGEST_WAIT_SECONDS,
) -> Reply:
    def translated() -> Reply:
        try:
            return request()
        except GithubException as error:
            raise _refusal(error) from error
        except RuntimeError as error:  # PyGithub will not follow a redirect to another host.
            raise RefusalError(301, str(error), {}) from error

    service = replace(_GITHUB, longest_wait=longest_wait)
    return service.call(action, translated, repeatable=repeatable)


def _refusal(error: GithubException) -> RefusalError:
    reply = error.data if isinstance(error.data, dict) else {}
    parts = (reply, *(reply.get("errors") or ()))
    said = (part.get("message") if isinstance(part, dict) else part for part in parts)
    words = ": ".join(map(str, filter(None, said)))
    headers = error.headers or {}
    is_limit = error.status == 403 and (
        "retry-after" in headers
        or headers.get("x-ratelimit-remaining") == "0"
        or Requester.isRateLimitError(words)
    )
    return RefusalError(429 if is_limit else error.status, words, headers)
