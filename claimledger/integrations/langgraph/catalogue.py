"""The items under one namespace, in order, kept so that a search decodes only what is new."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter
from typing import Any

from claimledger import Source
from claimledger.integrations.langgraph import matching, records
from claimledger.integrations.langgraph.records import Namespace, Record

_MOST_FILTERS = 16


class Selection:
    """Some records, in the order of their first put, with those of a namespace together."""

    def __init__(self, in_order: list[Record]) -> None:
        self.records = in_order

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each record, by its name."""
        return dict(zip(map(attrgetter("name"), self.records), count()))

    @cached_property
    def threads(self) -> set[str]:
        """The threads in which the records' words are logged."""
        return set(map(records.prefix_of, set(map(attrgetter("namespace"), self.records))))


class Catalogue:
    """The items in some `sources`. Of those with one key, that of the given scope hides the rest.

    A ledger lists a source as the same object for as long as it is unchanged, so what an `earlier`
    catalogue decoded from that object still holds. Threads share one, so nothing in it is altered.
    """

    def __init__(
        self, sources: Sequence[Source], scope: str | None, earlier: "Catalogue | None" = None
    ) -> None:
        self.sources = sources
        known = earlier._decoded if earlier else {}
        self._decoded: dict[int, Record | None] = {
            key: known[key] if key in known else records.decoded(source)
            for key, source in zip(map(id, sources), sources, strict=True)
        }
        own: dict[str, Record] = {}
        others: dict[str, Record] = {}
        for source, record in zip(sources, self._decoded.values(), strict=True):
            if record:
                (own if source.scope == scope else others)[record.name] = record
        by_namespace: dict[Namespace, list[Record]] = {}
        for record in sorted((others | own).values(), key=attrgetter("created")):
            by_namespace.setdefault(record.namespace, []).append(record)
        self.all = Selection(list(chain.from_iterable(by_namespace.values())))
        self._filtered: dict[str, Selection] = {}

    def passing(self, wanted: Mapping[str, Any] | None) -> Selection:
        """The items whose values pass a filter."""
        if not wanted:
            return self.all
        key, kept = repr(wanted), self._filtered
        if key not in kept:
            if len(kept) >= _MOST_FILTERS:
                kept = self._filtered = {}
            kept[key] = Selection(
                [it for it in self.all.records if matching.passes(it.value, wanted)]
            )
        return kept[key]
