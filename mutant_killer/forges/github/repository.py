"""A repository on GitHub, as a Forge."""

from functools import cached_property
from itertools import islice
from urllib.parse import quote

from github import Auth, Github
from github.PullRequest import PullRequest as Pull
from github.Repository import Repository

from mutant_killer.core.errors import InputError, ToolError
from mutant_killer.core.forge import PullRequest, State
from mutant_killer.forges.github.calls import call

_PER_PAGE = 100
_MOST_CLOSED_LISTED = 300
_TIMEOUT_SECONDS = 30


class GitHubRepository:
    longest_body = 65_536

    def __init__(self, server_url: str, api_url: str, name: str, token: str) -> None:
        self.server_url = server_url
        self.token = token
        self._api_url = api_url
        self.name = name

    @property
    def git_url(self) -> str:
        return f"{self.server_url}/{self.name}.git"

    def default_branch(self) -> str:
        return self._repository.default_branch

    def pull_requests(self, branch_prefix: str) -> list[PullRequest]:
        repository = self._repository

        def listed() -> list[Pull]:
            # Open ones first: one that is closed meanwhile then shows twice, rather than never.
            pulls = list(repository.get_pulls(state="open", direction="asc"))
            closed = repository.get_pulls(state="closed", sort="updated", direction="desc")
            latest = list(islice(closed, _MOST_CLOSED_LISTED))
            pulls += latest
            if len(latest) == _MOST_CLOSED_LISTED:
                pulls += self._search_closed(branch_prefix, {pull.number for pull in pulls})
            return pulls

        pulls = {pull.number: pull for pull in call("list the pull requests", listed)}.values()
        return [_read(p) for p in pulls if p.head.ref.startswith(branch_prefix) and self._owns(p)]

    def open_from(self, branch: str) -> PullRequest | None:
        head = f"{self._repository.owner.login}:{branch}"
        pulls = call(
            "list the pull requests",
            lambda: list(self._repository.get_pulls(state="open", head=head)),
        )
        return next(map(_read, filter(self._owns, pulls)), None)

    def create(self, branch: str, base_branch: str, title: str, body: str) -> PullRequest:
        def request() -> Pull:
            return self._repository.create_pull(base_branch, branch, title=title, body=body)

        return _read(call("open the pull request", request, repeatable=False))

    def update(self, number: int, body: str, *, close: bool = False) -> None:
        def request() -> None:
            pull = self._repository.get_pull(number)
            if close:
                pull.edit(body=body, state="closed")
            else:
                pull.edit(body=body)

        call("update the pull request", request)

    def compare_url(self, branch: str, base_branch: str) -> str:
        return f"{self.server_url}/{self.name}/compare/{quote(base_branch)}...{branch}?expand=1"

    def push_remedy(self, words: str) -> str:
        if "`workflow" in words:
            return "Run this again on the newest commit, or give the token `workflows: write`."
        if "remote rejected" in words:
            return (
                "Under Settings > Rules, exempt the branches `mutant-killer/**` from the rule that "
                "refused it, such as signed commits."
            )
        return "Check that the server can be reached, and give the token `contents: write`."

    @cached_property
    def client(self) -> Github:
        if not self.token:
            raise InputError(
                "There is no GitHub token.",
                "Set `github-token` or GITHUB_TOKEN, or use `backfill --dry-run`.",
            )
        # PyGithub's own retries would send a POST again after a lost reply.
        return Github(
            auth=Auth.Token(self.token),
            base_url=self._api_url,
            retry=None,
            per_page=_PER_PAGE,
            timeout=_TIMEOUT_SECONDS,
            seconds_between_requests=None,
        )

    @cached_property
    def _repository(self) -> Repository:
        repository = call(f"show {self.name}", lambda: self.client.get_repo(self.name))
        self.name = repository.full_name  # It may have been renamed since it was cloned.
        return repository

    def _search_closed(self, branch_prefix: str, seen: set[int]) -> list[Pull]:
        """Search lags behind, but listing a long history would use up the hour's requests."""
        found = self.client.search_issues(
            f"repo:{self.name} is:pr is:closed is:unmerged head:{branch_prefix.rstrip('/')}",
            sort="updated",
        )
        numbers = {issue.number for issue in found}
        if found.incomplete_results:
            raise ToolError("GitHub's search for declined pull requests timed out.", "Run again.")
        return [self._repository.get_pull(number) for number in sorted(numbers - seen)]

    def _owns(self, pull: Pull) -> bool:
        """A deleted fork leaves no repository at all."""
        return pull.head.repo is not None and pull.head.repo.id == self._repository.id


def _read(pull: Pull) -> PullRequest:
    return PullRequest(
        number=pull.number,
        url=pull.html_url,
        title=pull.title,
        body=pull.body or "",
        state=State.MERGED if pull.merged_at else State(pull.state),
        branch=pull.head.ref,
        base_branch=pull.base.ref,
    )
