"""Which surviving claims an erasure marks, so that the answers which rest on them say `erased`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import select, text

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import MARKED, claims
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.series import ExpiredSnapshots
from claimledger.ledger.erasure.slots import (
    linked_names,
    of_kind,
    redefined,
    slots_of_series,
    standing_in,
)
from claimledger.ledger.log.bodies.records import JudgementBody
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.erased import touched_for_good
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.rulings import slots_ruled
from claimledger.model.names import UNMARKED, mark_of
from claimledger.model.time import ALWAYS

# The erased entry that a view must see to know of a mark, and the claim that has it. Each maps to
# the valid time from which later views are not affected, or to None if they are for good.
Marks = dict[tuple[int, int], int | None]

_IDENTIFYING = select(*claims.c["number", "retracted", "subject_key", "subject_id", "subject_sex"])
_NUMBERED = Prepared(_IDENTIFYING.where(ours(claims), claims.c.number.in_(AMONG), text(MARKED)))
_NAMED = Prepared(
    _IDENTIFYING.where(indexed(claims), claims.c.subject_key.in_(AMONG), text(MARKED))
)
_VALUES = Prepared(
    select(claims.c.value_key, claims.c.subject_key, claims.c.predicate)
    .where(indexed(claims), claims.c.value_key.in_(AMONG))
    .distinct()
)


def marks_of(prefix: Prefix, plan: Plan) -> Marks:
    """The marks that a plan leaves. Ask before its rows are removed."""
    by_audience = defaultdict(list)
    for number in plan.entries:
        by_audience[plan.whole[number].audience].append(plan.whole[number])
    found: Marks = {}
    for audience, own in by_audience.items():
        found |= _left_by(prefix, plan, audience, own)
    return {key: until for key, until in found.items() if key[1] not in plan.whole}


def _left_by(prefix: Prefix, plan: Plan, audience: int, going: list[Logged]) -> Marks:
    """The marks for those of the entries that are of one audience, which are in order."""
    gone, since = set(plan.whole), going[0].number

    def claims_in(keys: set[SlotKey]) -> set[int]:
        return set(standing_in(prefix, keys, audience, gone)) - gone

    expired = ExpiredSnapshots(prefix, going if plan.seeds.is_expiry else ())
    others = [it for it in going if not expired.has(it)]
    # A built-in definition that binds only what it extracted bore on no other claim.
    binding = (it for it in others if not getattr(it.body, "extracted_only", False))
    keys = slots_by(prefix, "number", of_kind(others, "claim")) | redefined(prefix, binding)
    keys |= slots_of_series(prefix, others) | slots_ruled(prefix, of_kind(others, "ruling"))
    keys |= set(_joined(prefix, others))
    untils: dict[int, int | None] = dict.fromkeys(
        claims_in(_identified(prefix, audience, going, gone)), ALWAYS
    )
    found: Marks = {}
    if in_series := claims_in(slots_of_series(prefix, filter(expired.has, going))):
        untils |= dict.fromkeys(in_series)
        earlier = touched_for_good(prefix, of_kind(going, "claim"))
        for claim, until, lost in expired.outlasting(in_series):
            untils[claim] = until
            # What an expired cell stood beside is no less erased now.
            found |= {(old, claim): None for cell in lost for old in earlier.get(cell, ())}
    untils |= {claim: plan.seeds.unshaken.get(claim) for claim in claims_in(keys)}
    return found | {(since, claim): until for claim, until in untils.items()}


def _joined(prefix: Prefix, going: Iterable[Logged]) -> Iterator[SlotKey]:
    """The slots in which the judgements that go made two names one, or parted them again."""
    for entry in going:
        if not isinstance(entry.body, JudgementBody):
            continue
        names = linked_names(prefix, entry.body)
        subjects = slots_by(prefix, "subject_key", names)
        uses = [(key.subject_key, key) for key in subjects]
        values = [(it, SlotKey(*key)) for it, *key in prefix.fetch_among(_VALUES, names)]
        # With an identifier or a title, a link can also say which of some namesakes is meant.
        is_telling = bool(prefix.fetch_among(_NAMED, names)) or any(
            mark_of(it, prefix.version) != UNMARKED for it in entry.body.names()
        )
        for found in (uses, values):
            spelt = defaultdict(set)
            for name, key in found:
                spelt[key.predicate].add(name)
            yield from (key for _, key in found if is_telling or len(spelt[key.predicate]) > 1)


def _identified(
    prefix: Prefix, audience: int, going: Iterable[Logged], gone: Collection[int]
) -> set[SlotKey]:
    """Every slot of the names to which a claim that goes gave an identifier or a sex.

    Such a claim made its name ambiguous under any predicate, unless an older one said the same.
    """
    numbers = [it.number for it in going if isinstance(it.body, ClaimBody)]
    lost = {tuple(mark): n for n, _, *mark in sorted(prefix.fetch_among(_NUMBERED, numbers))[::-1]}
    seen = prefix.section(audience).own.fetch_among(_NAMED, {name for name, *_ in lost})
    for number, retracted, *mark in seen:
        if number not in gone and not retracted and number < lost.get(tuple(mark), 0):
            del lost[tuple(mark)]
    _, names = judgements_reaching(prefix, {name for name, *_ in lost})
    return slots_by(prefix, "subject_key", names)
