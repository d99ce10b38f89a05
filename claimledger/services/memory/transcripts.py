"""A caller's messages, read and checked as turns.

Many hosts send the whole history on every call, so a long transcript is kept, and only the messages
that have been added to it are read.
"""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import tzinfo
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from claimledger.errors import InputError, located
from claimledger.extract.readers.chat.dialects import is_run
from claimledger.extract.readers.chat.lookups import may_be_about
from claimledger.extract.readers.chat.times import has_plain_time
from claimledger.extract.readers.chat.turns import INSTRUCTIONS, Chat, untranslated, unwrapped
from claimledger.extract.readers.records import Record, Remark
from claimledger.ledger.db.loans import borrowed
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.rosters import words_of
from claimledger.model.checks import check_text
from claimledger.model.names import check_entity, name_key
from claimledger.results import Entity
from claimledger.services.ingest.arrivals import Arrival, of_text
from claimledger.services.memory.alignment import Sent
from claimledger.services.memory.messages import Message, is_automatic
from claimledger.services.memory.threads import Turn

_LONGEST_THREAD = 300
# Fewer messages than this are not worth keeping.
_FEW = 8
# About how many bytes a turn takes, before its text.
_TURN_BYTES = 2000


class Transcript(NamedTuple):
    """The `turns` of a list of messages, and its system prompt. An untimed turn has no time yet."""

    thread: str
    turns: Sequence[Turn]
    instructions: str
    notes: Sequence[str]


def read_transcript(
    prefix: Prefix, messages: Sequence[Message], given: Mapping[str, Any], zone: tzinfo
) -> Transcript:
    """`given` has the arguments of `Ledger.remember`. The prefix only says where to keep it."""
    if len(messages) < _FEW:
        return _Reader(given, zone).read(messages)
    # The system prompt is read apart, for many hosts write it afresh for each call.
    first = int(_is_prompt(messages[0][1]))
    opening = _Reader(given, zone).read(messages[:first])
    key = (_Kept, str(given.get("thread")), str(given.get("user")))
    with borrowed(prefix, key, _Kept) as kept:
        rest = kept.read(messages[first:], given, zone)
    if first and opening.thread != rest.thread:
        return _Reader(given, zone).read(messages)
    instructions = "\n\n".join(filter(None, (opening.instructions, rest.instructions)))
    return rest._replace(instructions=instructions, notes=(*opening.notes, *rest.notes))


def _is_prompt(fields: Mapping[str, Any]) -> bool:
    """Whether a message is just a system prompt's text, which has no bearing on later ones."""
    is_system = fields.get("role", fields.get("type")) in ("system", "developer")
    return is_system and isinstance(fields.get("content"), str) and not fields.get("tool_calls")


def _pickles(given: Mapping[str, Any], messages: Sequence[Message]) -> list[bytes]:
    """Copies by which to know the arguments again, or none if one is not plain data.

    They are only ever compared. `==` would not do, for it takes 1 for 1.0, and ignores keys' order.
    """
    try:
        return [pickle.dumps(given), *map(pickle.dumps, messages)]
    except Exception:  # whatever an object of the caller's raises
        return []


class _Kept:
    """A reader, with the `_pickles` of all that it has been given."""

    def __init__(self) -> None:
        self._reader: _Reader | None = None
        self._pickles: list[bytes] = []
        self.size = 0

    def read(
        self, messages: Sequence[Message], given: Mapping[str, Any], zone: tzinfo
    ) -> Transcript:
        """Go on with the reader if these messages go on from its own, or else start again."""
        earlier, pickles = self._pickles, _pickles(given, messages)
        self._pickles, self.size = pickles, _TURN_BYTES * len(pickles) + 2 * sum(map(len, pickles))
        if not pickles:
            return _Reader(given, zone).read(messages)
        if self._reader and pickles[: len(earlier)] == earlier:
            transcript = self._reader.read(messages[len(earlier) - 1 :])
            # A later message may be the first to name the thread, and so move the earlier ones.
            if all(it.arrival.source.thread == transcript.thread for it in transcript.turns[:1]):
                return transcript
        self._reader = _Reader(deepcopy(given), zone)
        return self._reader.read(messages)


class _Part(NamedTuple):
    """One turn of a message, which may have several, such as tool results.

    `former` is the record that an earlier claimledger made of the whole message.
    """

    message: int
    record: Record
    id: str | None
    has_automatic_time: bool
    has_plain_time: bool
    former: Record | None


