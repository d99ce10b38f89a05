"""Finds the last readings of a large slot, so that writing one more need not work it all out.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

A reading changes nothing before its own time. From then on only these can hold: the claims that
have rectangles there, claims of the same values that those hide, and claims that begin later.
Whatever can end one of them is no older than it is.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import BigInteger, Select, Table, Text, bindparam, case, func, or_, select

from claimledger.algebra.holdings import Holding, have_same_rules
from claimledger.algebra.piles import may_pile
from claimledger.algebra.readings import sighted
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.kept import MOST_VALUES
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, indexed, live, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, conflicts, rectangles, sources
from claimledger.ledger.tables.claims import claims_numbered, later_numbers, value_key
from claimledger.ledger.tables.judgements import judged_among
from claimledger.ledger.tables.rulings import read_rulings
from claimledger.ledger.tables.slots import Outline, read_slot, read_slots
from claimledger.ledger.write.anchors import Anchor, ask_anchor, kept_values
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import BUILT_IN
from claimledger.model.time import ALWAYS, DAY, FOREVER, Interval
from claimledger.model.values import TEMPORAL_TYPES

_KEY, _PREDICATE = bindparam("subject_key", type_=Text), bindparam("predicate", type_=Text)
_SINCE = bindparam("since", type_=BigInteger)
# The index has the start of a day, which lasts for up to 25 hours.
_SLACK = 2 * DAY

_LAST_TIME = case(
    (claims.c.settles == ALWAYS, lookup(sources.c.time, sources, claims.c.source)),
    else_=claims.c.settles,
)
_IS_RECENT = func.coalesce(_LAST_TIME, FOREVER) >= _SINCE
_IN_SLOT = later_numbers(_IS_RECENT)
_BEARING = Prepared(
    select(claims.c.number)
    .where(indexed(claims), live(claims), claims.c.subject_key == _KEY)
    .where(claims.c.predicate == _PREDICATE, claims.c.starts == ALWAYS)
    .limit(1)
)
# The predicate is only a filter here, so that the query keeps to the index by value.
_OF_VALUES = Prepared(
    select(claims.c.number)
    .where(indexed(claims), live(claims), claims.c.subject_key == _KEY, _IS_RECENT)
    .where(claims.c.value_key.in_(AMONG), claims.c.predicate.concat("") == _PREDICATE)
)


def _reaching(table: Table, *columns: str) -> Select[Any]:
    """A query for the slot's rows that were open when the write began, and go on past `since`."""
    return select(*table.c[columns]).where(
        ours(table),
        table.c.subject_key == _KEY,
        table.c.predicate == _PREDICATE,
        table.c.valid_to > _SINCE,
        table.c.known_from + 0 < POSITION,
        or_(table.c.known_to.is_(None), table.c.known_to >= POSITION),
    )


_SHOWN = Prepared(_reaching(rectangles, "claim", "valid_from"))
_CONFLICT_STARTS = Prepared(_reaching(conflicts, "valid_from"))


class Tail(NamedTuple):
    """A slot's timelines from the valid time `since` on.

    The write has changed nothing at that instant or before it, and no conflict runs across it. The
    rectangles that do start no earlier than `first`.
    """

    timelines: list[Timeline]
    since: int
    first: int


class _Floor(NamedTuple):
    """That a slot has no live claim up to the entry `after` with a time from `since` on."""

    since: int
    after: int
    anchor: Anchor


_NO_FLOOR = _Floor(ALWAYS, 0, Anchor())


def read_tail(prefix: Prefix, key: SlotKey, outline: Outline, added: list[int]) -> Tail | None:
    """Load what the `added` claims (entry numbers) can affect, or None if it may be anything."""
    predicate, subject = outline.predicate, [key.subject_key]
    if predicate.unique or predicate.extracted_only or not have_same_rules(prefix.version, FIRST):
        return None
    if outline.any_ruled and read_rulings(prefix, predicate.name, subject):
        return None
    # Under such a predicate, a caller's first claim sets aside attributes of any age.
    if not (predicate.excludes or predicate.with_extracted) and prefix.fetch(
        _BEARING, **key._asdict()
    ):
        return None
    new = claims_numbered(prefix, added)
    since = min(map(_earliest, new), default=ALWAYS) - 1
    if since < ALWAYS:
        return None
    since = _outside_conflicts(prefix, key, since)
    held = prefix.fetch(_SHOWN, since=since, **key._asdict())
    numbers = {number for number, _ in held}
    shown = claims_numbered(prefix, sorted(numbers))
    values = {value_key(claim.value) for claim in shown}
    if outline.any_judged and judged_among(prefix, {*subject, *values}):
        return None
    oldest = min(map(_earliest, shown), default=since)
    alike = prefix.fetch_among(_OF_VALUES, values, since=oldest - _SLACK, **key._asdict())
    suspects = {number for (number,) in alike} | numbers
    loaded = {claim.entry: claim for claim in (*shown, *new)}

    def slot_from(instant: int) -> Slot:
        lacking = suspects.union(_recent(prefix, key, instant - _SLACK)).difference(loaded)
        loaded.update((claim.entry, claim) for claim in claims_numbered(prefix, sorted(lacking)))
        return read_slots(prefix, [key], list(loaded.values()))[key]

    slot = slot_from(since)
    # One that is hidden seems to hold still. Only the claims since then can say whether it does.
    hidden = [h.claim for h in _reaching_past(slot, since) if h.claim.entry in suspects - numbers]
    if (floor := min([since, *map(_earliest, hidden)])) < since:
        slot = slot_from(floor)
    for line in slot.timelines:
        is_disputed = any(holding.negated != holding.claim.negated for holding in line.holdings)
        if is_disputed or not all(_stands_alone(claim, predicate) for claim in line.claims):
            return None

    def known(holdings: Iterable[Holding]) -> list[Holding]:
        """Those that are surely right: any other is over, though its ending was not loaded."""
        return [
            _clipped(holding, since)
            for holding in holdings
            if holding.possible.end > since
            and (holding.claim.entry in suspects or _earliest(holding.claim) >= since)
        ]

    timelines = [line.holding_only(known(line.holdings)) for line in slot.timelines]
    return Tail(timelines, since, min((start for _, start in held), default=since))


