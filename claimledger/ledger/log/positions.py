"""Positions and transaction time. This is the only place that reads the clock."""

import time
from bisect import bisect_right
from collections.abc import Iterable
from datetime import tzinfo
from time import monotonic_ns
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, TextClause, bindparam, func, select, text

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import InputError, StorageError, VersionError
from claimledger.ledger.db.database import kept_by
from claimledger.ledger.db.head import NO_ENTRY, Head, History
from claimledger.ledger.db.kept import values_since
from claimledger.ledger.db.prefix import (
    POSITION,
    Prefix,
    among_numbers,
    in_ledger,
    in_ledger_by_index,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import ENDS_WRITE, OF_A_RARE_KIND, entries, ledgers
from claimledger.ledger.log.bodies import SHAPES
from claimledger.ledger.log.headers import HEADER_COLUMNS, Header
from claimledger.model.checks import check_whole
from claimledger.model.formats import FIRST, LATEST
from claimledger.model.time import FOREVER, SECOND, format_instant, parse_moment

# The header that stands in for the last entry of an empty log.
_NOTHING = Header(FIRST, 0, "", 0, None, True, 0)
_RARE_KINDS = sorted(set().union(*SHAPES.values()) - {"source", "claim", "receipt", "action"})
_NO_LANDMARKS = dict.fromkeys(_RARE_KINDS, NO_ENTRY)

# Clocks that are kept right may still differ by, or be set back by, about this much.
_JITTER = 5 * SECOND
_SERVER_TIME = f"CAST(extract(epoch FROM clock_timestamp()) * {SECOND} AS bigint)"

_ONE = select(*HEADER_COLUMNS).limit(1)
_OURS = _ONE.where(in_ledger(entries))
_UP_TO = _OURS.where(entries.c.number <= POSITION).order_by(entries.c.number.desc())
_LAST = Prepared(_UP_TO)
_WRITE_BEFORE = Prepared(_UP_TO.where(entries.c.ends_write))
_WRITE_AFTER = Prepared(
    _OURS.where(entries.c.number > POSITION, entries.c.ends_write).order_by("number")
)
_WRITE_BY_TIME = Prepared(
    _ONE.where(in_ledger_by_index(entries), text(ENDS_WRITE))
    .where(entries.c.recorded_at <= bindparam("instant", type_=BigInteger))
    .order_by(entries.c.recorded_at.desc(), entries.c.number.desc())
)
_END = entries.alias()
# The entries of a write have one time, under which its last is indexed.
_ITS_END = (
    select(_END.c.number)
    .where(in_ledger_by_index(_END), text(ENDS_WRITE))
    .where(_END.c.recorded_at == entries.c.recorded_at, _END.c.number >= entries.c.number)
    .order_by(_END.c.number)
    .limit(1)
    .scalar_subquery()
)
_ENDS = Prepared(
    lambda dialect: select(_ITS_END, entries.c.recorded_at).where(
        in_ledger(entries), among_numbers(entries, dialect)
    )
)
_ENDS_AT_ONCE = 64


def _landmarks(dialect: str) -> TextClause:
    """A query for the last entry, the first, one seen before, and the last of each rare kind.

    A server adds a row for its clock.
    """
    log, columns = entries.name, "number, leaf, version, recorded_at, imported_at"
    kinds = ", ".join(f"('{kind}')" for kind in _RARE_KINDS)
    in_log = f"{log} WHERE {log}.ledger_id = :ledger"
    of_kind = f"{log} WHERE {log}.ledger_id + 0 = :ledger AND {OF_A_RARE_KIND} AND kind = wanted"
    newest = "ORDER BY number DESC LIMIT 1"
    if dialect == "sqlite":
        last = f"{in_log} AND number = (SELECT max(number) FROM {of_kind})"
    else:
        last = f"LATERAL (SELECT {columns} FROM {of_kind} {newest}) last"
        last += f" UNION ALL SELECT 'clock', {_SERVER_TIME}, NULL, NULL, NULL, NULL"
    return text(
        f"WITH kinds (wanted) AS (VALUES {kinds}) "
        f"SELECT * FROM (SELECT '', {columns} FROM {in_log} {newest}) head "
        f"UNION ALL SELECT 'first', {columns} FROM {in_log} AND number = 1 "
        f"UNION ALL SELECT 'seen', {columns} FROM {in_log} AND number = :seen "
        f"UNION ALL SELECT wanted, {columns} FROM kinds CROSS JOIN {last}"
    )


_LANDMARKS = Prepared(_landmarks)
_TIP = Prepared(
    _OURS.with_only_columns(*entries.c["number", "leaf"]).order_by(entries.c.number.desc())
)


def read_head(connection: Connection, ledger_id: int) -> Head:
    """The end of the log, whatever its format, and the server's clock, in one round trip."""
    caches, key = kept_by(connection), (History, ledger_id)
    history = caches.get(key) or caches.setdefault(key, History())
    seen = history.seen  # it was committed before this query, so that has it
    asked = _LANDMARKS.ask(connection, {"ledger": ledger_id, "seen": seen[0]})
    rows = {row[0]: row[1:] for row in asked()}
    lead = rows.pop("clock")[0] - monotonic_ns() // 1000 if "clock" in rows else None
    number, tip, version, *times = rows.get("", (*NO_ENTRY, FIRST, 0, None))
    since = min([row[0] for row in rows.values() if row[2] == version], default=0)
    last = _NO_LANDMARKS | {kind: row[:2] for kind, row in rows.items() if kind in _NO_LANDMARKS}
    if rows.get("seen", NO_ENTRY)[:2] != seen:
        history = caches[key] = History()
    values = values_since(connection, ledger_id, last["erasure"])
    return Head(
        number, version, times[0], times[1], since, last, lead, values, history, (number, tip)
    )


def shared_head(connection: Connection, ledger_id: int) -> Head:
    """As `read_head`, for a transaction that only reads, and so never moves its head on.

    While the last entry is the same, so is the head. Only SQLite is asked that first, since a
    server would need a second round trip whenever it is not.
    """
    history: History | None = kept_by(connection).get((History, ledger_id))
    if history and history.shared:
        head, seen = history.shared
        is_checked = history.seen in (seen, head.tip)
        if is_checked and head.tip in _TIP.ask(connection, {"ledger": ledger_id})():
            return head
    seen = history.seen if history else NO_ENTRY
    head = read_head(connection, ledger_id)
    if connection.dialect.name == "sqlite":
        head.history.shared = head, seen if head.history is history else NO_ENTRY
    return head


def whole_log(connection: Connection, ledger_id: int) -> Prefix:
    """The prefix that ends at the head, and has it. A log in a newer format is refused."""
    head = read_head(connection, ledger_id)
    if head.version > LATEST:
        raise VersionError(
            f"entry {head.number} was written by a newer claimledger (format {head.version}); "
            "install that version or a later one"
        )
    return Prefix(connection, ledger_id, head.number, head)


def head_of(prefix: Prefix) -> Head:
    """The end of the whole log, as the prefix's transaction sees it."""
    return prefix.head or read_head(prefix.connection, prefix.ledger_id)


def last_number(connection: Connection, ledger_id: int) -> int:
    """The number of the last entry, whatever its format."""
    return _header(Prefix(connection, ledger_id, FOREVER), _LAST).number


def positions(connection: Connection) -> dict[str, int]:
    """The position of each ledger of the database, in order of name. Any schema will do."""
    last = select(func.max(entries.c.number)).where(entries.c.ledger_id == ledgers.c.ledger_id)
    rows = connection.execute(select(ledgers.c.name, func.coalesce(last.scalar_subquery(), 0)))
    return dict(sorted(map(tuple, rows)))


class Now(NamedTuple):
    """The present time, as the clock reads it and as a new entry would be dated.

    `time` is what retention, age and the default valid time are judged by. `stamp` is the
    transaction time of a write made now. That never goes backwards, so once an entry has been
    written under a fast clock, it stands still until the real time catches up.
    """

    time: int
    stamp: int

    @property
    def is_behind_log(self) -> bool:
        return self.time < self.stamp


def now(prefix: Prefix) -> Now:
    """Read the clock."""
    head = head_of(prefix)
    clock = _read_clock(head)
    stamp = max(clock, head.recorded_at, head.imported_at or 0)
    # A slight lead of the log's, or of this host's over its server, must not hide what was just
    # written as holding from now.
    close = [it for it in (stamp, _machine_time()) if 0 <= it - clock <= _JITTER]
    return Now(max([clock, *close]), stamp)


def _read_clock(head: Head) -> int:
    """The time by the server, if there is one, so that all of a ledger's writers keep one time."""
    return _machine_time() if head.clock_lead is None else head.clock_lead + monotonic_ns() // 1000


def _machine_time() -> int:
    return time.time_ns() // 1000


class LocatedViewpoint(NamedTuple):
    """A viewpoint, and whether a write could still change it.

    `unsettled` is the time asked for, if a write that is under way could be dated before it. `lead`
    is how far that is ahead of the server's clock, by which later writes will be dated.
    """

    viewpoint: Viewpoint
    unsettled: int | None
    lead: int


def locate(prefix: Prefix, zone: tzinfo, known_at: object, valid_at: object) -> LocatedViewpoint:
    """Turn a caller's `known_at` (a position, a time or None) and `valid_at` into a viewpoint.

    `prefix` is the `whole_log`. With no `known_at`, this makes no query.
    """
    head = head_of(prefix)
    present, unsettled = now(prefix), None
    last: Head | Header
    if isinstance(known_at, int):
        last = _end_of_write(prefix, check_whole(known_at, "the position", 0, head.number))
        instant = min(last.recorded_at, present.time)
    elif (past := _past_instant(known_at, zone, present)) is None:
        last, instant = head, present.time
    else:
        last, instant = _header(prefix, _WRITE_BY_TIME, instant=past), past
        # No write is dated before the head, so one entry after the time settles it.
        unsettled = past if last.number == head.number else None
    if valid_at is not None:
        instant = parse_moment(valid_at, zone, "valid_at").earliest
    viewpoint = Viewpoint(last.number, last.recorded_at, instant, valid_at is not None, zone)
    return LocatedViewpoint(viewpoint, unsettled, max((unsettled or 0) - present.stamp, 0))


def check_viewpoint(prefix: Prefix, viewpoint: Viewpoint) -> None:
    """Raise unless the log still has the write that a viewpoint, and so the prefix, ends with."""
    head = head_of(prefix)
    last = head if head.number == viewpoint.position else _header(prefix, _LAST)
    if (last.number, last.recorded_at) != (viewpoint.position, viewpoint.known_at):
        raise StorageError(
            f"the log no longer has what this view saw at position {viewpoint.position}, as after "
            "a failover or a restore; take a new view"
        )


def _past_instant(known_at: object, zone: tzinfo, present: Now) -> int | None:
    """The last instant that `known_at` covers, or None if it means now, as today's date does."""
    if known_at is None:
        return None
    moment = parse_moment(known_at, zone, "known_at")
    if moment.earliest > max(present):
        raise InputError(
            f"known_at {moment.text} is in the future; "
            f"use {format_instant(present.time)} or earlier"
        )
    if moment.precision != "day":
        return moment.earliest
    is_today = moment.earliest <= present.time < moment.end
    return None if is_today else min(moment.end - 1, max(present))


def end_of_first_format(prefix: Prefix) -> int:
    """The first entry in a later format, or one past the position if there is none."""
    return bisect_right(range(prefix.position + 1), FIRST, key=lambda at: prefix.at(at).version)


def ends_of_writes(prefix: Prefix, numbers: Iterable[int]) -> dict[int, int]:
    """By position, in order, the transaction time of each write that has one of these entries."""
    found: dict[int, int] = {}
    rest, done = sorted(numbers), 0
    while batch := rest[done : done + _ENDS_AT_ONCE]:
        found.update(sorted(prefix.fetch_among(_ENDS, batch, least=batch[0], most=batch[-1])))
        # All the other entries of a large write are passed over.
        done = bisect_right(rest, max(batch[-1], next(reversed(found), 0)))
    return found


def _end_of_write(prefix: Prefix, position: int) -> Header:
    """The header of the entry at a position. Raises `InputError` unless it ends a write."""
    last = _header(prefix.at(position), _LAST)
    if not last.ends_write:
        before = _header(prefix.at(position), _WRITE_BEFORE).number
        after = _header(prefix.at(position), _WRITE_AFTER).number
        raise InputError(f"position {position} is inside one write; use {before} or {after}")
    return last


def _header(prefix: Prefix, query: Prepared, **parameters: object) -> Header:
    for version, number, kind, at, imported_at, ends, *rest in prefix.fetch(query, **parameters):
        return Header(version, number, kind, at, imported_at, bool(ends), *rest)
    return _NOTHING
