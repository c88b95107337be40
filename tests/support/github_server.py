"""GitHub on the loopback: its API for pull requests and their comments."""

import re
from urllib.parse import urlencode

from support.forge_server import TOKEN, Fault, Forge, serve
from support.github_spec import PATHS, check_request, example

__all__ = ["TOKEN", "Fault", "GitHub", "serve_github"]

NAME = "acme/shop"
BOT = "github-actions[bot]"
REPOSITORY, PULLS, PULL, SEARCH, COMMENTS, COMMENT = PATHS
NOT_PERMITTED = "GitHub Actions is not permitted to create or approve pull requests."


def serve_github(folder):
    return serve(GitHub, folder)


class GitHub(Forge):
    name, api_path, token_variable = NAME, "/api/v3", "GITHUB_TOKEN"
    authorizations = (f"token {TOKEN}", f"Bearer {TOKEN}")

    def __init__(self, folder, port):
        super().__init__(folder, port)
        self.env |= {"GITHUB_SERVER_URL": self.server_url, "GITHUB_API_URL": self.api_url}
        self.env[self.token_variable] = TOKEN
        self.comments, self.may_comment = [], True

    def answer(self, method, path, query, body):
        if path == "/api/graphql":
            assert body["query"] == "query { viewer { login } }"
            return 200, {"data": {"viewer": {"login": BOT}}}, {}
        if route := re.fullmatch(rf"/repos/{NAME}/issues/(?:(\d+)/comments|comments/(\d+))", path):
            check_request(COMMENT if route[2] else COMMENTS, method, query, body)
            return self._comments(method, path, query, body, route[2])
        if path == "/search/issues":
            check_request(SEARCH, method, query, body)
            return self._search(path, query)
        if not (route := re.fullmatch(rf"/repos/{NAME}(/pulls)?(?:/(\d+))?", path)):
            return 404, {"message": "Not Found"}, {}
        check_request(PULL if route[2] else PULLS if route[1] else REPOSITORY, method, query, body)
        if route[2]:
            pull = self.pulls[int(route[2]) - 1]
            vars(pull).update(body or {})
            return 200, self._json(pull), {}
        if route[1]:
            return self._create(body) if method == "post" else self._list(path, query)
        return 200, example(REPOSITORY, "get") | self._repository(), {}

    def add_comment(self, body, login=BOT):
        number = len(self.comments) + 1
        self.comments.append(
            {
                "id": number,
                "url": f"{self.api_url}/repos/{NAME}/issues/comments/{number}",
                "html_url": f"{self.server_url}/{NAME}/pull/1#issuecomment-{number}",
                "user": {"login": login},
                "body": body,
            }
        )
        return self.comments[-1]

    def _comments(self, method, path, query, body, number):
        if method == "get":
            return 200, *self._page(self.comments, path, query)
        if not self.may_comment:
            return 403, {"message": "Resource not accessible by integration"}, {}
        if len(body["body"]) > 65_536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}, {}
        if not number:
            return 201, self.add_comment(body["body"]), {}
        self.comments[int(number) - 1].update(body)
        return 200, self.comments[int(number) - 1], {}

    def _list(self, path, query):
        pulls = [pull for pull in self.pulls if query.get("state", "open") in (pull.state, "all")]
        if "head" in query:
            pulls = [p for p in pulls if f"acme:{p.branch}" == query["head"] and not p.fork]
        page, link = self._page(pulls[:: 1 if query.get("direction") == "asc" else -1], path, query)
        return 200, list(map(self._json, page)), link

    def _search(self, path, query):
        *terms, head = query["q"].split()
        assert terms == [f"repo:{NAME}", "is:pr", "is:closed", "is:unmerged"], terms
        closed = (pull for pull in self.pulls if pull.state == "closed" and not pull.merged)
        found = [pull for pull in closed if f"head:{pull.branch}".startswith(head)]
        page, link = self._page(found, path, query)
        items = [example(SEARCH, "get")["items"][0] | {"number": pull.number} for pull in page]
        return 200, {"total_count": len(found), "incomplete_results": False, "items": items}, link

    def _page(self, pulls, path, query):
        size = min(int(query.get("per_page", 30)), self.page_size)
        number = int(query.get("page", 1))
        following = f"{self.api_url}{path}?{urlencode(query | {'page': number + 1})}"
        link = {"Link": f'<{following}>; rel="next"'} if len(pulls) > number * size else {}
        return pulls[(number - 1) * size : number * size], link

    def _create(self, body):
        if not self.may_open:
            return 403, {"message": NOT_PERMITTED}, {}
        branch, base = body["head"], body["base"]
        problems = {
            "The head or the base is invalid.": not {branch, base} <= self.branches().keys(),
            f"A pull request already exists for acme:{branch}.": self.is_open(branch),
            "body is too long (maximum is 65536 characters)": len(body["body"]) > 65_536,
            "title is too long (maximum is 256 characters)": len(body["title"]) > 256,
        }
        if errors := [{"code": "custom", "message": text} for text in problems if problems[text]]:
            return 422, {"message": "Validation Failed", "errors": errors}, {}
        pull = self.add_pull(branch, title=body["title"], body=body["body"], base=base)
        return 201, self._json(pull), {}

    def _repository(self):
        names = {"id": 1, "full_name": NAME, "owner": {"login": "acme"}, "default_branch": "main"}
        return names | {"url": f"{self.api_url}/repos/{NAME}"}

    def _json(self, pull):
        return example(PULLS, "get")[0] | {
            "number": pull.number,
            "url": f"{self.api_url}/repos/{NAME}/pulls/{pull.number}",
            "html_url": f"{self.server_url}/{NAME}/pull/{pull.number}",
            "title": pull.title,
            "body": pull.body,
            "state": pull.state,
            "merged_at": "2026-01-01T00:00:00Z" if pull.merged else None,
            "head": {"ref": pull.branch, "repo": self._repository() | {"id": 1 + pull.fork}},
            "base": {"ref": pull.base, "repo": self._repository()},
        }
