"""The questions that a view asks of a prefix of the log.

Start at `reader`, which loads slots and has the algebra answer `get`, `facts`, `history` and
`conflicts`. `why` and `diff` build on it, and `graph` adds walks and inference.

Each other module has the queries for the thing that it is named for: the `digest`, `entities`, the
`log` and its `prov` export, `receipts` and their `circumstances`, the `report`, `rulings`,
`corrections`, `notes`, the `queue`, `impact`, `sources` with their `source_claims` and `originals`,
`threads` with their `rosters`, and `tokens`. `listings` makes a page of any rows.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
