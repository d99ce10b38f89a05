"""Takes texts, files and tables into the log, with the packs and workers that extract claims.

`originals` keeps the bytes of those files.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
