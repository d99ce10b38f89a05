"""A thread as the log has it, and what a list of messages adds to it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.rosters import ListedTurn, ReadTurn, Roster, Words
from claimledger.ledger.read.threads import (
    corrected_among,
    erased_after,
    erased_sources,
    has_just_erased,
)
from claimledger.model.formats import FIRST
from claimledger.model.time import SECOND
from claimledger.services.ingest.arrivals import Arrival
from claimledger.services.ingest.replies import EXCHANGE, Said, as_reply
from claimledger.services.memory.alignment import Alignment, Place, Sent, is_history

# How many more turns than were sent are read at first. It leaves room for abandoned branches.
_MARGIN = 50
# A host that remembers as it goes logs a turn within this time.
_PROMPTLY = 300 * SECOND
_ENTRY = attrgetter("entry")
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
    """What messages add to a thread: `new` turns with their names, and a count of those `known`.

    `may_have_lost_sources` says that an erased source may have been the thread's.
    """

    new: list[tuple[str, Arrival]]
    known: int
    notes: list[str]
    may_have_lost_sources: bool


class Thread:
    """The turns of one thread at one position. `room` is how many turns are to be placed in it."""

    def __init__(self, prefix: Prefix, name: str, roster: Roster, room: int) -> None:
        self._prefix, self._start, self._roster, self._room = prefix, f"{name}#", roster, room
        self._logged = roster.turns
        first = self._logged[0].entry if self._logged else prefix.position + 1
        self._erased = erased_sources(prefix, first, max(room, 1))

    def growth(self, turns: Sequence[Turn]) -> Growth:
        if any(turn.was_untimed for turn in turns) and self._began_in_first_format():
            turns = [
                it._replace(sent=it.sent._replace(timing="now")) if it.was_untimed else it
                for it in turns
            ]
        if self._is_all_sent_again(turns):
            return self._going_on(turns)
        near = self._near(_sent(turns))
        places, whole, found = self._aligned(turns, near)
        if len(near) < len(self._logged) and not found.is_plain and is_history(_sent(turns)):
            places, whole, found = self._aligned(turns, set(range(len(self._logged))))
        numbers = count(self._roster.highest_number + 1)
        last = next((it.entry for it in reversed(self._roster.numbered) if it.number), 0)
        new: list[tuple[str, Arrival]] = []
        known, erased = 0, []
        said = [it.words for it in places[: found.placed.get(0)] if it.name][-EXCHANGE:]
        for index, group in enumerate(whole):
            place = places[found.placed[index]] if index in found.placed else None
            if place is None:
                new += self._new(group, said, numbers)
            elif place.name:
                known += len(group)
                said += (turn.sent.words for turn in group)
            else:
                said.append(None)
                erased.append(index)
                if place.entry > last and group[0].sent.name is None:
                    next(numbers)  # it stays free, so that the next call finds a gap there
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
        return Growth(new, known, notes, bool(self._logged and self._erased))

    def _new(
        self, turns: Iterable[Turn], said: list[Words | None], numbers: Iterator[int]
    ) -> Iterator[tuple[str, Arrival]]:
        """Name these turns, each as the reply to what was `said`, to which it is then added."""
        for turn in turns:
            name = turn.sent.name or f"{self._start}{next(numbers)}"
            yield name, _as_reply(turn.arrival, said[-EXCHANGE:])
            said.append(turn.sent.words)

    def _is_all_sent_again(self, turns: Sequence[Turn]) -> bool:
        """Whether the turns are just the whole thread, and then new ones.

        `Alignment` would find the same, at ten times the cost for each turn.
        """
        logged, roster = self._logged, self._roster
        if self._erased or len(turns) < len(logged):
            return False
        names = (turn.sent.name for turn in turns[len(logged) :] if turn.sent.name)
        if any(name in roster.labelled for name in names):
            return False
        roster.load(self._prefix, range(len(logged)))
        read = map(roster.read.get, range(len(logged)))
        is_automatic = any(turn.sent.timing == "automatic" for turn in turns)
        return not is_automatic and all(map(_is_copy, turns, logged, read))

    def _going_on(self, turns: Sequence[Turn]) -> Growth:
        """The growth by turns that begin with the whole thread."""
        known, numbers = len(self._logged), count(self._roster.highest_number + 1)
        before = turns[max(known - EXCHANGE, 0) : known]
        new = self._new(turns[known:], [turn.sent.words for turn in before], numbers)
        return Growth(list(new), known, [], may_have_lost_sources=False)

    def _began_in_first_format(self) -> bool:
        return bool(self._logged) and self._prefix.at(self._logged[0].entry).version == FIRST

    def _near(self, turns: Sequence[Sent]) -> set[int]:
        """The indices of the logged turns to compare with first, which are enough for most calls.

        They are the latest ones, and any older one with the id or time of a turn that was sent.
        """
        size, labelled = len(self._logged), self._roster.labelled
        latest = set(range(max(size - len(turns) - _MARGIN, 0), size))
        if len(latest) == size:
            return latest
        labels: set[str | int] = {turn.name for turn in turns if turn.name}
        labels.update(turn.time.earliest for turn in turns if turn.time and turn.timing != "now")
        return latest.union(*(labelled.get(label, ()) for label in labels))

    def _aligned(
        self, turns: Sequence[Turn], read: set[int]
    ) -> tuple[list[Place], list[list[Turn]], Alignment]:
        """Align the sent turns with the thread, by the words of only the logged turns in `read`.

        Returns the thread's places, the turns in groups that each fill one place, and the
        alignment.
        """
        self._roster.load(self._prefix, read)
        read = self._roster.read.keys() & read  # a damaged ledger may lack a body
        said = {words for turn in turns for words in (turn.sent.words, turn.sent.former)}
        saying = self._roster.saying
        alike = read.intersection(index for words in said for index in saying.get(words, ()))
        places = self._with_holes(self._turn_places(self._bearing(alike, read), alike, read))
        held = {place.words for place in places if place.words}
        groups: list[list[Turn]] = []
        for _, of_message in groupby(turns, lambda turn: turn.message):
            parts = list(of_message)
            # An earlier version may have logged several results as one turn.
            is_one = parts[0].sent.former in held and parts[-1].sent.words not in held
            groups += [parts] if is_one else [[turn] for turn in parts]
        return places, groups, Alignment([group[0].sent for group in groups], places)

    def _bearing(self, alike: set[int], read: set[int]) -> Sequence[int]:
        """The logged turns that can bear on an alignment, given those whose words were sent.

        A path lies on those and on holes. Of a run of other turns before them, the first stands for
        all, so that a long thread costs no more than a short one.
        """
        size = len(self._logged)
        if not size:
            return []
        start = max(min(alike, default=size) - EXCHANGE, 1)
        apart = {0}
        for after in {bisect_left(self._logged, it.entry, key=_ENTRY) for it in self._erased}:
            apart.update(range(max(after - EXCHANGE, 0), after + 1))
        if self._erased and alike:  # a path may begin at a hole, and jump from there
            apart |= read
            apart |= {index + 1 for index in apart}
        return [*sorted(it for it in apart if it < start), *range(start, size)]

    def _turn_places(self, indices: Sequence[int], alike: set[int], read: set[int]) -> list[Place]:
        logged, bodies = self._logged, self._roster.read
        corrected = corrected_among(self._prefix, [logged[index].entry for index in alike])
        places = []
        for index in indices:
            entry, name, number, time = logged[index]
            if index not in read:
                places.append(Place(entry, name, number))
                continue
            words, encoded, _ = bodies[index]
            # The untimed turns of a call share one stamp, taken before any of them is recorded.
            follows = (
                index - 1 in read
                and time is not None
                and bodies[index - 1].recorded_at > time == logged[index - 1].time
            )
            places.append(Place(entry, name, number, words, encoded, entry in corrected, follows))
        return places

    def _with_holes(self, turns: list[Place]) -> list[Place]:
        """The thread's turns, with a hole added for each erased source that may have been one.

        The log does not say which thread an erased source was in.
        """
        if not self._erased:
            return turns
        numbered, holes = self._roster.numbered, []
        for _, row in groupby(
            self._erased, lambda it: bisect_left(self._logged, it.entry, key=_ENTRY)
        ):
            for entry, recorded_at in list(row)[: self._room]:
                after = bisect_left(numbered, entry, key=_ENTRY)
                before = (numbered[after - 1].number or 0) if after else 0
                is_gap = after == len(numbered) or (numbered[after].number or 0) > before + 1
                is_own = (is_gap and after < len(numbered)) or self._is_in_call(entry, recorded_at)
                holes.append(Place(entry, recorded_at=recorded_at, is_gap=is_gap, is_own=is_own))
        return sorted(turns + holes, key=_ENTRY)

    def _is_in_call(self, entry: int, recorded_at: int) -> bool:
        """Whether an erased source seems to have come in the same call as the thread's next turn.

        That is so if the turn's time is at most `_PROMPTLY` before the source was recorded.
        """
        after = bisect_left(self._logged, entry, key=_ENTRY)
        stamps = [it.time for it in self._logged[after : after + 1] if it.time is not None]
        return any(0 <= recorded_at - stamp <= _PROMPTLY for stamp in stamps)

    def _maybe_erased(
        self, turns: Sequence[Sent], size: int, places: Sequence[Place], found: Alignment
    ) -> list[int]:
        """The indices of the new turns that may be erased turns sent again, for a warning.

        They are those that fall where an erased source was. Once logged, they are not reported
        again.
        """
        new = [index for index in range(size) if index not in found.placed]
        if not new or not self._erased:
            return []
        if not self._logged:
            # A thread that is really new starts with one exchange.
            return new if is_history(turns) or has_just_erased(self._prefix) else []
        first, last = self._logged[0].entry, self._logged[-1].entry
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
        for index in range(size):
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
        number = self._logged[0].number
        opening = next(place.words for place in places if place.name)
        is_reply = opening is not None and opening.origin != "user"
        return is_history(turns) or is_reply if number is None else number > 1


def _is_copy(turn: Turn, listed: ListedTurn, read: ReadTurn | None) -> bool:
    """Whether a turn has the words of a logged one, its id or lack of one, and any time given."""
    sent = turn.sent
    return (
        read is not None
        and sent.words == read.words
        and (listed.number is not None if sent.name is None else sent.name == listed.name)
        and (sent.time is None or sent.timing == "now" or sent.time.encode() == read.time)
    )


def _as_reply(arrival: Arrival, before: Sequence[Words | None]) -> Arrival:
    earlier = [Said(*it) if it else None for it in before]
    return arrival._replace(source=as_reply(arrival.source, earlier))


def _may_have_filled(turn: Sent, hole: Place) -> bool:
    """Whether the turn, by its own time, was said just before the erased source was logged."""
    if turn.time is None or turn.timing not in ("own", "automatic"):
        return False
    return 0 <= hole.recorded_at - turn.time.earliest <= _PROMPTLY


def _sent(turns: Iterable[Turn]) -> list[Sent]:
    return [turn.sent for turn in turns]


def _messages(numbers: Iterable[int]) -> str:
    """Format message numbers for a note: "message 3", or "messages 1 to 4, 7"."""
    ordered = sorted(set(numbers))
    rows = [[it for _, it in row] for _, row in groupby(enumerate(ordered), lambda n: n[1] - n[0])]
    spans = [f"{row[0]} to {row[-1]}" if row[1:] else str(row[0]) for row in rows]
    return f"message{'s' * (len(ordered) > 1)} {', '.join(spans)}"
