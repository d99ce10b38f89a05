"""The facts about a user, ranked for a question. They are kept from one context to the next."""

from bisect import bisect_right
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from claimledger.algebra.answers import Reading, subject_of
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.judgements import names_of
from claimledger.ledger.textindex.memo import MARKS, SUBJECT, Memo, Topic
from claimledger.ledger.textindex.terms import word_term, words
from claimledger.results import Entity
from claimledger.retrieve.search.readings import KeptSlot, kept_slots

if TYPE_CHECKING:
    from claimledger.retrieve.unread.net import Doubtable


class Attribute:
    """What holds of the user under one predicate.

    `values` has the entry of each value's most trusted claim, with the terms of its words, if that
    claim's trust is the `least` or more.
    """

    def __init__(self, reading: Reading, slot: Slot, least: int) -> None:
        self._reading, self.slot = reading, slot
        self.count = len(reading.standing.values)
        self.values: list[tuple[int, set[int]]] = []
        self._doubtable: Doubtable | None = None
        name = slot.predicate.name.replace("_", " ")
        for held in reading.standing.values:
            trust, entry = max((claim.trust, claim.entry) for claim in held.claims)
            if trust >= least:
                self.values.append((entry, _terms(f"{name} {held.value.text}")))

    def doubtable(self, reader: Reader) -> "Doubtable":
        """Its answer, of which only the values are sure to be those at the reader's viewpoint."""
        from claimledger.retrieve.unread.net import Doubtable

        if self._doubtable is None:
            reading, name = self._reading, self.slot.predicate.name
            subject = subject_of(reading.timeline)
            namesakes = candidates_of(reader, self.slot, subject)
            answer = reader.presenter.answer(subject, name, [reading], namesakes)
            self._doubtable = Doubtable(answer)
        return self._doubtable


class Fact(NamedTuple):
    """One value of an attribute, by the `entry` of its claim."""

    entry: int
    attribute: Attribute


class Profile:
    """The facts of some attributes, indexed by their words. `slot` is that of the first."""

    def __init__(self, attributes: list[Attribute]) -> None:
        self.slot = attributes[0].slot if attributes else None
        # A long list of likes must not push out where the user lives.
        ranked = sorted(
            ((it, entry, terms) for it in attributes for entry, terms in it.values),
            key=lambda each: (each[0].count, -each[1]),
        )
        self._facts = [Fact(entry, attribute) for attribute, entry, _ in ranked]
        having = defaultdict(list)
        for place, (_, _, terms) in enumerate(ranked):
            for term in terms:
                having[term].append(place)
        self._having = {term: np.array(it) if it[8:] else it for term, it in having.items()}

    def best(self, question: str, most: int) -> list[Fact]:
        """The first facts, of which those that share most words with the question come first."""
        shared = np.zeros(len(self._facts), np.int16)
        for term in _terms(question) & self._having.keys():
            shared[self._having[term]] -= 1
        return [self._facts[at] for at in np.argsort(shared, kind="stable")[:most].tolist()]


class _Slots:
    """Every slot of a user's, and the profile that was last made of them."""

    def __init__(self, memo: Memo, user: Entity) -> None:
        self._user, names = user, names_of(memo.prefix, user.name)
        used = {key.predicate for key in slots_by(memo.prefix, "subject_key", names)}
        keys = [SlotKey(name, predicate) for name in names for predicate in sorted(used)]
        self._slots: dict[SlotKey, KeptSlot] = kept_slots(memo, keys)
        self._turns = sorted({time for it in self._slots.values() for time in it.turns})
        self._last: tuple[tuple[int, int], Profile] | None = None
        self.topics: list[Topic] = [MARKS, *((SUBJECT, name) for name in names)]
        for kept in self._slots.values():
            self.topics += kept.topics if kept.slot.predicate.unique else ()
        self.size = sum(it.size for it in self._slots.values()) // 8

    def profile(self, instant: int, least: int) -> Profile:
        last, wanted = self._last, (bisect_right(self._turns, instant), least)
        if not last or last[0] != wanted:
            attributes = [
                reading.derived(Attribute, kept.slot, least)
                for key, kept in sorted(self._slots.items())
                for reading in kept.at(instant)
                # Linked names share a slot, which is to come once.
                if reading.standing.values and reading.timeline.entity.key == key.subject_key
                if reading.timeline in kept.slot.timelines_for(self._user)
            ]
            last = self._last = wanted, Profile(attributes)
        return last[1]


def profile_of(memo: Memo, user: Entity, instant: int, least: int) -> Profile:
    """What holds of the user at a valid time, by the claims whose trust is the `least` or more."""
    slots = memo.one(_Slots, user, on=lambda it: it.topics, size=lambda it: it.size)
    return slots.profile(instant, least)


def candidates_of(reader: Reader, slot: Slot, name: Entity) -> tuple[Entity, ...]:
    """The entities that a name may mean in a slot, if there are several."""
    if len(slot.identities.candidates(name)) < 2:
        return ()
    return reader.get(name, slot.predicate.name).answer.candidates


def _terms(text: str) -> set[int]:
    return set(map(word_term, words(text)))