class _Reader:
    """Reads the messages of one conversation, in order."""

    def __init__(self, given: Mapping[str, Any], zone: tzinfo) -> None:
        self._zone, self._chat = zone, Chat("", None)
        self._user = None if given.get("user") is None else check_entity(given["user"], "user")
        self._common = {key: it for key, it in given.items() if it is not None and key != "user"}
        if self._common.get("time") == "":  # as to `ingest`, that is no time
            del self._common["time"]
        self._stamp = {"time": given.get("recorded_at")}
        self._thread = ""
        self._named: set[str] = set()
        self._turns: list[Turn] = []
        self._prompts: list[str] = []
        self._latest: list[str] = []
        self._notes: list[str] = []

    def read(self, messages: Sequence[Message]) -> Transcript:
        """The transcript of all the messages so far, given those that it has not had yet."""
        parts = list(self._parts(messages))
        self._named.update(str(name) for it in parts if (name := it.record.details.get("thread")))
        self._thread = _thread(self._common.get("thread"), self._named, self._user)
        for part in parts:
            with located(part.record.place):
                if part.record.details["origin"] != "agent":
                    self._turns.append(self._turn(part))
                elif str(part.record.name).endswith(INSTRUCTIONS):
                    self._latest = [check_text(part.record.text, "the text")]
                else:
                    self._prompts.append(check_text(part.record.text, "the text"))
        instructions = "\n\n".join(self._prompts + self._latest)
        return Transcript(self._thread, tuple(self._turns), instructions, tuple(self._notes))

    def _turn(self, part: _Part) -> Turn:
        arrival, details = self._arrival(part.record, part.id), part.record.details
        source = arrival.source
        timing: Literal["own", "call", "automatic", "now"] = "now"
        if details.get("time") is not None:
            timing = "automatic" if part.has_automatic_time else "own"
        elif "time" in self._common:
            timing = "call"
        sent = Sent(
            words_of(source),
            is_users=details["origin"] == "user",
            name=None if part.id is None else source.name,
            has_automatic_id=is_automatic(part.id),
            time=source.time,
            timing=timing,
            former=words_of(self._arrival(part.former, None).source) if part.former else None,
        )
        return Turn(part.message, arrival, sent, timing == "own" and not part.has_plain_time)

    def _arrival(self, record: Record, key: str | None) -> Arrival:
        user, common = self._user, self._common
        own = {name: it for name, it in record.details.items() if it is not None}
        speaker = {"speaker": user or "user"} if own["origin"] == "user" else {}
        # What the caller says of trust and origin, no message can overrule.
        fixed = {name: common[name] for name in ("origin", "trust") if name in common}
        details = self._stamp | speaker | common | own | fixed | {"thread": self._thread}
        if user and user.id and name_key(str(own.get("speaker", ""))) == name_key(user.name):
            details |= speaker  # a message has the name, but not the identifier
        arrival = of_text(record.text, f"{self._thread}#id:{key}", details, self._zone)
        whose = user or Entity("user")
        if own["origin"] != "tool" or not may_be_about(record, whose.name):
            return arrival
        return arrival._replace(source=replace(arrival.source, user=whose.name, user_id=whose.id))

    def _parts(self, messages: Sequence[Message]) -> Iterator[_Part]:
        for number, fields in messages:
            place = f"message {number}"
            with located(place):
                try:
                    pieces = list(self._chat.turn(number, place, fields, None))
                except TypeError as error:
                    raise InputError(f"it is not plain data ({error}); give text") from None
            self._notes += [f"{place}: {each.text}" for each in pieces if isinstance(each, Remark)]
            key = fields.get("id")
            if fields.get("type") == "constructor":  # LangChain's `id` there is the class's path
                key = None
            for index, record in enumerate(each for each in pieces if isinstance(each, Record)):
                own = None if key in (None, "") else f"{key}{f'.{index}' * bool(index)}"
                former = None if index else untranslated(fields)
                yield _Part(
                    number, record, own, is_run(fields), has_plain_time(unwrapped(fields)), former
                )


def _thread(given: object, named: set[str], user: Entity | None) -> str:
    if given is None:
        if len(named) > 1:
            raise InputError("the messages are of several threads; remember one at a time")
        own = user and user.name + (f" ({user.id})" if user.id else "")
        given = min(named) if named else own or "conversation"
    return check_text(given, "thread", limit=_LONGEST_THREAD)
