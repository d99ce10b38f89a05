"""Search: routes that score passages, fused and cut to a budget. No model, and no floats.

Start with `evidence.search`, which takes these steps:

1. `filters` says which sources count, and `standings` holds what the later steps share, with
   the `readings` of slots.
2. `question` reads the `query` against the ledger, with `matches` (BM25), `entities`, `mentions`,
   `windows` (dates) and `spelling`.
3. `ranking` runs the `routes`, which add to the `scores`, and applies `weights` for `votes` and
   age. `abstention` decides whether any of it bears on the question.
4. `items` cites the best with their `rivals`, `versions` says which are outdated and `successors`
   puts those lower, `repeats` folds those that say the same, and `budget` fits them in with their
   discrepancies.

The modules of steps 1 and 2 import no route.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
