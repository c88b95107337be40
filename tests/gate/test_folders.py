"""The folders that we write to may hold files of the user's."""

import pytest

from support.reports import stryker_json, stryker_mutant


@pytest.fixture
def project(repo):
    repo.write("pom.xml", "<project/>").commit()
    return repo


def test_only_our_own_old_results_are_cleared_from_the_cache(project):
    project.write("kept/results/2001-survey/data.csv", "1")
    project.write("kept/results/20010101-120000-abcd_123/result.json", "{}")
    assert project.gate("--cache-dir=kept").code == 0
    assert [f.name for f in project.root.glob("kept/results/2001*")] == ["2001-survey"]


def test_another_tools_report_is_not_deleted(project):
    ran = project.write("reports/report.html", "theirs").gate("--output=reports")
    assert (ran.code, project.read("reports/report.html")) == (2, "theirs")


def test_the_log_is_not_written_through_a_link(project):
    project.write("out/notes.txt", "mine")
    (project.root / "out/tools.log").symlink_to("notes.txt")
    assert project.gate("--output=out").code == 0
    assert project.read("out/notes.txt") == "mine"


def test_a_tilde_is_the_home_folder_or_else_a_name(project, tmp_path):
    ran = project.gate("--output=~$out", "--cache-dir=~/cache", env={"HOME": str(tmp_path)})
    assert ran.code == 0, ran
    assert (project.root / "~$out/result.json").exists()
    assert (tmp_path / "cache").is_dir()


def test_the_saved_result_holds_no_secret(project):
    token = "placeholder-token"
    mutant = stryker_mutant("a < b", "a < b", "a <= b", "Ignored", statusReason=f"with {token}")
    project.write("report.json", stryker_json({"a.js": ("a < b", [mutant])}))
    project.cli("analyze", "report.json", "--output=out", env={"GITHUB_TOKEN": token})
    assert "with ***" in project.read("out/result.json")
