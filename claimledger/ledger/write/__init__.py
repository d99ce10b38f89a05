"""Appending entries, and bringing every derived table up to date with them.

Start at `appender`, which is one write. It hands its entries to the `projector`, which fills the
tables and has `rectangles` update the view and its conflicts. `partial_refresh`, `last_readings`
and `piles` spare it the whole of a large slot, and `anchors` says if what they keep is still true.

What a write appends is decided in `claims` (with `additions`), `corrections`, `definitions`,
`receipts` and `embeddings`. `outcomes` is what a finished write reports, with the notes of
`undone` on the corrections that it dropped.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
