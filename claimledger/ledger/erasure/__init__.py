"""Erasure: planning what to remove, checking holds and retention, and removing it."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
