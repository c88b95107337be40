from mutant_killer.core.settings import DEFINITIONS
from support.runner import ACTION


def test_the_inputs_are_the_settings():
    expected = {
        name: {"description": setting.help + (setting.default and f" Unset, {setting.default}.")}
        for name, setting in DEFINITIONS.items()
        if setting.in_action
    }
    expected["github-token"]["default"] = "${{ github.token }}"

    assert ACTION["inputs"] == expected
