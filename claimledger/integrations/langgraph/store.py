"""The store's operations, as reads and writes of sources."""

import asyncio
import copy
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import date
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

from claimledger import InputError, Ledger, Listing, Source, View
from claimledger.integrations.langgraph import matching, records
from claimledger.integrations.langgraph.records import Namespace, Record

_QUERY_LENGTH = 10_000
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
                found = self._records(
                    self._audited(view).sources(records.name_of(op.namespace, op.key))
                )
                return found[-1].item() if found else None
            case SearchOp():
                return self._search(view, op)
            case ListNamespacesOp():
                return _namespaces(view, op)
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
        kept = _in_order(self._records(view.sources(prefix=records.prefix_of(op.namespace_prefix))))
        kept = [record for record in kept if matching.passes(record.value, op.filter)]
        query = (op.query or "").strip()[:_QUERY_LENGTH]
        scores = _scores(view, query, kept, page.stop) if query and kept and op.limit else {}
        shown = sorted(kept, key=lambda record: -scores.get(record.name, 0))[page]
        if shown and self._is_audited:
            self._audited(view).sources(*(record.name for record in shown))
        return [record.hit(scores.get(record.name)) for record in shown]

    def _records(self, sources: Listing[Source]) -> list[Record]:
        """The items in these sources. Of those with one key, its own scope's hides the rest."""
        own_last = sorted(sources, key=lambda source: source.scope == self._ledger.scope)
        return list({record.name: record for record in _records(own_last)}.values())

    def _audited(self, view: View) -> View:
        if not self._is_audited:
            return view
        return self._ledger.as_of(view.position, receipts=True, reference=self._reference)


def _records(sources: Iterable[Source]) -> list[Record]:
    return [record for source in sources if (record := records.decoded(source))]


def _in_order(found: list[Record]) -> list[Record]:
    """The records in the order of their first put, with those of a namespace together."""
    oldest_first = sorted(found, key=lambda record: record.created)
    places = {it: n for n, it in enumerate(dict.fromkeys(each.namespace for each in oldest_first))}
    return sorted(oldest_first, key=lambda record: places[record.namespace])


def _scores(view: View, query: str, among: list[Record], wanted: int) -> dict[str, float]:
    """The items that match, each scored from 0 to 1 as a share of the best.

    An item may have many passages, so it asks for more until it has enough items.
    """
    names, threads = {it.name for it in among}, {records.prefix_of(it.namespace) for it in among}
    limit = min(wanted, len(among))
    while True:
        found = view.search(query, limit=limit, budget=None, source=names, thread=threads)
        scores: dict[str, float] = {}
        for item in found.items:
            for citation in (item.citation, *(each.citation for each in item.duplicates)):
                scores.setdefault(citation.source, item.score / found.items[0].score)
        if len(scores) >= min(wanted, len(among)) or not found.truncated:
            return scores
        limit *= 4


def _namespaces(view: View, op: ListNamespacesOp) -> list[Namespace]:
    found = {record.namespace for record in _records(view.sources(prefix=records.prefix_of(())))}
    conditions = op.match_conditions or ()
    kept = {it[: op.max_depth] for it in found if all(matching.meets(it, c) for c in conditions)}
    return sorted(kept)[_page(op.offset, op.limit)]


def _page(offset: int, limit: int) -> slice:
    if min(offset, limit) < 0:
        raise InputError(f"limit is {limit} and offset is {offset}; neither may be negative")
    return slice(offset, offset + limit)
