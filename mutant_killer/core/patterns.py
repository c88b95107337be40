"""File patterns as in .gitignore, plus `{a,b}`."""

from collections.abc import Callable, Iterable

from mutant_killer.core.errors import InputError

Matcher = Callable[[str], bool]


def matcher(patterns: Iterable[str]) -> Matcher:
    patterns = [f"/{p[2:]}" if p.startswith("./") else p for p in patterns]
    if not patterns:
        return lambda path: False
    import bracex
    from pathspec import PathSpec

    try:
        expanded = [line for pattern in patterns for line in bracex.expand(pattern)]
        spec = PathSpec.from_lines("gitignore", expanded)
    except (ValueError, bracex.ExpansionLimitException) as error:
        raise InputError(
            f"A pattern in `include` or `exclude` cannot be used: {error}.",
            "Write it as in .gitignore, such as src/legacy/**.",
        ) from error
    # A path such as pages/[id].ts names itself, though it reads as a pattern.
    literal = {pattern.lstrip("/") for pattern in patterns}
    return lambda path: path in literal or spec.match_file(path)
