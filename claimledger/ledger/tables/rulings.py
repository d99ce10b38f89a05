"""The index of rulings. Each is filed under the slot of every claim that it ruled on.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, select

from claimledger.algebra.conflicts import LoggedRuling
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import rulings
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import RulingBody
from claimledger.ledger.log.stamps import Stamp, retractions, stamped
from claimledger.ledger.tables.claims import claims_numbered, slots_by
from claimledger.results import Retraction, Ruling
from claimledger.results.answers import Approval

_ROWS = select(rulings).where(written(rulings))
_IN_SLOTS = Prepared(
    select(rulings.c.number, rulings.c.retracted)
    .where(ours(rulings), written(rulings), rulings.c.subject_key.in_(AMONG))
    .where(rulings.c.predicate == bindparam("predicate"))
)
_ALL = _ROWS.where(ours(rulings))
_THEIRS = _ALL.where(rulings.c.subject_key.in_(AMONG))
_BY_NUMBER = _ROWS.where(indexed(rulings), rulings.c.number.in_(AMONG))


def index_ruling(prefix: Prefix, number: int, body: RulingBody) -> set[SlotKey]:
    """File a ruling under the slots of the claims that it ruled on, and return those slots."""
    keys = slots_by(prefix, "number", body.claims)
    prefix.insert(rulings, [{**key._asdict(), "number": number} for key in sorted(keys)])
    return keys


def slots_ruled(prefix: Prefix, numbers: Iterable[int]) -> set[SlotKey]:
    """The slots under which the rulings at these entries are filed."""
    return {SlotKey(row.subject_key, row.predicate) for row in prefix.among(_BY_NUMBER, numbers)}


def slots_ruled_since(
    prefix: Prefix, position: int, subject_keys: Collection[str] | None = None
) -> set[SlotKey]:
    """The slots, of these subjects or of any, with a ruling made, approved or revoked since."""
    rows = prefix.run(_ALL) if subject_keys is None else prefix.among(_THEIRS, subject_keys)
    return {
        SlotKey(row.subject_key, row.predicate)
        for row in rows
        if row.number > position or position < (row.retracted or 0) <= prefix.position
    }


def read_rulings(prefix: Prefix, predicate: str, subject_keys: Iterable[str]) -> list[LoggedRuling]:
    """The rulings, revoked or not, on these subjects under one predicate, oldest first.

    An approval is an entry of the same kind, but is given only as part of the ruling it approves.
    """
    revoked_by: dict[int, int | None] = dict(
        prefix.fetch_among(_IN_SLOTS, set(subject_keys), predicate=predicate)
    )
    revocations = retractions(prefix, revoked_by.values())
    logged = [
        (stamp, decode_body(encoded, RulingBody, stamp["entry"]))
        for stamp, encoded in stamped(prefix, revoked_by)
    ]
    # Scopes that cannot see each other may each have approved, and then the first counts.
    approvals = {body.approves: Approval(**stamp) for stamp, body in logged[::-1] if body.approves}
    return [
        _ruling(prefix, body, stamp, revocations.get(revoked_by[number]), approvals.get(number))
        for stamp, body in logged
        if not body.approves
        for number in [stamp["entry"]]
    ]


def _ruling(
    prefix: Prefix,
    body: RulingBody,
    stamp: Stamp,
    revocation: Retraction | None,
    approval: Approval | None,
) -> LoggedRuling:
    seen = claims_numbered(prefix, body.claims)
    winner = next((claim for claim in seen if claim.entry in body.winners), None)
    record = Ruling(
        **stamp,
        predicate=seen[0].predicate,
        winner=winner.value.text if winner else None,
        winner_subject=winner.subject.name if winner else None,
        negated=body.negated,
        claims=tuple(claim.id for claim in seen),
        judge=body.judge,
        state="standing",  # only a timeline can tell
        revocation=revocation,
        four_eyes=body.pending,
        approval=approval,
    )
    return LoggedRuling(
        body.interval, frozenset(body.claims), frozenset(body.winners), body.negated, record, seen
    )
