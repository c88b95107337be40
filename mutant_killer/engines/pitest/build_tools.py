"""The build tools that Pitest works with. Where a folder has several, the first wins."""

from mutant_killer.engines.pitest.build import BuildTool

BUILD_TOOLS: dict[str, BuildTool] = {}
