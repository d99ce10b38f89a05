"""Which versions of some sources are not the one in force."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.versions import histories_of, in_force


class VersionStanding(NamedTuple):
    """How a version stands to the one in force, which is at the entry `current`."""

    current: int
    label: Literal["outdated", "upcoming"]


def not_in_force(
    prefix: Prefix, viewpoint: Viewpoint, names: Mapping[int, str]
) -> dict[int, VersionStanding]:
    """By entry, every live version of these sources but the one in force. `names` is by entry too.

    That one is the last to have started by the valid time, or else the first.
    """
    others: dict[int, VersionStanding] = {}
    for history in histories_of(prefix, names) if names else ():
        live = [each for each in history if not each.retracted]
        if len(live) > 1:
            is_now = not viewpoint.valid_at_given
            current = in_force(prefix, live, viewpoint.valid_at, is_now=is_now) or live[0]
            at, entry = live.index(current), current.number
            others |= {it.number: VersionStanding(entry, "outdated") for it in live[:at]}
            others |= {it.number: VersionStanding(entry, "upcoming") for it in live[at + 1 :]}
    return others
