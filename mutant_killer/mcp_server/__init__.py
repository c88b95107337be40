"""`mutant-killer mcp`: the same steps, served to a coding agent over standard input and output."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from mutant_killer.core.errors import ExitCode, ToolError


def serve(folder: Path, environment: Mapping[str, str], given: dict[str, str]) -> ExitCode:
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise ToolError(
            "`mutant-killer mcp` needs version 2 of the MCP SDK, which is not installed.",
            "Install mutant-killer again with its extra, as `mutant-killer[mcp]`.",
        )
    from mutant_killer.mcp_server.tools import build_server
    from mutant_killer.mcp_server.worker import Worker

    worker = Worker(folder, environment, given)
    server = build_server(worker)

    def talk() -> None:
        try:
            server.run("stdio")
        finally:
            worker.stop()

    Thread(target=talk, daemon=True).start()
    worker.work()
    return ExitCode.PASSED
