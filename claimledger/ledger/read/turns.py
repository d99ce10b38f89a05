"""Queries for unread passages: the turn before another, and which sources were retracted."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import passages, sources
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.scopes import section_of
from claimledger.ledger.textindex.lookups import read_bodies

_MOST_BETWEEN = 500
_ENTRY = bindparam("entry", type_=BigInteger)
# None for a source that has been erased.
_NAME = lookup(sources.c.name, sources, passages.c.source)
_BEFORE = Prepared(
    select(passages.c.source, _NAME)
    .where(ours(passages), passages.c.source < _ENTRY, _NAME.is_not(None))
    .order_by(passages.c.source.desc())
    .limit(bindparam("most", type_=BigInteger))
)
_NAMED = Prepared(select(sources.c.number).where(indexed(sources), sources.c.name.in_(AMONG)))
_RETRACTED = Prepared(
    select(sources.c.number, sources.c.retracted).where(ours(sources), sources.c.number.in_(AMONG))
)


def turn_before(prefix: Prefix, entry: int, turn: SourceBody) -> tuple[int, SourceBody] | None:
    """The entry and body of the same thread's turn that was logged last before the one at `entry`.

    Turns that are not numbered are looked for only among its scope's last `_MOST_BETWEEN` texts.
    """
    if prefix.has_scopes:  # another scope's thread of this name is another thread
        prefix = prefix.section(section_of(prefix, turn.scope))
    start, _, place = turn.name.rpartition("#")
    if start == turn.thread and place.isascii() and place.isdigit():
        named = prefix.fetch_among(_NAMED, [f"{start}#{int(place) - 1}"])
        if earlier := [number for (number,) in named if number < entry]:
            return _first(prefix, [max(earlier)])
    last = _first(prefix, [number for number, _ in prefix.fetch(_BEFORE, entry=entry, most=1)])
    if last and last[1].thread == turn.thread:
        return last
    rows = prefix.fetch(_BEFORE, entry=entry, most=_MOST_BETWEEN) if turn.thread else []
    return _first(prefix, [number for number, name in rows if name.startswith(f"{turn.thread}#")])


def _first(prefix: Prefix, numbers: list[int]) -> tuple[int, SourceBody] | None:
    return next(iter(read_bodies(prefix, numbers[:1]).items()), None)


def retracted_among(prefix: Prefix, numbers: Collection[int]) -> set[int]:
    """Those of these sources that had been retracted by the position."""
    rows = prefix.fetch_among(_RETRACTED, numbers) if prefix.may_have("retraction") else []
    return {number for number, retracted in rows if retracted and retracted <= prefix.position}
