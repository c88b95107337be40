"""What each of the API's failures means: try again, give up on one request, or stop the run."""

import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from anthropic import APIConnectionError, APIError, APIStatusError

from mutant_killer.core.errors import ExplainedError, InputError, ToolError

_PASSING_TYPES = ("api_error", "overloaded_error", "rate_limit_error", "timeout_error")
_LONGEST_WORDS = 1_000


class BrokenStreamError(Exception):
    """The reply ended early, or was no reply of the Messages API."""


class TooLongError(Exception):
    """This conversation does not fit the model. Others may."""


def is_passing(error: BaseException) -> bool:
    if not isinstance(error, APIStatusError):
        return isinstance(error, APIConnectionError | BrokenStreamError)
    if is_unpaid(error):
        return False
    if (advice := error.response.headers.get("x-should-retry")) in ("true", "false"):
        return bool(advice == "true")
    if error.response.is_success:  # An error inside a stream.
        return error.type in _PASSING_TYPES
    return error.status_code in (408, 409, 429) or 500 <= error.status_code != 501


def is_unpaid(error: APIStatusError) -> bool:
    return (
        error.status_code == 402
        or error.type == "billing_error"
        or (error.error_code or "").endswith("spend_limit_reached")
        or _says(error, "credit balance")
    )


def is_too_long(error: APIStatusError) -> bool:
    return error.status_code == 413 or _says(error, "prompt is too long")


def asked_wait(error: BaseException | None) -> float | None:
    """The seconds that the server wants us to wait, if it says."""
    if not isinstance(error, APIStatusError):
        return None
    headers = error.response.headers
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) / per_second)
    date = parsedate_tz(headers.get("retry-after"))
    return max(0.0, mktime_tz(date) - time.time()) if date else None


def words_of(error: Exception) -> str:
    if isinstance(error, APIStatusError):
        request = f" (request {error.request_id})" if error.request_id else ""
        return f"{str(error.api_message or error.message)[:_LONGEST_WORDS]}{request}"
    return f"{error} {error.__cause__ or ''}".strip()[:_LONGEST_WORDS]


def explain(
    error: APIError | BrokenStreamError, host: str, model: str, words: str
) -> ExplainedError:
    if not isinstance(error, APIStatusError):
        return ToolError(
            f"No whole answer came from {host}, after several tries.",
            "Check the network, the proxy and ANTHROPIC_BASE_URL.",
            words,
        )
    if is_unpaid(error):
        return ToolError(
            "The Anthropic account is out of credit, or has reached its spending limit.",
            "Add credit or raise the limit, under Billing in the Claude Console.",
            words,
        )
    match error.status_code:
        case 401:
            remedy = "Put a valid key in ANTHROPIC_API_KEY, or in the `anthropic-api-key` input."
            return InputError(f"{host} did not accept the API key.", remedy, words)
        case 403:
            remedy = "Give the key's workspace access to it, or choose another `model`."
            return InputError(f"The API key may not use {model} at {host}.", remedy, words)
        case 404:
            remedy = "Check `model`, and ANTHROPIC_BASE_URL if it is set: it takes no /v1."
            return InputError(f"{host} does not know the model {model}.", remedy, words)
        case 429:
            remedy = "Run this again later, or raise the workspace's rate limit."
            return ToolError(f"{host} kept refusing requests as too many.", remedy, words)
    if is_passing(error):
        remedy = "Run this again later."
        return ToolError(f"{host} is overloaded or failing, after several tries.", remedy, words)
    remedy = "Mend what it reports below. `model` must support tools and structured output."
    return ToolError(f"{host} refused the request (HTTP {error.status_code}).", remedy, words)


def _says(error: APIStatusError, phrase: str) -> bool:
    """For the two failures that have no error code."""
    return error.status_code == 400 and phrase in str(error.api_message).lower()
