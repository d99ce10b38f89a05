"""The day on which a source was written, by zone rules of our own. This decides stored bytes.

The machine's rules change with every update, so `zones.zip` keeps one release of the IANA
database, in the compiled form that the `tzdata` package ships. Where a country changes its clocks
after that release, "yesterday" said within an hour of midnight is filed one day out.
"""

from datetime import UTC, date, tzinfo
from functools import cache
from importlib import resources
from zipfile import ZipFile
from zoneinfo import ZoneInfo

from claimledger.model.time import Time, local_date


def day_of(time: Time | None, zone: str) -> date | None:
    """The day on which a time falls in a zone, or None if the time is not known to the day."""
    if time is None or time.is_window:
        return None
    if time.precision == "day":
        return date.fromisoformat(time.text)
    return local_date(time.earliest, _rules(zone))


@cache
def _rules(zone: str) -> tzinfo:
    """A zone's rules from `zones.zip`, or UTC if that release had no such zone."""
    if zone == "UTC":
        return UTC
    with (resources.files(__package__) / "zones.zip").open("rb") as file, ZipFile(file) as archive:
        if zone not in archive.namelist():
            return UTC
        with archive.open(zone) as rules:
            return ZoneInfo.from_file(rules)
