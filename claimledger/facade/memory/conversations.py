"""Remembering a conversation: each turn is a source, named for its thread and its place in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import Any, NamedTuple

from msgspec.structs import replace

from claimledger.algebra.checks import check_text, shown
from claimledger.algebra.names import check_entity, name_key
from claimledger.algebra.time import format_instant
from claimledger.errors import InputError, located
from claimledger.extract.readers.chat import Chat
from claimledger.extract.readers.records import Record, Remark
from claimledger.facade.harvesting import Harvester
from claimledger.facade.ingesting import write_arrival
from claimledger.facade.intake import Arrival, of_text
from claimledger.facade.memory.lessons import set_procedure
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.store import Store
from claimledger.ledger.versions import Version, read_versions, versions_under
from claimledger.results import Entity
from claimledger.results.memory import Remembered, Source

_LONGEST_THREAD = 300


class _Turn(NamedTuple):
    arrival: Arrival
    id: str | None
    is_timed: bool

    def repeats(self, logged: Source) -> bool:
        own = self.arrival.source
        return (
            (own.text, own.speaker, own.origin) == (logged.text, logged.speaker, logged.origin)
            and (not self.is_timed or (own.time and own.time.text) == logged.time)
            # A message may get its id only after it was first remembered.
            and (self.id is None or "#id:" not in logged.name or logged.name == own.name)
        )


class Conversation:
    """The caller's messages, checked. `given` has the arguments of `Ledger.remember`."""

    def __init__(self, messages: object, given: Mapping[str, Any], now: int, zone: tzinfo) -> None:
        self.notes: list[str] = []
        records = list(self._records(messages))
        user = None if given.get("user") is None else check_entity(given["user"], "user")
        self.thread = _thread(given.get("thread"), [record for record, _ in records], user)
        self.recorded_at = given.get("recorded_at")
        self.instructions: list[str] = []
        self.turns: list[_Turn] = []
        common = {key: it for key, it in given.items() if it is not None and key != "user"}
        stamp = {"time": self.recorded_at or format_instant(now)}
        for record, key in records:
            own = {name: it for name, it in record.details.items() if it is not None}
            with located(record.place):
                if own["origin"] == "agent":
                    self.instructions.append(check_text(record.text, "the text"))
                    continue
                speaker = {"speaker": user or "user"} if own["origin"] == "user" else {}
                # What the caller says of trust and origin, no message can overrule.
                fixed = {name: common[name] for name in ("origin", "trust") if name in common}
                details = stamp | speaker | common | own | fixed | {"thread": self.thread}
                if (
                    user
                    and user.id
                    and name_key(str(own.get("speaker", ""))) == name_key(user.name)
                ):
                    details |= speaker  # a message has the name, but not the identifier
                arrival = of_text(record.text, f"{self.thread}#id:{key}", details, zone)
            self.turns.append(_Turn(arrival, key, "time" in own or "time" in common))

    def news(self, prefix: Prefix) -> list[Arrival]:
        """The turns that the thread does not have, under their names.

        Hosts send the whole history, or a window on it, so what overlaps the thread's end is known.
        """
        start = f"{self.thread}#"
        own = re.compile(re.escape(start) + r"(?:([0-9]{1,18})|id:.*)", re.DOTALL)
        found = {it: own.fullmatch(it.name) for it in versions_under(prefix, start)}
        thread = [version for version, name in found.items() if name]
        number = max((int(name[1]) for name in found.values() if name and name[1]), default=0)
        turns = self.turns[self._overlap(prefix, thread) :]
        names = {turn.arrival.source.name for turn in turns if turn.id}
        named = list(read_versions(prefix, [it for it in thread if it.name in names]))
        arrivals = []
        for turn in turns:
            source = turn.arrival.source
            if turn.id is None:
                number += 1
                source = replace(source, name=f"{start}{number}")
            elif any(it.name == source.name and turn.repeats(it) for it in named):
                continue
            arrivals.append(turn.arrival._replace(source=source))
        return arrivals

    def _overlap(self, prefix: Prefix, thread: Sequence[Version]) -> int:
        turns = self.turns
        if turns and all(turn.is_timed for turn in turns):
            # Turns that have times are known wherever in the thread they stand.
            times = {time.earliest for turn in turns if (time := turn.arrival.source.time)}
            then = list(read_versions(prefix, [it for it in thread if it.time in times]))
            for start in range(len(then) - len(turns) + 1):
                if all(turn.repeats(then[start + n]) for n, turn in enumerate(turns)):
                    return len(turns)
        tail = list(read_versions(prefix, thread[max(len(thread) - len(turns), 0) :]))
        for size in range(len(tail), 0, -1):
            if all(map(_Turn.repeats, turns, tail[-size:])):
                return size
        return 0

    def _records(self, messages: object) -> Iterator[tuple[Record, str | None]]:
        chat = Chat("", None)
        for number, message in enumerate(_listed(messages), 1):
            place = f"message {number}"
            with located(place):
                fields = _fields(message)
                try:
                    pieces = list(chat.turn(number, place, fields, None))
                except TypeError as error:
                    raise InputError(f"it is not plain data ({error}); give text") from None
            self.notes += [f"{place}: {each.text}" for each in pieces if isinstance(each, Remark)]
            key = fields.get("id")
            for part, record in enumerate(each for each in pieces if isinstance(each, Record)):
                yield record, None if key in (None, "") else f"{key}{f'.{part}' * bool(part)}"


