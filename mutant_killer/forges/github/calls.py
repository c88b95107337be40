"""One request to GitHub: waiting out rate limits, and explaining what went wrong."""

import time
from collections.abc import Callable
from typing import TypeVar

from github import GithubException
from github.Requester import Requester
from requests import RequestException
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from mutant_killer.core.errors import ExplainedError, InputError, ToolError
from mutant_killer.core.forge import NoReplyError

Reply = TypeVar("Reply")

_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 300
_UNSTATED_WAIT_SECONDS = 60
_ACTIONS_SETTING = (
    'Switch on "Allow GitHub Actions to create and approve pull requests" under Settings > '
    "Actions > General, in the repository and in its organisation."
)
_PERMISSION = (
    "Check the repository's name, and give the token `contents: write` and "
    "`pull-requests: write` on it."
)


def call(action: str, request: Callable[[], Reply], *, repeatable: bool = True) -> Reply:
    """A request that met a rate limit was not carried out, so it can always be sent again."""

    def is_worth_repeating(error: BaseException) -> bool:
        if (seconds := _limited_for(error)) is not None:
            return seconds <= _LONGEST_WAIT_SECONDS
        return repeatable and _is_unanswered(error)

    retrying = Retrying(
        retry=retry_if_exception(is_worth_repeating),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=_pause,
        reraise=True,
    )
    try:
        return retrying(request)
    # PyGithub raises RuntimeError rather than follow a redirect to another host.
    except (GithubException, RequestException, RuntimeError, ValueError) as error:
        raise _explain(action, error) from error


def _pause(state: RetryCallState) -> float:
    seconds = _limited_for(state.outcome.exception() if state.outcome else None)
    return 0.5 * 2.0 ** (state.attempt_number - 1) if seconds is None else seconds


def _limited_for(error: BaseException | None) -> float | None:
    """How long GitHub asks us to wait, or None if this is no rate limit."""
    if not isinstance(error, GithubException) or error.status not in (403, 429):
        return None
    headers = error.headers or {}
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    if error.status == 429 or Requester.isRateLimitError(_words(error)):
        return _UNSTATED_WAIT_SECONDS
    return None


def _is_unanswered(error: BaseException) -> bool:
    if isinstance(error, GithubException):
        return error.status >= 500
    return isinstance(error, RequestException | ValueError)


def _words(error: GithubException) -> str:
    reply = error.data if isinstance(error.data, dict) else {}
    parts = (reply, *(reply.get("errors") or ()))
    said = (part.get("message") if isinstance(part, dict) else part for part in parts)
    return ": ".join(map(str, filter(None, said)))[:500]


def _explain(action: str, error: Exception) -> ExplainedError:
    if _is_unanswered(error) or not isinstance(error, GithubException):
        return NoReplyError(
            f"GitHub gave no usable answer when asked to {action}.",
            "Check GITHUB_API_URL, the network and GitHub's status, then run this again.",
            str(error)[:500],
        )
    if (seconds := _limited_for(error)) is not None:
        return ToolError(
            f"GitHub's rate limit leaves no room to {action}.",
            f"Run this again in {seconds // 60 + 1:.0f} min.",
        )
    words = _words(error)
    cause = f"GitHub refused to {action} ({error.status}: {words})."
    if error.status == 401:
        return InputError(cause, "Give a token that is valid in `github-token` or GITHUB_TOKEN.")
    if "not permitted to create" in words:
        return InputError(cause, _ACTIONS_SETTING)
    if error.status in (403, 404):
        return InputError(cause, _PERMISSION)
    return ToolError(cause, "Mend what it names, then run this again.")
