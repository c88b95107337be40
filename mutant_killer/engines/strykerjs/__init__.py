"""StrykerJS, for JavaScript and TypeScript."""

import re
from pathlib import Path

from mutant_killer.core.engine import Home, Runner, Site
from mutant_killer.core.roles import Role, conventional_role
from mutant_killer.engines.strykerjs.packages import MANIFEST, find_package
from mutant_killer.system.folders import from_folder

_LEFTOVERS = (".stryker-tmp", ".nyc_output", "stryker-incremental.json")
_BY_PATH = {
    Role.DECLARATION: re.compile(r".*\.d(\.\w+)?\.[cm]?ts"),
    Role.TEST: re.compile(r"(.*/)?(tests?|.+_test|.+\.e2e)\.\w+|test-[^/]+|test-d/.*"),
    Role.FIXTURE: re.compile(r"(.*/)?(setup-?tests|test-?setup|(jest|vitest)[.-]setup)\.\w+"),
    # Below the top, app.config.ts is as likely to be shipped as not; a tool's name settles it.
    Role.CONFIG: re.compile(
        r"[^/]+[.-](config|conf|workspace)(\.[\w-]+)?\.\w+|(.*/)?"
        r"(babel|cypress|eslint|jest|karma|next|nuxt|playwright|postcss|prettier|rollup|stryker"
        r"|svelte|tailwind|tsup|vite|vitest|webpack)\.(config|conf)(\.[\w-]+)?\.\w+"
        r"|(webpack|rollup|esbuild)\.[^/]+|configs?/(jest|karma|rollup|vite|vitest|webpack)\b.*"
    ),
    Role.SCRIPT: re.compile(
        r"(.*/)?(gulpfile|gruntfile|jakefile|dangerfile)(\.\w+)+|(build|release|makefile)\.\w+"
    ),
}


class StrykerJs:
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
    manifests = (MANIFEST,)

    def locate(self, root: Path, path: str) -> Home | None:
        if not (found := find_package(root, path)):
            return None
        project, module = found
        way = from_folder(path, module)
        if (role := conventional_role(way)) is Role.SOURCE or way.endswith(".d.ts"):
            role = next((r for r, paths in _BY_PATH.items() if paths.fullmatch(way.lower())), role)
        return Home(project, module, role)

    def is_leftover(self, path: Path) -> bool:
        return path.name in _LEFTOVERS

    def start(self, project: str, site: Site) -> Runner:
        from mutant_killer.engines.strykerjs.runner import StrykerRunner

        return StrykerRunner(project, site)
