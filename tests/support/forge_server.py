"""What the forges on the loopback share: a real bare repository behind a token, and faults."""

import json
import re
import subprocess
import threading
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from mutant_killer.core.secrets import basic_credentials
from support.repo import Repo, environment

TOKEN = "ghs_loopbackTokenForTests0123456789"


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
    path: str = ""

    def meets(self, method, path):
        return method == self.method and path.endswith(self.path)


class Forge:
    """A subclass gives `name`, `api_path`, `authorizations`, `env` and `answer`."""

    suffix = ".git"

    def __init__(self, folder, port):
        self.folder = folder
        self.server_url = f"http://127.0.0.1:{port}"
        self.api_url = f"{self.server_url}{self.api_path}"
        self.url = f"{self.server_url}/{self.name}{self.suffix}"
        self.env = {"no_proxy": "127.0.0.1"}
        self.remote = Repo(folder / "remote.git")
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

    def is_open(self, branch):
        return any((p.branch, p.state, p.fork) == (branch, "open", False) for p in self.pulls)

    def unauthorized(self, headers):
        return 401, b'{"message": "Bad credentials"}'

    def check_headers(self, headers): ...


class _Handler(BaseHTTPRequestHandler):
    def __getattr__(self, name):
        if name.startswith("do_"):
            return self._handle
        raise AttributeError(name)

    def log_message(self, *arguments): ...

    def _handle(self):
        forge, url = self.server.forge, urlsplit(self.path)
        authorization = ", ".join(self.headers.get_all("Authorization", []))
        forge.requests.append((self.command, url.path, authorization))
        serve = self._api if re.search("/(api|_apis)/", url.path) else self._git
        try:
            serve(forge, url, authorization, self._body())
        except Exception:
            forge.violations.append(traceback.format_exc())
            self._send(400, b"{}", {})

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    def _api(self, forge, url, authorization, body):
        if authorization not in forge.authorizations:
            return self._send(*forge.unauthorized(self.headers), {})
        fault = next((fault for fault in forge.faults if fault.meets(self.command, url.path)), None)
        if not fault or fault.carried_out:
            path, query = url.path.removeprefix(forge.api_path), dict(parse_qsl(url.query))
            forge.check_headers(self.headers)
            reply = forge.answer(self.command.lower(), path, query, json.loads(body or "null"))
        if fault:
            forge.faults.remove(fault)
            reply = fault.status, {"message": fault.message}, fault.headers
        status, content, headers = reply
        if status:
            self._send(status, json.dumps(content).encode(), headers)
        return None

    def _git(self, forge, url, authorization, body):
        if forge.redirect_git_to:
            return self._send(301, b"", {"Location": f"{forge.redirect_git_to}{self.path}"})
        if authorization != f"basic {basic_credentials(TOKEN)}":
            return self._send(401, b"", {"WWW-Authenticate": 'Basic realm="git"'})
        if "git-receive-pack" in self.path and not forge.may_push:
            return self._send(403, b"Permission denied.", {"Content-Type": "text/plain"})
        variables = environment(
            GIT_PROJECT_ROOT=str(forge.folder),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=self.headers.get("Git-Protocol", ""),
            HTTP_CONTENT_ENCODING=self.headers.get("Content-Encoding", ""),
            CONTENT_TYPE=self.headers.get("Content-Type", ""),
            REQUEST_METHOD=self.command,
            PATH_INFO=re.sub(rf"^/{forge.name}(\.git)?/", "/remote.git/", url.path),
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
def serve(kind, folder):
    """Fails at its end if any request broke the shape that the forge describes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.forge = kind(folder, server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.forge
        finally:
            server.shutdown()
    assert not server.forge.violations, "\n".join(server.forge.violations)
