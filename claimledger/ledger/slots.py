"""Loading slots, with everything that bears on their claims at a position."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.identity import Identities
from claimledger.algebra.names import name_key
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.slots import Setting, Slot, SlotKey, introduce_outsiders
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.claims import claims_in_slots, slots_by, value_key
from claimledger.ledger.definitions import read_predicate
from claimledger.ledger.judgements import judgements_reaching, read_marks
from claimledger.ledger.prefix import Prefix, batched
from claimledger.ledger.rulings import read_rulings
from claimledger.ledger.sources import snapshot_days


def by_predicate(keys: Iterable[SlotKey]) -> Iterator[tuple[str, list[str]]]:
    """The subject keys of each predicate, in batches that fit in memory."""
    subjects = defaultdict(list)
    for key in sorted(keys):
        subjects[key.predicate].append(key.subject_key)
    for predicate, subject_keys in sorted(subjects.items()):
        yield from ((predicate, batch) for batch in batched(subject_keys, 500))


def read_slots(
    prefix: Prefix, keys: Collection[SlotKey], only: Sequence[CitedClaim] | None = None
) -> dict[SlotKey, Slot]:
    """In order. The keys of linked names give the same slot. `only` stands in for their claims."""
    slots: dict[SlotKey, Slot] = {}
    for name, subject_keys in by_predicate(keys):
        predicate = read_predicate(prefix, name)
        found = _read(prefix, predicate, subject_keys, only)
        if predicate.unique:
            sharers = _read(prefix, predicate, sharing_values(prefix, found.values()))
            introduce_outsiders(timelines_of(found.values()), timelines_of(sharers.values()))
        slots |= {SlotKey(key, name): slot for key, slot in found.items()}
    return {key: slots[key] for key in sorted(slots)}


def timelines_of(slots: Iterable[Slot]) -> list[Timeline]:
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
    predicate: Predicate,
    subject_keys: Collection[str],
    only: Sequence[CitedClaim] | None = None,
) -> dict[str, Slot]:
    judgements, reached = judgements_reaching(prefix, subject_keys)
    by_subject: dict[str, list[CitedClaim]] = defaultdict(list)
    for claim in claims_in_slots(prefix, predicate.name, reached) if only is None else only:
        by_subject[name_key(claim.subject.name)].append(claim)
    found = [claim for members in by_subject.values() for claim in members]
    names = {name_key(claim.value.text) for claim in found if claim.value.type == "entity"}
    names |= {name_key(text) for members in predicate.exclusive for _, text in members}
    judgements += judgements_reaching(prefix, names - reached)[0]
    setting = Setting(
        predicate,
        Identities(read_marks(prefix, reached), judgements),
        snapshot_days(prefix, {claim.citation.source for claim in found if claim.in_snapshot}),
        read_rulings(prefix, predicate.name, reached),
    )
    slots: dict[str, Slot] = {}
    for key in subject_keys:
        if key not in slots:
            linked = setting.identities.keys_with(key)
            slot = Slot(linked, [claim for each in linked for claim in by_subject[each]], setting)
            slots |= dict.fromkeys(linked, slot)
    return {key: slots[key] for key in subject_keys}
