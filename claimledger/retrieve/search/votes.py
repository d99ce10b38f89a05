"""The votes of a view as arrays. They are kept between searches, and only new ones are read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from claimledger.ledger.tables.feedback import Vote, votes
from claimledger.ledger.textindex.memo import FEEDBACK
from claimledger.ledger.textindex.reader import Index, Numbers


class Votes(NamedTuple):
    """The votes up to a `position`, oldest first.

    `cast` has a column for each: its entry, the entry that it is `about`, its `worth` and its
    `time`. `reach` has a column for each passage that a vote concerns: the vote's place, and the
    passage's ordinal.
    """

    position: int
    cast: Numbers
    reach: Numbers

    @property
    def about(self) -> Numbers:
        return self.cast[1, :]

    @property
    def worth(self) -> Numbers:
        return self.cast[2, :]

    @property
    def time(self) -> Numbers:
        return self.cast[3, :]

    def up_to(self, position: int) -> "Votes":
        count = self.cast[0].searchsorted(position, "right")
        reached = self.reach[0].searchsorted(count)
        return Votes(position, self.cast[:, :count], self.reach[:, :reached])


_NONE = Votes(0, np.empty((4, 0), np.int64), np.empty((2, 0), np.int64))


def votes_of(index: Index) -> Votes:
    return index.memo.one(_read, on=[FEEDBACK], using=index)


def _read(index: Index) -> Votes:
    # Only erasure takes a vote away, so any other change leaves those that were read as they are.
    known: Votes = index.memo.recall(Votes) or _NONE
    position = index.prefix.position
    if position <= known.position:
        return known.up_to(position)
    fresh = votes(index.prefix, known.position)
    cast = [(it.number, it.about, it.worth, it.recorded_at) for it in fresh]
    places = enumerate(fresh, len(known.about))
    reach = [(place, ordinal) for place, vote in places for ordinal in _concerned(index, vote)]
    found = Votes(position, _with(known.cast, cast), _with(known.reach, reach))
    index.memo.keep(Votes, found, size=len(fresh) // 16)
    return found


def _with(known: Numbers, columns: Sequence[tuple[int, ...]]) -> Numbers:
    return np.concatenate((known, np.array(columns, np.int64).T), axis=1) if columns else known


def _concerned(index: Index, vote: Vote) -> list[int]:
    """The ordinals of the passages that a vote is about."""
    ordinals, start, end = index.ordinals_of(vote.about), vote.span_start, vote.span_end
    if start is None or end is None:
        return list(ordinals)
    return [at for at in ordinals if start < (span := index.span(at))[1] and span[0] < end]
