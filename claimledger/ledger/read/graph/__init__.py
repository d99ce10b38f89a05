"""The claims as a graph, read from the index a little at a time.

Start at `stated`, the graph that walks and inference run on. It finds its way by `adjacency` (which
names are joined), `index` (which slots there are) and `nodes` (which entity a name is). `reader`
answers with derived facts too, `corpus` lists the sources as a whole, and `usage` tells how
predicates are used. `open_conflicts`, `confirmations`, `calm_slots` and `plain_slots` survey the
whole ledger for what to check, so that few slots need be loaded.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
