"""The facts about a user, ranked for a question. They are kept from one context to the next."""

from collections.abc import Sequence, Sized
from itertools import chain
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
from claimledger.model.time import ALL_TIME, NEVER, Interval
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


class _Held(NamedTuple):
    """The attributes of some slots `during` some valid times, by claims with the `least` trust."""

    during: Interval
    least: int
    attributes: dict[SlotKey, list[Attribute]]
    # None unless the attributes are those of every slot.
    profile: Profile | None = None


class _Slots:
    """Every slot of a user's, and the profile that was last made of them.

    If the user has only gained claims, it takes over the other slots from the one before it.
    """

    def __init__(self, memo: Memo, user: Entity) -> None:
        self._user, names = user, names_of(memo.prefix, user.name)
        earlier, since = memo.outdated(_Slots, user, by=SUBJECT) or (None, 0)
        if earlier:
            found = slots_gaining(memo.prefix, names, since)
        else:
            found = slots_by(memo.prefix, "subject_key", names)
        fresh = kept_slots(memo, {SlotKey(name, key.predicate) for key in found for name in names})
        self._slots: dict[SlotKey, KeptSlot] = earlier._slots | fresh if earlier else fresh
        self._last: _Held = _Held(NEVER, 0, {})
        if earlier:
            during, least, attributes, _ = earlier._last
            same = {key: it for key, it in attributes.items() if key not in fresh}
            self._last = _Held(during, least, same)
        slots = self._slots.values()
        self.topics: list[Topic] = [MARKS, *((SUBJECT, name) for name in names)]
        self.topics += _joined(it.topics for it in slots if it.slot.predicate.unique)
        self.size = sum(it.size for it in slots) // 8

    def profile(self, instant: int, least: int) -> Profile:
        last = self._last
        if not (last.least == least and last.during.holds(instant)):
            last = _Held(ALL_TIME, least, {})
        if last.profile:
            return last.profile
        missing = self._slots.keys() - last.attributes.keys()
        turns = [*last.during, *_joined(self._slots[key].turns for key in missing)]
        during = Interval(
            max(time for time in turns if time <= instant),
            min(time for time in turns if time > instant),
        )
        made = {key: self._attributes(key, instant, least) for key in sorted(missing)}
        held = last.attributes | made
        profile = Profile(list(_joined(map(held.__getitem__, sorted(held)))))
        self._last = _Held(during, least, held, profile)
        return profile

    def _attributes(self, key: SlotKey, instant: int, least: int) -> list[Attribute]:
        kept = self._slots[key]
        return [
            reading.derived(Attribute, kept.slot, least)
            for reading in kept.at(instant)
            # Linked names share a slot, which is to come once.
            if reading.standing.values and reading.timeline.entity.key == key.subject_key
            if reading.timeline in kept.slot.timelines_for(self._user)
        ]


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
