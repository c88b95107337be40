"""The action's inputs, and the mode that they and the event choose."""

from collections.abc import Mapping

from mutant_killer.core.errors import InputError
from mutant_killer.core.secrets import Secrets
from mutant_killer.core.settings import DEFINITIONS, Settings
from mutant_killer.core.spelling import did_you_mean

INPUTS = tuple(name for name, definition in DEFINITIONS.items() if definition.in_action)
MODES = {
    "pull_request": "gate",
    "merge_group": "gate",
    "push": "gate",
    "schedule": "backfill",
    "workflow_dispatch": "backfill",
}
_PREFIX = "INPUT_"


def read_inputs(environment: Mapping[str, str]) -> dict[str, str]:
    """Those that have a value. The runner passes on a misspelt one too, with only a warning."""
    return {
        variable.removeprefix(_PREFIX).lower().replace("_", "-"): value.strip()
        for variable, value in environment.items()
        if variable.startswith(_PREFIX) and value.strip()
    }


def secrets_among(inputs: Mapping[str, str], environment: Mapping[str, str]) -> Secrets:
    """Known before the settings are read, as an error there may quote a value."""
    token, key = inputs.get("github-token", ""), inputs.get("anthropic-api-key", "")
    return Secrets.of(environment, Settings(github_token=token, anthropic_api_key=key))


def require_known(inputs: Mapping[str, str]) -> None:
    for name in inputs:
        if name not in INPUTS:
            raise InputError(
                f"The action has no input named `{name}`.",
                did_you_mean(name, INPUTS, f"Its inputs are {', '.join(INPUTS)}."),
            )


def choose_mode(mode: str, event: str) -> str:
    if event == "pull_request_target":
        raise InputError(
            "The action does not run on pull_request_target. Its checkout is the base branch, so "
            "there is no change to measure; and building a fork's code there exposes your secrets.",
            "Run it on pull_request. The gate needs no secret, so that works for forks too.",
        )
    if mode != "auto":
        return mode
    if event not in MODES:
        raise InputError(
            f"The action cannot tell what to do on the event `{event or 'none'}`.",
            f"Run it on one of {', '.join(MODES)}; or set `mode` to gate or backfill.",
        )
    return MODES[event]