def remember(
    store: Store, harvester: Harvester, messages: object, given: Mapping[str, object]
) -> Remembered:
    said = Conversation(messages, given, store.locate(None, None).valid_at, store.ledger.zone)
    [(_, crop)] = harvester.crops([said], lambda at, _: [it.source for it in said.news(at)])
    with store.writes() as start:
        if said.instructions:
            write = start()
            write.date(said.recorded_at)
            kept = {name: given.get(name) for name in ("retention", "recorded_at")}
            set_procedure(write, f"{said.thread}#system", "\n\n".join(said.instructions), kept)
        # Again under the lock: another writer may have added to the thread.
        arrivals = said.news(start().before)
        writes = [write_arrival(start(), arrival, crop).report() for arrival in arrivals]
        new = [pair for pair in zip(arrivals, writes, strict=True) if not pair[1].duplicate]
        return Remembered(
            thread=said.thread,
            sources=tuple(arrival.source.name for arrival, _ in new),
            duplicate=len(said.turns) - len(new),
            claims=tuple(claim for _, write in new for claim in write.claims),
            notes=tuple(said.notes),
            position=start().position,
        )


def _listed(messages: object) -> list[object]:
    is_pair = isinstance(messages, tuple) and len(messages) == 2 and isinstance(messages[0], str)
    if is_pair or isinstance(messages, str | Mapping) or hasattr(messages, "model_dump"):
        return [messages]
    if isinstance(messages, bytes) or not isinstance(messages, Iterable):
        raise InputError(f"messages is {shown(messages)}; give a list of messages, or a text")
    return list(messages)


def _fields(message: object) -> Mapping[str, Any]:
    """The clients of model APIs, and LangChain, give their messages as Pydantic models."""
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, tuple | list) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    fields = dump() if callable(dump := getattr(message, "model_dump", None)) else message
    if not isinstance(fields, Mapping):
        raise InputError(f"it is {shown(message)}; give a mapping with a role and a content")
    return fields


def _thread(given: object, records: Sequence[Record], user: Entity | None) -> str:
    if given is None:
        named = {str(it.details["thread"]) for it in records if it.details.get("thread")}
        if len(named) > 1:
            raise InputError("the messages are of several threads; remember one at a time")
        own = user and user.name + (f" ({user.id})" if user.id else "")
        given = named.pop() if named else own or "conversation"
    return check_text(given, "thread", limit=_LONGEST_THREAD)
