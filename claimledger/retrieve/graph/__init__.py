"""Walks over the graph of claims, and surveys of the whole of it.

Start with `base`, whose `GraphRead` every read here uses.

    neighbours  an entity's profile, and subgraphs
    paths       the shortest paths between two entities; `corridors` narrows where to look
    queries     pattern queries
    overview    the `communities` of a `network` of names, which `mentions` finds in text
    gaps        what is worth checking, and a ledger's counts; `undefined` finds what to define,
                and `shares` the holdings that add up to over 100%
    cautions    those two, briefly, beside a list of conflicts
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
