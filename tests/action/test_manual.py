"""What the manual tells people to copy, type and follow."""

import re

import pytest
import yaml

from mutant_killer.core.settings import DEFINITIONS
from support.repo import ROOT

README = (ROOT / "README.md").read_text()
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COPIED = sorted((ROOT / "workflows").iterdir())
LEVELS = ["none", "read", "write"]


def load(path):
    return yaml.safe_load(path.read_text())


def called_by(job):
    return load(ROOT / re.fullmatch(r"OWNER/mutant-killer/(.+)@v1", job["uses"])[1])


@pytest.mark.parametrize("name", ["mutation-gate.yml", "mutation-nightly.yml"])
def test_a_snippet_in_the_readme_is_the_workflow_of_that_name(name):
    snippet = re.search(rf"`.github/workflows/{name}`\s+```yaml\n(.*?)```", README, re.DOTALL)[1]
    whole = load(ROOT / "workflows" / name)

    assert yaml.safe_load(snippet) == {True: whole[True], "jobs": whole["jobs"]}


@pytest.mark.parametrize("file", COPIED, ids=lambda file: file.name)
def test_a_caller_gives_what_the_called_workflow_asks_for(file):
    [caller] = load(file)["jobs"].values()
    called = called_by(caller)
    takes, secrets = called[True]["workflow_call"], caller.get("secrets", {}).keys()

    assert caller.get("with", {}).keys() <= takes["inputs"].keys()
    assert secrets == {name for name, secret in takes["secrets"].items() if secret.get("required")}
    for job in called["jobs"].values():
        for scope, level in job.get("permissions", {}).items():
            assert LEVELS.index(level) <= LEVELS.index(caller["permissions"].get(scope, "none"))


def test_the_check_to_require_is_never_skipped_and_waits_for_all_other_jobs():
    caller, name = re.search(r"`(\w+) / (\w+)` the required check", README).groups()
    jobs = called_by(load(ROOT / "workflows/mutation-gate.yml")["jobs"][caller])["jobs"]
    check = jobs.pop(name)

    assert (check["if"], check["needs"]) == ("always()", list(jobs))
    assert check["steps"][-1].keys() == {"id", "uses", "with", "env"}
    assert "continue-on-error" not in check


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_take_their_flags(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
    for command, rest in re.findall(r"\bmutant-killer (\w+) ([^`#\n]*)", text):
        for flag in re.findall(r"--(?:no-)?([\w-]+)", rest):
            assert command in DEFINITIONS[flag].commands, (command, flag)
