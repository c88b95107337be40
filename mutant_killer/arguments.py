"""The command line's grammar, made from the settings' definitions."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from mutant_killer import __version__
from mutant_killer.core import values
from mutant_killer.core.errors import InputError
from mutant_killer.core.settings import DEFINITIONS, FILE_NAME, Definition
from mutant_killer.core.spelling import did_you_mean

_COMMANDS = {
    "gate": ("", "Mutate the changed lines, and pass or fail by what the tests catch."),
    "plan": ("", "Choose how many shards a gate or a backfill is worth, building nothing."),
    "analyze": ("REPORT...", "Merge shards or the tools' reports, and show the weakest code."),
    "backfill": ("", "Find survivors, have tests written, prove them and open pull requests."),
    "run": ("URL", "Clone a repository, then backfill it."),
    "kill": ("REPORT", "Write proven tests for a report's survivors into the working tree."),
    "verify": ("", "Prove the tests that the working tree adds to HEAD."),
    "publish": ("DIR", "Open the pull requests that `backfill --dry-run` saved."),
    "mcp": ("", "Serve these abilities to a coding agent over standard input and output."),
}


@dataclass(frozen=True)
class Invocation:
    command: str
    operands: tuple[str, ...]
    given: dict[str, str]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> Invocation:
    if arguments and arguments[0] not in _COMMANDS and not arguments[0].startswith("-"):
        raise InputError(
            f"There is no command `{arguments[0]}`.",
            did_you_mean(arguments[0], _COMMANDS, "See `mutant-killer --help`."),
        )
    parsed, unknown = _parser().parse_known_args(_attach_build_args(arguments) or ["--help"])
    names = [definition.name for definition in _settings_of(parsed.command)]
    if unknown:
        flag = unknown[0].partition("=")[0]
        see_help = f"See `mutant-killer {parsed.command} --help`."
        raise InputError(
            f"`{parsed.command}` does not take `{flag}`.",
            did_you_mean(flag, (f"--{name}" for name in names), see_help),
        )
    given = {
        name: "\n".join(texts) if DEFINITIONS[name].is_list else texts[-1]
        for name in names
        if (texts := getattr(parsed, name))
    }
    return Invocation(parsed.command, tuple(getattr(parsed, "operands", ())), given)


def _parser() -> _Parser:
    parser = _Parser(
        prog="mutant-killer",
        description="Mutation testing for pull requests, and proven tests for what survives.",
        epilog="Exit codes: 0 passed, 1 failed, 2 bad input, 3 the project is broken, "
        "4 a tool or service failed, 70 a bug.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (operand, summary) in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=summary,
            usage=f"%(prog)s [options] {operand}",
            prog=f"mutant-killer {name}",
            epilog=f"Each option but `shard` and the secrets is also a key in {FILE_NAME}.",
            allow_abbrev=False,
        )
        if operand:
            many = operand.endswith("...")
            command.add_argument("operands", metavar=operand.strip("."), nargs="+" if many else 1)
        for definition in _settings_of(name):
            _add_flag(command, definition)
    return parser


def _settings_of(command: str) -> list[Definition]:
    return [definition for definition in DEFINITIONS.values() if command in definition.commands]


def _add_flag(parser: argparse.ArgumentParser, definition: Definition) -> None:
    name, text = definition.name, definition.help
    if definition.read is values.switch:
        parser.add_argument(f"--{name}", dest=name, action="append_const", const="true", help=text)
        parser.add_argument(
            f"--no-{name}", dest=name, action="append_const", const="false", help=argparse.SUPPRESS
        )
    else:
        default = f" Default: {definition.default}." if definition.default else ""
        parser.add_argument(
            f"--{name}", dest=name, action="append", metavar="VALUE", help=text + default
        )


def _attach_build_args(arguments: Sequence[str]) -> list[str]:
    """Their value starts with a dash, so argparse would take it for a flag of ours."""
    rest = iter(arguments)
    return [f"{word}={next(rest, '')}" if word == "--build-args" else word for word in rest]
