"""Sources by name, with their texts and earlier versions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Boolean, ColumnElement, bindparam, func, select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, sources
from claimledger.ledger.log.passages import ask_parts, decode_sources
from claimledger.ledger.log.stamps import ACTOR_BODY, name_in, retractions
from claimledger.ledger.tables.definitions import SOURCE_TRUST
from claimledger.ledger.tables.feedback import recorded_times
from claimledger.ledger.tables.sources import section_named
from claimledger.model.time import format_instant
from claimledger.results import FrozenMap
from claimledger.results.memory import Source


class Version(NamedTuple):
    """One version of a source. `retracted` is the entry that had withdrawn it by the position."""

    number: int
    name: str
    time: int | None
    retracted: int | None


_VERSIONS = select(*sources.c[Version._fields], sources.c.has_text).where(written(sources))
_WANTED = _VERSIONS.where(
    indexed(sources), bindparam("retracted_too", type_=Boolean) | live(sources)
)
_BY_NAME = Prepared(_WANTED.where(sources.c.name.in_(AMONG)))
_BY_ID = Prepared(_WANTED.where(sources.c.id.in_(AMONG)))
_IN_RANGE = Prepared(
    lambda dialect: _VERSIONS.where(indexed(sources), has_name_in_range(sources.c.name, dialect))
)
_WHOLE = Prepared(
    select(
        *entries.c["number", "body", "recorded_at", "imported_at", "actor"],
        ACTOR_BODY,
        lookup(sources.c.id, sources, entries.c.number),
        lookup(SOURCE_TRUST, sources, entries.c.number),
    ).where(ours(entries), entries.c.number.in_(AMONG))
)


def versions_named(
    prefix: Prefix, names: Sequence[str], *, textless: bool = False, retracted: bool = True
) -> list[Version]:
    """The versions of the texts with these names or ids, oldest first; and any `textless` ones.

    Those that were `retracted` can be left out.
    """
    ids = [bytes.fromhex(name) for name in names if re.fullmatch("[0-9a-f]{32}", name)]
    named = prefix.ask_among(_BY_NAME, names, retracted_too=retracted)
    identified = prefix.ask_among(_BY_ID, ids, retracted_too=retracted)
    return _versions(prefix, {*named(), *identified()}, textless)


def versions_under(prefix: Prefix, start: str, *, textless: bool = False) -> list[Version]:
    """The versions of the texts whose names begin with `start`, oldest first."""
    query = _VERSIONS.where(ours(sources), func.substr(sources.c.name, 1, len(start)) == start)
    # A range has every scope's sources, so for a restricted view it is quicker to read its own.
    if not start or prefix.is_restricted or start[-1] >= "\ud7ff":
        return _versions(prefix, prefix.run(query), textless)
    return _versions(prefix, prefix.fetch(_IN_RANGE, **name_range(start)), textless)


def name_range(start: str) -> dict[str, str]:
    """The parameters with which `has_name_in_range` finds the names that begin with `start`."""
    return {"least": start, "beyond": start[:-1] + chr(ord(start[-1]) + 1)}


def has_name_in_range(name: ColumnElement[str], dialect: str) -> ColumnElement[bool]:
    """The condition that a name is in a `name_range`: by code point, whatever the collation."""
    at_least, below = (">=", "<") if dialect == "sqlite" else ("~>=~", "~<~")
    return name.bool_op(at_least)(bindparam("least")) & name.bool_op(below)(bindparam("beyond"))


def _versions(prefix: Prefix, rows: Iterable[Any], textless: bool) -> list[Version]:
    return sorted(
        Version(number, name, time, gone if gone and gone <= prefix.position else None)
        for number, name, time, gone, has_text in rows
        if has_text or textless
    )


def read_versions(prefix: Prefix, versions: Sequence[Version]) -> Iterator[Source]:
    """Each of these versions in full, as a caller is given it."""
    numbers = {it.number for it in versions}
    whole, parts = prefix.ask_among(_WHOLE, numbers), ask_parts(prefix, numbers)
    rows = {row[0]: row for row in whole()}
    bodies = decode_sources(prefix, rows.values(), parts)
    withdrawals = retractions(prefix, [it.retracted for it in versions])
    for version in versions:
        entry, _, recorded_at, imported_at, actor, actor_body, source_id, trust = rows[
            version.number
        ]
        source = bodies[entry].source()
        yield Source(
            name=source.name,
            source_id=source_id.hex(),
            text=source.text or "",
            time=source.time.text if source.time else None,
            title=source.title,
            speaker=source.speaker,
            thread=source.thread,
            origin=source.origin,
            kind=source.kind,
            trust=trust,
            entry=entry,
            actor=name_in(actor_body, actor),
            recorded_at=format_instant(recorded_at),
            retraction=withdrawals.get(version.retracted),
            imported=imported_at is not None,
            about=source.about,
            tags=FrozenMap(source.tags),
            scope=source.scope,
        )


def procedure_in_force(prefix: Prefix, name: str, instant: int, *, is_now: bool) -> Source | None:
    """The version of a procedure that had last started by `instant`, and was not yet withdrawn.

    One starts at its own time or, lacking that, when it was recorded. If the instant `is_now`, all
    that is in the prefix has been recorded, though a fast clock may have dated it later.
    """
    versions = versions_named(section_named(prefix, name), [name], retracted=not is_now)
    stamps = {number for it in versions for number in (it.number, it.retracted) if number}
    recorded = recorded_times(prefix, stamps)
    if is_now:
        recorded = {number: min(stamp, instant) for number, stamp in recorded.items()}
    starts = {it: recorded[it.number] if it.time is None else it.time for it in versions}
    for version in sorted(versions, key=lambda it: (starts[it], it.number), reverse=True):
        is_withdrawn = version.retracted and recorded[version.retracted] <= instant
        if starts[version] <= instant and not is_withdrawn:
            [source] = read_versions(prefix, [version])
            if source.kind == "procedure":
                return source
    return None
