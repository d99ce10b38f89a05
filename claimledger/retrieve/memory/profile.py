"""The facts about a user, ranked for a question. They are kept from one context to the next."""

from bisect import bisect_right
from collections.abc import Sequence, Sized
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from claimledger.algebra.answers import Reading, subject_of
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.judgements import names_of
from claimledger.ledger.textindex.lookups import slots_gaining
from claimledger.ledger.textindex.memo import MARKS, SUBJECT, Memo, Topic
from claimledger.ledger.textindex.reader import Numbers, is_among
from claimledger.ledger.textindex.terms import word_term, words
from claimledger.results import Entity
from claimledger.retrieve.search.readings import KeptSlot, kept_slots

if TYPE_CHECKING:
    from claimledger.retrieve.unread.net import Doubtable

_joined = chain.from_iterable


class Attribute:
    """What holds of the user under one predicate.

    `entries` has that of each value's most trusted claim, if its trust is the `least` or more, and
    `terms` has those of the same values' words.
    """

    def __init__(self, reading: Reading, slot: Slot, least: int) -> None:
        self._reading, self.slot = reading, slot
        self.count = len(reading.standing.values)
        self.entries: list[int] = []
        self.terms: list[set[int]] = []
        self._doubtable: Doubtable | None = None
        named = _terms(slot.predicate.name.replace("_", " "))
        for held in reading.standing.values:
            trust, entry = max((claim.trust, claim.entry) for claim in held.claims)
            if trust >= least:
                self.entries.append(entry)
                self.terms.append(named | _terms(held.value.text))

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
    """The facts of some attributes, with their words. `slot` is that of the first."""

    def __init__(self, attributes: list[Attribute]) -> None:
        self.slot = attributes[0].slot if attributes else None
        self._attributes = attributes
        self._entries = np.fromiter(_joined(it.entries for it in attributes), np.int64)
        self._owners = _places([it.entries for it in attributes])
        counts = np.array([it.count for it in attributes], np.int64)
        # A long list of likes must not push out where the user lives.
        self._order = np.lexsort((-self._entries, counts[self._owners]))
        terms = list(_joined(it.terms for it in attributes))
        self._terms, self._having = np.fromiter(_joined(terms), np.uint64), _places(terms)

    def best(self, question: str, most: int) -> list[Fact]:
        """The first facts, of which those that share most words with the question come first."""
        is_asked = is_among(self._terms, np.fromiter(_terms(question), np.uint64))
        shared = np.bincount(self._having[is_asked], minlength=len(self._entries))
        best = self._order[np.argsort(-shared[self._order].astype(np.int16), kind="stable")[:most]]
        owners = map(self._attributes.__getitem__, self._owners[best].tolist())
        return list(map(Fact, self._entries[best].tolist(), owners))


def _places(groups: Sequence[Sized]) -> Numbers:
    """For each member of these groups, in order, the place of its group."""
    return np.arange(len(groups)).repeat(np.fromiter(map(len, groups), np.int64))


class _Slots:
    """Every slot of a user's, and the profile that was last made of them."""

    def __init__(self, memo: Memo, user: Entity) -> None:
        self._user, names = user, names_of(memo.prefix, user.name)
        earlier, since = memo.outdated(_Slots, user, by=SUBJECT) or (None, 0)
        if earlier:
            keys = slots_gaining(memo.prefix, names, since)
        else:
            keys = slots_by(memo.prefix, "subject_key", names)
        if len(names) > 1:
            keys = {SlotKey(name, key.predicate) for key in keys for name in names}
        self._slots: dict[SlotKey, KeptSlot] = earlier._slots.copy() if earlier else {}
        self._slots |= sorted(kept_slots(memo, keys).items(), key=itemgetter(0))
        slots = self._slots.values()
        self._turns = sorted(set(_joined(it.turns for it in slots)))
        self._last: tuple[tuple[int, int], Profile] | None = None
        self.topics: list[Topic] = [MARKS, *((SUBJECT, name) for name in names)]
        self.topics += _joined(it.topics for it in slots if it.slot.predicate.unique)
        self.size = sum(it.size for it in slots) // 8

    def profile(self, instant: int, least: int) -> Profile:
        last, wanted = self._last, (bisect_right(self._turns, instant), least)
        if not last or last[0] != wanted:
            user = self._user
            attributes = (
                reading.derived(_attribute, key, user.name, user.id, least, using=(kept.slot,))
                for key, kept in sorted(self._slots.items(), key=itemgetter(0))
                for reading in kept.at(instant)
            )
            last = self._last = wanted, Profile(list(filter(None, attributes)))
        return last[1]


def _attribute(
    reading: Reading, key: SlotKey, name: str, identifier: str | None, least: int, slot: Slot
) -> Attribute | None:
    """The reading as an attribute of the user with this name, if it is theirs and has a value."""
    timeline = reading.timeline
    # Linked names share a slot, which is to come once.
    if reading.standing.values and timeline.entity.key == key.subject_key:
        is_theirs = timeline in slot.timelines_for(Entity(name, identifier))
        return Attribute(reading, slot, least) if is_theirs else None
    return None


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
