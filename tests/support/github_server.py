"""GitHub on the loopback: its pull request API, and a real bare repository behind a token."""

import json
import re
import subprocess
import threading
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from mutant_killer.core.secrets import basic_credentials
from support.github_spec import PATHS, check_request, example
from support.repo import Repo, environment

TOKEN = "ghs_loopbackTokenForTests0123456789"
NAME = "acme/shop"
REPOSITORY, PULLS, PULL, SEARCH = PATHS
NOT_PERMITTED = "GitHub Actions is not permitted to create or approve pull requests."


@dataclass
class Pull:
    number: int
    branch: str
    title: str = "A change"
    body: str | None = None
    base: str = "main"
    state: str = "open"
    merged: bool = False
    fork: bool = False


@dataclass
class Fault:
    """What the next such API request meets. With no status, the connection drops."""

    method: str
    status: int | None = None
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    carried_out: bool = False


class GitHub:
    def __init__(self, folder, port):
        self.folder = folder
        self.server_url = f"http://127.0.0.1:{port}"
        self.api_url = f"{self.server_url}/api/v3"
        self.url = f"{self.server_url}/{NAME}.git"
        self.env = {"GITHUB_SERVER_URL": self.server_url, "GITHUB_TOKEN": TOKEN}
        self.env |= {"GITHUB_API_URL": self.api_url, "no_proxy": "127.0.0.1"}
        self.remote = Repo(folder / f"{NAME}.git")
        self.remote.root.mkdir(parents=True)
        self.remote.git("init", "-q", "--bare", "-b", "main")
        with (self.remote.root / "config").open("a") as config:
            config.write("[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n")
        self.pulls, self.faults, self.violations = [], [], []
        self.requests = []
        """Each as (method, path, Authorization header)."""
        self.may_push = self.may_open = True
        self.redirect_git_to = ""
        self.page_size = 100

    def host(self, repo):
        """Makes this the repository's origin, and pushes what is checked out to main."""
        repo.git("remote", "add", "origin", self.url)
        self.push(repo)

    def push(self, repo, refspec="HEAD:refs/heads/main"):
        repo.git("push", "-q", str(self.remote.root), refspec)

    def branches(self):
        listed = self.remote.git("for-each-ref", "--format=%(refname:short) %(objectname)")
        return dict(line.split() for line in listed.splitlines())

    def file(self, branch, path):
        command = ["git", "cat-file", "blob", f"{branch}:{path}"]
        return subprocess.check_output(command, cwd=self.remote.root, env=environment()).decode()

    def add_pull(self, branch, **fields):
        self.pulls.append(Pull(len(self.pulls) + 1, branch, **fields))
        return self.pulls[-1]

    def answer(self, method, path, query, body):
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
        is_open = any((p.branch, p.state, p.fork) == (branch, "open", False) for p in self.pulls)
        problems = {
            "The head or the base is invalid.": not {branch, base} <= self.branches().keys(),
            f"A pull request already exists for acme:{branch}.": is_open,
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


class _Handler(BaseHTTPRequestHandler):
    def __getattr__(self, name):
        if name.startswith("do_"):
            return self._handle
        raise AttributeError(name)

    def log_message(self, *arguments): ...

    def _handle(self):
        github, url = self.server.github, urlsplit(self.path)
        authorization = ", ".join(self.headers.get_all("Authorization", []))
        github.requests.append((self.command, url.path, authorization))
        serve = self._api if url.path.startswith("/api/v3/") else self._git
        try:
            serve(github, url, authorization, self._body())
        except Exception:
            github.violations.append(traceback.format_exc())
            self._send(400, b"{}", {})

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    def _api(self, github, url, authorization, body):
        if authorization not in (f"token {TOKEN}", f"Bearer {TOKEN}"):
            return self._send(401, b'{"message": "Bad credentials"}', {})
        fault = next((fault for fault in github.faults if fault.method == self.command), None)
        if not fault or fault.carried_out:
            path, query = url.path.removeprefix("/api/v3"), dict(parse_qsl(url.query))
            reply = github.answer(self.command.lower(), path, query, json.loads(body or "null"))
        if fault:
            github.faults.remove(fault)
            reply = fault.status, {"message": fault.message}, fault.headers
        status, content, headers = reply
        if status:
            self._send(status, json.dumps(content).encode(), headers)
        return None

    def _git(self, github, url, authorization, body):
        if github.redirect_git_to:
            return self._send(301, b"", {"Location": f"{github.redirect_git_to}{self.path}"})
        if authorization != f"basic {basic_credentials(TOKEN)}":
            return self._send(401, b"", {"WWW-Authenticate": 'Basic realm="GitHub"'})
        if "git-receive-pack" in self.path and not github.may_push:
            return self._send(403, b"Permission denied.", {"Content-Type": "text/plain"})
        variables = environment(
            GIT_PROJECT_ROOT=str(github.folder),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=self.headers.get("Git-Protocol", ""),
            HTTP_CONTENT_ENCODING=self.headers.get("Content-Encoding", ""),
            CONTENT_TYPE=self.headers.get("Content-Type", ""),
            REQUEST_METHOD=self.command,
            PATH_INFO=url.path if ".git/" in url.path else url.path.replace(NAME, f"{NAME}.git"),
            QUERY_STRING=url.query,
            REMOTE_USER="bot",
        )
        done = subprocess.run(["git", "http-backend"], input=body, env=variables, stdout=-1)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self._send(int(headers.pop("Status", "200")[:3]), content, headers)

    def _send(self, status, content, headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


@contextmanager
def serve_github(folder):
    """Fails at its end if any request broke the shape that GitHub describes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.github = GitHub(folder, server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.github
        finally:
            server.shutdown()
    assert not server.github.violations, "\n".join(server.github.violations)
