"""Finds the entries that repeat something of what an erasure takes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.pieces import Logged
from claimledger.ledger.tables.scopes import members_of
from claimledger.ledger.tables.traces import SUMMARY, Trace, Traced, of_entry, traced, traced_in

# A receipt's trace of a source's label, and the source's own.
_LABELS = {"shown speaker": "speaker", "shown thread": "thread"}


class Repeats:
    """The traces of the entries that go: `add` them, and then `find` who else has one.

    Only an entry whose writer could see the original repeats it. In any other it is a coincidence,
    and to blank that would tell one scope what another held.
    """

    def __init__(self, prefix: Prefix) -> None:
        self._prefix = prefix
        # For each trace, by audience, the entries that it stands for.
        self._originals: dict[Trace, dict[int, set[int]]] = defaultdict(dict)
        self._unsought: set[tuple[Trace, int]] = set()
        self._members = cache(lambda scope: frozenset(members_of(prefix, scope)))
        self._is_in_use = cache(self._has_other_source)

    def add(self, trace: Trace, original: Logged) -> None:
        originals = self._originals[trace]
        if original.audience not in originals:
            originals[original.audience] = set()
            self._unsought.add((trace, original.audience))
        originals[original.audience].add(original.number)

    def find(self) -> set[int]:
        """The entries with a trace that was added since the last call. Add every source first."""
        rare, found = set(), []
        for trace, audience in self._unsought:
            if trace == SUMMARY or trace.kind in _LABELS:
                found += self._find_common(trace, audience)
            else:
                rare.add(trace)
        self._unsought = set()
        found += traced(self._prefix, rare)
        return {it.number for it in found if any(self._seen(it.trace, it.audience))}

    def originals(self, traces: Iterable[Trace], audience: int) -> set[int]:
        """Those of the entries that go which an entry of this audience repeats by these traces."""
        return {n for trace in traces for numbers in self._seen(trace, audience) for n in numbers}

    def summed_up(self, audience: int) -> set[int]:
        """Those of the entries that go which a summary for this audience could draw on."""
        return set().union(*self._seen(SUMMARY, audience))

    def _seen(self, trace: Trace, audience: int) -> Iterable[set[int]]:
        originals = self._originals.get(trace)
        if not originals or (trace.kind in _LABELS and self._is_in_use(trace, audience)):
            return ()
        if trace.kind == "empty scope":  # its reader asked for that scope by name
            return originals.values()
        return (
            numbers
            for scope, numbers in originals.items()
            if not (scope and audience) or self._members(scope) <= self._members(audience)
        )

    def _find_common(self, trace: Trace, scope: int) -> list[Traced]:
        """Look for a trace that any scope may have, only where the original could be seen."""
        if trace != SUMMARY and self._has_other_source(trace, scope, sees_all=False):
            return []
        joints = [it.audience for it in traced(self._prefix, [of_entry(scope)])] if scope else []
        audiences = {scope, *joints}
        if trace == SUMMARY or not self._is_in_use(trace, 0):
            audiences.add(0)
        after = min(self._originals[trace][scope]) if trace == SUMMARY else 0
        return traced_in(self._prefix, trace, audiences if scope else None, after=after)

    def _has_other_source(self, shown: Trace, audience: int, sees_all: bool = True) -> bool:
        """Whether a source that stays, and that this audience sees, has a speaker or a thread.

        The audience 0 is the unrestricted ledger or, without `sees_all`, just the shared entries.
        """
        seen = {0, *self._members(audience)} if audience else None if sees_all else {0}
        originals = self._originals[shown]
        scopes = originals.keys() if seen is None else seen.intersection(originals)
        going = {number for scope in scopes for number in originals[scope]}
        label = Trace(_LABELS[shown.kind], shown.text)
        found = traced_in(self._prefix, label, seen, most=len(going) + 1)
        return any(it.number not in going for it in found)
