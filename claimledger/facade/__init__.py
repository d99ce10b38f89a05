"""The public API: signatures and docstrings. Each call hands over to `services`."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
