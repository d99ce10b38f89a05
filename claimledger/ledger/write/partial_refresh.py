"""Finds the portion of a large slot that new claims can affect, so a write need not load it all.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

Under a predicate with many values, that is the claims of the same values. Under one with a single
value, it is those between two moments when one value held uncontested: whatever began before such
a moment has ended by it, and new claims cannot bring it back. Where all the claims agree, it is
only the earliest.
"""

from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Select, Text, bindparam, or_, select

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.successions import has_successions
from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    indexed,
    live,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import claims, rectangles
from claimledger.ledger.tables.claims import claims_numbered, value_key
from claimledger.ledger.tables.judgements import judged_among
from claimledger.ledger.tables.rulings import read_rulings
from claimledger.ledger.tables.slots import read_slots
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.names import UNMARKED, mark_of
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.model.values import TEMPORAL_TYPES

# A slot with no more claims than this is as quickly refreshed whole.
SMALL = 32
# A portion with no more than this is not worth comparing with the whole.
_FEW = 32

_KEY, _PREDICATE = bindparam("subject_key", type_=Text), bindparam("predicate", type_=Text)
_FIRST, _LAST = bindparam("first", type_=BigInteger), bindparam("last", type_=BigInteger)
_NUMBERS = select(claims.c.number).where(indexed(claims))
_IN_SLOT = _NUMBERS.where(claims.c.subject_key == _KEY, claims.c.predicate == _PREDICATE)
_BEYOND = Prepared(_IN_SLOT.where(written(claims)).limit(1).offset(bindparam("size")))
_UNPLACED = Prepared(_IN_SLOT.where(live(claims), claims.c.starts.is_(None)).limit(1))
_STARTING = Prepared(_IN_SLOT.where(live(claims), claims.c.starts.between(_FIRST, _LAST)))
# The predicate is only a filter here, so that the query keeps to the index by value.
_OF_VALUES = Prepared(
    _NUMBERS.where(live(claims), claims.c.value_key.in_(AMONG)).where(
        claims.c.subject_key == _KEY, claims.c.predicate.concat("") == _PREDICATE
    )
)
_ITS_START = lookup(claims.c.starts, claims, rectangles.c.claim)
_HELD: Select[Any] = (
    select(rectangles.c.claim)
    .where(ours(rectangles), rectangles.c.subject_key == _KEY, rectangles.c.predicate == _PREDICATE)
    .where(rectangles.c.known_from + 0 < POSITION)
    .where(or_(rectangles.c.known_to.is_(None), rectangles.c.known_to >= POSITION))
)
_FIRST_FEW = Prepared(_HELD.add_columns(rectangles.c.negated, rectangles.c.valid_to).limit(3))
_ALONE = (
    _HELD.with_only_columns(rectangles.c.valid_from, _ITS_START)
    .where(rectangles.c.status == "supported")
    .limit(1)
)
_ALONE_BEFORE = Prepared(
    _ALONE.where(rectangles.c.valid_from < _FIRST).order_by(rectangles.c.valid_from.desc())
)
_ALONE_AFTER = Prepared(
    _ALONE.where(rectangles.c.valid_from > _LAST, _ITS_START > _LAST).order_by(
        rectangles.c.valid_from
    )
)


class Portion(NamedTuple):
    """Part of a slot, as it was `before` and is `after` some claims were added.

    If the two differ only at valid times before `until`, the whole slot changed in just the same
    way.
    """

    before: Slot
    after: Slot
    until: int


def read_portion(
    prefix: Prefix, key: SlotKey, predicate: Predicate, added: list[int]
) -> Portion | None:
    """Load the portion of a slot that the `added` claims (entry numbers) can affect.

    Returns None if that portion cannot be worked out.
    """
    if not have_same_rules(prefix.version, FIRST):  # all below is reasoned from the first rules
        return None
    subject = [key.subject_key]
    if judged_among(prefix, subject) or read_rulings(prefix, predicate.name, subject):
        return None
    if predicate.unique or predicate.tolerance or predicate.value_type in TEMPORAL_TYPES:
        return None
    if prefix.fetch(_STARTING, first=ALWAYS, last=ALWAYS, **key._asdict()):  # as `schema` explains
        return None
    new = claims_numbered(prefix, added)
    if repeated := _repeated_claim(prefix, key, new):
        found, until = [repeated, *new], ALWAYS
    elif bearing := _bearing_on(prefix, key, predicate, new):
        rows, until = bearing
        # A portion is worked out twice, so half the slot is as much work as the whole.
        if len(rows) > _FEW and not prefix.fetch(_BEYOND, size=2 * len(rows), **key._asdict()):
            return None
        found = claims_numbered(prefix, [number for (number,) in rows])
    else:
        return None
    old = [claim for claim in found if claim.entry < added[0]]
    before, after = (read_slots(prefix, [key], only)[key] for only in (old, found))
    # A value does not stand alone if it may hide a vaguer one that supports it.
    may_hide = any(claim.value.broader for line in after.timelines for claim in line.claims)
    return None if may_hide and (repeated or predicate.excludes) else Portion(before, after, until)


def _repeated_claim(prefix: Prefix, key: SlotKey, new: list[CitedClaim]) -> CitedClaim | None:
    """The existing claim that the new ones merely repeat, or None.

    That claim must supply all of the slot's rectangles and hold for ever, and the new ones must
    assert the same value with no end.
    """
    held = prefix.fetch(_FIRST_FEW, **key._asdict())
    spellers = {(claim, negated) for claim, negated, _ in held}
    if len(held) > 2 or len(spellers) != 1 or max(end for *_, end in held) < FOREVER:
        return None
    [(number, is_negated)] = spellers
    [first] = claims_numbered(prefix, [number])
    said = {
        (c.value.key, mark_of(c.subject, c.version), c.negated, c.valid_to) for c in (first, *new)
    }
    is_echo = said == {(first.value.key, UNMARKED, False, None)} and not is_negated
    return first if is_echo and not first.value.broader else None


def _bearing_on(
    prefix: Prefix, key: SlotKey, predicate: Predicate, new: list[CitedClaim]
) -> tuple[list[Row], int] | None:
    """The entry numbers, as rows, of the claims that the new ones can affect, and the valid time up
    to which that list is complete.

    Returns None if this cannot be worked out.
    """
    if has_successions(predicate) and not prefix.fetch(_UNPLACED, **key._asdict()):
        first, until = _moments_around(prefix, key, new)
        return prefix.fetch(_STARTING, first=first, last=until, **key._asdict()), until
    values = {value_key(claim.value) for claim in new}
    if predicate.excludes or judged_among(prefix, values):
        return None
    return prefix.fetch_among(_OF_VALUES, values, **key._asdict()), FOREVER


def _moments_around(prefix: Prefix, key: SlotKey, new: list[CitedClaim]) -> tuple[int, int]:
    """The valid times between which the new claims can have an effect.

    They are the start of the last uncontested value before the claims' dates, and the moment when
    the first one after them is uncontested. `ALWAYS` or `FOREVER` stands in where there is none.
    """
    times = [time for claim in new for time in (claim.valid_from, claim.valid_to) if time]
    first, last = min(time.earliest for time in times), max(time.latest for time in times)
    earlier = prefix.fetch(_ALONE_BEFORE, first=first, **key._asdict())
    later = prefix.fetch(_ALONE_AFTER, last=last, **key._asdict())
    return earlier[0][1] if earlier else ALWAYS, later[0][0] if later else FOREVER
