"""A Model Context Protocol server for a ledger.

The operator sets the source name and trust of what it writes, and the model cannot change them.

    server     the SDK's server, with the tools in it
    terms      what the operator fixes
    reads      the tools that read
    writes     the tools that write
    arguments  the arguments that they share
    bounds     how a large result is cut
"""

from mcp.server import MCPServer

import claimledger
from claimledger.integrations.mcp.server import ToolServer
from claimledger.integrations.mcp.terms import Terms

__all__ = ["create_server"]


def create_server(
    ledger: claimledger.Ledger,
    *,
    read_only: bool = False,
    origin: str = "agent",
    trust: int | None = None,
    source: str = "mcp",
    max_quoted_trust: int = 50,
    reference: str | None = None,
) -> MCPServer:
    """A server on an open ledger, with the terms of `claimledger mcp`.

    With `read_only` it offers no write, but the ledger must still be able to log receipts. To
    keep the model to one customer, give a ledger from `within`.
    """
    ledger.as_of(reference=reference)  # a bad term is the operator's to hear of, not the model's
    with claimledger.open(":memory:") as trial:
        trial.claim("Trial", "trial", "trial", source=source, origin=origin, trust=trust)
    terms = Terms(ledger, source, origin, trust, max_quoted_trust, reference, read_only)
    return ToolServer(lambda: terms, log_level="WARNING")
