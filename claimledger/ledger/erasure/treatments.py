"""How an erasure treats the receipts of each read."""

from collections.abc import Mapping
from enum import Enum, auto


class Treatment(Enum):
    # The result cites whatever it draws on. Only the pieces that name or cite what is erased go.
    CITED = auto()
    # As CITED, but the result can also hold words that the read took from the ledger in place of
    # what it was asked: a mended spelling, or the latest user or thread.
    SEARCH = auto()
    # The result draws on claims without citing them, so all of it goes if any earlier claim or
    # source does.
    SUMMARY = auto()


# By the name of the read.
Treatments = Mapping[str, Treatment]
