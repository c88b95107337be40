"""What a host of repositories must do for us. What to open, skip or close is decided elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from mutant_killer.core.errors import ToolError


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    MERGED = "merged"


@dataclass(frozen=True)
class PullRequest:
    """One whose branch is in the repository itself, never in a fork."""

    number: int
    url: str
    title: str
    body: str
    state: State
    branch: str
    base_branch: str


def length_of(body: str) -> int:
    """In UTF-16 units, as Azure DevOps counts. No forge counts more."""
    return len(body.encode("utf-16-le", "replace")) // 2


def cut(body: str, room: int) -> str:
    return body.encode("utf-16-le", "replace")[: room * 2].decode("utf-16-le", "ignore")


class NoReplyError(ToolError):
    """The request may or may not have been carried out."""


class Forge(Protocol):
    """One repository on one host. It is cheap to make; its requests raise ExplainedError."""

    @property
    def server_url(self) -> str:
        """The only server to which git may send the token."""

    @property
    def token(self) -> str:
        """Empty when none was given."""

    @property
    def git_url(self) -> str:
        """The repository on `server_url`, with no credentials."""

    @property
    def longest_body(self) -> int: ...

    def default_branch(self) -> str:
        """Raises InputError for a missing or bad token, or a repository that it cannot see."""

    def pull_requests(self, branch_prefix: str) -> Sequence[PullRequest]:
        """Those from such branches, open or closed. Merged ones may be left out."""

    def open_from(self, branch: str) -> PullRequest | None:
        """The pull request that is open from this branch at this moment."""

    def create(self, branch: str, base_branch: str, title: str, body: str) -> PullRequest:
        """Never repeats a request that may have been carried out: it raises NoReplyError."""

    def update(self, number: int, body: str, *, close: bool = False) -> None:
        """In one request, so that a pull request is never closed without its new body."""

    def compare_url(self, branch: str, base_branch: str) -> str:
        """The page on which a person can open the pull request."""

    def push_remedy(self, words: str) -> str:
        """The setting to change, given git's words on a refused push."""
