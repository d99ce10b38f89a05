"""The questions that a view asks of a prefix of the log.

Start at `reader`, which loads slots and has the algebra answer `get`, `facts`, `history` and
`conflicts`. `why`, `diff` and `reliability` build on it, and `graph` adds walks and inference.

Each other module has the queries for the thing that it is named for: the `digest`, `entities`, the
`log` and its `prov` export, `receipts` and their `circumstances`, the `report`, `rulings`,
`corrections`, `notes`, the `queue`, `impact`, and `tokens`. `sources` go with their `versions`,
`originals`, `source_claims`, `source_changes` and `source_names`, and `threads` with their `turns`
and `rosters`. `listings` makes a page of any rows.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
