"""The index of sources.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Select, bindparam, select, text

from claimledger.errors import InputError, StorageError
from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    indexed,
    live,
    lookup,
    ours,
    written,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import RETRACTED, SHARED, entries, scopes, sources
from claimledger.ledger.log.passages import decode_sources, with_gaps
from claimledger.ledger.tables.erased import erased_passages
from claimledger.model.checks import shown
from claimledger.model.claims import source_key
from claimledger.model.formats import LATEST
from claimledger.model.names import name_key
from claimledger.model.sources import Source
from claimledger.model.time import Time, decode_time


class SourceRow(NamedTuple):
    """What the index holds of a source. `snapshot` is its encoded time, if it is a snapshot.

    `home` is the section in which its name is its own.
    """

    number: int
    id: str
    name: str
    has_text: bool
    time: int | None
    snapshot: str | None
    home: int


class LoggedSource(NamedTuple):
    source: Source
    imported: bool


_ROWS = select(*(sources.c[name] for name in SourceRow._fields))
_BY_NUMBER = Prepared(_ROWS.where(ours(sources), sources.c.number.in_(AMONG)))
_BY_ID = Prepared(_ROWS.where(indexed(sources), live(sources), sources.c.id.in_(AMONG)))
_BY_NAME = Prepared(_ROWS.where(indexed(sources), live(sources), sources.c.name.in_(AMONG)))
_SNAPSHOTS = Prepared(
    select(sources.c.name, lookup(scopes.c.name, scopes, sources.c.home), sources.c.snapshot)
    .where(indexed(sources), live(sources), sources.c.name.in_(AMONG))
    .where(sources.c.snapshot.is_not(None))
)
_RETRACTED = Prepared(
    select(sources.c.number).where(
        indexed(sources), text(RETRACTED), sources.c.retracted <= POSITION
    )
)
_LIVE_TEXTS = (
    select(sources.c.number)
    .where(ours(sources), live(sources), sources.c.has_text)
    .order_by(sources.c.number)
)
_BODY = select(entries.c.number, entries.c.body, entries.c.imported_at).where(
    ours(entries), entries.c.number == bindparam("entry")
)


def index_sources(prefix: Prefix, logged: Sequence[tuple[int, Source]]) -> None:
    rows = [
        {
            "number": number,
            "id": bytes.fromhex(source.id),
            "name": source.name,
            "origin": source.origin,
            "has_text": source.text is not None,
            "time": source.time.earliest if source.time else None,
            "speaker": name_key(source.speaker) if source.speaker else None,
            "snapshot": source.time.encode() if source.time and source.snapshot else None,
            "home": prefix.filing[0],
        }
        for number, source in logged
    ]
    prefix.insert(sources, rows)


def sources_numbered(prefix: Prefix, numbers: Iterable[int]) -> dict[int, SourceRow]:
    return {row.number: row for row in _rows(prefix.fetch_among(_BY_NUMBER, set(numbers)))}


def live_sources(prefix: Prefix, ids: Iterable[str]) -> dict[str, SourceRow]:
    """The live sources that have these ids, by id."""
    found = prefix.fetch_among(_BY_ID, set(map(bytes.fromhex, ids)))
    return {row.id: row for row in _rows(found)}


def live_versions(prefix: Prefix, name: str) -> list[SourceRow]:
    """The live versions of the source with this name in the prefix's home, oldest entry first."""
    return versions_seen(prefix.local, name)


def versions_seen(prefix: Prefix, name: str) -> list[SourceRow]:
    """As `live_versions`, in all the scopes that the prefix sees."""
    return sorted(_rows(prefix.fetch_among(_BY_NAME, [name])))


def earlier_versions(prefix: Prefix, name: str) -> list[Source]:
    """The live texts with this name that were logged in an earlier format than the latest."""
    numbers = [row.number for row in live_versions(prefix, name) if row.has_text]
    earlier = [number for number in numbers if prefix.at(number).version < LATEST]
    return [read_source(prefix, number).source for number in earlier]


