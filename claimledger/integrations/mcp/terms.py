"""What an operator fixes, and a model cannot change."""

from typing import NamedTuple

from claimledger import Ledger


class Terms(NamedTuple):
    """The ledger that the tools work on, and how they label what they write in it.

    Each is described by `claimledger mcp --help`.
    """

    ledger: Ledger
    source: str
    origin: str = "agent"
    trust: int | None = None
    max_quoted_trust: int = 50
    reference: str | None = None
    read_only: bool = False
