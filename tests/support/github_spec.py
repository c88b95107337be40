"""The few operations that we use, from GitHub's own description of its API."""

import json
import subprocess
import tarfile
from functools import cache

from jsonschema import Draft4Validator
from platformdirs import user_cache_path

from mutant_killer.system.cache import cached

PACKAGE = "@octokit/openapi@24.0.0"
PATHS = (
    "/repos/{owner}/{repo}",
    "/repos/{owner}/{repo}/pulls",
    "/repos/{owner}/{repo}/pulls/{pull_number}",
    "/search/issues",
    "/repos/{owner}/{repo}/issues/{issue_number}/comments",
    "/repos/{owner}/{repo}/issues/comments/{comment_id}",
)


@cache
def operations():
    folder = cached(user_cache_path("mutant-killer-tests"), "github", f"{PACKAGE}{PATHS}", _fetch)
    return json.loads((folder / "operations.json").read_text())


def check_request(path, method, query, body):
    operation = operations()[path][method]
    known = {p["name"]: p for p in operation["parameters"] if p["in"] == "query"}
    assert query.keys() <= known.keys(), f"unknown parameters in {query}"
    assert all(name in query for name, parameter in known.items() if parameter.get("required"))
    for name, value in query.items():
        schema = known[name]["schema"]
        Draft4Validator(schema).validate(int(value) if schema["type"] == "integer" else value)
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        Draft4Validator({**schema, "additionalProperties": False}).validate(body)


def example(path, method, status="200"):
    content = operations()[path][method]["responses"][status]["content"]["application/json"]
    return next(iter(content["examples"].values()))["value"]


def _fetch(folder):
    subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True, timeout=600)
    [archive] = folder.glob("*.tgz")
    with tarfile.open(archive, "r|gz") as members:
        wanted = next(m for m in members if m.name.endswith("/api.github.com.json"))
        description = json.load(members.extractfile(wanted))
    archive.unlink()
    kept = {path: _resolved(description["paths"][path], description) for path in PATHS}
    (folder / "operations.json").write_text(json.dumps(kept))


def _resolved(node, description):
    if isinstance(node, list):
        return [_resolved(member, description) for member in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return _resolved(description["components"][kind][name], description)
    return {key: _resolved(member, description) for key, member in node.items()}
