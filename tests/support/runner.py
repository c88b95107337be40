"""A repository on GitHub, and a runner that checks it out and calls the action's entrypoint."""

import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from support.repo import ROOT, Ran, Repo, run

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
NO_COMMIT = "0" * 40


@dataclass(repr=False)
class Step(Ran):
    summary: str
    outputs: dict[str, str]

    def annotations(self, level):
        """Each one's properties, and its message."""
        found = re.findall(rf"^::{level} (.*?)::(.*)$", self.out, re.MULTILINE)
        return [
            dict(pair.split("=", 1) for pair in properties.split(",")) | {"message": message}
            for properties, message in found
        ]


@dataclass
class Job:
    checkout: Repo
    event: str
    payload: dict

    @classmethod
    def on(cls, event, remote, commit="HEAD", **payload):
        """Checks out as actions/checkout does: one commit, and no other branch."""
        checkout = Repo.create(Path(tempfile.mkdtemp(dir=remote.root.parent)) / "workspace")
        checkout.git("remote", "add", "origin", remote.root.as_uri())
        checkout.git("fetch", "-q", "--depth=1", "origin", remote.git("rev-parse", commit))
        checkout.git("checkout", "-q", "--detach", "FETCH_HEAD")
        return cls(checkout, event, {"repository": {"default_branch": "main"}} | payload)

    @classmethod
    def on_pull_request(cls, remote, branch, labels=()):
        """The event names the base as it was when the branch began."""
        base, head = remote.git("merge-base", "main", branch), remote.git("rev-parse", branch)
        tree = remote.git("merge-tree", "--write-tree", "main", branch)
        merge = remote.git("commit-tree", tree, "-p", "main", "-p", branch, "-m", "Merge")
        remote.git("update-ref", "refs/pull/1/merge", merge)
        pull_request = {
            "number": 1,
            "base": {"ref": "main", "sha": base},
            "head": {"ref": branch, "sha": head},
            "labels": [{"name": label} for label in labels],
        }
        return cls.on("pull_request", remote, merge, pull_request=pull_request)

    def run(self, env=None, **inputs):
        """In the names of `inputs`, an underscore stands for a hyphen."""
        files = self.checkout.root.parent
        for name in ("workflow", "file_commands"):
            (files / name).mkdir(exist_ok=True)
        event = files / "workflow/event.json"
        output, summary = files / "file_commands/output", files / "file_commands/summary"
        event.write_text(json.dumps(self.payload))
        output.write_text("")
        summary.write_text("")
        given = dict.fromkeys(ACTION["inputs"], "")
        given |= {name.replace("_", "-"): value for name, value in inputs.items()}
        variables = {f"INPUT_{name.upper()}": value for name, value in given.items()} | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": self.event,
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_WORKSPACE": str(self.checkout.root),
            "GITHUB_REPOSITORY": "owner/name",
        }
        ran = self.start(variables | (env or {}))
        written = re.findall(r"^(.+?)<<(.+)\n(.*)\n\2$", output.read_text(), re.M)
        outputs = {name: value for name, _, value in written}
        assert outputs.keys() <= ACTION["outputs"].keys()
        return Step(ran.code, ran.out, ran.err, summary.read_text("utf-8"), outputs)

    def start(self, variables):
        return run([sys.executable, "-I", ROOT / "entrypoint.py"], self.checkout.root, variables)
