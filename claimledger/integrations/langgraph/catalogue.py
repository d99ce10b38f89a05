"""The items under one namespace, in order, kept so that a search handles only what is new."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from itertools import compress, count
from operator import attrgetter, is_not
from typing import Any

from claimledger import InputError, Source
from claimledger.integrations.langgraph import matching, records
from claimledger.integrations.langgraph.records import Namespace, Record

_MOST_FILTERS = 16
# With more new items than this, it is quicker to sort them all again.
_MOST_FOLLOWED = 100

_Created = tuple[int, str]


class Selection:
    """Some records, in the order of their first put, with those of a namespace together.

    They are those that pass the filter `wanted`.
    """

    def __init__(self, in_order: list[Record], wanted: Mapping[str, Any] | None = None) -> None:
        self.records, self.wanted = in_order, wanted

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each record, by its name."""
        return dict(zip(map(attrgetter("name"), self.records), count()))

    @cached_property
    def threads(self) -> set[str]:
        """The threads in which the records' words are logged."""
        return set(map(records.prefix_of, set(map(attrgetter("namespace"), self.records))))

    def changed(
        self, gone: Iterable[Record], fresh: Iterable[Record], rank: Callable[[Record], Any]
    ) -> "Selection":
        """The selection without some records, and with others. Its order is by `rank`."""
        listed = self.records.copy()
        for record in gone:
            if matching.passes(record.value, self.wanted):
                del listed[listed.index(record, bisect_left(listed, rank(record), key=rank))]
        for record in fresh:
            if matching.passes(record.value, self.wanted):
                insort(listed, record, key=rank)
        return Selection(listed, self.wanted)


class Catalogue:
    """The items in some `sources`. Of those with one key, that of the given scope hides the rest.

    A ledger lists a source as the same object for as long as it is unchanged, so what an `earlier`
    catalogue decoded from that object still holds. Threads share one, so nothing in it is altered.
    """

    def __init__(
        self, sources: Sequence[Source], scope: str | None, earlier: "Catalogue | None" = None
    ) -> None:
        self.sources = sources
        self._decoded: dict[int, Record | None] = earlier._decoded.copy() if earlier else {}
        gone, fresh = self._decode(earlier.sources if earlier else ())
        self._filtered: dict[str, Selection] = {}
        if not (earlier and self._follow(earlier, gone, fresh)):
            self._arrange(scope)

    def passing(self, wanted: Mapping[str, Any] | None) -> Selection:
        """The items whose values pass a filter."""
        if not wanted:
            return self.all
        key, kept = repr(wanted), self._filtered
        if key not in kept:
            if len(kept) >= _MOST_FILTERS:
                kept = self._filtered = {}
            passed = [it for it in self.all.records if matching.passes(it.value, wanted)]
            kept[key] = Selection(passed, deepcopy(wanted))
        return kept[key]

    def _decode(self, before: Sequence[Source]) -> tuple[list[Record], list[Record]]:
        """Bring `_decoded` up to date, and return the records that went and those that came."""
        differing = compress(count(), map(is_not, before, self.sources))
        start = next(differing, min(len(before), len(self.sources)))
        old, new = _by_id(before[start:]), _by_id(self.sources[start:])
        gone = [self._decoded.pop(key) for key in old.keys() - new.keys()]
        fresh = {key: records.decoded(new[key]) for key in new.keys() - old.keys()}
        self._decoded |= fresh
        return list(filter(None, gone)), list(filter(None, fresh.values()))

    def _arrange(self, scope: str | None) -> None:
        """Put all the records in order."""
        own: dict[str, Record] = {}
        others: dict[str, Record] = {}
        for source in self.sources:
            if record := self._decoded[id(source)]:
                (own if source.scope == scope else others)[record.name] = record
        shown = others | own
        # The names of the records, unless one of them hides another.
        self._names: set[str] | None = set(shown)
        if len(shown) < sum(map(bool, self._decoded.values())):
            self._names = None
        # When the first item of each namespace was put.
        self._begun: dict[Namespace, _Created] = {}
        for record in sorted(shown.values(), key=attrgetter("created")):
            self._begun.setdefault(record.namespace, record.created)
        self.all = Selection(sorted(shown.values(), key=self._rank))

    def _follow(self, earlier: "Catalogue", gone: list[Record], fresh: list[Record]) -> bool:
        """Take over an earlier order, unless an item is hidden or a namespace changes its place."""
        if earlier._names is None or len(fresh) > _MOST_FOLLOWED:
            return False
        kept = earlier._names.difference(it.name for it in gone)
        self._names = kept.union(it.name for it in fresh)
        self._begun = earlier._begun.copy()
        for record in sorted(fresh, key=attrgetter("created")):
            if self._begun.setdefault(record.namespace, record.created) > record.created:
                return False
        deleted = set(map(self._rank, gone)).difference(map(self._rank, fresh))
        if len(self._names) < len(kept) + len(fresh) or any(it[0] == it[-1] for it in deleted):
            return False
        self.all = earlier.all.changed(gone, fresh, self._rank)
        for key, selection in earlier._filtered.copy().items():
            with suppress(InputError):  # a fault in a filter is for whoever gives it again
                self._filtered[key] = selection.changed(gone, fresh, self._rank)
        return True

    def _rank(self, record: Record) -> tuple[_Created, Namespace, _Created]:
        return self._begun[record.namespace], record.namespace, record.created


def _by_id(sources: Sequence[Source]) -> dict[int, Source]:
    return dict(zip(map(id, sources), sources, strict=True))
