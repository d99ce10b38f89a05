"""Remembering a conversation: each turn is a source, named for its thread and its place in it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from claimledger.errors import InputError, located
from claimledger.extract.readers.chat.dialects import is_run
from claimledger.extract.readers.chat.lookups import may_be_about
from claimledger.extract.readers.chat.times import has_plain_time
from claimledger.extract.readers.chat.turns import INSTRUCTIONS, Chat, untranslated, unwrapped
from claimledger.extract.readers.records import Record, Remark
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.rosters import Words, roster_of
from claimledger.ledger.read.sources import read_versions, versions_named
from claimledger.ledger.store import Store
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_text
from claimledger.model.names import check_entity, name_key
from claimledger.model.sources import Source
from claimledger.model.time import format_instant
from claimledger.results import Entity
from claimledger.results.memory import Remembered
from claimledger.services.ingest.arrivals import Arrival, of_text
from claimledger.services.ingest.sources import write_arrival
from claimledger.services.ingest.workers import ExtractionRunner
from claimledger.services.memory.alignment import Sent
from claimledger.services.memory.episodes import write_procedure
from claimledger.services.memory.messages import is_automatic, plain_messages
from claimledger.services.memory.threads import Growth, Thread, Turn
from claimledger.services.retention import on_class

_LONGEST_THREAD = 300
_SYSTEM_MAY_BE_ERASED = (
    "the system prompt is new to the thread, or was erased from it, and the log cannot tell which; "
    "if it was erased, erase it again and clear it in your host"
)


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


class Conversation:
    """The caller's messages, checked. `given` has the arguments of `Ledger.remember`."""

    def __init__(
        self,
        messages: object,
        given: Mapping[str, Any],
        now: int,
        zone: tzinfo,
        scope: str | None = None,
    ) -> None:
        self._scope = scope
        self.notes: list[str] = []
        parts = list(self._parts(messages))
        self._user = None if given.get("user") is None else check_entity(given["user"], "user")
        self.thread = _thread(given.get("thread"), [part.record for part in parts], self._user)
        self.recorded_at = given.get("recorded_at")
        self._common = {key: it for key, it in given.items() if it is not None and key != "user"}
        if self._common.get("time") == "":  # as to `ingest`, that is no time
            del self._common["time"]
        self._stamp, self._zone = {"time": self.recorded_at or format_instant(now)}, zone
        self._turns: list[Turn] = []
        self._seen: tuple[int, Growth] | None = None
        prompts, latest = [], []
        for part in parts:
            with located(part.record.place):
                if part.record.details["origin"] != "agent":
                    self._turns.append(self._turn(part))
                elif str(part.record.name).endswith(INSTRUCTIONS):
                    latest = [check_text(part.record.text, "the text")]
                else:
                    prompts.append(check_text(part.record.text, "the text"))
        self.instructions = "\n\n".join(prompts + latest)

    def growth(self, prefix: Prefix) -> Growth:
        """What the messages add to the thread as it is at this position."""
        if self._seen is None or self._seen[0] != prefix.position:
            with roster_of(prefix.local, self.thread) as roster:
                thread = Thread(prefix.local, self.thread, roster, len(self._turns))
                self._seen = prefix.position, thread.growth(self._turns)
        return self._seen[1]

    def news(self, prefix: Prefix) -> list[Arrival]:
        """The turns that the thread does not have yet, each with the source name to log it
        under.
        """
        return [
            it._replace(source=replace(it.source, name=name, scope=self._scope))
            for name, it in self.growth(prefix).new
        ]

    def _turn(self, part: _Part) -> Turn:
        arrival, details = self._arrival(part.record, part.id), part.record.details
        source = arrival.source
        timing: Literal["own", "call", "automatic", "now"] = "now"
        if details.get("time") is not None:
            timing = "automatic" if part.has_automatic_time else "own"
        elif "time" in self._common:
            timing = "call"
        assert source.time is not None
        sent = Sent(
            _words(source),
            is_users=details["origin"] == "user",
            name=None if part.id is None else source.name,
            has_automatic_id=is_automatic(part.id),
            time=source.time,
            timing=timing,
            former=_words(self._arrival(part.former, None).source) if part.former else None,
        )
        return Turn(part.message, arrival, sent, timing == "own" and not part.has_plain_time)

    def _arrival(self, record: Record, key: str | None) -> Arrival:
        user, common = self._user, self._common
        own = {name: it for name, it in record.details.items() if it is not None}
        speaker = {"speaker": user or "user"} if own["origin"] == "user" else {}
        # What the caller says of trust and origin, no message can overrule.
        fixed = {name: common[name] for name in ("origin", "trust") if name in common}
        details = self._stamp | speaker | common | own | fixed | {"thread": self.thread}
        if user and user.id and name_key(str(own.get("speaker", ""))) == name_key(user.name):
            details |= speaker  # a message has the name, but not the identifier
        arrival = of_text(record.text, f"{self.thread}#id:{key}", details, self._zone)
        whose = user or Entity("user")
        if own["origin"] != "tool" or not may_be_about(record, whose.name):
            return arrival
        return arrival._replace(source=replace(arrival.source, user=whose.name, user_id=whose.id))

    def _parts(self, messages: object) -> Iterator[_Part]:
        chat = Chat("", None)
        for number, fields in plain_messages(messages):
            place = f"message {number}"
            with located(place):
                try:
                    pieces = list(chat.turn(number, place, fields, None))
                except TypeError as error:
                    raise InputError(f"it is not plain data ({error}); give text") from None
            self.notes += [f"{place}: {each.text}" for each in pieces if isinstance(each, Remark)]
            key = fields.get("id")
            if fields.get("type") == "constructor":  # LangChain's `id` there is the class's path
                key = None
            for index, record in enumerate(each for each in pieces if isinstance(each, Record)):
                own = None if key in (None, "") else f"{key}{f'.{index}' * bool(index)}"
                former = None if index else untranslated(fields)
                yield _Part(
                    number, record, own, is_run(fields), has_plain_time(unwrapped(fields)), former
                )


