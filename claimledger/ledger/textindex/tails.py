"""The end of each section of the search index: how many passages it has, and the last sources."""

from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import lookup, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import passages, sources
from claimledger.ledger.textindex import BLOCK
from claimledger.ledger.textindex.memo import SOURCES, Memo
from claimledger.ledger.textindex.writer import sections_of
from claimledger.model.time import ALWAYS

_LAST = Prepared(
    select(passages.c.source, passages.c.upto, lookup(sources.c.time, sources, passages.c.source))
    .where(ours(passages))
    .order_by(passages.c.source.desc())
    .limit(bindparam("count", type_=BigInteger))
)


class Unpacked(NamedTuple):
    """A source with a passage that is in no block yet. Its ordinals are from `first` to `end`."""

    entry: int
    time: int
    first: int
    end: int


class Tail(NamedTuple):
    """A section's `total` of ordinals, and its `unpacked` sources, whatever the position."""

    total: int
    unpacked: tuple[Unpacked, ...]

    @property
    def packed(self) -> int:
        return self.total - self.total % BLOCK


def tails(memo: Memo) -> tuple[Tail, ...]:
    """The tail of each of the view's sections, in order."""
    return memo.one(_read_tails, on=[SOURCES], size=lambda _: BLOCK // 8, at_head=True)


def _read_tails(memo: Memo) -> tuple[Tail, ...]:
    asked = [section.ask(_LAST, count=BLOCK) for section in sections_of(memo.prefix)]
    return tuple(_tail_of(rows()[::-1]) for rows in asked)


def _tail_of(rows: list[Row]) -> Tail:
    # Every source has a passage, so the rows reach back to one that is wholly packed, if any is.
    ends = [0, *(upto for _, upto, _ in rows)]
    packed = ends[-1] - ends[-1] % BLOCK
    unpacked = (
        Unpacked(entry, ALWAYS if time is None else time, first, end)
        for (entry, end, time), first in zip(rows, ends, strict=False)
        if end > packed
    )
    return Tail(ends[-1], tuple(unpacked))
