"""The MCP SDK's own client, against a running server: remember, require, and record.

    export CLAIMLEDGER_TOKEN=$(claimledger token add concierge --role writer --scope user/8f3a)
    claimledger serve &
    CLAIMLEDGER_URL=http://127.0.0.1:8420 python examples/mcp_client.py

The token fixes the ledger, the actor and the scope. No tool has an argument for them.
"""

import asyncio
import os
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main(url: str, token: str) -> None:
    headers = {"Authorization": f"Bearer {token}"}
    address = f"{url.rstrip('/')}/mcp?reference=ticket-17"
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(address, http_client=http)) as client,
    ):

        async def call(tool: str, **arguments: object) -> Any:
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise SystemExit(f"{tool} failed: {result.content}")
            return result.structured_content

        print("Tools:", *(tool.name for tool in (await client.list_tools()).tools))
        await call("remember", text="I live in Bristol.", role="user", speaker="Imara Doyle")
        print(
            (await call("context", question="Where does she live?", user="Imara Doyle"))["prompt"]
        )
        for predicate in ("residence", "phone"):
            found = await call("require", subject="Imara Doyle", predicate=predicate)
            known = f"refused as {found['cause']}" if found["refused"] else found["value"]
            action = f"asked for her {predicate}" if found["refused"] else f"used her {predicate}"
            await call("record", action=action, receipts=[found["receipt"]])
            print(f"{predicate}: {known} (receipt {found['receipt']}), so {action}")


if __name__ == "__main__":
    asyncio.run(main(os.environ["CLAIMLEDGER_URL"], os.environ["CLAIMLEDGER_TOKEN"]))
