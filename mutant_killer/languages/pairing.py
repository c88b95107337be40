"""Finding the file in which a source file's tests belong."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from mutant_killer.core.errors import RejectedError
from mutant_killer.languages.all_languages import language_of, suffix_of
from mutant_killer.languages.components import COMPONENT_SUFFIXES
from mutant_killer.languages.language import Language
from mutant_killer.languages.new_test_path import folder_key, is_under, new_test_path, subject_of
from mutant_killer.languages.source import parse

Read = Callable[[str], str]

_HAS_TESTS = re.compile(
    r"""@\w*Test\b | \[\s*(Fact|Theory|Test\w*)\b | \bvoid\s+test | \bdef\s+test
    | (?<![\w.])(it|test|describe|specify)(\.\w+)*\s*[(`]""",
    re.VERBOSE,
)
_SPECIFIER = re.compile(r"""(?:\bfrom|\brequire\s*\(|\bimport\s*\()\s*['"]([^'"\n]+)['"]""")
_EXPORT = re.compile(r"\bexport\s+(?:async\s+)?(?:function\*?|class|const)\s+([\w$]+)")
_NOT_FOR_UNIT_TESTS = re.compile(r"(IT|ITCase)\.\w+$|\.(cy|e2e|test-d)\.|(^|/)(e2e|cypress)/")
_FAMILIES = {"Kotlin": "Java"}


def find_test_file(source_path: str, module: str, test_files: Iterable[str], read: Read) -> str:
    """An existing file if one tests this source, or else a path for a new one.

    `test_files` may include other modules' files. `read` is also asked for the source itself.
    """
    language = language_of(source_path)
    if not language:
        raise RejectedError(f"Tests cannot be written in the language of {source_path}.")
    every = sorted(test_files)
    kin = [
        path
        for path in every
        if _family(language_of(path)) == _family(language)
        and suffix_of(path) not in COMPONENT_SUFFIXES
        and not _NOT_FOR_UNIT_TESTS.search(path)
    ]
    source = _Subject(source_path, module, language, read)
    own = [path for path in kin if is_under(path, module)]
    return (
        source.by_name(own)
        or source.by_name(kin)
        or source.by_use(own)
        or source.by_use([] if own else kin)
        or new_test_path(source_path, module, language, kin, set(every), read)
    )


def _family(language: Language | None) -> str:
    return _FAMILIES.get(language.name, language.name) if language else ""


def _plain(name: str) -> str:
    return re.sub(r"[-_]", "", name).lower()


class _Subject:
    def __init__(self, path: str, module: str, language: Language, read: Read) -> None:
        self.path, self.module, self.language, self.read = path, module, language, read
        self.text = read(path)
        self.package = parse(path, self.text).package
        file = PurePosixPath(path)
        is_index = file.stem in ("index", "__init__")
        self.stem = file.stem
        self.name = file.parent.name if is_index and file.parent.name else file.stem
        self.key = folder_key(path, module)

    def by_name(self, paths: list[str]) -> str | None:
        names = {_plain(self.stem), _plain(self.name)}
        ranked = []
        for path in paths:
            subject, form = subject_of(path, self.language)
            if form and _plain(subject) in names and _HAS_TESTS.search(code := self.read(path)):
                uses, key = self._uses(path, code), folder_key(path, self.module)
                mirrors = is_under(path, self.module) and key in (
                    self.key,
                    self.key[:-1] if self.name != self.stem else self.key,
                )
                near = (
                    is_under(path, self.module) and not key and not self._tests_namesake(path, code)
                )
                if mirrors or uses or near:
                    ranked.append(
                        (not mirrors, not uses, self.language.test_names.index(form), path)
                    )
        return min(ranked)[-1] if ranked else None

    def by_use(self, paths: list[str]) -> str | None:
        """The file that names it most, unless that is plainly some other source's test file."""
        scores: Counter[str] = Counter()
        for path in paths:
            code = self.read(path)
            uses = self._uses(path, code) or self._exports_used(code)
            if uses and _HAS_TESTS.search(code):
                is_variant = _plain(PurePosixPath(path).stem).startswith(_plain(self.name))
                scores[path] = uses * (10 if is_variant else 1)
        return scores.most_common(1)[0][0] if scores else None

    def _uses(self, path: str, code: str) -> int:
        """How often the file names this very source, and not a namesake elsewhere."""
        if self.name not in code and self.language.name != "JavaScript":
            return 0
        mentions = len(re.findall(rf"\b{re.escape(self.name)}\b", code))
        if self.language.name == "JavaScript":
            imports = any(self._is_meant(path, each) for each in _SPECIFIER.findall(code))
            return imports and 1 + mentions + self._exports_used(code)
        if self.language.name == "Python":
            dotted = r"(\.|\s+import\s+\(?[\w\s,]*?\b)".join(map(re.escape, self._python_tail()))
            return mentions if re.search(rf"(from|import)\s+[\w.]*?\b{dotted}\b", code) else 0
        if not self.package:
            return mentions
        package, name = re.escape(self.package), re.escape(self.name)
        other = re.search(rf"import\s+(?!{package}\.{name}\b)[\w.]+\.{name}\s*;?$", code, re.M)
        sees = re.search(rf"package\s+{package}\s*(;|$)|\b{package}\.({name}\b|\*)", code, re.M)
        return mentions if sees and not other else 0

    def _python_tail(self) -> list[str]:
        names = posixpath.splitext(self.path)[0].removesuffix("/__init__").split("/")
        return names[-2:] if self.key else names[-1:]

    def _is_meant(self, importer: str, specifier: str) -> bool:
        own = _bare(self.path)
        if specifier.startswith("."):
            return (
                _bare(posixpath.normpath(f"{posixpath.dirname(importer) or '.'}/{specifier}"))
                == own
            )
        alias, _, rest = _bare(specifier).partition("/")
        is_alias = alias in ("@", "~", "#", "src", "lib", "$lib")
        return is_alias and bool(rest) and f"/{own}".endswith(f"/{rest}")

    def _tests_namesake(self, path: str, code: str) -> bool:
        """It imports a module of this name, which is not this one."""
        names = (
            posixpath.basename(_bare(each)) for each in _SPECIFIER.findall(code) if "/" in each
        )
        python = re.search(rf"^from\s+[\w.]+\.{re.escape(self.name)}\s+import", code, re.M)
        return bool(self.package or python) or self.name in names

    def _exports_used(self, code: str) -> int:
        """Tests often import through an index file."""
        exported = set(_EXPORT.findall(self.text))
        lists = re.findall(r"import\s*\{([^{}]*)\}\s*from\s*['\"][.@~#]", code) if exported else []
        names = exported & set(re.findall(r"[\w$]+", " ".join(lists)))
        return sum(code.count(name) for name in names)


def _bare(path: str) -> str:
    """Without what an import may leave out."""
    bare = re.sub(r"\.([cm]?[jt]sx?|vue|svelte)$", "", path)
    return "." if bare == "index" else bare.removesuffix("/index")