def section_named(prefix: Prefix, name: str) -> Prefix:
    """The section in which to look for the one source that a caller means by a name or an id.

    That is the prefix's home, or else the shared, or else the only scope that has such a source.
    """
    if len(prefix.sections) == 1:
        return prefix.section(*prefix.sections)
    for home in dict.fromkeys((prefix.home, SHARED)):
        if prefix.section(home).run(_named(name, sources.c.home).limit(1)).first():
            return prefix.section(home)
    homes = prefix.run(_named(name, sources.c.home).distinct().limit(2)).scalars().all()
    if len(homes) > 1:
        raise InputError(f"several scopes have a source named {shown(name)}; say which scope")
    return prefix.section(homes[0] if homes else prefix.home)


def all_versions(prefix: Prefix, name: str) -> set[int]:
    """The entries of a source given by name or id, retracted ones too: see `section_named`."""
    return versions_in(section_named(prefix, name), name)


def versions_in(section: Prefix, name: str) -> set[int]:
    """As `all_versions`, in one section."""
    return set(section.run(_named(name, sources.c.number)).scalars())


def _named(name: str, column: ColumnElement[int]) -> Select[Any]:
    named = sources.c.name == name
    if re.fullmatch("[0-9a-f]{32}", name):
        named |= sources.c.id == bytes.fromhex(name)
    return select(column).where(indexed(sources), written(sources), named)


def snapshot_days(prefix: Prefix, names: Collection[str]) -> dict[str, list[Time]]:
    """By `source_key`, the times of the live snapshots that have these names, in order."""
    days: dict[str, set[Time]] = defaultdict(set)
    for name, scope, snapshot in prefix.fetch_among(_SNAPSHOTS, names):
        days[source_key(name, scope)].add(decode_time(snapshot))
    ordered = {key: sorted(it, key=lambda day: (day.earliest, day.end)) for key, it in days.items()}
    return defaultdict(list, ordered)


def preceding_snapshots(prefix: Prefix, numbers: Iterable[int]) -> Iterator[int]:
    """The entries of the snapshots whose claims can change when these are added or retracted.

    They are the live ones of each series with the same date, and with the latest earlier date. A
    snapshot can only move the ending of cells that the one before it had.
    """
    for changed in sources_numbered(prefix, numbers).values():
        versions = (
            live_versions(prefix.section(changed.home), changed.name) if changed.snapshot else []
        )
        days = {row.number: row.time or 0 for row in versions if row.snapshot}
        last = max((day for day in days.values() if day < (changed.time or 0)), default=None)
        yield from (number for number, day in days.items() if day in (last, changed.time))


def retracted_sources(prefix: Prefix) -> set[int]:
    return {it for (it,) in prefix.fetch(_RETRACTED)} if prefix.may_have("retraction") else set()


def live_texts(prefix: Prefix) -> list[int]:
    """The entries of the live sources that have a text, in order."""
    return list(prefix.run(_LIVE_TEXTS).scalars())


def extracted_source(prefix: Prefix, number: int) -> Source | None:
    """The source at this entry, or None if no extractor read it.

    So it is None for a table, whose claims are its cells, and for a source that has been erased.
    """
    body = decode_sources(prefix, prefix.run(_BODY, entry=number).all()).get(number)
    return body.source() if body and body.extractor else None


def read_source(prefix: Prefix, number: int) -> LoggedSource:
    row = prefix.run(_BODY, entry=number).one()
    if row.body is None:
        raise StorageError(f"entry {number} cannot be read (it is erased); run `verify`")
    return LoggedSource(decode_sources(prefix, [row])[number].source(), row.imported_at is not None)


def as_redacted(prefix: Prefix, source: Source) -> Source | None:
    """The live source that is this one but for passages that were erased from it, if there is one.

    What `source` has in their places is not looked at, so this confirms no guess at them.
    """
    if not prefix.may_have("erasure"):
        return None
    versions = {row.number: row.id for row in live_versions(prefix, source.name)}
    for number, ordinals in erased_passages(prefix, versions).items():
        [body] = decode_sources(prefix, prefix.run(_BODY, entry=number).all()).values()
        if source.text and len(source.text) == sum(body.passages):
            redacted = replace(source, text=with_gaps(source.text, body, ordinals), sha256=None)
            if redacted.id == versions[number]:
                return redacted
    return None


def _rows(found: Iterable[Any]) -> list[SourceRow]:
    return [SourceRow(n, raw.hex(), name, bool(has), *rest) for n, raw, name, has, *rest in found]
