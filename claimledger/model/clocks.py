"""Reads times of day, such as "14:30", "2:30 p.m." or "noon Eastern Time".

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from typing import NamedTuple

from claimledger import lazy

_NAMED = {"noon": 12, "midday": 12, "midnight": 0}
_CLOCK = lazy.pattern(
    r"(?:(?:12(?::00)? ?)?(?P<named>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?: o['’]clock)?(?: ?(?P<half>[ap])\.? ?m\b\.?| ?(?:h|hrs|hours)\b)?)"
    r"(?P<rest>.*)",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = r"[+-]\d\d?(?::?[0-5]\d)?"
_ZONE = lazy.pattern(
    rf"Z|(?i:utc|gmt)(?: ?{_OFFSET})?|[+-]\d\d:[0-5]\d|[+-](?:0\d|1[0-4])[0-5]\d"
    r"|[A-Z]{1,4}T|MSK|UK|(?i:[ecmp][sd]?t|[cew]es?t|bst|ist|jst)"  # an abbreviation
    r"|[A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+){1,2}"  # Europe/London
    r"|(?i:(?:[a-z.]+ ){1,4}time|eastern|central|mountain|pacific|local)",
    re.ASCII,
)
_LONGEST = 80


class Clock(NamedTuple):
    """A time of day, in seconds from midnight. `zone` is as written, in capitals, or is empty."""

    seconds: int
    zone: str


def read_clock(text: str) -> Clock | None:
    """Parse the whole text as a time of day, or return None.

    Without "am" or "pm", it is on the 24-hour clock. A zone is kept, and never converted.
    """
    found = _CLOCK.fullmatch(" ".join(text.split())) if len(text) <= _LONGEST else None
    if found is None or (hour := _hour(found)) is None:
        return None
    if found["rest"].startswith("-") and not found["second"]:  # 09:00-10:00 is a range
        return None
    seconds = 3600 * hour + 60 * int(found["minute"] or 0) + int(found["second"] or 0)
    zone = found["rest"].strip(", ").removeprefix("(").removesuffix(")")
    if seconds > 86_400 or (zone and not _ZONE.fullmatch(zone)):
        return None
    zone = zone.upper().removesuffix(" TIME")
    return Clock(seconds % 86_400, "UTC" if zone in ("Z", "+00:00") else zone)


def _hour(found: re.Match[str]) -> int | None:
    """The hour on the 24-hour clock. None if there is none such, or if it may be a mere number."""
    if found["named"]:
        return _NAMED[found["named"].lower()]
    hour = int(found["hour"])
    if found["half"]:
        return hour % 12 + 12 * (found["half"] in "pP") if 1 <= hour <= 12 else None
    return hour if found["mark"] in (":", "h") else None
