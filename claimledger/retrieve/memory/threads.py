"""Works out whose context is asked for and in which thread, and finds that thread's last turns."""

from datetime import tzinfo
from typing import NamedTuple

import numpy as np

from claimledger.ledger.textindex.features import BY_USER, FIRST, SPOKEN
from claimledger.ledger.textindex.memo import SOURCES
from claimledger.ledger.textindex.reader import Index, Mask, Numbers, is_among
from claimledger.results import Entity
from claimledger.retrieve.search.filters import Filters
from claimledger.retrieve.search.ranking import Spot

_PASSAGES_OF_A_TURN = 20
# So many of the latest threads are read, to tell apart users who have one name.
_MOST_THREADS = 20
_SEVERAL_USERS = (
    "no user was named and there are several, so the profile is that of whoever spoke last, "
    "who may not be the one asking"
)
_SEVERAL_THREADS = "several scopes have a thread of this name, so the turns are the latest one's"


class Wanted(NamedTuple):
    """What a caller asks for: so many `turns`, of sources that are trusted and dated `until`."""

    user: Entity | None
    thread: str | None
    turns: int
    min_trust: int
    until: int
    zone: tzinfo


class Talk(NamedTuple):
    """A user, their thread's name, and the passages of its last turns. `notes` tell of guesses."""

    user: Entity
    thread: str | None
    turns: list[Spot]
    notes: tuple[str, ...]


def talk_of(index: Index, wanted: Wanted) -> Talk:
    """The conversation that is meant. It is kept until the next source is logged."""
    return index.memo.one(_talk, wanted, on=[SOURCES], using=index)


def _talk(index: Index, wanted: Wanted) -> Talk:
    recall, user = _Recall(index, wanted), wanted.user
    thread = recall.thread(wanted.thread, user)
    notes = recall.notes
    if user is None:
        user = recall.speaker_in(thread)
        is_named = wanted.thread is not None
        notes += [_SEVERAL_USERS] * recall.has_other_users(thread, within_thread=is_named)
    return Talk(user, recall.name_of(thread), recall.turns(thread, wanted.turns), tuple(notes))


class _Recall:
    """Finds the thread, its user and its latest turns.

    A thread is passed around as an array with the ordinal of each turn's first passage, oldest
    first. `notes` say what had to be guessed.
    """

    def __init__(self, index: Index, wanted: Wanted) -> None:
        self._index, self._zone = index, wanted.zone
        self.notes: list[str] = []
        trusted = Filters({"min_trust": wanted.min_trust}, wanted.zone).passages(index)
        is_turn = index.flagged(FIRST) & (index.thread != 0)
        self._starts: Mask = is_turn & trusted & (index.time <= wanted.until)

    def thread(self, name: str | None, user: Entity | None) -> Numbers:
        """The turns of the thread called `name`.

        With no name, those of the thread in which `user` spoke last, or any user if that is None.
        """
        index = self._index
        if name is not None:
            return self._one_thread(self._in_order(self._among(thread=name)), user)
        spoken = self._among(speaker=user.name) if user else self._by_users()
        turns = self._in_order(spoken)
        while user and len(turns) and self._is_namesakes(turns, user):
            turns = turns[index.thread[turns] != index.thread[turns[-1]]]
        last = turns[-1:]
        return self._in_order(self._among() & is_among(index.thread, index.thread[last]))

    def name_of(self, thread: Numbers) -> str | None:
        return self._last(thread, "thread")

    def speaker_in(self, thread: Numbers) -> Entity:
        by_user = thread[self._by_users()[thread]]
        return Entity(self._last(by_user, "speaker") or "user", self._last(by_user, "speaker_id"))

    def has_other_users(self, thread: Numbers, *, within_thread: bool) -> bool:
        """Whether any user but the thread's last has spoken: in it, or else anywhere."""
        index, by_users = self._index, self._by_users()
        own = thread[by_users[thread]]
        spoken = own if within_thread else self._in_order(by_users)
        if not len(own):
            return False
        if not self._among(speaker=self._last(own, "speaker"))[spoken].all():
            return True
        _, ages = np.unique(index.thread[spoken[::-1]], return_index=True)
        latest = spoken[::-1][np.sort(ages)[:_MOST_THREADS]]
        bodies = index.bodies(index.source[latest].tolist()).values()
        return any(
            len({getattr(body, field) for body in bodies} - {None}) > 1
            for field in ("speaker_id", "scope")
        )

    def turns(self, thread: Numbers, most: int) -> list[Spot]:
        """The passages of the thread's last turns, newest first.

        The start of every turn comes before the rest of any long one.
        """
        index, spots = self._index, []
        for first in thread[::-1][:most].tolist():
            entry, time = int(index.source[first]), int(index.time[first])
            ordinals = index.ordinals_of(entry)[:_PASSAGES_OF_A_TURN]
            spots += [(at - first, Spot(0, time, entry, {}, at)) for at in ordinals]
        spots.sort(key=lambda each: each[0])
        return [spot for _, spot in spots]

    def _one_thread(self, turns: Numbers, user: Entity | None) -> Numbers:
        """Those of one scope, among turns of the threads that have one name.

        It is a restricted ledger's own, or else one in which `user` spoke, or else the shared.
        If that leaves several, it is the one that had the last word.
        """
        index, threads = self._index, self._index.thread[turns]
        if (threads == threads[-1:]).all():
            return turns
        likely = turns[self._among(speaker=user.name)[turns]] if user else turns[:0]
        home = turns[index.in_section(index.prefix.home)[turns]]
        if len(home) and (index.prefix.is_restricted or not len(likely)):
            return home
        likely = likely if len(likely) else turns
        if (index.thread[likely] != index.thread[likely[-1]]).any():
            self.notes.append(_SEVERAL_THREADS)
        chosen: Numbers = turns[threads == index.thread[likely[-1]]]
        return chosen

    def _is_namesakes(self, turns: Numbers, user: Entity) -> bool:
        """Whether the last of these turns is that of someone else with the user's name."""
        return user.id is not None and self._last(turns, "speaker_id") not in (None, user.id)

    def _by_users(self) -> Mask:
        """A mask of the turns that users said themselves, or that an agent took down from them."""
        is_theirs = self._index.flagged(BY_USER) | self._among(origin="agent")
        return np.logical_and(is_theirs & self._index.flagged(SPOKEN), self._among())

    def _among(self, **wanted: object) -> Mask:
        if not wanted:
            return self._starts
        among: Mask = self._starts & Filters(wanted, self._zone).passages(self._index)
        return among

    def _in_order(self, chosen: Mask) -> Numbers:
        ordinals = np.flatnonzero(chosen)
        return ordinals[np.argsort(self._index.time[ordinals], kind="stable")]

    def _last(self, turns: Numbers, field: str) -> str | None:
        bodies = self._index.bodies(self._index.source[turns[-1:]].tolist())
        return next((getattr(body, field) for body in bodies.values()), None)