def remember(
    store: Store, runner: ExtractionRunner, messages: object, given: Mapping[str, object]
) -> Remembered:
    said = Conversation(
        messages, given, store.locate(None, None).valid_at, store.ledger.zone, store.scope
    )
    [(_, extraction)] = runner.extractions(
        [said], lambda at, _: [it.source for it in said.news(at)]
    )
    with store.writes() as start:
        # Again under the lock: another writer may have added to the thread.
        write = start()
        growth, arrivals = said.growth(write.before), said.news(write.before)
        notes = [*said.notes, *growth.notes]
        if said.instructions:
            notes += _instruct(write, said, growth, given)
        writes = [write_arrival(start(), arrival, extraction).report() for arrival in arrivals]
        named = sorted({it.source.retention or "" for it in arrivals})
        notes += (note.text for name in named for note in on_class(write.before, name))
        new = [pair for pair in zip(arrivals, writes, strict=True) if not pair[1].duplicate]
        return Remembered(
            thread=said.thread,
            sources=tuple(arrival.source.name for arrival, _ in new),
            duplicate=growth.known + len(arrivals) - len(new),
            claims=tuple(claim for _, write in new for claim in write.claims),
            notes=tuple(notes),
            position=start().position,
        )


def _instruct(
    write: Appender, said: Conversation, growth: Growth, given: Mapping[str, object]
) -> list[str]:
    """Log the thread's system prompt, unless this same text was retracted. Returns any notes."""
    name = f"{said.thread}#system"
    write.date(said.recorded_at)
    versions = versions_named(write.before.local, [name])
    if versions and all(version.retracted for version in versions):
        [last] = read_versions(write.before, versions[-1:])
        if last.text == said.instructions:
            return []
    kept = {detail: given.get(detail) for detail in ("retention", "recorded_at", "tags")}
    write_procedure(write, name, said.instructions, kept)
    return [_SYSTEM_MAY_BE_ERASED] if growth.may_have_lost_sources and not versions else []


def _words(source: Source) -> Words:
    return Words(source.text or "", source.speaker, source.origin)


def _thread(given: object, records: Sequence[Record], user: Entity | None) -> str:
    if given is None:
        named = {str(it.details["thread"]) for it in records if it.details.get("thread")}
        if len(named) > 1:
            raise InputError("the messages are of several threads; remember one at a time")
        own = user and user.name + (f" ({user.id})" if user.id else "")
        given = named.pop() if named else own or "conversation"
    return check_text(given, "thread", limit=_LONGEST_THREAD)
