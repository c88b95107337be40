"""The command line. It is read before the rest is imported, so that `--help` comes at once."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from mutant_killer.arguments import parse
from mutant_killer.core.errors import ExitCode, ExplainedError
from mutant_killer.core.secrets import Secrets
from mutant_killer.core.settings import Settings
from mutant_killer.steps.guard import guarded


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:], Path.cwd(), os.environ))


def run(arguments: Sequence[str], folder: Path, environment: Mapping[str, str]) -> ExitCode:
    try:
        with guarded(Secrets.of(environment, Settings())):
            invocation = parse(arguments)
            from mutant_killer.commands import carry_out
    except ExplainedError as error:
        from mutant_killer.render.terminal import print_error

        print_error(error)
        return error.exit_code
    return carry_out(invocation, folder, environment)
