"""Remembering a conversation: each turn is a source, named for its thread and its place in it."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.positions import now
from claimledger.ledger.read.rosters import roster_of
from claimledger.ledger.read.sources import read_versions, versions_named
from claimledger.ledger.store import Store
from claimledger.ledger.write.appender import Appender
from claimledger.model.sources import Source
from claimledger.model.time import format_instant, parse_time
from claimledger.results.memory import Remembered
from claimledger.services.ingest.arrivals import Arrival
from claimledger.services.ingest.sources import write_arrival
from claimledger.services.ingest.workers import ExtractionRunner
from claimledger.services.memory.episodes import write_procedure
from claimledger.services.memory.messages import plain_messages
from claimledger.services.memory.threads import Growth, Thread
from claimledger.services.memory.transcripts import read_transcript
from claimledger.services.retention import on_class

_SYSTEM_MAY_BE_ERASED = (
    "the system prompt is new to the thread, or was erased from it, and the log cannot tell which; "
    "if it was erased, erase it again and clear it in your host"
)


class _Call:
    """One call's messages, and what they add to their thread. Start with `read`.

    `given` has the arguments of `Ledger.remember`. `arrivals` are the turns that are new.
    """

    def __init__(self, store: Store, messages: object, given: Mapping[str, Any]) -> None:
        self._zone, self._scope = store.ledger.zone, store.scope
        self._messages, self.given = plain_messages(messages), given

    def read(self, prefix: Prefix) -> list[Source]:
        """Check the messages, and return the new turns. Untimed ones are stamped now."""
        self.said = read_transcript(prefix, self._messages, self.given, self._zone)
        self._now = now(prefix).time
        self._align(prefix)
        return [it.source for it in self.arrivals]

    def follow(self, prefix: Prefix) -> None:
        """Align again, if anything has been written since."""
        if prefix.position != self._position:
            self._align(prefix)

    def _align(self, prefix: Prefix) -> None:
        name, turns, self._position = self.said.thread, self.said.turns, prefix.position
        with roster_of(prefix.local, name) as roster:
            self.growth: Growth = Thread(prefix.local, name, roster, len(turns)).growth(turns)
            self.arrivals = [self._named(*it) for it in self.growth.new]
            roster.expect(it.source for it in self.arrivals)

    def _named(self, name: str, arrival: Arrival) -> Arrival:
        time = arrival.source.time or parse_time(format_instant(self._now), self._zone)
        source = replace(arrival.source, name=name, time=time, scope=self._scope)
        return arrival._replace(source=source)


def remember(
    store: Store, runner: ExtractionRunner, messages: object, given: Mapping[str, object]
) -> Remembered:
    call = _Call(store, messages, given)
    [(_, extraction)] = runner.extractions([call], lambda prefix, _: call.read(prefix))
    with store.writes() as start:
        write = start()
        call.follow(write.before)  # another writer may have added to the thread
        arrivals = call.arrivals
        notes = [*call.said.notes, *call.growth.notes]
        if call.said.instructions:
            notes += _instruct(write, call)
        writes = [write_arrival(start(), arrival, extraction).report() for arrival in arrivals]
        named = sorted({it.source.retention or "" for it in arrivals})
        notes += (note.text for name in named for note in on_class(write.before, name))
        new = [pair for pair in zip(arrivals, writes, strict=True) if not pair[1].duplicate]
        return Remembered(
            thread=call.said.thread,
            sources=tuple(arrival.source.name for arrival, _ in new),
            duplicate=call.growth.known + len(arrivals) - len(new),
            claims=tuple(claim for _, write in new for claim in write.claims),
            notes=tuple(notes),
            position=writes[-1].position if writes else write.position,
        )


def _instruct(write: Appender, call: _Call) -> list[str]:
    """Log the thread's system prompt, unless it is in force or was retracted. Returns any notes."""
    name, instructions = f"{call.said.thread}#system", call.said.instructions
    write.date(call.given.get("recorded_at"))
    local = write.before.local
    versions = versions_named(local, [name], retracted=False) or versions_named(local, [name])[-1:]
    if len(versions) == 1:
        [last] = read_versions(write.before, versions)
        is_in_force = last.kind == "procedure" and last.time is None
        if last.text == instructions and (is_in_force or last.retraction):
            return []
    kept = {detail: call.given.get(detail) for detail in ("retention", "recorded_at", "tags")}
    write_procedure(write, name, instructions, kept)
    return [_SYSTEM_MAY_BE_ERASED] if call.growth.may_have_lost_sources and not versions else []
