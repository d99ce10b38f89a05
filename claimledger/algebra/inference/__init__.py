"""Claims as edges between entities: rules that derive more of them, and joins over them."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
