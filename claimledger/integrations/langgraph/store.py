"""The store's operations, as reads and writes of sources."""

import asyncio
import copy
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import date
from itertools import chain, islice
from typing import Any, Self
from weakref import WeakKeyDictionary

from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from claimledger import InputError, Ledger, Source, View
from claimledger.integrations.langgraph import matching, records
from claimledger.integrations.langgraph.catalogue import Catalogue, Selection
from claimledger.integrations.langgraph.records import Namespace, Record

_QUERY_LENGTH = 10_000
_MOST_CATALOGUES = 64
# A thread pool for each event loop. The loop's own executor is not used: batches waiting for the
# writer lock could fill it, and starve the lock's holder.
_pools: WeakKeyDictionary[asyncio.AbstractEventLoop, ThreadPoolExecutor] = WeakKeyDictionary()


class LedgerStore(BaseStore):
    """Its items have this `origin` and `trust`. `fields` are the paths to search, or else all.

    With `receipts`, which a `reference` implies, each get and search logs the items that it gave.

    With a `scope`, it works in `ledger.within(scope, also=also)`. That can be a function, which is
    asked at each operation, so that one compiled graph serves many users.
    """

    def __init__(
        self,
        ledger: Ledger,
        *,
        origin: str = "agent",
        trust: int | None = None,
        fields: Sequence[str] | None = None,
        receipts: bool | None = None,
        reference: str | None = None,
        scope: str | Callable[[], str] | None = None,
        also: Iterable[str] = (),
    ) -> None:
        if isinstance(fields, str):
            raise InputError(f"fields is {fields!r}; give a list of paths")
        if scope is None and also:
            raise InputError("also is for a store that has a scope; give that too")
        self._ledger = ledger
        # Text is passed on as it is, for `within` to refuse.
        self._scope, self._also = scope, also if isinstance(also, str) else list(also)
        if not callable(scope):
            self._for_caller()
        self._origin, self._trust = origin, trust
        self._fields = None if fields is None else list(fields)
        self._is_audited = reference is not None if receipts is None else receipts
        self._reference = reference
        self._position: int | None = None
        # By scope and namespace. The store's copies share it.
        self._catalogues: dict[tuple[str | None, str], Catalogue] = {}

    def as_of(self, known_at: str | date | int) -> Self:
        """The store as it was at a time or position, for reading."""
        past = copy.copy(self)
        past._position = self._ledger.as_of(known_at).position
        return past

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's stores, the reads see none of the puts. Those commit as one."""
        return self._for_caller()._batch(list(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        loop = asyncio.get_running_loop()
        pool = _pools.get(loop) or _pools.setdefault(loop, ThreadPoolExecutor())
        return await loop.run_in_executor(pool, copy_context().run, self.batch, list(ops))

    def _for_caller(self) -> Self:
        """The store, with its ledger restricted to the scope that applies now."""
        if self._scope is None:
            return self
        scope, own = self._scope() if callable(self._scope) else self._scope, copy.copy(self)
        own._ledger = self._ledger.within(scope, also=self._also)
        return own

    def _batch(self, given: list[Op]) -> list[Result]:
        puts = {(tuple(op.namespace), op.key): op for op in given if isinstance(op, PutOp)}
        if puts and self._position is not None:
            raise InputError("the past cannot be changed; write to the store that this came from")
        view = self._ledger.as_of(self._position)
        results = [self._read(view, op) for op in given]
        if puts:
            with self._ledger.transaction():
                for op in puts.values():
                    self._put(op)
        return results

    def _read(self, view: View, op: Op) -> Result:
        match op:
            case GetOp():
                sources = self._audited(view).sources(records.name_of(op.namespace, op.key))
                found = Catalogue(sources.items, self._ledger.scope).all.records
                return found[-1].item() if found else None
            case SearchOp():
                return self._search(view, op)
            case ListNamespacesOp():
                return _namespaces(self._catalogue(view, ()), op)
            case PutOp():
                return None
        raise InputError(f"{type(op).__name__} is no operation of a store")

    def _put(self, op: PutOp) -> None:
        ledger, name = self._ledger, records.name_of(op.namespace, op.key)
        now = ledger.as_of()
        seen = now.sources(name)
        before = [it for it in seen if it.scope == ledger.scope]
        if op.value is None:
            # Another scope's item is given by its ids, and a restricted ledger is refused those.
            for source in [name] if before else [it.source_id for it in seen]:
                ledger.retract(source=source, reason="deleted from the store")
            return
        if op.ttl is not None:
            raise InputError("nothing here expires unlogged; leave out ttl, and see `expire`")
        created = next((it.created for it in _records(before)), (now.position, now.valid_at))
        details: Any = {"time": now.valid_at, "origin": self._origin, "trust": self._trust}
        ledger.ingest(records.encoded(op.value, created), name, replaces=True, **details)
        fields = self._fields if op.index is None else op.index
        if fields is not False and (words := records.words_of(op.value, fields)):
            ledger.ingest(words, name, thread=records.prefix_of(op.namespace), **details)

    def _search(self, view: View, op: SearchOp) -> list[SearchItem]:
        page = _page(op.offset, op.limit)
        catalogue = self._catalogue(view, op.namespace_prefix)
        kept, query = catalogue.passing(op.filter), (op.query or "").strip()[:_QUERY_LENGTH]
        scores = {}
        if query and kept.records and op.limit:
            scores = _scores(view, query, kept, page.stop, is_all=kept is catalogue.all)
        best = sorted(scores, key=lambda name: (-scores[name], kept.places[name]))
        rest = (record for record in kept.records if record.name not in scores)
        ranked = chain((kept.records[kept.places[name]] for name in best), rest)
        shown = list(islice(ranked, page.start, page.stop))
        if shown and self._is_audited:
            self._audited(view).sources(*(record.name for record in shown))
        return [record.hit(scores.get(record.name)) for record in shown]

    def _catalogue(self, view: View, namespace: Namespace) -> Catalogue:
        """The items under a namespace. The ledger is asked each time, so it is never stale."""
        scope, start = self._ledger.scope, records.prefix_of(namespace)
        sources, kept = view.sources(prefix=start).items, self._catalogues.get((scope, start))
        if kept is None or kept.sources is not sources:
            if len(self._catalogues) >= _MOST_CATALOGUES:
                self._catalogues.clear()
            kept = self._catalogues[scope, start] = Catalogue(sources, scope, kept)
        return kept

    def _audited(self, view: View) -> View:
        if not self._is_audited:
            return view
        return self._ledger.as_of(view.position, receipts=True, reference=self._reference)


def _records(sources: Iterable[Source]) -> list[Record]:
    return [record for source in sources if (record := records.decoded(source))]


def _scores(
    view: View, query: str, among: Selection, wanted: int, *, is_all: bool
) -> dict[str, float]:
    """The items that match, each scored from 0 to 1 as a share of the best.

    An item may have many passages, so it asks for more until it has enough items. If it is `among`
    all that their threads have, they need not be named.
    """
    narrowed: Any = {"thread": among.threads} | ({} if is_all else {"source": list(among.places)})
    limit = wanted = min(wanted, len(among.records))
    while True:
        found = view.search(query, limit=limit, budget=None, **narrowed)
        scores: dict[str, float] = {}
        for item in found.items:
            for citation in (item.citation, *(each.citation for each in item.duplicates)):
                scores.setdefault(citation.source, item.score / found.items[0].score)
        if is_all and not scores.keys() <= among.places.keys():  # no store wrote it
            return _scores(view, query, among, wanted, is_all=False)
        if len(scores) >= wanted or not found.truncated:
            return scores
        limit *= 4


def _namespaces(catalogue: Catalogue, op: ListNamespacesOp) -> list[Namespace]:
    found = {record.namespace for record in catalogue.all.records}
    conditions = op.match_conditions or ()
    kept = {it[: op.max_depth] for it in found if all(matching.meets(it, c) for c in conditions)}
    return sorted(kept)[_page(op.offset, op.limit)]


def _page(offset: int, limit: int) -> slice:
    if min(offset, limit) < 0:
        raise InputError(f"limit is {limit} and offset is {offset}; neither may be negative")
    return slice(offset, offset + limit)
