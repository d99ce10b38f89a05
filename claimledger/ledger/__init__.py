"""The log, its Merkle tree and the tables derived from it. All the SQL is here."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
