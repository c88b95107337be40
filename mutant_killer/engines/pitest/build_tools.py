"""The build tools that Pitest works with. Where a folder has several, the first wins."""

from mutant_killer.engines.pitest.build import BuildTool
from mutant_killer.engines.pitest.gradle.tool import Gradle
from mutant_killer.engines.pitest.maven.tool import Maven

BUILD_TOOLS: dict[str, BuildTool] = {"maven": Maven(), "gradle": Gradle()}
