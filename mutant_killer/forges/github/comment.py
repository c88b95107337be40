"""The one comment that we keep on a pull request."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from github import Github
from github.IssueComment import IssueComment

from mutant_killer.core.forge import NoReplyError
from mutant_killer.forges.github.calls import call

# A verdict is waiting.
_call = partial(call, longest_wait=10)


def keep_comment(
    client: Github,
    repository: str,
    number: int,
    body: str,
    is_earlier: Callable[[str], bool],
    *,
    may_create: bool,
) -> str:
    """The comment's address, or nothing if there is none and none may be made."""
    issue = client.withLazy(True).get_repo(repository).get_issue(number)

    @cache
    def own_login() -> str:
        # REST's /user refuses the token of a workflow or an App.
        _, reply = client.requester.graphql_query("query { viewer { login } }", {})
        return str(reply["data"]["viewer"]["login"])

    def find() -> IssueComment | None:
        marked = (comment for comment in issue.get_comments() if is_earlier(comment.body or ""))
        return next((c for c in marked if c.user and c.user.login == own_login()), None)

    if earlier := _call("list the comments", find):
        if earlier.body.strip() != body.strip():
            _call("update the comment", lambda: earlier.edit(body))
        return earlier.html_url
    if not may_create:
        return ""
    try:
        return _call("comment", lambda: issue.create_comment(body), repeatable=False).html_url
    except NoReplyError:
        # It is not sent again: the first may yet arrive.
        with suppress(NoReplyError):
            if arrived := _call("list the comments", find):
                return arrived.html_url
        raise
