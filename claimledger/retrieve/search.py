"""Fuse the routes, and cut the result to its limit and budget."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.checks import check_whole
from claimledger.algebra.time import ALWAYS, format_instant
from claimledger.ledger.index.reading import Index
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.sources import sources_numbered
from claimledger.results import Evidence, Item
from claimledger.retrieve.context import Context
from claimledger.retrieve.entities import claim_scores
from claimledger.retrieve.items import ItemMaker
from claimledger.retrieve.lexical import Spot, lexical_scores
from claimledger.retrieve.query import Query


def search(
    prefix: Prefix, viewpoint: Viewpoint, text: object, limit: int, budget: int | None
) -> Evidence:
    query = Query(text)
    limit = check_whole(limit, "limit", 1, 1_000_000)
    if budget is not None:
        check_whole(budget, "budget", 0)
    best = list(islice(_items(Context(prefix, viewpoint), query), limit + 1))
    items: list[Item] = []
    spent = 0
    for item in best[:limit]:
        # An item goes in whole or not at all, so a claim never loses its rivals to the budget.
        if budget is None or spent + item.tokens <= budget:
            items.append(item)
            spent += item.tokens
    return Evidence(
        query=query.text,
        items=tuple(items),
        truncated=len(items) < len(best),
        tokens=spent,
        valid_at=format_instant(viewpoint.valid_at) if viewpoint.valid_at_given else None,
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(item.imported for item in items),
    )


def _items(context: Context, query: Query) -> Iterator[Item]:
    index = Index(context.prefix)
    maker = ItemMaker(context, index)
    scored = list(claim_scores(context, query))
    best_claim: Counter[Spot] = Counter()
    for spot, (_, score) in zip(maker.spots_of([c for c, _ in scored]), scored, strict=True):
        best_claim[spot] = max(best_claim[spot], score)
    scores = lexical_scores(index, query)
    scores.update(best_claim)
    for score, tied in groupby(scores.most_common(), key=lambda pair: pair[1]):
        for spot in _newest_first(context.prefix, [spot for spot, _ in tied]):
            if item := maker.item(spot, score):
                yield item


def _newest_first(prefix: Prefix, spots: list[Spot]) -> list[Spot]:
    if len(spots) == 1:
        return spots
    sources = sources_numbered(prefix, {spot.source for spot in spots})

    def age(spot: Spot) -> tuple[int, int, int]:
        time = sources[spot.source].time
        return -(ALWAYS if time is None else time), -(spot.claim or spot.source), spot.start

    return sorted(spots, key=age)
