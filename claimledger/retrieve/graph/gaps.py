"""What to go and check in a ledger, and the counts of what it holds."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import starmap
from typing import Any, NamedTuple, get_args

from claimledger.algebra.answers import Reading
from claimledger.algebra.requirements import confirmed_at, read_age
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.voices import voices_of
from claimledger.ledger.read.entities import read_directory
from claimledger.ledger.read.graph import corpus, index
from claimledger.ledger.read.graph.confirmations import doubtful_facts
from claimledger.ledger.read.graph.open_conflicts import OpenConflict, oldest_of, open_conflicts
from claimledger.ledger.read.graph.plain_slots import Unstored, read_unstored
from claimledger.ledger.read.graph.reader import InferringReader
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.ledger.tables.rectangles import status_counts
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.model.checks import check_choice, check_whole
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.time import local_date
from claimledger.results import Conflict, FrozenMap, ViewedClaim
from claimledger.results.surveys import Gap, GapKind, Gaps, Stats
from claimledger.results.wording import minute
from claimledger.retrieve.duplicates import proposals
from claimledger.retrieve.graph.base import GraphRead
from claimledger.retrieve.graph.shares import Holdings
from claimledger.retrieve.graph.undefined import worth_defining

_KINDS: tuple[GapKind, ...] = get_args(GapKind)


class _Doubt(NamedTuple):
    """A fact that is stale or weak. The least `rank` is the most pressing."""

    rank: int
    reason: str
    reading: Reading
    claims: Sequence[CitedClaim]


class _Bar(NamedTuple):
    """What a fact must meet: a confirmation since `oldest` and, if it has one voice, this trust."""

    oldest: int
    min_trust: int

    def is_stale(self, last: int, predicate: Predicate, has_end: bool) -> bool:
        # Age tells nothing of a fact that cannot change, of geography, or of a stated end.
        return last < self.oldest and not (predicate.timeless or predicate.containment or has_end)


def gaps(
    reader: Reader,
    kind: object,
    max_age: object,
    min_trust: object,
    limit: object,
    skip_kinds: Sequence[str] = (),
) -> Gaps:
    """What is worth checking, of one kind or of each.

    A source of one of `skip_kinds` is no gap for giving no claim. Older receipts lack that
    argument, so its default must skip nothing for them to replay.
    """
    kinds = _KINDS if kind is None else (check_choice(kind, "kind", _KINDS),)
    if kind is None and reader.prefix.version == FIRST:  # whose answers must not change
        kinds = tuple(each for each in kinds if each not in ("undefined", "shares"))
    finder = _Finder(GraphRead(reader), check_whole(limit, "limit", 1))
    oldest = reader.viewpoint.valid_at - read_age(max_age)
    least_trust = check_whole(min_trust, "min_trust", 0, 100)
    if "stale" in kinds or "weak" in kinds:
        finder.weigh(_Bar(oldest, least_trust))
    finders: dict[GapKind, Callable[[], list[Gap]]] = {
        "conflict": finder.conflicts,
        "stale": lambda: finder.doubts("stale"),
        "weak": lambda: finder.doubts("weak"),
        "duplicate": finder.duplicates,
        "no_claim": lambda: finder.unclaimed(skip_kinds),
        "undefined": finder.undefined,
        "shares": finder.shares,
    }
    items = tuple(gap for each in kinds for gap in finders[each]())
    frame = finder.read.frame(finder.shown, timed=True)
    return Gaps(FrozenMap(finder.counts.items()), items, **frame)


class _Finder:
    def __init__(self, read: GraphRead, limit: int) -> None:
        self.read, self._reader, self._limit = read, read.reader, limit
        self.counts: dict[str, int] = {}
        self.shown: list[Any] = []
        self._doubts: dict[GapKind, list[_Doubt]] = {"stale": [], "weak": []}
        self._doubted: Counter[GapKind] = Counter()

    @cached_property
    def _unstored(self) -> Unstored:
        return read_unstored(self._reader.prefix, self._reader.viewpoint.valid_at)

    def _first(self, kind: GapKind, found: Sequence[Any]) -> tuple[Any, ...]:
        self.counts[kind] = len(found)
        return self.read.cut_to(self._limit, found)

    def conflicts(self) -> list[Gap]:
        reader = self._reader
        if isinstance(reader, InferringReader):
            found = [each for each in reader.conflicts(Selection()) if each.status == "contested"]
            total = len(found)
        else:
            listed = open_conflicts(reader, self._unstored.others)
            contested = [each for each in listed if not each.is_decided]
            found, total = self._oldest(contested), len(contested)
        oldest = self._first("conflict", sorted(found, key=lambda each: each.opened_position))
        self.counts["conflict"] = total
        self.shown += oldest
        return [Gap("conflict", _open_since(each), conflict=each) for each in oldest]

    def _oldest(self, listed: list[OpenConflict]) -> list[Conflict]:
        """Enough of these conflicts to include the oldest, and to show if there are more."""
        reader = self._reader
        keys = {it.key for it in oldest_of(reader, listed, self._limit + 1)}
        beside = [it for it in listed if it.key in keys]
        opened = {it.id: it.opened or reader.presenter.opening(it.key, it.id)[0] for it in beside}
        found = reader.timed_conflicts(Selection(), sorted(keys))
        wanted = (it for it in found if it[1].id in opened)
        oldest = nsmallest(self._limit + 1, wanted, key=lambda it: opened[it[1].id])
        return list(starmap(reader.presenter.conflict, oldest))

    def weigh(self, bar: _Bar) -> None:
        """Note the facts that are stale or weak. Contested ones are among the conflicts instead."""
        for reading, claims in self._uncontested(self._count_lone(bar)):
            last, voices = max(map(confirmed_at, claims)), voices_of(claims)
            if bar.is_stale(last, reading.timeline.predicate, any(it.valid_to for it in claims)):
                reason = f"last confirmed on {local_date(last, self._reader.viewpoint.zone)}"
                self._note("stale", _Doubt(last, reason, reading, claims))
            if len(voices) == 1 and (trust := max(voices.values())) < bar.min_trust:
                self._note("weak", _Doubt(trust, f"one voice, with trust {trust}", reading, claims))

    def _count_lone(self, bar: _Bar) -> list[SlotKey]:
        """Count the doubts that can be told with no slot loaded, and return the slots left to load.

        Those include the slots of the most pressing, which are to be shown.
        """
        reader, left = self._reader, set()
        ranked: dict[GapKind, list[tuple[int, SlotKey]]] = {"stale": [], "weak": []}
        facts = doubtful_facts(reader.prefix, reader.viewpoint.valid_at, self._unstored, *bar)
        for key, fact in facts:
            if fact is None:
                left.add(key)
                continue
            if bar.is_stale(fact.confirmed_at, fact.predicate, fact.has_end):
                ranked["stale"].append((fact.confirmed_at, key))
            if fact.trust < bar.min_trust:
                ranked["weak"].append((fact.trust, key))
        left.update(key for each in ranked.values() for _, key in nsmallest(self._limit + 1, each))
        for kind, found in ranked.items():
            self._doubted[kind] += sum(key not in left for _, key in found)
        return sorted(left)

    def _uncontested(self, keys: list[SlotKey]) -> Iterator[tuple[Reading, Sequence[CitedClaim]]]:
        reader = self._reader
        for reading in map(reader.reading, Selection().timelines(reader.prefix, keys)):
            for held in reading.standing.values:
                if all(reading.state(claim) in ("current", "possible") for claim in held.claims):
                    yield reading, held.claims

    def _note(self, kind: GapKind, doubt: _Doubt) -> None:
        """Count a stale or weak fact, and keep it if it is among the most pressing.

        Few are kept, so that memory does not grow with the ledger.
        """
        self._doubted[kind] += 1
        insort(self._doubts[kind], doubt, key=lambda each: each.rank)
        del self._doubts[kind][self._limit + 1 :]

    def doubts(self, kind: GapKind) -> list[Gap]:
        found = []
        for doubt in self._first(kind, self._doubts[kind]):
            claims: list[ViewedClaim] = doubt.reading.all_viewed(doubt.claims)
            self.shown += claims
            found.append(Gap(kind, doubt.reason, tuple(claims)))
        self.counts[kind] = self._doubted[kind]
        return found

    def duplicates(self) -> list[Gap]:
        best = self._first("duplicate", proposals(self._reader.prefix))
        self.shown += best
        return [Gap("duplicate", each.reason, proposal=each) for each in best]

    def unclaimed(self, skip_kinds: Sequence[str]) -> list[Gap]:
        prefix, found = self._reader.prefix, []
        # No index has a source's kind, so each is read. Only the ids are kept, to bound memory.
        texts = corpus.read_texts(prefix, corpus.text_ids(prefix, unclaimed=True))
        ids = [(text.number, text.id) for text in texts if text.source.kind not in skip_kinds]
        newest = self._first("no_claim", ids)
        for text in corpus.read_texts(prefix, dict(newest)):
            self.shown.append(text)
            opening = text.opening(*next(passage_spans(text.source.text or "")))
            found.append(Gap("no_claim", "it gave no claim", source=opening))
        return found

    def undefined(self) -> list[Gap]:
        best = self._first("undefined", worth_defining(self._reader))
        self.shown += [claim for gap in best for claim in gap.claims]
        return list(best)

    def shares(self) -> list[Gap]:
        prefix = self._reader.prefix
        holdings = Holdings(self._reader, read_predicates(prefix), index.predicate_counts(prefix))
        greatest = self._first("shares", holdings.over_the_whole(Selection()))
        self.shown += [claim for gap in greatest for claim in gap.claims]
        return list(greatest)


def _open_since(conflict: Conflict) -> str:
    since = f"open since {minute(conflict.opened_at)}"
    if conflict.pending:
        return f"{since}, with a ruling that awaits approval"
    return f"{since}, with {'a ruling that has lapsed' if conflict.lapsed else 'no ruling'}"


def stats(reader: Reader) -> Stats:
    prefix, valid_at = reader.prefix, reader.viewpoint.valid_at
    held, others = read_unstored(prefix, valid_at)
    statuses = ((SlotKey(it.subject_key, it.predicate), it.status) for it in held)
    predicates, directory = index.predicate_counts(prefix), read_directory(prefix)
    decided = Counter(conflict.is_decided for conflict in open_conflicts(reader, others))
    return Stats(
        sources=corpus.count_sources(prefix),
        sources_without_claims=len(corpus.text_ids(prefix, unclaimed=True)),
        claims=sum(predicates.values()),
        retracted_claims=corpus.count_retracted(prefix),
        entities=len(directory.names),
        open_conflicts=decided[False],
        decided_conflicts=decided[True],
        facts=FrozenMap(status_counts(prefix, valid_at, others, statuses).items()),
        predicates=FrozenMap(predicates.items()),
        **GraphRead(reader).frame([directory], timed=True),
    )
