"""When a turn was said, under whichever name and in whichever form its JSON has that."""

import re
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

from claimledger.errors import InputError
from claimledger.extract.readers.chat.parts import Fields, first_of
from claimledger.extract.regexes import regex
from claimledger.model.checks import shown

_PLAIN_KEYS = ("time", "timestamp", "created_at", "create_time", "created", "date")
# These are matched without case or underscores, in this order. A turn that was changed later is
# still better dated by that than by the day on which it is read.
_KEYS = [
    regex(pattern)
    for pattern in (
        "(?:create|created|creation|sent|send|posted|said|written)(?:at|on|date|time|datetime|ts)?"
        "(?:timestamp)?(?:utc|ms|iso)?|(?:date|time)(?:created|sent)",
        "(?:message|msg|event|turn|unix|utc|iso|client|server|originserver)?"
        "(?:ts|time|timestamp|date|datetime|epoch|when|at)(?:utc|ms|millis|us|usec|ns|iso|unixtime)?",
        "(?:received|inserted|logged|occurred|published|started|delivered)(?:at|on|date|time|datetime)",
        "(?:update|updated|edited|modified|lastmodified)(?:at|on|date|time|datetime)",
    )
]
_ENVELOPES = ("metadata", "meta", "additional_kwargs")
# How Firestore, protocol buffers and MongoDB wrap a time.
_WRAPPERS = ("seconds", "_seconds", "$date", "$numberLong")
# Less is a year, or a count of seconds into a recording.
_EARLIEST = 10**8
# Seconds since 1970 will stay below this for three thousand years, and milliseconds are past it.
_LATEST = 10**11
_WITH_NAMED_MONTH = regex(
    r"(?:\w{3},? )?(?:\d\d? \w{3}|\w{3} \d\d?) \d{4} \d\d:\d\d:\d\d (?:GMT|UTC|[+-]\d{4})"
)


def time_of(fields: Fields) -> object:
    """A turn's own time, not yet checked, or None if it gives none."""
    given = first_of(fields, _PLAIN_KEYS)
    if given is not None:
        return instant(given)
    for within in (fields, *(fields.get(key) for key in _ENVELOPES)):
        if isinstance(within, dict):
            named = {re.sub(r"[\W_]", "", str(key)).lower(): it for key, it in within.items()}
            for pattern in _KEYS:
                for key, it in named.items():
                    if pattern.fullmatch(key) and _is_dated(it):
                        return instant(it)
    return None


def has_plain_time(fields: Fields) -> bool:
    """Whether a turn has its time under one of the few names that version 0.1 knew."""
    return first_of(fields, _PLAIN_KEYS) is not None


def instant(given: object) -> object:
    """A count since 1970, in seconds or any finer unit, as a datetime. Other text is unchanged."""
    given = _unwrapped(given)
    if isinstance(given, str) and given.replace(".", "", 1).isdecimal() and len(given) >= 9:
        given = float(given)
    try:
        if isinstance(given, str) and _WITH_NAMED_MONTH.fullmatch(given):
            return parsedate_to_datetime(given)
        if not isinstance(given, int | float) or isinstance(given, bool):
            return given
        for unit in (1, 10**3, 10**6, 10**9):
            if _EARLIEST <= given / unit <= _LATEST:
                return datetime.fromtimestamp(given / unit, UTC)
    except (OverflowError, OSError, ValueError):
        pass
    raise InputError(f"the time is {shown(given)}; give seconds since 1970, or an ISO 8601 time")


def _unwrapped(given: object) -> object:
    while isinstance(given, dict) and (inner := first_of(given, _WRAPPERS)) is not None:
        given = inner
    return given


def _is_dated(given: object) -> bool:
    """Whether it is meant as a date, and not as a flag or a time into a recording."""
    given = _unwrapped(given)
    if isinstance(given, str):
        is_offset = re.fullmatch(r"[\d:]{1,8}(?:[.,]\d+)?(?: ?[AaPp][Mm])?", given)
        return not is_offset and any(map(str.isdigit, given))
    return isinstance(given, date) or (isinstance(given, int | float) and given >= _EARLIEST)
