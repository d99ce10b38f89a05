"""Under a sampled predicate each claim is a reading. This says whose it is, and of what moment.

This decides stored bytes: change it only as `model.formats` says. That includes the word lists.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from claimledger import lazy
from claimledger.algebra.relations import agree, are_rivals
from claimledger.model.characters import sparing_newer
from claimledger.model.claims import CitedClaim, source_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import MONTHS, Time, format_instant

# The qualifier in which a claim drawn from a tool's result has the name of the tool.
TOOL = "tool"

_MONTH = f"(?:{'|'.join(MONTHS)})"
_YEAR, _MM, _DD = "(?:19|20)[0-9]{2}", "(?:0?[1-9]|1[0-2])", "(?:0?[1-9]|[12][0-9]|3[01])"
_DAY = f"{_DD}(?:st|nd|rd|th)?"
_CLOCK = "(?: t)?(?: [0-9]{2}(?: ?[0-9]{2}){1,2}(?: [0-9]{3,6})?(?: z| 00 00)?| t [0-9]{2})?"
_ISSUES = """statement stmt report export extract snapshot reading update version rev revision v
    run batch issue day week wk w month""".split()
# These read a name whose words are parted by single spaces. Whole dates go first, or the 12 of
# "branch 12 2024 03 01" would be taken for a month.
_ISO_DATE = lazy.pattern(
    rf"(?<![^ ]){_YEAR}(?: (?:{_MM}|{_MONTH}) {_DD}|[01][0-9][0-3][0-9](?:[0-9]{{4,6}})?)"
    rf"{_CLOCK}(?![^ ])"
)
_DATE = lazy.pattern(
    rf"(?<![^ ])(?:{_DD} {_DD} {_YEAR}|(?:[0-3][0-9]){{2}}{_YEAR}|(?:[0-3][0-9] ){{2}}[0-9]{{2}})"
    rf"{_CLOCK}(?![^ ])"
)
_PERIOD = lazy.pattern(
    rf"""(?<![^ ])(?:
        (?:{_DAY}[ ]{_MONTH} | {_MONTH}(?:[ ]{_DAY})?)(?:[ ](?:{_YEAR}|[0-9]{{2}}))?
        | {_YEAR}[ ]?(?:0[1-9]|1[0-2]) | (?:0[1-9]|1[0-2])[ ]{_YEAR} | (?:fy[ ])?{_YEAR}
        | 0[1-9][ ][0-3][0-9] | q[ ][1-4] | h[ ][12] | (?:mon|tues|wednes|thurs|fri|satur|sun)day
        | mon | tue | wed | thu | fri
    )(?![^ ])""",
    re.VERBOSE,
)
_COUNTER = lazy.pattern(rf"(?<![^ ])({'|'.join(_ISSUES)})(?: no)? [0-9]{{1,4}}(?![^ ])")
_COPY = lazy.pattern(r" ?\([0-9]{1,3}\)(?=\.[a-z0-9]{1,5}\Z|\Z)")
_WORDS = lazy.pattern(r"[0-9]+(?:st|nd|rd|th)(?![a-z])|[0-9]+|[^\x00-@\[-`{-\x7f]+")


@lru_cache(maxsize=4096)
def series_of(source: str) -> str:
    """A source's name without what changes from issue to issue: its dates, and all after a "#".

    Any other number stays, since "sensor-1" and "sensor-2" are two voices, unless it follows a word
    such as "statement".
    """
    name = _COPY.sub("", sparing_newer(str.casefold, source.partition("#")[0] or source))
    name = " ".join(_WORDS.findall(name))
    for pattern in (_ISO_DATE, _DATE, _PERIOD):
        name = " ".join(pattern.sub("", name).split())
    return _COUNTER.sub(r"\1", name)


def voice_of(claim: CitedClaim) -> tuple[str, str]:
    """Who took a reading: its speaker, or else the tool or the series of sources that gave it."""
    if claim.speaker:
        return "speaker", " ".join(sparing_newer(str.casefold, claim.speaker).split())
    if claim.origin == "tool" and TOOL in claim.qualifiers:
        return "tool", claim.qualifiers[TOOL]
    return "series", source_key(series_of(claim.citation.source), claim.citation.scope)


def sighted(claim: CitedClaim) -> CitedClaim:
    """The claim as a reading: if it has no dates, it was seen when its source's time began."""
    if claim.valid_from or claim.valid_to or claim.seen_at or claim.source_time is None:
        return claim
    instant = claim.source_time
    return replace(claim, seen_at=Time(format_instant(instant), "instant", instant, instant))


class Readings:
    """The readings of one timeline, by voice and in order of their moments."""

    def __init__(self, claims: Sequence[CitedClaim], predicate: Predicate) -> None:
        self._predicate = predicate
        self._voices: dict[object, list[tuple[Time, CitedClaim]]] = defaultdict(list)
        for claim in claims:
            if moment := claim.seen_at or claim.valid_from:
                self._voices[voice_of(claim)].append((moment, claim))
        for taken in self._voices.values():
            taken.sort(key=_earliest)

    def after(self, claim: CitedClaim, moment: Time) -> Iterator[tuple[Time, CitedClaim]]:
        """The next readings of the claim's voice that can end it, each with its moment.

        There are several only if their moments overlap.
        """
        taken, horizon = self._voices[voice_of(claim)], None
        first = bisect_left(taken, max(moment.latest, moment.earliest + 1), key=_earliest)
        for index in range(first, len(taken)):
            later, other = taken[index]
            if horizon is not None and later.earliest > horizon:
                return
            # A denial says nothing of any other value.
            if other.trust >= claim.trust and (
                not other.negated
                or agree(claim, other)
                or are_rivals(claim, other, self._predicate)
            ):
                horizon = later.latest if horizon is None else min(horizon, later.latest)
                yield later, other


def _earliest(taken: tuple[Time, CitedClaim]) -> int:
    return taken[0].earliest
