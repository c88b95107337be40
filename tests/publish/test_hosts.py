"""Which repository a URL means, and which token goes there. Nothing is sent."""

import pytest

from mutant_killer.core.errors import InputError
from mutant_killer.core.forge import cut
from mutant_killer.core.settings import Settings
from mutant_killer.forges import find_forge

TOKENS = {"GITHUB_TOKEN": "hub", "GITLAB_TOKEN": "lab", "AZURE_DEVOPS_TOKEN": "azure"}
LAB = "https://gitlab.com/a/b/c.git", "lab"
OWN_LAB = "https://git.test/lab/a/b.git", "lab"
AZURE = "https://dev.azure.com/org/My%20Team/_git/shop", "azure"
OWN_AZURE = "https://git.test/tfs/Main/p/_git/r", "azure"


def found(url, variables, forge="auto"):
    forge = find_forge(url, TOKENS | variables, Settings(forge=forge))
    return forge and (forge.git_url, forge.token)


@pytest.mark.parametrize(
    ("url", "variables", "expected"),
    [
        ("https://gitlab.com/a/b/c", {}, LAB),
        ("https://gitlab-ci-token:x@gitlab.com/a/b/c.git", {}, LAB),
        ("git@gitlab.com:a/b/c.git", {}, LAB),
        ("ssh://git@altssh.gitlab.com:443/a/b/c.git", {}, LAB),
        ("https://git.test/lab/a/b", {"GITLAB_HOST": "git.test/lab"}, OWN_LAB),
        ("ssh://git@git.test:2222/a/b.git", {"CI_SERVER_URL": "https://git.test/lab"}, OWN_LAB),
        ("https://git.test/a/b", {"GITLAB_HOST": "git.test/lab"}, None),
        ("https://gitlab.com/a/b", {"CI_SERVER_URL": "https://git.test"}, None),
        ("https://gitlab.com/a/b/-/tree/main", {}, None),
        ("https://gitlab.com/a/../b", {}, None),
        ("https://gitlab.example.com/a/b", {}, None),
        ("https://org@dev.azure.com/org/My%20Team/_git/shop", {}, AZURE),
        ("git@ssh.dev.azure.com:v3/org/My%20Team/shop", {}, AZURE),
        ("org@vs-ssh.visualstudio.com:v3/org/My Team/shop", {}, AZURE),
        ("https://org.visualstudio.com/My%20Team/_git/shop", {}, AZURE),
        ("https://org.visualstudio.com/DefaultCollection/My%20Team/_git/shop", {}, AZURE),
        (AZURE[0], {"SYSTEM_COLLECTIONURI": "https://org.visualstudio.com/"}, AZURE),
        (AZURE[0], {"SYSTEM_COLLECTIONURI": "https://dev.azure.com/other/"}, None),
        ("https://dev.azure.com/o/_git/r", {}, ("https://dev.azure.com/o/r/_git/r", "azure")),
        ("https://org.visualstudio.com.example.com/p/_git/r", {}, None),
        (OWN_AZURE[0], {"AZURE_DEVOPS_URL": "https://git.test/tfs/Main"}, OWN_AZURE),
        (OWN_AZURE[0], {}, None),
    ],
)
def test_a_remote_gets_only_the_token_of_its_own_server(url, variables, expected):
    assert found(url, variables) == expected


def test_the_forge_setting_resolves_an_ssh_alias_but_cannot_move_a_token():
    assert found("git@work:a/b/c.git", {}) is None
    assert found("git@work:a/b/c.git", {}, "gitlab") == LAB
    assert found("git@work:v3/org/My%20Team/shop", {}, "azure") == AZURE
    assert found("https://work/a/b/c.git", {}, "gitlab") is None


def test_a_pipelines_own_token_stays_with_its_server():
    variables = {"AZURE_DEVOPS_TOKEN": "", "AZURE_DEVOPS_URL": "https://git.test/tfs/Main"}
    variables |= {"SYSTEM_ACCESSTOKEN": "job", "SYSTEM_COLLECTIONURI": "https://dev.azure.com/org/"}
    assert found(OWN_AZURE[0], variables) is None
    assert found(AZURE[0], variables) == (AZURE[0], "job")


@pytest.mark.parametrize("given", [{}, {"GITLAB_TOKEN": "job"}])
def test_a_gitlab_job_token_is_explained(given):
    variables = {"CI_JOB_TOKEN": "job", "CI_SERVER_URL": "https://git.test"} | given
    forge = find_forge("https://git.test/a/b", variables, Settings())
    assert not forge.token
    with pytest.raises(InputError, match=r"CI_JOB_TOKEN cannot.*GITLAB_TOKEN"):
        forge.default_branch()


def test_a_body_is_cut_as_azure_counts_and_between_characters():
    assert cut("a\N{BUG}\N{BUG}", 4) == "a\N{BUG}"
