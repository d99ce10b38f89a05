"""What a read's result depends on besides the log and the code's version, for its receipt.

If a read is done again under other circumstances, a different result is no sign of foul play.
"""

import zoneinfo
from collections.abc import Callable
from datetime import tzinfo
from functools import cache
from hashlib import sha256
from importlib import resources
from pathlib import Path

from claimledger.ledger.db.prefix import Prefix


def ask(prefix: Prefix, zone: tzinfo, *, uses_index: bool) -> Callable[[], dict[str, str]]:
    """Hashes of the zone's rules and, for a read that uses the index, of its vocabulary.

    They are given later, as by `Prefix.ask`.
    """
    found = {"zone": _hash_of_rules(zone)} if isinstance(zone, zoneinfo.ZoneInfo) else {}
    if not uses_index:
        return found.copy
    from claimledger.ledger.textindex import vocabulary  # the date grammar is slow to load

    marks = vocabulary.ask_in_use(prefix)
    return lambda: found | {"vocabulary": marks()}


@cache
def _hash_of_rules(zone: zoneinfo.ZoneInfo) -> str:
    """A hash of the file that the zone was loaded from. A `ZoneInfo` does not show its rules."""
    folders = [*map(Path, zoneinfo.TZPATH), resources.files("tzdata") / "zoneinfo"]
    files = (folder / zone.key for folder in folders)
    return sha256(next((it.read_bytes() for it in files if it.is_file()), b"")).hexdigest()[:16]
