"""Erasure: planning what to remove, checking holds and retention, and removing it.

`plan` starts from `seeds`, adds what `repeats` them, and lists the `pieces` that go; `treatments`
says how much of a receipt that is. `protection` checks a plan against the holds and classes of
`retention`, which also finds what is due; `bearings` says what must stay with the claims that do.
`accounts` describes a plan. `apply` carries it out: it unpacks the receipts' `parcels`, and mends
the derived tables with `rows`, `slots` and `history`. Then `scrub` clears the file. `marks` finds
the claims whose answers must then say `erased`, and `series` for which times they need not.

`scopes` gives a scope's seeds, and `persons` a person's. `originals` looks for a name in the files
that are kept.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
