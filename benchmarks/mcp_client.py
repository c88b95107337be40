"""Starts the MCP server with the given flags, and has it measure the last commit."""

import asyncio
import os
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client


async def main() -> None:
    arguments = ["-m", "mutant_killer", "mcp", *sys.argv[1:]]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as client:
        await client.initialize()
        answer = await client.call_tool("run_mutation", {"base": "HEAD^"})
    print(answer)
    sys.exit(2 if answer.is_error else 0)


if __name__ == "__main__":
    asyncio.run(main())
