"""The list of a thread's turns, which is kept in memory so that each call reads only what is new.

It has nothing that a later entry can change, but for an erasure, after which all start afresh.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from claimledger.ledger.db.loans import MOST_BYTES, borrowed
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.read.threads import source_bodies, sources_of_thread
from claimledger.model.sources import Source

# About how many bytes a turn takes when it is listed, and again when it is read, before its text.
_TURN_BYTES = 500
_PLACE = re.compile(r"([0-9]{1,18})|id:.*", re.DOTALL)


class Words(NamedTuple):
    """A turn's text, speaker and origin: the only fields that are sure to match when it is
    resent.
    """

    text: str
    speaker: str | None
    origin: str

    @property
    def is_brief(self) -> bool:
        """Whether it is like "Yes." or "Go on", which anyone says more than once."""
        text = self.text
        return len(text) <= 20 and len(text.split()) <= 2 and not any(map(str.isdigit, text))


def words_of(source: Source | SourceBody) -> Words:
    return Words(source.text or "", source.speaker, source.origin)


class ListedTurn(NamedTuple):
    """What the index of sources has of a turn. Its name ends in its `number`, or else in an id."""

    entry: int
    name: str
    number: int | None
    time: int | None


class ReadTurn(NamedTuple):
    """What a turn's entry adds to that. Its `time` is as encoded there."""

    words: Words
    time: str | None
    recorded_at: int


class Roster:
    """The turns of one thread in one section, oldest first. A turn is known by its index here.

    `labelled` has the turns that have each name, and each time. `read` has those that were given to
    `load`, and `saying` finds these by their words.
    """

    def __init__(self, thread: str) -> None:
        self._thread = thread
        self._empty()

    def _empty(self) -> None:
        self.turns: list[ListedTurn] = []
        self.numbered: list[ListedTurn] = []
        self.highest_number = 0
        self.labelled: dict[str | int | None, list[int]] = defaultdict(list)
        # The entry and leaf of the last source that was listed.
        self.last: tuple[int, bytes] | None = None
        self.unload()

    def unload(self) -> None:
        self.read: dict[int, ReadTurn] = {}
        self.saying: dict[Words | None, list[int]] = defaultdict(list)
        self._characters = 0
        self._expected: dict[bytes, Source] = {}

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        expected = sum(_TURN_BYTES + len(it.text or "") for it in self._expected.values())
        return _TURN_BYTES * (len(self.turns) + len(self.read)) + self._characters + expected

    def catch_up(self, prefix: Prefix) -> None:
        """List the turns that have been logged since it last looked."""
        since = self.last[0] if self.last else 0
        rows = sources_of_thread(prefix, self._thread, since, len(self.turns))
        # A leaf is salted, so it is not there again after a rollback, or in another history.
        if self.last and (not rows or rows.pop(0)[:2] != self.last):
            self._empty()
            rows = sources_of_thread(prefix, self._thread, 0, 0)
        for entry, leaf, recorded_at, source_id, name, time in rows:
            self.last = entry, leaf
            if place := _PLACE.fullmatch(name, len(self._thread) + 1):
                self._add(ListedTurn(entry, name, int(place[1]) if place[1] else None, time))
                if source := self._expected.get(source_id):
                    encoded = source.time.encode() if source.time else None
                    self._note(
                        len(self.turns) - 1, ReadTurn(words_of(source), encoded, recorded_at)
                    )
        self._expected = {}

    def expect(self, sources: Iterable[Source]) -> None:
        """Note what is about to be logged, so that it need not be read back if it is."""
        self._expected = {bytes.fromhex(source.id): source for source in sources}

    def _add(self, turn: ListedTurn) -> None:
        self.labelled[turn.name].append(len(self.turns))
        self.labelled[turn.time].append(len(self.turns))
        self.turns.append(turn)
        if turn.number is not None:
            self.numbered.append(turn)
            self.highest_number = max(self.highest_number, turn.number)

    def load(self, prefix: Prefix, indices: Iterable[int]) -> None:
        """Read those of these turns that it has not read yet."""
        wanted = {self.turns[it].entry: it for it in filterfalse(self.read.__contains__, indices)}
        for entry, (body, recorded_at) in source_bodies(prefix, wanted).items():
            self._note(wanted[entry], ReadTurn(words_of(body), body.time, recorded_at))

    def _note(self, index: int, turn: ReadTurn) -> None:
        self.read[index] = turn
        self.saying[turn.words].append(index)
        self._characters += len(turn.words.text)


@contextmanager
def roster_of(prefix: Prefix, thread: str) -> Iterator[Roster]:
    """The roster of a thread in the prefix's home, brought up to its position."""
    with borrowed(prefix, (Roster, thread), partial(Roster, thread)) as roster:
        roster.catch_up(prefix)
        yield roster
        if roster.size > MOST_BYTES:
            roster.unload()
