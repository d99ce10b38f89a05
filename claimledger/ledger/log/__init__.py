"""The log itself: entries, their hashes, their tree and their times.

Start at `entries`, which stores and hashes them. An entry has one of the `headers`, and what each
kind says is in `bodies`.

- `merkle` is the tree's arithmetic, `tree` its stored nodes, and `checkpoints` its signed roots.
  `timestamps` and `cosignatures` are what third parties add to one.
- `positions` finds the position for a time, and `stamps` tells who wrote an entry, when and why.
- `passages` cuts a source's text into parts, and `kinds` finds the entries of a rare kind.
- `parcels` packs all of a receipt's parts together, with the `parcel_dictionary`.
- `originals` reads and checks the files that are kept in it.
- `catalog` lists a database's ledgers, and `validation` checks an entry that came from outside.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
