"""Finds the past reads that later writes have undermined. See docs/impact.md.

Start with `review`, which takes two steps. The first works from the writes to the reads that they
may bear on, and may only err by finding too many:

    window      what was written, and the slots that it can have changed
    inference   the subjects whose inferred answers those slots can reach
    suspects    the receipts that asked about any of that, or showed it

The second decides on each, by reading again:

    retrials    one read, done again and compared
    outlines    what counts as the answer, for each kind of read
    citations   what has become of the claims and sources that it showed
    causes      the writes that made the difference
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
