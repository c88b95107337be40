"""The language of each file name ending."""

from pathlib import PurePosixPath

from mutant_killer.languages import csharp, java, javascript, kotlin, python, syntax
from mutant_killer.languages.components import COMPONENT_SUFFIXES
from mutant_killer.languages.language import Language

_LANGUAGES = {
    syntax.JAVA: java.LANGUAGE,
    syntax.KOTLIN: kotlin.LANGUAGE,
    syntax.JAVASCRIPT: javascript.LANGUAGE,
    syntax.TYPESCRIPT: javascript.LANGUAGE,
    syntax.TSX: javascript.LANGUAGE,
    syntax.CSHARP: csharp.LANGUAGE,
    syntax.PYTHON: python.LANGUAGE,
}


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def language_of(path: str) -> Language | None:
    suffix = suffix_of(path)
    grammar = syntax.JAVASCRIPT if suffix in COMPONENT_SUFFIXES else syntax.SYNTAXES.get(suffix)
    return _LANGUAGES[grammar] if grammar else None
