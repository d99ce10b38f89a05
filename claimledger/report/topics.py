"""Which subjects and predicates a page is about."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.errors import NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read import report
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.ledger.tables.rectangles import Filter, slots_in_view
from claimledger.ledger.tables.slots import read_slots
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.report import bounds
from claimledger.results import Entity


class Topic(NamedTuple):
    """A subject and predicate that the page shows, with its timeline at the last position."""

    subject: Entity
    timeline: Timeline

    @property
    def predicate(self) -> str:
        return self.timeline.predicate.name

    @property
    def key(self) -> SlotKey:
        return SlotKey(name_key(self.subject.name, self.timeline.version), self.predicate)


class PageTopics(NamedTuple):
    """The topics of one page, and what there was no room for.

    `beyond` counts the subjects' predicates that have no timeline on the page. Their conflicts are
    listed all the same: `left_out` has their slots, or is None if the page is of the whole ledger.
    """

    topics: list[Topic]
    beyond: int
    left_out: set[SlotKey] | None

    def others_in_conflict(self, prefix: Prefix) -> list[SlotKey]:
        """The slots in conflict at the prefix's position, of those that may have no topic."""
        if self.left_out == set():
            return []
        return self.among(prefix, slots_in_view(prefix, Filter(), in_conflict=True))

    def among(self, prefix: Prefix, keys: Collection[SlotKey]) -> list[SlotKey]:
        """Those of these slots whose conflicts the page lists, though it may not draw them."""
        if (left_out := self.left_out) is None:
            return sorted(keys)
        # The view files a conflict under one of an entity's names, which may not be the page's.
        judged = judged_among(prefix, {key.subject_key for key in keys})
        linked = {name: judgements_reaching(prefix, [name])[1] for name in judged}
        return sorted(
            SlotKey(own, predicate)
            for own, predicate in keys
            if any(SlotKey(name, predicate) in left_out for name in linked.get(own, [own]))
        )


def of_ledger(prefix: Prefix) -> PageTopics:
    """The topics for a whole ledger: conflicts first, and then what was last written."""
    in_conflict = slots_in_view(prefix, Filter(), in_conflict=True)
    keys = [*in_conflict[: bounds.TIMELINES], *report.newest_slots(prefix, bounds.TIMELINES)]
    keys = list(dict.fromkeys(keys))[: bounds.TIMELINES]
    topics = [it for slot in _slots(prefix, keys) for it in _topics(slot.timelines)]
    kept = topics[: bounds.TIMELINES]
    unread = report.count_slots(prefix) - len({topic.key for topic in topics})
    return PageTopics(kept, unread + len(topics) - len(kept), None)


def of_entity(prefix: Prefix, entity: Entity) -> PageTopics:
    """The topics for an entity: its own, under any linked name, then those with it as a value.

    Raises `NotFoundError` if no claim names it.
    """
    own_key = name_key(entity.name, prefix.version)
    _, names = judgements_reaching(prefix, [own_key])
    own = slots_by(prefix, "subject_key", names)
    naming = slots_by(prefix, "value_key", names) - own
    in_conflict = set(slots_in_view(prefix, Filter(), in_conflict=True))
    ranked = sorted(own | naming, key=lambda key: (key not in own, key not in in_conflict, key))
    keys = ranked[: bounds.TIMELINES]
    topics: list[Topic] = []
    for slot in _slots(prefix, keys):
        if own_key in slot.subject_keys:
            meant = slot.timelines_for(entity) + slot.unattributed(
                slot.identities.entity_of(entity)
            )
        elif names.isdisjoint(slot.subject_keys):
            meant = [it for it in slot.timelines if _is_valued(it, names, entity.id)]
        else:  # a name that was linked to it once
            meant = slot.timelines
        topics += _topics(meant)
    if not topics:
        raise NotFoundError(f"no claim names {entity.name!r}; `entities NAME` lists similar names")
    topics.sort(key=lambda topic: (topic.key not in own, topic.key.subject_key != own_key))
    return _bounded(topics, set(ranked[len(keys) :]) - {topic.key for topic in topics})


def of_claims(prefix: Prefix, shown: Sequence[CitedClaim], asked: Iterable[Topic]) -> PageTopics:
    """The topics for a receipt: what it `asked` about, and those of the claims that it showed."""
    ranked = list(dict.fromkeys(map(SlotKey.of, shown)))
    keys, entries = ranked[: bounds.TIMELINES], {claim.entry for claim in shown}
    timelines = [line for slot in _slots(prefix, keys) for line in slot.timelines]
    meant = [line for line in timelines if any(it.entry in entries for it in line.claims)]
    topics = {(it.key, it.timeline.entity): it for it in (*asked, *_topics(meant))}
    return _bounded(list(topics.values()), set(ranked[len(keys) :]))


def asked_about(prefix: Prefix, subject: Entity, predicate: str | None) -> list[Topic]:
    """The topics that a read of this subject, and this predicate if one is given, asked about.

    Even if the answer was that nothing was known, something may be known now.
    """
    _, names = judgements_reaching(prefix, [name_key(subject.name, prefix.version)])
    used = sorted(slots_by(prefix, "subject_key", names))
    keys = [key for key in used if predicate in (None, key.predicate)][: bounds.TIMELINES]
    return [it for slot in _slots(prefix, keys) for it in _topics(slot.timelines_for(subject))]


def _slots(prefix: Prefix, keys: Sequence[SlotKey]) -> list[Slot]:
    slots = read_slots(prefix, keys)
    return list(dict.fromkeys(slots[key] for key in keys))


def _topics(timelines: Iterable[Timeline]) -> Iterator[Topic]:
    """A topic for each name that a timeline's claims give its subject.

    Linked names each need one, since each had its own answer before they were linked.
    """
    for timeline in sorted(timelines, key=lambda it: not it.entity.mark.id):
        spellings: dict[SlotKey, Entity] = {}
        for claim in sorted(timeline.claims, key=lambda it: (not it.subject.id, it.entry)):
            spellings.setdefault(SlotKey.of(claim), claim.subject)
        yield from (Topic(name, timeline) for name in spellings.values())


def _is_valued(timeline: Timeline, names: set[str], identifier: str | None) -> bool:
    values = (claim.value for claim in timeline.claims if claim.value.type == "entity")
    return any(
        name_key(it.text, timeline.version) in names
        and (not identifier or it.id in (None, identifier))
        for it in values
    )


def _bounded(topics: list[Topic], unread: set[SlotKey]) -> PageTopics:
    kept, cut = topics[: bounds.TIMELINES], topics[bounds.TIMELINES :]
    return PageTopics(kept, len(unread) + len(cut), unread | {topic.key for topic in cut})
