"""The tables derived from the log, and the look-ups on each.

Start at `slots`, which loads a slot with all that affects it. It draws on the modules that are
named for a table: `claims`, `sources`, `definitions`, `judgements` and `rulings`. The others are
`rectangles` (with the stored conflicts), `erased`, `feedback`, `dismissals`, and `claim_rows`,
which writes the index that `claims` reads. `erasable` fills `variants` and `traces`, by which
erasure, `impact` and the queue find what an entry speaks of; a receipt's `questions` are among
those, and `quoted` finds the sources that it shows. The `index_` functions fill the tables, for
`write.projector`. `replies` is the one table that is not derived.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
