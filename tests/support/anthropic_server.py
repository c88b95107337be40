"""Anthropic's API on loopback, for the real SDK to talk to.

    with AnthropicServer([error(529), answer(draft("it('adds', ...)"))]) as claude:
        repo.cli("backfill", "--dry-run", env=claude.environment)
    assert "`>=` became `>`" in claude.requests[0].prompt

`reply` is a list of replies, given out in order, or a function from a Request to a reply.
Leaving the block fails the test if a request broke the API's rules or the script ran out.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import unquote, urlsplit

from support import anthropic_rules as rules

KEY = "sk-ant-loopback-0123456789"
MODELS = {
    "claude-sonnet-5-6": "active",
    "claude-opus-5-6": "active",
    "claude-sonnet-4-20250514": "retired",
}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    content: tuple = ()
    stop_reason: str = "end_turn"
    output_tokens: int = 100
    mishap: str = ""
    """Midway the stream can "drop", "end", "stall" or report an "error"; "hang up" sends none."""


@dataclass(frozen=True)
class Failure:
    status: int
    body: dict
    headers: dict = field(default_factory=dict)


def draft(code, *, imports="", container=(), extends="", why="A wrong result would go unnoticed."):
    place = {"container": list(container), "extends": extends}
    return {"why": why, **place, "imports": imports, "code": code}


def opinion(mutant, doubt="equivalent", explanation="No input tells the two apart."):
    """`mutant` is its number in the prompt, from 1."""
    return {"mutant": mutant, "doubt": doubt, "explanation": explanation}


def answer(*parts, **options):
    """Of drafts and opinions."""
    tests = [part for part in parts if "code" in part]
    opinions = [part for part in parts if "doubt" in part]
    return text(json.dumps({"tests": tests, "opinions": opinions}), **options)


def text(words, **options):
    return Reply(({"type": "text", "text": words},), **options)


def tool_call(name, **arguments):
    return Reply(({"type": "tool_use", "name": name, "input": arguments},), "tool_use")


def error(status, message="It failed.", *, code="", **headers):
    """Such as `error(429, retry_after=0)`."""
    details = {"details": {"error_code": code}} if code else {}
    body = {"type": _ERROR_TYPES.get(status, "api_error"), "message": message, **details}
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Failure(status, {"type": "error", "error": body}, named)


@dataclass(frozen=True)
class Request:
    body: dict

    @property
    def system(self):
        return _text_of(self.body["system"])

    @property
    def prompt(self):
        """The first message: the code, the mutants and the test file."""
        return _text_of(self.body["messages"][0]["content"])

    @property
    def last(self):
        """The newest message: the prompt, feedback, or what the tools gave."""
        return _text_of(self.body["messages"][-1]["content"])

    @property
    def turn(self):
        """How many replies this conversation has had."""
        return sum(message["role"] == "assistant" for message in self.body["messages"])


def _text_of(content):
    parts = rules.blocks(content)
    return "\n".join(p["text"] if "text" in p else _text_of(p["content"]) for p in parts)


class AnthropicServer:
    def __init__(self, reply=(), *, gateway=False, has_credit=True):
        """A `gateway` serves /v1/messages and nothing else."""
        self.requests = []
        """Those that would have cost tokens."""
        self.tokens = 0
        self.stalled = threading.Event()
        left = None if callable(reply) else iter(reply)
        self._script = reply if left is None else lambda _: next(left)
        self._gateway, self._has_credit = gateway, has_credit
        self._faults, self._issued, self._numbers = [], {}, count(1)
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.environment = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        assert not self._faults, self._faults

    def respond(self, path, headers, body):
        """A Failure, a JSON object, or a Reply to stream."""
        if self._gateway and path != "/v1/messages":
            return Failure(404, {"detail": f"No route for {path}"})
        if headers["x-api-key"] != KEY and headers["authorization"] != f"Bearer {KEY}":
            return error(401, "invalid API key")
        if not headers["anthropic-version"]:
            return error(400, "anthropic-version: header is required")
        if path.startswith("/v1/models"):
            return _describe(path.removeprefix("/v1/models").lstrip("/"))
        if MODELS.get(body.get("model")) != "active":
            return error(404, f"model: {body.get('model')}")
        if not self._has_credit:
            return error(400, "Your credit balance is too low to access the Anthropic API.")
        try:
            return self._respond_to_messages(path, body)
        except Exception as fault:
            self._faults.append(repr(fault))
            return error(400, repr(fault))

    def _respond_to_messages(self, path, body):
        if path == "/v1/messages/count_tokens":
            rules.check_count(body)
            return {"input_tokens": _size(body)}
        assert path == "/v1/messages", path
        self.requests.append(request := Request(body))
        rules.check_message(body, self._issued)
        return self._script(request)

    def events(self, reply, body):
        number = next(self._numbers)
        thought = f"Thought {number}."
        self._issued[rules.signature(thought)] = body["messages"]
        whole = reply.output_tokens <= body["max_tokens"]
        output = min(reply.output_tokens, body["max_tokens"])
        yield self._start(number, body)
        yield {"type": "ping"}
        for index, block in enumerate(({"type": "thinking", "thinking": thought}, *reply.content)):
            start, deltas = _pieces(block, f"toolu_{number}_{index}")
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
            yield {"type": "content_block_stop", "index": index}
        if reply.mishap == "stall":
            self.stalled.set()
            self._closing.wait()
        elif reply.mishap == "error":
            yield error(529, "Overloaded").body
        elif not reply.mishap:
            self._charge(output - 1)
            ending = {"stop_reason": reply.stop_reason if whole else "max_tokens"}
            yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": output}}
            yield {"type": "message_stop"}

    def _start(self, number, body):
        size, new = _size(body), _size(body["messages"][-1])
        self._charge(size + 1)
        usage = {"input_tokens": size, "output_tokens": 1}
        if body.get("cache_control"):
            read = size - new if Request(body).turn else 0
            usage["input_tokens"], usage["cache_read_input_tokens"] = 1, read
            usage["cache_creation_input_tokens"] = size - read - 1
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        message |= {"model": body["model"], "stop_reason": None, "usage": usage}
        return {"type": "message_start", "message": message}

    def _charge(self, tokens):
        with self._lock:
            self.tokens += tokens


def _size(value):
    return len(json.dumps(value)) // 4


def _describe(name):
    def model(name):
        names = {"type": "model", "id": name, "display_name": name, "lifecycle": MODELS[name]}
        return names | {
            "created_at": "2026-01-01T00:00:00Z",
            "max_tokens": rules.MOST_OUTPUT_TOKENS,
        }

    if not name:
        return {"data": list(map(model, MODELS)), "has_more": False}
    return model(name) if name in MODELS else error(404, f"model: {name}")


def _pieces(block, call_id):
    def halves(kind, key, whole):
        middle = len(whole) // 2
        return [{"type": kind, key: whole[:middle]}, {"type": kind, key: whole[middle:]}]

    if block["type"] == "thinking":
        signed = {"type": "signature_delta", "signature": rules.signature(block["thinking"])}
        deltas = [*halves("thinking_delta", "thinking", block["thinking"]), signed]
        return block | {"thinking": "", "signature": ""}, deltas
    if block["type"] == "tool_use":
        deltas = halves("input_json_delta", "partial_json", json.dumps(block["input"]))
        return block | {"id": call_id, "input": {}}, deltas
    return block | {"text": ""}, halves("text_delta", "text", block["text"])


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
        response = self.server.api.respond(unquote(urlsplit(self.path).path), self.headers, body)
        self.close_connection = True
        try:
            if isinstance(response, Failure):
                self._send(response.status, response.body, response.headers)
            elif isinstance(response, dict):
                self._send(200, response, {})
            elif response.mishap != "hang up":
                self._stream(response, body)
        except ConnectionError:
            pass  # The client has stopped listening.

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_): ...

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in {"connection": "close", "request-id": "req_1", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, status, body, headers):
        content = json.dumps(body).encode()
        kind = {"content-type": "application/json", "content-length": len(content)}
        self._begin(status, kind | headers)
        self.wfile.write(content)

    def _stream(self, reply, body):
        self._begin(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in self.server.api.events(reply, body):
            chunk = f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        if reply.mishap != "drop":
            self.wfile.write(b"0\r\n\r\n")
