"""Runs the search routes in order, and combines their scores."""

from collections.abc import Callable, Collection, Iterator, Mapping
from heapq import merge
from typing import Any, NamedTuple

import numpy as np

from claimledger.ledger.textindex.features import FIRST
from claimledger.ledger.textindex.reader import Numbers, is_among
from claimledger.model.claims import CitedClaim
from claimledger.results.evidence import Route
from claimledger.retrieve.search.abstention import bears_on
from claimledger.retrieve.search.question import Question
from claimledger.retrieve.search.routes import conversation, dense, names, recency, temporal
from claimledger.retrieve.search.routes.bundles import ClaimTable
from claimledger.retrieve.search.routes.chains import Chains, Found
from claimledger.retrieve.search.routes.hops import Hops
from claimledger.retrieve.search.scores import SCALE, Scores
from claimledger.retrieve.search.standings import SearchContext
from claimledger.retrieve.search.weights import Weights

# In percent. A passage whose claim the question asks for gains the first, of the claim's score. A
# passage that is not the best of its source loses the second, of its own score.
_CLAIM_BONUS = 25
_SAME_SOURCE = 50
# The least share of the question, in thousandths, that finds a claim by its predicate alone.
_BY_PREDICATE = 250
_FEWEST_SLOTS = 20
_MOST_LOOKALIKES = 200


class Spot(NamedTuple):
    """A scored search hit: the passage at `ordinal`, or else a `claim` that has no passage."""

    score: int
    time: int
    entry: int
    routes: dict[Route, int]
    ordinal: int = -1
    claim: CitedClaim | None = None


class Options(NamedTuple):
    limit: int
    without: frozenset[str]
    # The model and the question's vector, for the dense route.
    dense: Mapping[str, Any] | None
    half_life: object = None


