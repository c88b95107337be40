"""Where a source's first test file goes, by the habits of its project."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from itertools import chain, count
from pathlib import PurePosixPath

from mutant_killer.languages.all_languages import suffix_of
from mutant_killer.languages.components import COMPONENT_SUFFIXES
from mutant_killer.languages.language import Language
from mutant_killer.languages.source import parse

_SOURCE_ROOT = re.compile(r"(src/\w*[mM]ain/(java|kotlin)|src|lib|app|source)(/|$)")
_TEST_ROOT = re.compile(
    r"(src/\w*[tT]est/(java|kotlin)|(.*?/)??(tests?|specs?|__tests__|[^/]+\.\w*Tests?)(/unit)?)(/|$)"
)
_LAYOUT_FOLDERS = re.compile(r"src|lib|source|main|java|kotlin|tests?|specs?|__tests__|unit")
_TYPED = (".ts", ".tsx", ".mts", ".cts")


def is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _inside(path: str, module: str) -> str:
    return path.removeprefix(f"{module}/") if module else path


def folder_key(path: str, module: str) -> tuple[str, ...]:
    """The folders that a source and its test have in common when one mirrors the other."""
    folders = _inside(path, module).split("/")[:-1]
    return tuple(name for name in folders if not _LAYOUT_FOLDERS.fullmatch(name))


def subject_of(path: str, language: Language) -> tuple[str, str]:
    """The name of what a test file tests, and the form of its own name: ("Cart", "{}Test")."""
    for form in sorted(language.test_names, key=len, reverse=True):
        prefix, _, suffix = map(re.escape, form.partition("{}"))
        if found := re.fullmatch(f"{prefix}(.+){suffix}", PurePosixPath(path).stem):
            return found[1], form
    return "", ""


def _commonest(values: Iterable[str], default: str) -> str:
    counts = Counter(values)
    return counts.most_common(1)[0][0] if counts else default


def new_test_path(
    source: str,
    module: str,
    language: Language,
    tests: list[str],
    taken: Container[str],
    read: Callable[[str], str],
) -> str:
    named = [path for path in tests if subject_of(path, language)[1]]
    # A file whose name does not mark it as a test may be a helper, unless all are like that.
    marked = [path for path in named if subject_of(path, language)[1] != "{}"]
    named = marked if len(marked) * 4 >= len(named) else named
    own = [path for path in named if is_under(path, module)]
    models = own or named
    form = _commonest((subject_of(path, language)[1] for path in models), language.test_names[0])
    folder = _folder(source, module, language, own, named, read)
    extension = _extension(source, language, models, read)
    file = PurePosixPath(source)
    stem = file.parent.name if file.stem == "__init__" else file.stem
    basenames = {posixpath.basename(path) for path in tests} if language.name == "Python" else ()
    # pytest refuses two test files of one name, unless their folders are packages.
    stems = chain([stem, f"{file.parent.name}_{stem}"], (f"{stem}{n}" for n in count(2)))
    names = (form.format(each) + extension for each in stems)
    paths = (posixpath.normpath(posixpath.join(folder, n)) for n in names if n not in basenames)
    return next(path for path in paths if path not in taken and path != source)


def _folder(
    source: str,
    module: str,
    language: Language,
    own: list[str],
    named: list[str],
    read: Callable[[str], str],
) -> str:
    beside = posixpath.dirname(source)
    below = _SOURCE_ROOT.sub("", _inside(beside + "/", module), count=1).strip("/")
    below = below if _SOURCE_ROOT.match(_inside(source, module)) else _inside(beside + "/", module)
    if language.test_folder.startswith("src/"):
        below = parse(source, read(source)).package.replace(".", "/") or below
        return posixpath.join(module, language.test_folder, below)
    if language.name == "C#":
        return posixpath.join(_test_project(module, language, named), below)
    roots = [_test_root(_inside(path, module)) for path in own]
    root = _commonest(roots, language.test_folder)
    if not own and named:
        root = _commonest((posixpath.basename(_test_root(path)) for path in named), root)
    if not root:
        return beside
    if root.endswith("__tests__") and (len(set(roots)) > 1 or root.count("/") > 1):
        return posixpath.join(beside, "__tests__")
    top = posixpath.join(module, root)
    folders = [posixpath.dirname(path) for path in own if is_under(path, top)]
    # Mocha and others look only into the top folder, unless the project shows otherwise.
    if folders.count(top) * 2 >= len(folders):
        return top
    if language.name == "Python" and not any(
        is_under(f"{each}/", f"{top}/{below.partition('/')[0]}") for each in folders
    ):
        below = below.partition("/")[2]  # Tests mirror what is inside the package.
    return posixpath.join(top, below)


def _test_root(path: str) -> str:
    found = _TEST_ROOT.match(posixpath.dirname(path))
    return found[1] if found else ""


def _test_project(module: str, language: Language, tests: list[str]) -> str:
    name = posixpath.basename(module)
    projects = [
        found[0]
        for path in tests
        if (found := re.match(r"(.*/)?[^/]*Tests?(?=/)|tests?(?=/)", path))
    ]
    matching = [each for each in projects if posixpath.basename(each).startswith(f"{name}.")]
    default = (
        posixpath.join(module, language.test_folder.format(module=name)) if module else "Tests"
    )
    return _commonest(matching or projects, default)


def _extension(
    source: str, language: Language, models: list[str], read: Callable[[str], str]
) -> str:
    own = suffix_of(source)
    if language.name != "JavaScript":
        return own
    if own in COMPONENT_SUFFIXES:
        own = ".ts" if re.search(r"""lang\s*=\s*["']?ts""", read(source)) else ".js"
    used = [suffix_of(path) for path in models]
    if own in used or (own.endswith("x") and own[:-1] in used and own in _TYPED):
        return (
            own
            if own.endswith("x")
            else _commonest(
                (e for e in used if (e in _TYPED) == (own in _TYPED) and not e.endswith("x")), own
            )
        )
    return _commonest(used, own)
