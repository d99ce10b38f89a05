"""Loads slots: their claims, with the predicate, judgements, rulings and snapshots that apply.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import exists

from claimledger.algebra.identity import Identities, no_identities
from claimledger.algebra.slots import Setting, Slot, SlotKey, introduce_outsiders
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db import schema
from claimledger.ledger.db.kept import SEEN_DEFINITION, kept
from claimledger.ledger.db.prefix import Prefix, batched, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.tables import rulings, sources
from claimledger.ledger.tables.claims import claims_in_slots, slots_by, value_key
from claimledger.ledger.tables.definitions import LATEST
from claimledger.ledger.tables.judgements import ask_marks, judgements_reaching
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate

_OUTLINE = Prepared(
    LATEST.add_columns(*(exists().where(ours(it)) for it in (schema.judgements, schema.rulings)))
)


class Outline(NamedTuple):
    """A predicate's definition, and whether there are any judgements or rulings to load.

    Most ledgers have none, which saves those queries.
    """

    predicate: Predicate
    any_judged: bool
    any_ruled: bool


@kept(SEEN_DEFINITION, "judgement", "ruling")
def read_outline(prefix: Prefix, name: str) -> Outline:
    [(number, encoded, *has_any)] = prefix.fetch(_OUTLINE, topic="predicate", name=name)
    return Outline(_predicate(name, number, encoded), *has_any)


@lru_cache(maxsize=1024)
def _predicate(name: str, number: int | None, encoded: str) -> Predicate:
    return decode_body(encoded, PredicateBody, number).predicate() if number else Predicate(name)


def by_predicate(keys: Iterable[SlotKey]) -> Iterator[tuple[str, list[str]]]:
    """Group slot keys as (predicate, subject keys), in batches that fit in memory and lie close on
    disk.

    A predicate can come more than once.
    """
    for batch in batched(sorted(keys), 2048):
        subjects = defaultdict(list)
        for subject_key, predicate in batch:
            subjects[predicate].append(subject_key)
        yield from subjects.items()


def read_slot(prefix: Prefix, key: SlotKey) -> Slot:
    return _read_under(prefix, key.predicate, [key.subject_key])[key.subject_key]


def read_slots(
    prefix: Prefix, keys: Collection[SlotKey], only: Sequence[CitedClaim] | None = None
) -> dict[SlotKey, Slot]:
    """These slots, in order of key. The keys of linked names give the same slot.

    If `only` is given, the slots are made of those claims instead of all their own.
    """
    slots = {
        SlotKey(key, name): slot
        for name, subject_keys in by_predicate(keys)
        for key, slot in _read_under(prefix, name, subject_keys, only).items()
    }
    return {key: slots[key] for key in sorted(slots)}


def _read_under(
    prefix: Prefix, name: str, subject_keys: list[str], only: Sequence[CitedClaim] | None = None
) -> dict[str, Slot]:
    """Load the slots of one predicate, by subject key.

    If the predicate is `unique`, their timelines also learn of other subjects with the same values.
    """
    outline = read_outline(prefix, name)
    found = _read(prefix, outline, subject_keys, only)
    if outline.predicate.unique:
        others = sharing_values(prefix, found.values())
        sharers = _read(prefix, outline, others)
        introduce_outsiders(timelines_of(found.values()), timelines_of(sharers.values()))
    return found


def timelines_of(slots: Iterable[Slot]) -> list[Timeline]:
    """The timelines of these slots, taking a slot that linked names share only once."""
    return [timeline for slot in dict.fromkeys(slots) for timeline in slot.timelines]


def sharing_values(prefix: Prefix, slots: Collection[Slot]) -> set[str]:
    """The subjects that have ever been given one of these slots' values, under their predicate."""
    values = {
        key
        for slot in slots
        for timeline in slot.timelines
        for claim in timeline.claims
        for key in slot.identities.keys_with(value_key(claim.value))
    }
    predicates = {slot.predicate.name for slot in slots}
    sharing = slots_by(prefix, "value_key", values)
    return {key.subject_key for key in sharing if key.predicate in predicates}


def _read(
    prefix: Prefix,
    outline: Outline,
    subject_keys: Collection[str],
    only: Sequence[CitedClaim] | None = None,
) -> dict[str, Slot]:
    predicate, any_judged, any_ruled = outline
    version = prefix.version
    judged, reached = (
        judgements_reaching(prefix, subject_keys) if any_judged else ([], subject_keys)
    )
    asked_marks = ask_marks(prefix, reached)
    found = claims_in_slots(prefix, predicate.name, reached) if only is None else only
    if any_judged:
        names = {value_key(claim.value) for claim in found if claim.value.type == "entity"}
        names |= {name_key(text, version) for members in predicate.exclusive for _, text in members}
        judged += judgements_reaching(prefix, names.difference(reached))[0]
    tables = {claim.citation.source for claim in found if claim.in_snapshot}
    marks = asked_marks()
    identities = Identities(marks, judged, version) if judged or marks else no_identities(version)
    setting = Setting(
        predicate,
        identities,
        sources.snapshot_days(prefix, tables) if tables else {},
        rulings.read_rulings(prefix, predicate.name, reached) if any_ruled else (),
    )
    by_subject: dict[str, list[CitedClaim]] = defaultdict(list)
    for claim in found:
        by_subject[name_key(claim.subject.name, claim.version)].append(claim)
    slots: dict[str, Slot] = {}
    for key in subject_keys:
        if key not in slots:
            linked = identities.keys_with(key)
            slot = Slot(linked, [claim for each in linked for claim in by_subject[each]], setting)
            slots |= dict.fromkeys(linked, slot)
    return {key: slots[key] for key in subject_keys}
