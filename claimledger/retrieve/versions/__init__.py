"""What changed between the versions of a source: the texts that share a name.

Start with `comparison`. `sentences` cuts a text into sentences and rows, and `alignment` pairs
those of two texts. `standings` says which version is in force. Their order is in
`ledger.read.versions`.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
