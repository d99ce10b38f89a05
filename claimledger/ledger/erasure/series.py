"""From which valid time a series of snapshots says the same without those that have expired."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.holdings import Holding
from claimledger.algebra.relations import agree, are_rivals
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.slots import read_slots
from claimledger.ledger.tables.sources import live_versions
from claimledger.model.claims import CitedClaim, source_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER, Interval, Time, decode_time

# Each slot has a cell of every snapshot that is kept.
_SLOTS_AT_ONCE = 100


class Outlasting(NamedTuple):
    """A claim that stays, the valid time from which it is unaffected, and the live cells `lost`."""

    claim: int
    until: int
    lost: Collection[int]


class ExpiredSnapshots:
    """The snapshots among some entries of one audience, where their series has a later one left.

    From that one's day on, each of their cells has ended or has been given again.
    """

    def __init__(self, prefix: Prefix, going: Collection[Logged]) -> None:
        self._prefix = prefix
        self._sources: set[int] = set()
        self._scope: str | None = None
        # By `source_key`, the days that are left, and when the first after all that go has begun.
        self._days: dict[str, list[Time]] = {}
        self._next: dict[str, int] = {}
        series = defaultdict(set)
        for entry in going:
            if isinstance(entry.body, SourceBody) and entry.body.snapshot:
                series[entry.audience, entry.body.name].add(entry.number)
                self._scope = entry.body.scope
        for (audience, name), numbers in series.items():
            versions = live_versions(prefix.section(audience), name)
            days = {it.number: decode_time(it.snapshot) for it in versions if it.snapshot}
            lost = [days.pop(number).earliest for number in numbers.intersection(days)]
            left = sorted(set(days.values()), key=lambda day: (day.earliest, day.end))
            later = (day.latest for day in left if day.earliest > max(lost))
            if (start := next(later, None) if lost else ALWAYS) is not None:
                key = source_key(name, self._scope)
                self._days[key], self._next[key] = left, start
                self._sources |= numbers

    def has(self, entry: Logged) -> bool:
        """Whether an entry is one of these snapshots, or a claim of one."""
        number = entry.body.source if isinstance(entry.body, ClaimBody) else entry.number
        return number in self._sources

    def outlasting(self, claims: Collection[int]) -> Iterator[Outlasting]:
        """How each of these claims outlasts the snapshots. A rival of a lost cell never does."""
        for batch in batched(sorted(slots_by(self._prefix, "number", claims)), _SLOTS_AT_ONCE):
            for slot in dict.fromkeys(read_slots(self._prefix, batch).values()):
                for whole in slot.timelines:
                    found = self._in_timeline(whole, slot.predicate)
                    yield from (it for it in found if it.claim in claims)

    def _in_timeline(self, whole: Timeline, predicate: Predicate) -> Iterator[Outlasting]:
        # A claim's mark must not tell those who see it of any scope that they do not see.
        for scope in {claim.citation.scope for claim in whole.claims}:
            visible = (None, self._scope, scope)
            seen = [it for it in whole.claims if it.citation.scope in visible]
            before = whole
            if len(seen) < len(whole.claims):
                before = Timeline(whole.entity, seen, predicate, whole.version, whole.snapshots)
            left = [it for it in seen if not self._goes(it)]
            days = defaultdict(list, {**(whole.snapshots or {}), **self._days})
            after = Timeline(whole.entity, left, predicate, whole.version, days)
            theirs = [it for _, held in whole.outsiders for it in held if self._goes(it.claim)]
            involved = {it.source_key for it in (*seen, *(each.claim for each in theirs))}
            until = max(self._next.get(key, ALWAYS) for key in involved)
            if before.predicate != after.predicate or _said(before, until) != _said(after, until):
                until = FOREVER
            lost = [it for it in before.holdings if self._goes(it.claim)]
            rivals = set(_rivals(before, lost, theirs))
            cells = [it.entry for it in seen if self._goes(it) and not it.retraction]
            for claim in left:
                if claim.citation.scope == scope:
                    yield Outlasting(
                        claim.entry, FOREVER if claim.entry in rivals else until, cells
                    )

    def _goes(self, claim: CitedClaim) -> bool:
        return claim.source_entry in self._sources


def _said(timeline: Timeline, start: int) -> set[object]:
    """Who says what, and for when, from an instant on. A series is one voice."""
    rest = Interval(start, FOREVER)
    return {
        (voice, it.negated, it.value.key, it.value.text, possible, _shared(it.certain, rest))
        for it in timeline.holdings
        if (possible := _shared(it.possible, rest))
        for voice in [it.claim.source_key if it.claim.in_snapshot else it.claim.entry]
    }


def _rivals(
    timeline: Timeline, lost: Sequence[Holding], theirs: Sequence[Holding]
) -> Iterator[int]:
    """The claims that at some time stood against a lost cell: their subject's, or another's."""
    for held in timeline.holdings:
        opposed = [it for it in lost if are_rivals(held, it, timeline.predicate)]
        opposed += [it for it in theirs if agree(held, it)]
        if any(_shared(held.possible, it.possible) for it in opposed):
            yield held.claim.entry


def _shared(one: Interval, other: Interval) -> Interval | None:
    start, end = max(one.start, other.start), min(one.end, other.end)
    return Interval(start, end) if start < end else None