def read_sightings(prefix: Prefix, key: SlotKey, outline: Outline, added: list[int]) -> Tail | None:
    """As `read_tail`, for new claims that were only seen, under a predicate that is not sampled.

    Any earlier claim may still hold, so all are loaded. But the past need not be swept again.
    """
    predicate, new = outline.predicate, claims_numbered(prefix, added)
    is_special = predicate.unique or predicate.timeless or predicate.extracted_only
    if is_special or not have_same_rules(prefix.version, FIRST):
        return None
    if not all(it.seen_at and not (it.valid_from or it.valid_to) and may_pile(it) for it in new):
        return None
    if outline.any_judged and judged_among(prefix, [key.subject_key]):
        return None
    timelines = read_slot(prefix, key).timelines
    if any(_reaches_back(it) or not may_pile(it) for line in timelines for it in line.claims):
        return None
    since = _outside_conflicts(prefix, key, min(map(_earliest, new)) - 1)
    late = (
        line.holding_only([_clipped(it, since) for it in line.holdings if it.possible.end > since])
        for line in timelines
    )
    return Tail(list(late), since, ALWAYS)


def _recent(prefix: Prefix, key: SlotKey, since: int) -> list[int]:
    """The entries of the slot's live claims whose last time is not before `since`.

    No index has those times, so it keeps how far back in the log it had to look.
    """
    kept = kept_values(prefix)
    floor: _Floor = kept.get((_Floor, key), _NO_FLOOR)
    if since < floor.since or prefix.position < floor.anchor.position:
        floor = _NO_FLOOR
    anchors = ask_anchor(prefix, floor.anchor)
    rows = prefix.fetch(_IN_SLOT, since=since, after=floor.after, **key._asdict())
    anchor, holds = anchors()
    if not holds:
        rows = prefix.fetch(_IN_SLOT, since=since, after=0, **key._asdict())
    numbers = [number for (number,) in rows]
    if len(kept) < MOST_VALUES or (_Floor, key) in kept:
        kept[_Floor, key] = _Floor(since, min(numbers, default=prefix.position) - 1, anchor)
    return numbers


def _outside_conflicts(prefix: Prefix, key: SlotKey, since: int) -> int:
    """The last instant, up to `since`, across which none of the slot's conflicts runs."""
    while True:
        starts = prefix.fetch(_CONFLICT_STARTS, since=since, **key._asdict())
        if (first := min((start for (start,) in starts), default=since)) >= since:
            return since
        since = first


def _reaching_past(slot: Slot, since: int) -> list[Holding]:
    return [h for line in slot.timelines for h in line.holdings if h.possible.end > since]


def _earliest(claim: CitedClaim) -> int:
    """The earliest instant that a reading states, or `ALWAYS` if nothing says when it began."""
    reading = sighted(claim)
    first, end = reading.valid_from or reading.seen_at, reading.valid_to
    return min(first.earliest, end.earliest if end else FOREVER) if first else ALWAYS


def _stands_alone(claim: CitedClaim, predicate: Predicate) -> bool:
    """Whether a claim is weighed without looking back at readings that are over."""
    value = claim.value
    may_give_way = (claim.rule or "").startswith(BUILT_IN) and not predicate.with_extracted
    # A duration has many spellings, which the index files apart.
    is_respelt = value.type in TEMPORAL_TYPES or value.key[0] != value.type
    is_special = may_give_way or is_respelt or value.broader or claim.in_snapshot
    return not (is_special or _reaches_back(claim))


def _reaches_back(claim: CitedClaim) -> bool:
    """Whether it states only an end, so that a later sighting can move its start."""
    return bool(claim.valid_to) and not (claim.valid_from or claim.seen_at)


def _clipped(holding: Holding, since: int) -> Holding:
    possible, certain = (
        Interval(max(start, since), max(end, since))
        for start, end in (holding.possible, holding.certain)
    )
    return msgspec.structs.replace(holding, possible=possible, certain=certain)
