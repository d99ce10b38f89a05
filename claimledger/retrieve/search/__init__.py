"""Search: routes that score passages, fused and cut to a budget. No model, and no floats."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
