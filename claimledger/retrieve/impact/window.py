"""What was written after a position, and the slots that it can have changed.

It must find at least the slots that `ledger.write.projector` refreshes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import PredicateBody, TrustBody
from claimledger.ledger.log.bodies.records import (
    DismissalBody,
    JudgementBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.log.kinds import numbers_of
from claimledger.ledger.read import impact
from claimledger.ledger.tables.claims import claims_numbered, slots_by
from claimledger.ledger.tables.definitions import logged_predicate, read_predicate
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.ledger.tables.rulings import slots_ruled
from claimledger.ledger.tables.slots import read_slots, sharing_values
from claimledger.ledger.tables.sources import (
    SourceRow,
    live_versions,
    preceding_snapshots,
    sources_numbered,
)
from claimledger.model.names import UNMARKED, mark_of, name_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS

_KINDS = ("definition", "retraction", "ruling", "judgement", "dismissal")


class Event(NamedTuple):
    """An entry that can change answers about the valid times from `start` on.

    It has a `scope` if that is known to be needed to see it.
    """

    entry: int
    start: int = ALWAYS
    scope: int | None = None


class Window:
    """The entries after position `since`, sorted by what each can have changed."""

    def __init__(self, prefix: Prefix, since: int) -> None:
        self.prefix, self.since = prefix, since
        # By slot, its new claims, and all else that bears on it.
        self.claims: dict[SlotKey, list[Event]] = defaultdict(list)
        self.slots: dict[SlotKey, list[Event]] = defaultdict(list)
        # The names that may have come to stand for more or fewer entities.
        self.names: dict[str, list[Event]] = defaultdict(list)
        # The sources that came, went, or had a passage dismissed.
        self.sources: dict[SourceRow, list[Event]] = defaultdict(list)
        self.withdrawn: dict[SourceRow, Event] = {}
        # Each change to a predicate's definition, with the one before it.
        self.definitions: list[tuple[Event, Predicate, Predicate]] = []

        self._add_claims()
        for row in sources_numbered(prefix, impact.new_sources(prefix, since)).values():
            self._add_source(row, row.number)
        for number in numbers_of(prefix, _KINDS, since):
            if entry := read_entry(prefix, number):
                self._add(Event(number), entry.decoded(), entry.header.scope or 0)
        self._regroup()
        self._share_unique_values()

    @property
    def touched(self) -> set[SlotKey]:
        return self.claims.keys() | self.slots.keys()

    def last_entry(self, key: SlotKey) -> int:
        return max(it.entry for it in self.claims.get(key, []) + self.slots.get(key, []))

    def linked(self, keys: Iterable[str]) -> dict[str, set[str]]:
        """Each of these names, with those that were ever linked to it."""
        found = {key: {key} for key in keys}
        for key in judged_among(self.prefix, found):
            found[key] = judgements_reaching(self.prefix, [key])[1]
        return found

    def _add_claims(self) -> None:
        marks: dict[tuple[str, ...], int] = {}
        for number, scope, name, predicate, *mark in impact.new_claims(self.prefix, self.since):
            self.claims[SlotKey(name, predicate)].append(Event(number, scope=scope))
            if any(mark):
                marks[name, *mark] = number
        # An id or a title parts namesakes only while the name does not have it already.
        lasting = impact.lasting_marks(self.prefix, {key[0] for key in marks}, self.since)
        for key in marks.keys() - lasting:
            self.names[key[0]].append(Event(marks[key]))

    def _add_source(self, row: SourceRow, number: int) -> None:
        event = Event(number, ALWAYS if row.time is None else row.time, row.home)
        if row.has_text:
            self.sources[row].append(event)
        if row.snapshot:
            earlier = preceding_snapshots(self.prefix.at(number), [row.number])
            self._touch(slots_by(self.prefix, "source", earlier), Event(number))

    def _add(self, event: Event, body: Body | None, home: int) -> None:
        prefix, before = self.prefix, self.prefix.at(event.entry - 1)
        match body:
            case RetractionBody():
                self._retract(event, body.entries)
            case RulingBody():
                self._touch(slots_ruled(prefix, [event.entry]), event)
            case JudgementBody():
                for name in body.names():
                    self.names[name_key(name.name, prefix.version)].append(event)
            case DismissalBody():
                for row in sources_numbered(prefix, body.sources).values():
                    self.sources[row].append(event)
            case TrustBody():
                versions = live_versions(before.section(home), body.name)
                self._touch(slots_by(before, "source", [it.number for it in versions]), event)
                for row in filter(lambda it: it.has_text, versions):
                    self.sources[row].append(event)
            case PredicateBody() if body.predicate() != logged_predicate(before, body.name):
                earlier = read_predicate(before, body.name)
                self.definitions.append((event, earlier, body.predicate()))
                self._touch(slots_by(before, "predicate", [body.name]), event)

    def _retract(self, event: Event, entries: tuple[int, ...]) -> None:
        claims = claims_numbered(self.prefix, entries)
        self._touch({*map(SlotKey.of, claims), *slots_ruled(self.prefix, entries)}, event)
        for claim in claims:
            if mark_of(claim.subject, claim.version) != UNMARKED:
                self.names[SlotKey.of(claim).subject_key].append(event)
        for row in sources_numbered(self.prefix, entries).values():
            self.withdrawn[row] = event
            self._add_source(row, event.entry)

    def _touch(self, keys: Iterable[SlotKey], *events: Event) -> None:
        for key in keys:
            self.slots[key] += events

    def _regroup(self) -> None:
        """Pass each name's events to its linked names, and to the slots that have any of them."""
        own = {name: Event(max(it.entry for it in events)) for name, events in self.names.items()}
        for name, linked in self.linked(own).items():
            for other in linked - {name}:
                self.names[other].append(own[name])
        for link in impact.links_from(self.prefix, self.names):
            self._touch([SlotKey(link.subject, link.predicate)], *self.names[link.subject])
        for link in impact.links_to(self.prefix, self.names):
            self._touch([SlotKey(link.subject, link.predicate)], *self.names[link.value])

    def _share_unique_values(self) -> None:
        """Under a unique predicate, a change bears on all who have one of the same values."""
        unique = {
            name for name in {key.predicate for key in self.touched} if self._was_unique(name)
        }
        last = {key: self.last_entry(key) for key in self.touched if key.predicate in unique}
        for key, slot in read_slots(self.prefix, last).items():
            holders = sharing_values(self.prefix, [slot])
            self._touch((SlotKey(name, key.predicate) for name in holders), Event(last[key]))

    def definitions_of(self, name: str) -> Iterator[Predicate]:
        """Every definition that a predicate has had in the window."""
        yield read_predicate(self.prefix, name)
        yield from (earlier for _, earlier, _ in self.definitions if earlier.name == name)

    def _was_unique(self, name: str) -> bool:
        return any(each.unique for each in self.definitions_of(name))
