"""Which turns of a thread are one person's.

A thread in which they are the only named person is theirs whole. In one with several, as in a
meeting, they have their own turns and what a model or a tool said in reply. A speaker with no
name is whoever they last said they were in that thread, or else whoever they first say they are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from claimledger.english.word_names import ROLES
from claimledger.ledger.erasure.persons.names import Match, Names
from claimledger.ledger.log.bodies.sources import SourceBody

# How the name of a thread's system prompt ends. That source does not have the `thread`.
_SYSTEM = "#system"
_OF_PEOPLE = ("user", "document")
# A thread's scope and name.
Thread = tuple[str | None, str]


class _Turn(NamedTuple):
    number: int
    # How whoever it is from, or for, compares with the person. None for anyone else.
    match: Match | None
    # Whether it is from, or for, someone who has a name.
    is_named: bool
    # Whether a model, a tool or the host said it.
    is_reply: bool
    party: str | None


class Shares(NamedTuple):
    """The entries of the turns in a person's threads, by whose they are.

    `others` are the rest of the threads that the person shares, and `namesakes` all the turns of
    the threads that have only a namesake. `threads` are those that are the person's whole, and
    `introduced` those in which they are known only by the name that they gave.
    """

    own: set[int]
    others: set[int]
    namesakes: set[int]
    threads: set[Thread]
    introduced: set[Thread]


def thread_of(source: SourceBody) -> Thread | None:
    """The scope and the name of the thread that a source is a turn of, if it is one."""
    is_reply, thread = source.origin not in _OF_PEOPLE, source.thread
    if thread is None and is_reply and source.name.endswith(_SYSTEM):
        thread = source.name.removesuffix(_SYSTEM)
    # A paper that is only filed under a thread is no turn of it.
    if thread is None or not (is_reply or source.speaker or "#" in source.name):
        return None
    return source.scope, thread


def person_of(turn: SourceBody) -> str | None:
    """The person whom a turn is from or for, if they have a name."""
    name, _ = _party(turn)
    return None if name is None or name.lower() in ROLES else name


def _party(turn: SourceBody) -> tuple[str | None, str | None]:
    if turn.origin in _OF_PEOPLE:
        return turn.speaker, turn.speaker_id
    return turn.user, turn.user_id


class Conversations:
    """Is shown sources in the order of the log, and then shares out the turns among them."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._threads: dict[Thread, list[_Turn]] = defaultdict(list)

    def add(self, number: int, source: SourceBody) -> None:
        if thread := thread_of(source):
            party, identifier = _party(source)
            match = self._names.match(party, identifier, source.scope)
            is_named, is_reply = bool(person_of(source)), source.origin not in _OF_PEOPLE
            self._threads[thread].append(_Turn(number, match, is_named, is_reply, party))

    def shares(self) -> Shares:
        found = Shares(set(), set(), set(), set(), set())
        introduced = self._names.introduced
        for thread, turns in self._threads.items():
            if any(introduced[it.number][1] for it in turns if it.number in introduced):
                found.introduced.add(thread)
                turns[:] = _as_introduced(turns, introduced)
            matches = {turn.match for turn in turns} - {None}
            numbers = {turn.number for turn in turns}
            if Match.NAMESAKE in matches and Match.CERTAIN not in matches:
                found.namesakes.update(numbers)
            elif matches and any(turn.is_named and not _is_theirs(turn) for turn in turns):
                own = set(_with_replies(turns))
                found.own.update(own)
                found.others.update(numbers - own)
            elif matches:
                found.own.update(numbers)
                found.threads.add(thread)
        return found


def _as_introduced(turns: list[_Turn], introduced: Mapping[int, tuple[str, bool]]) -> list[_Turn]:
    """The turns, as if each speaker who gave a name had been logged under that."""
    made = [introduced[turn.number] for turn in turns if turn.number in introduced]
    is_theirs, found = dict(reversed(made)), []
    for turn in turns:
        is_theirs.update([introduced[turn.number]] if turn.number in introduced else [])
        match = Match.BY_NAME if is_theirs.get(turn.party or "") else None
        found.append(turn._replace(match=match, is_named=True) if turn.party in is_theirs else turn)
    return found


def _is_theirs(turn: _Turn) -> bool:
    return turn.match in (Match.CERTAIN, Match.BY_NAME)


def _with_replies(turns: Iterable[_Turn]) -> Iterator[int]:
    """The person's turns, each with the replies up to the next turn of someone else."""
    has_floor = False
    for turn in turns:
        if turn.is_named or turn.match or not turn.is_reply:
            has_floor = _is_theirs(turn)
        if has_floor:
            yield turn.number
