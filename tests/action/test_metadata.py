import re
import sys

import pytest
import yaml

from mutant_killer.core.settings import DEFINITIONS
from support.repo import ROOT, Repo, run
from support.runner import ACTION


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def test_all_that_repeats_the_settings_is_up_to_date():
    ran = run([sys.executable, "scripts/regenerate", "--check"], ROOT)

    assert ran.code == 0, ran
    assert list(ACTION["inputs"]) == [name for name, it in DEFINITIONS.items() if it.in_action]


@pytest.mark.parametrize("name", ["gate", "backfill"])
def test_a_reusable_workflow_hands_on_its_settings_and_gives_them_no_default(name):
    inputs = load(f".github/workflows/{name}.yml")[True]["workflow_call"]["inputs"]
    steps = {
        step.get("id"): step for step in load(".github/actions/job/action.yml")["runs"]["steps"]
    }

    assert steps["image"]["with"] == steps["runner"]["with"]
    assert steps["image"]["with"].keys() <= ACTION["inputs"].keys()
    for setting in inputs.keys() & DEFINITIONS.keys():
        assert (inputs[setting]["type"], inputs[setting].get("default")) == ("string", None)
        assert re.search(rf"\.{setting} }}}}$", steps["image"]["with"][setting])


def test_a_release_moves_v1_to_an_action_that_names_the_image_and_takes_a_version_once(repo):
    remote = Repo.create(repo.root.parent / "remote")
    repo.write("action.yml", (ROOT / "action.yml").read_text())
    repo.write("mutant_killer/__init__.py", '__version__ = "1.2.3"\n').commit()
    repo.git("remote", "add", "origin", str(remote.root))

    def release(image):
        repo.git("switch", "-q", "main")
        code = run([ROOT / "scripts/tag-release", image], repo.root).code
        return code, yaml.safe_load(remote.git("show", "v1:action.yml"))["runs"]["image"]

    assert release("ghcr.io/o/m@sha256:1") == (0, "docker://ghcr.io/o/m@sha256:1")
    assert release("ghcr.io/o/m@sha256:2") == (1, "docker://ghcr.io/o/m@sha256:1")
    repo.git("switch", "-q", "main")
    repo.edit("mutant_killer/__init__.py", "1.2.3", "1.2.4").commit()
    assert release("ghcr.io/o/m@sha256:3") == (0, "docker://ghcr.io/o/m@sha256:3")
    assert remote.git("tag").split() == ["v1", "v1.2.3", "v1.2.4"]
