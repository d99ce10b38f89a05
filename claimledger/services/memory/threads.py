"""A thread as the log has it, and what a list of messages adds to it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.sources import Version, versions_under
from claimledger.ledger.read.threads import (
    erased_after,
    erased_sources,
    has_just_erased,
    source_bodies,
    with_retracted_claims,
)
from claimledger.model.formats import FIRST
from claimledger.model.time import SECOND
from claimledger.services.ingest.arrivals import Arrival
from claimledger.services.ingest.replies import EXCHANGE, Said, as_reply
from claimledger.services.memory.alignment import Alignment, Place, Sent, Words, is_history

# How many more turns than were sent are read at first. It leaves room for abandoned branches.
_MARGIN = 50
# A host that remembers as it goes logs a turn within this time.
_PROMPTLY = 300 * SECOND
_ERASED = "left out, having been erased from the thread; if it is new, send it alone"
_MAY_BE_ERASED = (
    "logged as new, but a source that was erased may have been this, and the log cannot tell; "
    "if so, erase it again and clear it in your host"
)
_MAY_BE_NEW = "taken as sent again, for the thread has these words; if it is new, give it a `time`"
_RETIMED = (
    "logged as new, though the thread has these words at another time; "
    "when you send a history, leave `time` out or give each message its own"
)


class Turn(NamedTuple):
    """A turn that the caller sent, as a source to log (`arrival`) and as alignment sees it
    (`sent`).

    `message` is the number, in the caller's list, of the message that it came from.
    `was_untimed` says that version 0.1 would have overlooked its time, and stamped it itself.
    """

    message: int
    arrival: Arrival
    sent: Sent
    was_untimed: bool = False


class Growth(NamedTuple):
    """What messages add to a thread: `new` turns with their names, and a count of those `known`."""

    new: list[tuple[str, Arrival]]
    known: int
    notes: list[str]


class Thread:
    """The turns of one thread at one position. `room` is how many turns are to be placed in it."""

    def __init__(self, prefix: Prefix, name: str, room: int) -> None:
        self._prefix, self._start, self._room = prefix, f"{name}#", room
        own = re.compile(re.escape(self._start) + r"(?:([0-9]{1,18})|id:.*)", re.DOTALL)
        self._numbers = {
            version: int(found[1]) if found[1] else None
            for version in versions_under(prefix, self._start)
            if (found := own.fullmatch(version.name))
        }
        self._versions = list(self._numbers)
        first = self._versions[0].number if self._versions else prefix.position + 1
        self._erased = erased_sources(prefix, first, max(room, 1))

    @property
    def may_have_lost_sources(self) -> bool:
        return bool(self._versions and self._erased)

    def growth(self, turns: Sequence[Turn]) -> Growth:
        if any(turn.was_untimed for turn in turns) and self._began_in_first_format():
            turns = [
                it._replace(sent=it.sent._replace(timing="now")) if it.was_untimed else it
                for it in turns
            ]
        near = self._near([turn.sent for turn in turns])
        places, whole, found = self._aligned(turns, near)
        if len(near) < len(self._versions) and not found.is_plain and is_history(_sent(turns)):
            places, whole, found = self._aligned(turns, self._versions)
        number = max(filter(None, self._numbers.values()), default=0)
        last = max((it.number for it, own in self._numbers.items() if own), default=0)
        new, known, erased = [], 0, []
        said = [it.words for it in places[: found.placed.get(0)] if it.name][-EXCHANGE:]
        for index, group in enumerate(whole):
            place = places[found.placed[index]] if index in found.placed else None
            if place is None:
                for turn in group:
                    number += turn.sent.name is None
                    name = turn.sent.name or f"{self._start}{number}"
                    new.append((name, _as_reply(turn.arrival, said[-EXCHANGE:])))
                    said.append(turn.sent.words)
            elif place.name:
                known += len(group)
                said += (turn.sent.words for turn in group)
            else:
                said.append(None)
                erased.append(index)
                # Its number stays free, so that the next call finds a gap there.
                number += place.entry > last and group[0].sent.name is None
        remarks = [
            (erased, _ERASED),
            (self._maybe_erased(_sent(turns), len(whole), places, found), _MAY_BE_ERASED),
            (found.doubtful.difference(erased), _MAY_BE_NEW),
            (found.retimed, _RETIMED),
        ]
        notes = [
            f"{_messages(whole[index][0].message for index in indices)}: {text}"
            for indices, text in remarks
            if indices
        ]
        return Growth(new, known, notes)

    def _began_in_first_format(self) -> bool:
        return bool(self._versions) and self._prefix.at(self._versions[0].number).version == FIRST

    def _near(self, turns: Sequence[Sent]) -> list[Version]:
        """The logged turns to compare with first, which are enough for most calls.

        They are the latest ones, and any older one with the id or time of a turn that was sent.
        """
        names = {turn.name for turn in turns}
        times = {turn.time.earliest for turn in turns if turn.timing != "now"}
        older = max(len(self._versions) - len(turns) - _MARGIN, 0)
        labelled = [it for it in self._versions[:older] if it.name in names or it.time in times]
        return labelled + self._versions[older:]

    def _aligned(
        self, turns: Sequence[Turn], read: Sequence[Version]
    ) -> tuple[list[Place], list[list[Turn]], Alignment]:
        """Align the sent turns with the thread, loading the text of only the versions in `read`.

        Returns the thread's places, the turns in groups that each fill one place, and the
        alignment.
        """
        places = self._with_holes(list(self._turn_places(read)))
        held = {place.words for place in places if place.words}
        groups: list[list[Turn]] = []
        for _, of_message in groupby(turns, lambda turn: turn.message):
            parts = list(of_message)
            # An earlier version may have logged several results as one turn.
            is_one = parts[0].sent.former in held and parts[-1].sent.words not in held
            groups += [parts] if is_one else [[turn] for turn in parts]
        return places, groups, Alignment([group[0].sent for group in groups], places)

    def _turn_places(self, read: Sequence[Version]) -> Iterator[Place]:
        bodies = source_bodies(self._prefix, (it.number for it in read))
        corrected = with_retracted_claims(self._prefix, bodies)
        last_time, last_recorded = None, 0
        for version, number in self._numbers.items():
            if version.number not in bodies:
                last_time = None
                yield Place(version.number, version.name, number)
                continue
            body, recorded_at = bodies[version.number]
            # The untimed turns of a call share one stamp, taken before any of them is recorded.
            follows = last_time is not None and last_recorded > last_time == version.time
            yield Place(
                version.number,
                version.name,
                number,
                Words(body.text or "", body.speaker, body.origin),
                body.time,
                is_retracted=version.retracted is not None or version.number in corrected,
                follows=follows,
            )
            last_time, last_recorded = version.time, recorded_at

    def _with_holes(self, turns: list[Place]) -> list[Place]:
        """The thread's turns, with a hole added for each erased source that may have been one.

        The log does not say which thread an erased source was in.
        """
        if not self._erased:
            return turns
        numbered = [(it.entry, it.number) for it in turns if it.number is not None]
        entries = [it.entry for it in turns]
        holes = []
        for _, row in groupby(self._erased, lambda it: bisect_left(entries, it.entry)):
            for entry, recorded_at in list(row)[: self._room]:
                after = bisect_left(numbered, (entry, 0))
                before = numbered[after - 1][1] if after else 0
                is_gap = after == len(numbered) or numbered[after][1] > before + 1
                is_own = (is_gap and after < len(numbered)) or self._is_in_call(entry, recorded_at)
                holes.append(Place(entry, recorded_at=recorded_at, is_gap=is_gap, is_own=is_own))
        return sorted(turns + holes, key=lambda place: place.entry)

    def _is_in_call(self, entry: int, recorded_at: int) -> bool:
        """Whether an erased source seems to have come in the same call as the thread's next turn.

        That is so if the turn's time is at most `_PROMPTLY` before the source was recorded.
        """
        after = bisect_left(self._versions, entry, key=lambda it: it.number)
        stamps = [it.time for it in self._versions[after : after + 1] if it.time is not None]
        return any(0 <= recorded_at - stamp <= _PROMPTLY for stamp in stamps)

    def _maybe_erased(
        self, turns: Sequence[Sent], count: int, places: Sequence[Place], found: Alignment
    ) -> list[int]:
        """The indices of the new turns that may be erased turns sent again, for a warning.

        They are those that fall where an erased source was. Once logged, they are not reported
        again.
        """
        new = [index for index in range(count) if index not in found.placed]
        if not new or not self._erased:
            return []
        if not self._versions:
            # A thread that is really new starts with one exchange.
            return new if is_history(turns) or has_just_erased(self._prefix) else []
        first, last = self._versions[0].number, self._versions[-1].number
        filled = set(found.placed.values())
        free = {n: place for n, place in enumerate(places) if not place.name and n not in filled}
        if not found.placed:
            own = {
                it.entry
                for it in free.values()
                if it.entry > first or it.is_own or self._is_cut(turns, places)
            }
            is_recent = bool(own) and not own.isdisjoint(erased_after(self._prefix, last))
            beside = {after.words for hole, after in pairwise(places) if hole.entry in own}
            is_beside = any(it.words in beside and not it.words.is_brief for it in turns[1:])
            is_late = any(_may_have_filled(turn, it) for it in free.values() for turn in turns)
            return new if is_recent or is_beside or is_late or (own and is_history(turns)) else []
        end = len(places) - sum(it.entry > last for it in places)
        suspects, place = [], -1
        for index in range(count):
            place = found.placed.get(index, place + 1)
            if index not in found.placed and place in free:
                suspects.append(index)
            elif index not in found.placed:
                # It has left the old path, and a branch of its own would be at the thread's end.
                place = max(place, end)
                suspects += [index] * (place in free)
        return suspects

    def _is_cut(self, turns: Sequence[Sent], places: Sequence[Place]) -> bool:
        """Whether the thread may have lost turns before its first surviving one."""
        number = self._numbers[self._versions[0]]
        opening = next(place.words for place in places if place.name)
        is_reply = opening is not None and opening.origin != "user"
        return is_history(turns) or is_reply if number is None else number > 1


def _as_reply(arrival: Arrival, before: Sequence[Words | None]) -> Arrival:
    earlier = [Said(*it) if it else None for it in before]
    return arrival._replace(source=as_reply(arrival.source, earlier))


def _may_have_filled(turn: Sent, hole: Place) -> bool:
    """Whether the turn, by its own time, was said just before the erased source was logged."""
    is_dated = turn.timing in ("own", "automatic")
    return is_dated and 0 <= hole.recorded_at - turn.time.earliest <= _PROMPTLY


def _sent(turns: Iterable[Turn]) -> list[Sent]:
    return [turn.sent for turn in turns]


def _messages(numbers: Iterable[int]) -> str:
    """Format message numbers for a note: "message 3", or "messages 1 to 4, 7"."""
    ordered = sorted(set(numbers))
    rows = [[it for _, it in row] for _, row in groupby(enumerate(ordered), lambda n: n[1] - n[0])]
    spans = [f"{row[0]} to {row[-1]}" if row[1:] else str(row[0]) for row in rows]
    return f"message{'s' * (len(ordered) > 1)} {', '.join(spans)}"
