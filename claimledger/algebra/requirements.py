"""Whether an answer is good enough to act on."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from msgspec.structs import replace

from claimledger.algebra.answers import Reading
from claimledger.algebra.conflicts import HeldValue
from claimledger.errors import InputError, RefusedError
from claimledger.model.checks import check_flag, check_whole, shown
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.time import DAY, SECOND, format_instant
from claimledger.results import Answer, Requisition
from claimledger.results.wording import likely_one

# Every requisition is logged, so it must not grow with the number of times that a value changed.
_MOST_PAST = 5
_AGE = re.compile(r"(\d{1,15}) ?(s|h|d|w|y|hours?|days?|weeks?|years?)")
_UNITS = {"s": SECOND, "h": DAY // 24, "d": DAY, "w": 7 * DAY, "y": 365 * DAY}
_WHY_NOT = {
    "unknown": "nothing holds",
    "ambiguous": "the name fits several entities",
    "contested": "its sources disagree",
    "uncertain": "no claim makes it certain",
    "refuted": "only a denial holds",
}


class _Backing(NamedTuple):
    """A claim's support for a value. `age` is the gap between `confirmed_at` and the valid time."""

    value: str
    trust: int
    confirmed_at: int
    age: int


class Requirement:
    """The checks of `require`: that an answer has one value, trusted and fresh enough.

    If `strict`, it may have no unread passage either. `written_at` gives when a claim was really
    written, which can be before it is recorded.
    """

    def __init__(
        self,
        max_age: object,
        min_trust: object,
        strict: object,
        written_at: Callable[[CitedClaim], int],
    ) -> None:
        self._is_strict = check_flag(strict, "strict")
        self._written_at = written_at
        self._max_age = None if max_age is None else read_age(max_age)
        self._min_trust = 0 if min_trust is None else check_whole(min_trust, "min_trust", 0, 100)

    def requisition(self, answer: Answer, readings: Sequence[Reading]) -> Requisition:
        """The value or the refusal, with the answer less all but the last of its past."""
        past = answer.superseded[-_MOST_PAST:]
        brief, omitted = replace(answer, superseded=past), len(answer.superseded) - len(past)
        try:
            return Requisition(self._value_of(answer, readings), None, None, brief, omitted=omitted)
        except RefusedError as refusal:
            return Requisition(None, refusal.cause, str(refusal), brief, omitted=omitted)

    def _value_of(self, answer: Answer, readings: Sequence[Reading]) -> str:
        """The one value that may be acted on. Raises `RefusedError`, with the cause, if none may.

        A policy's preference does not settle a conflict here; only a ruling does.
        """

        def refuse(cause: str, detail: str) -> NoReturn:
            place = f"{answer.subject}, {answer.predicate}"
            raise RefusedError(f"{place} is {cause}: {detail}", cause, answer)

        if answer.status in _WHY_NOT:
            pending = (ruling.entry for each in answer.conflicts for ruling in each.pending)
            awaited = "".join(f", and ruling {entry} awaits approval" for entry in pending)
            refuse(answer.status, _WHY_NOT[answer.status] + awaited + _advice_on_names(answer))
        if answer.truncated:
            refuse("truncated", "inference was cut short, so a rival may have been missed")
        if answer.erased:
            refuse("erased", "a claim that bore on it has been erased")
        [reading] = readings
        left = [h for h in reading.standing.values if not h.negated and not reading.has_lost(h)]
        if not left:
            refuse("refuted", "a ruling went against it")
        if not all(held.certain for held in left):
            refuse("uncertain", _WHY_NOT["uncertain"])
        version = reading.timeline.version
        if any(
            c.negated or name_key(c.value, version) != name_key(left[0].value.text, version)
            for c in answer.unattributed
        ):
            refuse(
                "ambiguous", "a claim that may be about this entity or a namesake says otherwise"
            )
        if not all(one.value.is_compatible(other.value) for one in left for other in left):
            refuse("plural", f"it has {len(left)} values; `get` lists them")
        # Among values that agree within a tolerance, a ruling's winner is the one.
        winners = [
            conflict.winner.key for conflict in reading.standing.conflicts if conflict.winner
        ]
        backing = _backing([held for held in left if held.key in winners] or left, reading)
        trusted = [(held, claim) for held, claim in backing if claim.trust >= self._min_trust]
        if not trusted:
            best = max(claim.trust for _, claim in backing)
            refuse("untrusted", f"its best source has trust {best}, below {self._min_trust}")
        dated = [
            _Backing(held.value.text, claim.trust, when, abs(reading.instant - when))
            for held, claim in trusted
            for when in [self._confirmed_at(claim)]
        ]
        fresh = [it for it in dated if self._max_age is None or it.age <= self._max_age]
        if not fresh:
            nearest = min(dated, key=lambda it: it.age).confirmed_at
            refuse("stale", f"it was last confirmed at {format_instant(nearest)}")
        if self._is_strict and answer.unread:
            source = shown(answer.unread[0].citation.source)
            advice = "confirm the value again, or dismiss the passage"
            refuse("unread", f"a later passage, in {source}, may change it; {advice}")
        return max(fresh, key=lambda it: (it.trust, -it.age)).value

    def _confirmed_at(self, claim: CitedClaim) -> int:
        when = confirmed_at(claim)
        is_by_stamp = self._max_age is not None and when == claim.recorded_at
        return self._written_at(claim) if is_by_stamp else when


def _advice_on_names(answer: Answer) -> str:
    """The end of a refusal whose rivals are likely to be one entity, or else nothing."""
    links = [link for conflict in answer.conflicts for link in conflict.likely_links]
    if not links:
        return ""
    commands = " && ".join(link.command for link in links)
    return f", but {', and '.join(map(likely_one, links))}; if so, run: {commands}"


def _backing(values: list[HeldValue], reading: Reading) -> list[tuple[HeldValue, CitedClaim]]:
    """Pair each value with the claims that vouch for it: those certain of exactly that value."""
    return [
        (held, claim)
        for held in values
        for claim in held.claims
        if claim.value.key == held.value.key and reading.is_certain(claim)
    ]


def confirmed_at(claim: CitedClaim) -> int:
    """When the claim was last known to be true.

    That is its `seen_at`, or else its source's time, or else when it was recorded.
    """
    if claim.seen_at:
        return claim.seen_at.earliest
    return claim.recorded_at if claim.source_time is None else claim.source_time


def is_age(given: object) -> bool:
    return isinstance(given, str) and bool(_AGE.fullmatch(given.strip()))


def read_age(given: object) -> int:
    """An age such as "90d", in microseconds."""
    if isinstance(given, str) and (found := _AGE.fullmatch(given.strip())):
        return int(found[1]) * _UNITS[found[2][0]]
    raise InputError(f"max_age is {shown(given)}; give a timedelta, or write 12h, 90d, 6w or 1y")
