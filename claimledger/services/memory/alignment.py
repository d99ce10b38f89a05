"""Works out which of the messages sent are already turns of the thread, or were before an erasure.

A host may send the whole history, a window on it, or only the latest exchange, and people do repeat
themselves. So words that the thread has are not enough: they must lie on a path through it (see
`paths`) that is too particular to be chance. When in doubt a turn is new, since a duplicate can be
retracted and a lost turn cannot be recovered.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import pairwise
from operator import or_
from typing import Literal, NamedTuple

from claimledger.ledger.read.rosters import Words
from claimledger.model.time import Time
from claimledger.services.memory.paths import Path, Paths

# Amounts of evidence, as `_weight` counts it.
_SOME, _ENOUGH, _PLENTY = 2, 3, 4
# So many turns in their old order are a resend, however brief they are.
_LONG = 6


class Sent(NamedTuple):
    """A turn in the caller's list. `name` is the one that its id gives it, if it has an id.

    `timing` says whose `time` it is: the message's own, the call's, one that an SDK put on the
    object when it was made, or only the present, for which it may be None. `former` is how an
    earlier version read it.
    """

    words: Words
    is_users: bool
    name: str | None
    has_automatic_id: bool
    time: Time | None
    timing: Literal["own", "call", "automatic", "now"]
    former: Words | None = None


class Place(NamedTuple):
    """A turn of the thread or, with no `name`, a hole: an erased source that may have been one.

    `words` is None for a turn that has not been read. `follows` says that it came in one call with
    the turn before, and `is_retracted` that it or a claim from it was, which is asked only if its
    words were sent. `is_gap` says that the thread's numbering leaves room for a turn at this hole,
    and `is_own` that a turn did stand there: a number is missing, or the hole was logged in one
    call with the next turn.
    """

    entry: int
    name: str | None = None
    number: int | None = None
    words: Words | None = None
    time: str | None = None
    is_retracted: bool = False
    follows: bool = False
    recorded_at: int = 0
    is_gap: bool = False
    is_own: bool = False


class Alignment:
    """Where in the thread each of the turns that were sent belongs.

    `placed` maps the index of each turn that is not new to that of its place. `doubtful` are those
    of them that could also be new. `retimed` are new only by the call's time. `is_plain` says that
    the messages clearly go on from the end of the thread.
    """

    def __init__(
        self, turns: Sequence[Sent], places: Sequence[Place], *, timed: bool = True
    ) -> None:
        self._turns, self._places = turns, places
        self._held = [index for index, place in enumerate(places) if place.name]
        self._is_history = is_history(turns)
        self.placed: dict[int, int] = {}
        self.doubtful: set[int] = set()
        self.retimed: list[int] = []
        self.is_plain = False
        if not turns or not self._held:
            return
        self._compare(timed)
        self._place_start()
        if self._is_history:
            self._place_rest()
        self._place_by_label()
        if timed and 0 not in self.placed and any(it.timing == "call" for it in turns):
            self._place_retimed()

    def _compare(self, timed: bool) -> None:
        """For each turn, find the places that it could be, as bit sets, and set `_paths` from them.

        A turn fits the places with its words and, if it was given one, its time. `_agreed` keeps
        those that its id or automatic time does not contradict, and `_sure` those that either
        confirms.
        """
        by_words: dict[Words | None, int] = defaultdict(int)
        by_time: dict[str | None, int] = defaultdict(int)
        by_name: dict[str | None, int] = defaultdict(int)
        for index, place in enumerate(self._places):
            if place.words:
                by_words[place.words] |= 1 << index
                by_time[place.time] |= 1 << index
                by_name[None if place.number is not None else place.name] |= 1 << index
        fits: list[int] = []
        self._agreed: list[int] = []
        self._sure: list[int] = []
        for turn in self._turns:
            fit, then = by_words[turn.words] | by_words[turn.former], by_time[_encoded(turn)]
            if turn.timing == "own" or (turn.timing == "call" and timed):
                fit &= then
            sure, agreed = 0, fit
            if turn.name:
                # A message may get its id only after it was first remembered.
                sure = fit & by_name[turn.name]
                agreed = sure | (fit & by_name[None])
            elif turn.timing == "automatic":
                sure = agreed = fit & then
            fits.append(fit)
            self._agreed.append(agreed)
            self._sure.append(sure)
        self._paths = self._paths_of(self._narrowed(fits))

    def _narrowed(self, fits: list[int]) -> list[int]:
        """Remove from each turn's `fits` the places that ids rule out. It changes `fits` in place.

        Once an origin's ids have matched logged turns, a later turn from it with an unknown id is
        new.
        """
        known = [index for index, sure in enumerate(self._sure) if sure]
        lasting = {self._turns[index].words.origin for index in known}
        taken = reduce(or_, self._sure)
        for index, turn in enumerate(self._turns):
            is_later = turn.words.origin in lasting and index > known[-1]
            fit = self._agreed[index] if is_later else fits[index]
            fits[index] = self._sure[index] or fit & ~taken
        return fits

    def _paths_of(self, fits: list[int]) -> Paths:
        places = list(enumerate(self._places))
        holes = _bits(index for index, place in places if not place.name)
        gaps = _bits(index for index, place in places if place.is_gap)
        starts = _bits(index for index, place in places if not place.follows)
        forks, open_holes = [], []
        for turn, fit, sure in zip(self._turns, fits, self._sure, strict=True):
            # Only the stamps of untimed turns show which came in one call.
            forks.append(starts if turn.timing == "now" and not sure else -1)
            open_holes.append(0 if sure else holes if turn.name else gaps)
            # An edit in place is logged just before the turns that are new.
            if fit.bit_count() == 1:
                starts |= fit << 1
        return Paths(fits, holes, open_holes, forks)

    def _place_start(self) -> None:
        """Match the first turns sent to a run of the thread, and record that in `placed`.

        It tries a run that reaches the thread's end, then one from its start, and then one
        anywhere.
        """
        paths, end = self._paths, 1 << self._held[-1]
        no_holes = paths._replace(open_holes=[0] * len(self._turns))
        best: Path = []
        # No path is longer than this, so one as long with no hole in it cannot be bettered.
        most = min(paths.most_steps(), len(self._places))
        for search in (
            partial(no_holes.longest, 0, -1, ends=end, jumps=False),
            partial(paths.longest, 0, -1, ends=end, jumps=False),
            partial(paths.longest, 0, 1, jumps=False),
            partial(paths.longest, 0, 1),
            partial(no_holes.longest, 0, -1),
            partial(paths.longest, 0, -1),
        ):
            if len(self._read(best)) == most:
                break
            path = self._trimmed(search())
            if path and self._improves(path, best) and self._is_resent(path):
                best = path
        if best:
            self.placed = dict(enumerate(best))
            self.doubtful = self._doubts(best)
            is_overlap = self._reaches_end(best) and not self._jumps(best)
            self.is_plain = is_overlap and self._weight(self._read(best)) >= _ENOUGH

    def _trimmed(self, path: Path) -> Path:
        """The path without any ending that could be a chance match: a hole, and a few turns after
        it.
        """
        while len(read := self._read(path)) < len(path):
            last_hole = max(set(range(len(path))).difference(read))
            before = max((index for index in read if index < last_hole), default=-1)
            after = range(last_hole + 1, len(path))
            is_slight = self._jumps(path[max(before, 0) :]) and self._weight(after) < _SOME
            if any(self._sure[index] for index in after) or not (
                is_slight or self._may_be_new(path, last_hole)
            ):
                break
            path = path[: before + 1]
        return path

    def _may_be_new(self, path: Path, hole: int) -> bool:
        """Whether the turn at this hole could as well be a new one that got an old reply."""
        if any(turn.is_users for turn in self._turns[hole + 1 : len(path)]):
            return False
        is_only_hole = len(self._read(path)) == len(path) - 1
        return not self._is_history or (is_only_hole and not self._places[path[hole]].is_own)

    def _improves(self, path: Path, best: Path) -> bool:
        """Whether this path is better than the best so far.

        A longer one must bring words of its own, or it is only the thread repeating itself.
        """
        if len(path) <= len(best):
            return len(path) == len(best) and len(self._read(path)) > len(self._read(best))
        if not best:
            return True
        gain = self._weight(self._read(path)) - self._weight(self._read(best))
        ends = self._is_from_start(path) + self._reaches_end(path)
        return gain >= (_ENOUGH, 1, 0)[ends] or any(self._sure[len(best) : len(path)])

    def _is_resent(self, path: Path) -> bool:
        """Whether the turns on this path are copies of logged turns, and not the same words said
        anew.
        """
        read, turns = self._read(path), self._turns
        if self._sure[len(path) - 1] or (any(self._sure[: len(path)]) and not self._jumps(path)):
            return True
        weight, has_more = self._weight(read), len(path) < len(turns)
        from_start, jumps = self._is_from_start(path), self._jumps(path)
        is_retracted = self._has_retracted(path)
        if len(read) < len(path) and weight < (_ENOUGH if jumps else _SOME):
            return self._fills_gaps(path)
        if self._has_other_ids(path):
            # Either the host makes new ids for each call, or a new session runs like an old one.
            if not self._is_history:
                return weight >= _SOME and from_start and has_more and self._reaches_end(path)
            is_long = len(path) >= _LONG and weight >= _PLENTY
            return is_long or (weight >= _SOME and (is_retracted or self._is_last(path)))
        if self._relabelled(path):
            if not has_more and not self._is_history:
                return from_start and (weight >= _ENOUGH or is_retracted) and self._is_last(path)
            if weight < _SOME and turns[0].is_users and not from_start:
                return False
        if self._reaches_end(path) and not jumps:
            return True
        if not has_more and not jumps and all(it.timing in ("own", "call") for it in turns):
            # A retry, unless the thread is still at that time: a day holds many a "Yes."
            return weight > len(path) or not self._is_current(path[-1])
        if self._is_history:
            if from_start:
                return len(path) > 1 or weight >= _SOME
            return len(path) >= _LONG or weight >= _ENOUGH
        # One exchange. A user who asks again looks just like an answer that was regenerated.
        if len(turns) == 1:
            return False
        if not self._is_last(path):
            return is_retracted and from_start and len(path) > 1
        if self._reaches_end(path) or is_retracted:
            return True
        return weight >= _SOME and (from_start or (len(path) > 1 and not turns[0].is_users))

    def _doubts(self, path: Path) -> set[int]:
        """The indices of the turns on a path that could equally be new turns with the same
        words.
        """
        read, from_start = self._read(path), self._is_from_start(path)
        last = self._turns[len(path) - 1]
        is_dated = last.timing == "own" and _is_exact(last.time) and not self._is_current(path[-1])
        if self._sure[len(path) - 1] or is_dated:
            return set()
        has_more, at_end = len(path) < len(self._turns), self._reaches_end(path)
        if jumps := self._jumps(path):
            ending = [index for index in read if index >= jumps[-1]]
            if self._may_be_edit([self._turns[n] for n in ending]) and not (at_end and has_more):
                return set(ending)
        goes_on = has_more and (at_end or (self._is_last(path) and len(path) >= _LONG))
        if self._has_other_ids(path) and not goes_on:
            return set(read)
        if self._relabelled(path) and not (has_more or self._is_history):
            return set(read)
        is_timed = self._turns[0].timing != "now" and not self._is_current(path[-1])
        if at_end or is_timed or any(self._sure[: len(path)]):
            return set()
        return set() if self._is_history and (from_start or len(path) > 2) else set(read)

    @staticmethod
    def _may_be_edit(ending: Sequence[Sent]) -> bool:
        """Whether these turns, which a path reaches by a jump, could instead be an edited message
        that happens to match a later turn of the thread.
        """
        opening = next((it for it in ending if it.is_users or not it.words.is_brief), None)
        return opening is None or (opening.is_users and sum(it.is_users for it in ending) == 1)

    def _place_rest(self) -> None:
        """Place the runs of old turns that follow a summary, a cut, or a turn changed in place."""
        used = _bits(self.placed.values())
        offsets = {place - index for index, place in self.placed.items()}
        waiting = len(self.placed)
        first = max(waiting, 1)  # a run from the first turn has been judged
        while first < len(self._turns):
            starts = self._paths.fits[first] & ~used
            path = self._paths.longest(first, starts) if starts else []
            path = path[: next((n for n, place in enumerate(path) if used >> place & 1), None)]
            while path and not self._places[path[-1]].name:
                path.pop()
            if path and self._resumes(first, path, offsets, waiting, used):
                self.placed.update(enumerate(path, first))
                used |= _bits(path)
                used = self._place_between(range(waiting, first), used)
                if any(index not in self.placed for index in range(waiting, first)):
                    self.doubtful.update(it for it in self._read(path, first) if not self._sure[it])
                offsets.update(place - index for index, place in enumerate(path, first))
                waiting = first + len(path)
            first += max(len(path), 1)

    def _resumes(self, first: int, path: Path, offsets: set[int], waiting: int, used: int) -> bool:
        read = self._read(path, first)
        if self._sure[read[-1]]:
            return True
        is_next = waiting > 0 and self._paths.is_step(self.placed[waiting - 1], path[0])
        in_place = is_next or path[0] - first in offsets
        if in_place and self._has_retracted(path):
            return True
        # A new question may well get the same tool calls and answer as an old one.
        users = [turn.words for turn in self._turns[first : first + len(path)] if turn.is_users]
        weight = self._weight(read)
        if self._has_other_ids(path, first) and len(path) < _LONG:
            return False
        if in_place and len(path) >= _LONG:
            return bool(users)
        if in_place or all(fit & ~used for fit in self._paths.fits[waiting:first]):
            return bool(users) and weight >= (_ENOUGH if is_next else _PLENTY)
        return weight >= _PLENTY and len({it for it in users if not it.is_brief}) > 1

    def _place_between(self, waiting: range, used: int) -> int:
        """Place the `waiting` turns, which precede a matched run, at unused places or holes that
        fit.

        Adds to `placed`, and returns the bit set `used` with those places added.
        """
        for index in reversed(waiting):
            fits = self._agreed if self._turns[index].words.is_brief else self._paths.fits
            beside = (1 << self.placed.get(index + 1, 0)) >> 1
            if index - 1 in self.placed:
                beside |= 2 << self.placed[index - 1]
            if free := fits[index] & ~used or beside & self._paths.open_holes[index] & ~used:
                self.placed[index] = free.bit_length() - 1
                used |= 1 << self.placed[index]
        return used

    def _place_by_label(self) -> None:
        """Place any remaining turn that its id or exact time identifies, whatever its position."""
        used = _bits(self.placed.values())
        for index, turn in enumerate(self._turns):
            if index in self.placed:
                continue
            found = self._sure[index]
            if not found and turn.timing in ("own", "automatic") and _is_exact(turn.time):
                found = self._agreed[index] & ~used
                if found and self._is_current(found.bit_length() - 1):
                    found = 0
            if found:
                self.placed[index] = found.bit_length() - 1
                used |= 1 << self.placed[index]

    def _place_retimed(self) -> None:
        """Align again, ignoring the call's `time`, since a host may pass the present on every call.

        A convincing match replaces `placed`. Otherwise the turns that matched are listed in
        `retimed`.
        """
        other = Alignment(self._turns, self._places, timed=False)
        path = [other.placed[index] for index in sorted(other.placed)]
        if 0 not in other.placed or len(path) < 2:
            return
        has_more = len(path) < len(self._turns)
        has_grown = has_more and self._reaches_end(path)
        is_same_time = self._places[path[-1]].time == _encoded(self._turns[max(other.placed)])
        is_retracted = self._has_retracted(path)
        if has_grown or is_same_time:
            self.placed, self.doubtful = other.placed, other.doubtful
        elif has_more and self._is_from_start(path) and (len(path) >= _LONG or is_retracted):
            self.placed, self.doubtful = other.placed, set(other.placed)
        else:
            self.retimed = [index for index in other.placed if index not in self.placed]

    def _read(self, path: Path, first: int = 0) -> list[int]:
        """The indices of the turns that the path matches to logged turns, as opposed to holes."""
        if len(self._held) == len(self._places):
            return list(range(first, first + len(path)))
        return [index for index, place in enumerate(path, first) if self._places[place].name]

    def _weight(self, turns: Iterable[int]) -> int:
        """The strength of these turns as evidence of a resend: 1 for each distinct brief turn, and
        2 for each other distinct turn.
        """
        return sum(2 - words.is_brief for words in {self._turns[index].words for index in turns})

    def _jumps(self, path: Path) -> list[int]:
        """The indices in the path at which it skips over logged turns."""
        pairs = enumerate(pairwise(path), 1)
        return [n for n, (a, b) in pairs if b != a + 1 and not self._paths.is_step(a, b)]

    def _is_from_start(self, path: Path) -> bool:
        return path[0] <= self._held[0]

    def _has_retracted(self, path: Path) -> bool:
        return any(self._places[place].is_retracted for place in path)

    def _reaches_end(self, path: Path) -> bool:
        return self._held[-1] in path

    def _is_last(self, path: Path) -> bool:
        """Whether every user turn in the thread, from the path's start onwards, is on the path."""
        later = set(self._held).difference(path)
        words = (self._places[place].words for place in later if place > path[0])
        return all(it and it.origin != "user" for it in words)

    def _is_current(self, place: int) -> bool:
        """Whether this place is not the thread's last turn, but has the same time as that turn."""
        last = self._held[-1]
        return place != last and self._places[place].time == self._places[last].time

    def _relabelled(self, path: Path, first: int = 0) -> list[Sent]:
        """The turns on the path that were logged under another id."""
        read = self._read(path, first)
        return [self._turns[n] for n in read if not self._agreed[n] >> path[n - first] & 1]

    def _has_other_ids(self, path: Path, first: int = 0) -> bool:
        """Whether the host's own ids, and not only automatic ones, say that these are new turns."""
        return any(it.name and not it.has_automatic_id for it in self._relabelled(path, first))

    def _fills_gaps(self, path: Path) -> bool:
        """Whether the path is the whole thread, with a message for each number that is missing."""
        last = self._places[self._held[-1]]
        is_whole = self._is_from_start(path) and len(self._read(path)) == len(self._held)
        return is_whole and (last.number == len(path) or (last.number is None and self._is_history))


def is_history(turns: Sequence[Sent]) -> bool:
    """Whether there is more than one exchange: a user speaks after a reply, or twice running."""
    return len(turns) > 2 and any(turn.is_users for turn in turns[1:])


def _encoded(turn: Sent) -> str | None:
    return turn.time.encode() if turn.time else None


def _is_exact(time: Time | None) -> bool:
    return time is not None and time.precision not in ("year", "month", "day")


def _bits(places: Iterable[int]) -> int:
    return reduce(or_, (1 << place for place in places), 0)
