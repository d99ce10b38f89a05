"""Positions and transaction time. This is the only place that reads the clock."""

import time
from datetime import tzinfo

from sqlalchemy import BigInteger, Connection, bindparam, select, text

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.checks import check_whole
from claimledger.algebra.time import FOREVER, format_instant, parse_moment
from claimledger.errors import InputError, VersionError
from claimledger.ledger.entries import FORMAT_VERSION, HEADER_COLUMNS, Header
from claimledger.ledger.prefix import POSITION, Prefix, indexed, ours
from claimledger.ledger.prepared import Prepared
from claimledger.ledger.schema import ENDS_WRITE, entries

# What stands before the first entry.
_NOTHING = Header(FORMAT_VERSION, 0, "", 0, None, True, 0)

_ONE = select(*HEADER_COLUMNS).limit(1)
_OURS = _ONE.where(ours(entries))
_UP_TO = _OURS.where(entries.c.number <= POSITION).order_by(entries.c.number.desc())
_LAST = Prepared(_UP_TO)
_WRITE_BEFORE = Prepared(_UP_TO.where(entries.c.ends_write))
_WRITE_AFTER = Prepared(
    _OURS.where(entries.c.number > POSITION, entries.c.ends_write).order_by("number")
)
_WRITE_BY_TIME = Prepared(
    _ONE.where(indexed(entries), text(ENDS_WRITE))
    .where(entries.c.recorded_at <= bindparam("instant", type_=BigInteger))
    .order_by(entries.c.recorded_at.desc(), entries.c.number.desc())
)


def read_head(connection: Connection, ledger_id: int) -> Header:
    head = _header(Prefix(connection, ledger_id, FOREVER), _LAST)
    if head.version > FORMAT_VERSION:
        raise VersionError(
            f"entry {head.number} was written by a newer claimledger (format {head.version}); "
            "install that version or a later one"
        )
    return head


def last_number(connection: Connection, ledger_id: int) -> int:
    return _header(Prefix(connection, ledger_id, FOREVER), _LAST).number


def now(head: Header) -> int:
    """The time, which for a ledger stands still while the machine's clock is behind its head."""
    return max(time.time_ns() // 1000, head.recorded_at, head.imported_at or 0)


def locate(
    connection: Connection, ledger_id: int, zone: tzinfo, known_at: object, valid_at: object
) -> Viewpoint:
    head = read_head(connection, ledger_id)
    prefix = Prefix(connection, ledger_id, head.number)
    if known_at is None:
        last, instant = head, now(head)
    elif isinstance(known_at, int):
        last = _end_of_write(prefix, check_whole(known_at, "the position", 0, head.number))
        instant = last.recorded_at
    else:
        instant = _known_instant(known_at, zone, now(head))
        last = _header(prefix, _WRITE_BY_TIME, instant=instant)
    if valid_at is not None:
        instant = parse_moment(valid_at, zone, "valid_at").earliest
    return Viewpoint(last.number, last.recorded_at, instant, valid_at is not None, zone)


def _known_instant(known_at: object, zone: tzinfo, present: int) -> int:
    moment = parse_moment(known_at, zone, "known_at")
    if moment.earliest > present:
        raise InputError(
            f"known_at {moment.text} is in the future; use {format_instant(present)} or earlier"
        )
    return min(moment.end - 1, present) if moment.precision == "day" else moment.earliest


def _end_of_write(prefix: Prefix, position: int) -> Header:
    last = _header(prefix.at(position), _LAST)
    if not last.ends_write:
        before = _header(prefix.at(position), _WRITE_BEFORE).number
        after = _header(prefix.at(position), _WRITE_AFTER).number
        raise InputError(f"position {position} is inside one write; use {before} or {after}")
    return last


def _header(prefix: Prefix, query: Prepared, **parameters: object) -> Header:
    for version, number, kind, at, imported_at, ends, actor in prefix.fetch(query, **parameters):
        return Header(version, number, kind, at, imported_at, bool(ends), actor)
    return _NOTHING
