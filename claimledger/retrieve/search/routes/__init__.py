"""The routes of a search. Each adds to the passages' scores, in the order that `ranking` sets.

    conversation  neighbouring turns, threads, speakers and standing preferences
    dense         logged vectors
    temporal      the period that the question names
    names         passages about what the question names
    recency       sentences that a later one restates
    hops          passages that the best ones lead to
    chains        claims, and chains of them; `bundles` lets it score a long list at once

The first route, "words", is just the BM25 score from `search.matches`. The last, "versions",
reorders the ranked passages, in `search.successors`.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
