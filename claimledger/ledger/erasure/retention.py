"""The legal holds in force, and the sources whose retention is over."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam, select, text

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger_by_index, live, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import ENDS_WRITE, entries, holds, retained
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import HoldBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.definitions import all_in_force
from claimledger.model.time import DAY
from claimledger.results import Hold

_HOLDS = select(holds.c.number).where(ours(holds), live(holds))
_HOLDS_AMONG = Prepared(_HOLDS.where(holds.c.number.in_(AMONG)))
_LAST_BY_THEN = (
    select(entries.c.number)
    .where(in_ledger_by_index(entries), text(ENDS_WRITE))
    .where(entries.c.recorded_at <= bindparam("instant", type_=BigInteger))
    .order_by(entries.c.recorded_at.desc(), entries.c.number.desc())
    .limit(1)
)
_RECORDED_BY = Prepared(
    select(retained.c.number).where(
        ours(retained),
        retained.c.retention == bindparam("name"),
        retained.c.number <= _LAST_BY_THEN.scalar_subquery(),
    )
)


def holds_in_force(prefix: Prefix, among: Collection[int] | None = None) -> list[Hold]:
    """The holds in force: all, or those `among` these entries."""
    rows = prefix.run(_HOLDS).all() if among is None else prefix.fetch_among(_HOLDS_AMONG, among)
    return [
        Hold(**stamp, source=body.source, entity=body.entity, scope=body.scope)
        for stamp, encoded in stamped(prefix, [row[0] for row in rows])
        for body in [decode_body(encoded, HoldBody, stamp["entry"])]
    ]


def due(prefix: Prefix, now: int) -> list[int]:
    """The entries of the sources, retracted ones too, that have reached their class's `at_most`."""
    return sorted(
        number
        for rule in all_in_force(prefix, RetentionBody)
        if rule.at_most is not None
        for (number,) in prefix.fetch(
            _RECORDED_BY, name=rule.name, instant=now - rule.at_most * DAY
        )
    )
