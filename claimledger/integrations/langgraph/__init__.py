"""A LangGraph store on a ledger: a put is a new version, and a delete is a retraction."""

from claimledger.integrations.langgraph.store import LedgerStore

__all__ = ["LedgerStore"]
