"""The routes of a search. Each gives passages a score, and `ranking` fuses them."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
