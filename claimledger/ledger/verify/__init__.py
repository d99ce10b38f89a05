"""Checking a ledger: `entries` checks the log, and `tables` compares what is derived from it."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
