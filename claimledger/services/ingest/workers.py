"""Extracts claims for a write before its lock is taken, on the caller's executor if there is
one.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple, TypeVar

from claimledger import extract
from claimledger.errors import Error, ExtractionError, InputError
from claimledger.extract.extraction import RulesIdentity
from claimledger.extract.pipeline import PackText, Pipeline, SourceExtraction, extract_each
from claimledger.extract.plugins import check_extractors
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.definitions import ExtractorBody, PackBody
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import logged_predicate, packs_in_force
from claimledger.model.checks import shown
from claimledger.model.claims import Draft
from claimledger.model.sources import Source

_Item = TypeVar("_Item")
_Result = tuple[RulesIdentity, list[SourceExtraction | ExtractionError]]


class Size(NamedTuple):
    """The limits at which a group of sources is full."""

    sources: int
    characters: int


# Several sources share a commit, which saves syncs; few enough that other writers get their turn.
COMMIT = Size(100, 200_000)
_TASK = Size(50, 30_000)
# How far an executor may run ahead of the commits: work for many workers, in bounded memory.
_COMMITS_AHEAD = 50
_CHARACTERS_AHEAD = 50_000_000


def grouped(
    items: Iterable[_Item], most: Size, characters_of: Callable[[_Item], int]
) -> Iterator[list[_Item]]:
    """The items in order, in groups that each close on reaching either limit of `most`."""
    group, characters = [], 0
    for item in items:
        group.append(item)
        characters += characters_of(item)
        if len(group) >= most.sources or characters >= most.characters:
            yield group
            group, characters = [], 0
    if group:
        yield group


def length_of(source: Source) -> int:
    return len(source.text or "")


def text_of_pack(body: PackBody) -> PackText:
    return PackText(body.text or "", f"the adopted pack {body.name}")


class BatchExtraction:
    """The extraction of the sources that share a commit.

    With an executor it starts at once. Call `gather` before taking the write lock, and `follow` and
    `drafts` under it. `faults` is as for `Pipeline.drafts`.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        sources: Sequence[Source],
        executor: Executor | None,
        faults: list[str] | None = None,
    ) -> None:
        self._faults = faults
        self.pipeline = pipeline
        self._sources = sources
        self._extractions: dict[str, SourceExtraction | ExtractionError] = {}
        self._tasks: list[tuple[list[Source], Future[_Result]]] = []
        self._is_current = False
        self.characters = sum(map(length_of, sources))
        if executor is not None:
            with _on_executor():
                for group in grouped(sources, _TASK, length_of):
                    self._tasks.append((group, executor.submit(extract_each, pipeline, group)))

    @property
    def is_ready(self) -> bool:
        return all(task.done() for _, task in self._tasks)

    def gather(self) -> None:
        """Wait for the executor's results or, if there is none, extract here."""
        if not self._tasks:
            self._keep(self._sources, *extract_each(self.pipeline, self._sources))
        with _on_executor():
            for sources, task in self._tasks:
                self._keep(sources, *task.result())

    def cancel(self) -> None:
        for _, task in self._tasks:
            task.cancel()

    def follow(self, prefix: Prefix) -> None:
        """Switch to the rule packs that are now in force. Call it under the lock.

        If a pack was adopted or dropped meanwhile, the results are discarded, and `drafts` extracts
        again.
        """
        if self._is_current:
            return
        packs, self._is_current = _packs(prefix), True
        if packs != self.pipeline.packs:
            self.pipeline, self._extractions = self.pipeline._replace(packs=packs), {}

    def drafts(self, prefix: Prefix, source: Source) -> list[Draft]:
        """The claims of one source. It is extracted now if there is no result for it."""
        extraction = self._extractions.get(source.id) or self.pipeline.run(source)
        if isinstance(extraction, ExtractionError):
            raise extraction
        defined = cache(partial(logged_predicate, prefix))
        return self.pipeline.drafts(extraction, source, defined, self._faults)

    @property
    def rules(self) -> ExtractorBody:
        return ExtractorBody(*self.pipeline.identity)

    @property
    def extractors(self) -> list[ExtractorBody]:
        return [ExtractorBody(each.name, version=each.version) for each in self.pipeline.extractors]

    def _keep(
        self,
        sources: Sequence[Source],
        ran: RulesIdentity,
        found: list[SourceExtraction | ExtractionError],
    ) -> None:
        if ran != self.pipeline.identity:
            raise ExtractionError(
                "a worker has other rules or another spaCy than this process; "
                "install the same versions on each, and run this again"
            )
        self._extractions |= zip((source.id for source in sources), found, strict=True)


class ExtractionRunner:
    """Runs a ledger's rules and the caller's extractors on batches, ahead of their commits."""

    def __init__(
        self,
        store: Store,
        extractors: object,
        executor: object = None,
        faults: list[str] | None = None,
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise InputError(f"executor is {shown(executor)}; give a concurrent.futures.Executor")
        self._store, self._executor, self._faults = store, executor, faults
        self._extractors = check_extractors(extractors, reserved=extract.identity().name)

    def pipeline(self, prefix: Prefix) -> Pipeline:
        """The pipeline with the packs that are in force at `prefix`."""
        return Pipeline(self._store.ledger.zone, _packs(prefix), self._extractors)

    def extractions(
        self,
        batches: Iterable[_Item],
        wanted: Callable[[Prefix, _Item], list[Source]],
        bytes_in: Callable[[_Item], int] = lambda _: 0,
    ) -> Generator[tuple[_Item, BatchExtraction], None, None]:
        """Each batch in order, with the extraction of its `wanted` sources. Close it when done.

        `bytes_in` is the size of what else a batch holds in memory while it waits.
        """
        waiting: deque[tuple[_Item, BatchExtraction]] = deque()

        def is_due() -> bool:
            characters = sum(extraction.characters + bytes_in(it) for it, extraction in waiting)
            is_full = len(waiting) > _COMMITS_AHEAD or characters > _CHARACTERS_AHEAD
            return is_full or waiting[0][1].is_ready

        def first() -> tuple[_Item, BatchExtraction]:
            waiting[0][1].gather()
            return waiting.popleft()

        try:
            for batch in batches:
                with self._store.reading() as prefix:
                    pipeline, sources = self.pipeline(prefix), wanted(prefix, batch)
                waiting.append(
                    (batch, BatchExtraction(pipeline, sources, self._executor, self._faults))
                )
                while waiting and is_due():
                    yield first()
            while waiting:
                yield first()
        finally:
            for _, extraction in waiting:
                extraction.cancel()


def _packs(prefix: Prefix) -> tuple[PackText, ...]:
    return tuple(map(text_of_pack, packs_in_force(prefix)))


@contextmanager
def _on_executor() -> Iterator[None]:
    """A block in which a failure of the executor itself becomes an `ExtractionError`."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise ExtractionError(
            f"the executor failed ({type(error).__name__}: {error}); "
            "what was committed stays, so mend that and run this again"
        ) from error
