"""How often a test file uses a source file: that very one, and not a namesake or a mock of it."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

_SPECIFIER = re.compile(r"""(?:\bfrom|\brequire\s*\(|\bimport\s*\()\s*['"]([^'"\n]+)['"]""")
_MOCKED = re.compile(r"""\b(?:vi|jest)\.mock\(\s*(?:import\()?['"]([^'"\n]+)""")
_EXPORT = re.compile(r"\bexport(?:s\.|\s+(?:async\s+)?(?:function\*?|class|const)\s+)([\w$]+)")
_LOCAL_IMPORT = re.compile(r"""import\s*\{([^{}]*)\}\s*from\s*['"][.@~#]""")
_ALIASES = ("@", "~", "#", "src", "lib", "$lib")
NAMESAKE = -1
"""In place of a count: the test is about something else of the same name."""


@dataclass(frozen=True)
class SourceFile:
    path: str
    module: str
    text: str
    package: str

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem

    @property
    def name(self) -> str:
        """An index file goes by its folder's name."""
        folder = PurePosixPath(self.path).parent.name
        return folder if folder and self.stem in ("index", "__init__") else self.stem

    def mentions_in(self, code: str) -> int:
        return len(re.findall(rf"\b{re.escape(self.name)}\b", code)) if self.name in code else 0


def uses_of_class(source: SourceFile, path: str, code: str) -> int:
    name, package = re.escape(source.name), re.escape(source.package)
    if source.package:
        other = rf"import\s+(?!{package}\.{name}\b)[\w.]+\.{name}\s*;?\s*$"
        sees = rf"package\s+{package}\s*(;|$)|\b{package}\.({name}\b|\*)"
        if not re.search(sees, code, re.MULTILINE) or re.search(other, code, re.MULTILINE):
            return NAMESAKE
    mocked = rf"@Mock\w*\s+(private\s+)?{name}\b|\b(mockk?|Mock|Substitute\.For)[(<]{name}\b"
    return 0 if re.search(mocked, code) else source.mentions_in(code)


def uses_of_python_module(source: SourceFile, path: str, code: str) -> int:
    own = "." + source.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    imported = re.findall(r"^\s*import\s+([\w.]+)", code, re.MULTILINE)
    for module, names in re.findall(r"^\s*from\s+([\w.]+)\s+import\s+(\([^)]*|.*)", code, re.M):
        imported += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    alike = [name.lstrip(".") for name in imported if f".{name}".endswith(f".{source.name}")]
    if any(own.endswith(f".{name}") for name in alike):
        return source.mentions_in(code)
    return NAMESAKE if alike else 0


def uses_of_script(source: SourceFile, path: str, code: str) -> int:
    if any(_leads_to(source, path, each) for each in _MOCKED.findall(code)):
        return 0
    specifiers = _SPECIFIER.findall(code)
    # Tests often import through an index file or by the package's name, so exports count too.
    by_package = any(_names_package(source, each) for each in specifiers)
    imported = re.findall(r"[\w$]+", code if by_package else " ".join(_LOCAL_IMPORT.findall(code)))
    exports_used = sum(map(code.count, set(_EXPORT.findall(source.text)).intersection(imported)))
    if any(_leads_to(source, path, each) for each in specifiers):
        return 1 + source.mentions_in(code) + exports_used
    local = (_bare(each) for each in specifiers if each.startswith((".", "@/", "~/")))
    return NAMESAKE if source.name in map(posixpath.basename, local) else exports_used


def _leads_to(source: SourceFile, importer: str, specifier: str) -> bool:
    own = _bare(source.path)
    if specifier.startswith("."):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
        return _bare(target) == own
    alias, _, rest = _bare(specifier).partition("/")
    return alias in _ALIASES and f"/{own}".endswith(f"/{rest}")


def _names_package(source: SourceFile, specifier: str) -> bool:
    """Packages are named after their folders: `@shop/rules` or `shop-rules` is packages/rules."""
    folder = re.escape(posixpath.basename(source.module))
    return bool(folder and re.match(rf"(@[^/]+/)?(\w[\w-]*-)?{folder}(/|$)", specifier))


def _bare(path: str) -> str:
    """Without what an import may leave out."""
    bare = re.sub(r"\.([cm]?[jt]sx?|vue|svelte)$", "", path)
    return "." if bare == "index" else bare.removesuffix("/index")