class Ranking:
    """The scores of one search. Making it runs every route that is not left out."""

    def __init__(self, context: SearchContext, question: Question, options: Options) -> None:
        self._context, self._question, self._options = context, question, options
        self.scores = scores = Scores(context.index, context.allowed)
        self.unembedded = 0
        self._has_claims = False
        self._unquoted: Iterator[Spot] | None = None
        self._is_near = False
        index, query, matches = context.index, question.query, question.matches
        speakers, windows = question.speakers, question.windows
        now = context.viewpoint.valid_at
        half_life = None if "age" in options.without else options.half_life
        self._weights = Weights(index, now, half_life, options.without)
        is_of_now = not (query.asks_of_former or windows or context.viewpoint.valid_at_given)
        prefers_new = is_of_now and "recency" not in options.without
        routes: dict[Route, Callable[[], object]] = {
            "words": lambda: scores.add("words", matches.scores()),
            "neighbours": lambda: conversation.add_neighbours(scores, index, matches),
            "dense": self._add_dense,
            "thread": lambda: conversation.favour_threads(scores, index, matches),
            "time": lambda: temporal.favour_times(scores, index, query, windows),
            "speaker": lambda: conversation.favour_speakers(scores, index, query, speakers),
            "preferences": lambda: conversation.favour_preferences(scores, index, query),
            "names": lambda: names.favour_names(scores, index, query, matches),
            "recency": lambda: (
                recency.demote_restated(scores, index, matches) if prefers_new else None
            ),
            "hops": lambda: Hops(scores, index, matches, prefers_new).add(),
            "claims": self._add_claims,
        }
        for route, run in routes.items():
            if route not in options.without:
                run()
        self._weights.apply(scores)
        if "variety" not in options.without:
            self._vary()

    @property
    def bears_on_it(self) -> bool:
        """Whether the ledger has anything on the question. If not, the search abstains."""
        if self._is_near:
            return True
        index = self._context.index
        return bears_on(self._question, index, self.scores, has_claims=self._has_claims)

    @property
    def has_found(self) -> bool:
        return bool(self._unquoted or self.scores.total.any())

    def newest(self) -> Iterator[Spot]:
        """Every passage that the filters allow, newest first, for when none has a score."""
        return map(self._spot, self.scores.ordered(np.flatnonzero(self.scores.allowed)).tolist())

    def spots(self) -> Iterator[Spot]:
        """What was found, best first. A tie goes to the newest source, by time and then entry."""

        def rank(spot: Spot) -> tuple[int, int, int]:
            return -spot.score, -spot.time, -spot.entry

        passages = self._passages()
        return merge(passages, self._unquoted, key=rank) if self._unquoted else passages

    def lookalikes(self, shown: Collection[int], seen: Collection[int]) -> list[Spot]:
        """Passages not yet `seen` that may be copies of those `shown`, however low they rank."""
        index, words = self._context.index, self.scores.shares.get("words")
        if words is None:
            return []
        columns = (words, index.characters, index.length, index.topic, index.frame)
        own = [at for at in shown if words[at]]
        likely = np.flatnonzero(words >= words[own].min()) if own else np.empty(0, np.int64)
        likely = likely[is_among(words[likely], words[own])]
        if set(likely.tolist()).issubset(seen):
            return []
        looks = zip(*(column[likely].tolist() for column in columns), strict=True)
        look_of = dict(zip(likely.tolist(), looks, strict=True))
        wanted = {look_of[at] for at in own}
        alike = {at for at, look in look_of.items() if look in wanted}
        fresh = self.scores.ordered(np.fromiter(alike.difference(seen), np.int64))
        return self._spots(fresh[:_MOST_LOOKALIKES])

    def raised(self, at: int, score: int) -> Spot:
        """The passage at this ordinal, lifted to `score` by the versions route."""
        spot = self._spot(at)
        if score <= spot.score:
            return spot
        return spot._replace(score=score, routes=spot.routes | {"versions": score - spot.score})

    def _passages(self) -> Iterator[Spot]:
        done, wanted = 0, 2 * self._options.limit + 2
        while len(best := self.scores.best(wanted)) > done:
            yield from self._spots(best[done:])
            done, wanted = len(best), 4 * wanted

    def _spot(self, at: int) -> Spot:
        return self._spots(np.array([at]))[0]

    def _spots(self, ordinals: Numbers) -> list[Spot]:
        scores, index = self.scores, self._context.index
        routes: list[dict[Route, int]] = [{} for _ in range(len(ordinals))]
        for route, shares in scores.shares.items():
            for own, share in zip(routes, shares[ordinals].tolist(), strict=True):
                if share:
                    own[route] = share
        columns = (each[ordinals].tolist() for each in (scores.total, index.time, index.source))
        return list(map(Spot, *columns, routes, ordinals.tolist()))

    def _add_dense(self) -> None:
        if self._options.dense:
            near = dense.nearness(self._context.index, self._options.dense)
            self.unembedded = int(np.count_nonzero(self.scores.allowed & ~near.has_vector))
            self._is_near = dense.add_nearness(self.scores, near)

    def _add_claims(self) -> None:
        context, scores = self._context, self.scores
        matches, entities = self._question.matches, self._question.entities
        if not entities and scores.total.any():
            return
        most = max(2 * self._options.limit, _FEWEST_SLOTS)
        chains = Chains(context, self._question, most)
        found = (
            chains.from_entities(entities) if entities else chains.from_predicates(_BY_PREDICATE)
        )
        if found is None:
            return
        self._has_claims = True
        # A claim that accounts for the whole question scores as the best passage does.
        whole = max(int(scores.total.max(initial=0)), sum(matches.weights.values()))
        is_quoting, own = found.ordinals >= 0, np.zeros_like(found.worths)
        quoted, score = found.ordinals[is_quoting], whole * found.worths // SCALE
        own[is_quoting] = scores.total[quoted]
        totals = (
            np.maximum(np.maximum(own, score), 1) + found.is_asked * score * _CLAIM_BONUS // 100
        )
        totals = _with_timely_first(found, totals, len(chains.tables))
        if len(quoted):
            raised = np.zeros_like(scores.total)
            np.maximum.at(raised, quoted, (totals - own)[is_quoting])
            scores.add("claims", raised)
        if len(quoted) < len(totals):
            bare = Found(*(each[~is_quoting] for each in found))
            self._unquoted = self._ranked(bare, totals[~is_quoting], chains.tables)

    def _ranked(self, found: Found, scores: Numbers, tables: list[ClaimTable]) -> Iterator[Spot]:
        """Claims that quote no passage, best first."""
        shares: dict[Route, Numbers] = {"claims": scores}
        shares |= self._weights.of_claims(found.entries, found.times, scores)
        totals = np.sum(list(shares.values()), axis=0)
        for at in np.lexsort((found.entries, found.times, totals))[::-1]:
            claim = tables[found.tables[at]].claims[found.rows[at]]
            routes = {route: int(each[at]) for route, each in shares.items() if each[at]}
            yield Spot(int(totals[at]), int(found.times[at]), claim.entry, routes, claim=claim)

    def _vary(self) -> None:
        """Lower the score of every passage but the best of its source, for variety."""
        index, total = self._context.index, self.scores.total
        starts = np.flatnonzero(index.flagged(FIRST))
        if len(starts) < index.size:
            # The place is in the low bits, so that of equal passages only the first is the best.
            ranks = total * index.size + np.arange(index.size)[::-1]
            best = np.maximum.reduceat(ranks, starts).repeat(np.diff(starts, append=index.size))
            self.scores.add("variety", -(total * (ranks < best) * _SAME_SOURCE // 100))


def _with_timely_first(found: Found, totals: Numbers, timelines: int) -> Numbers:
    """The totals, raised so that claims true at the time asked about outrank outdated ones.

    Only claims of one timeline are compared. It applies however many of the question's words an
    outdated value's passage has.
    """
    outdated = np.zeros(timelines, np.int64)
    np.maximum.at(outdated, found.tables, totals * (1 - found.is_timely))
    raised: Numbers = np.maximum(totals, (outdated[found.tables] + 1) * found.is_timely)
    return raised
