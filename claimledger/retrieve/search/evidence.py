"""A search, from its arguments to its evidence."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Any, get_args

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.reader import Index
from claimledger.model.checks import check_budget, check_choice, check_flag, check_whole
from claimledger.model.time import ALWAYS, FOREVER, format_instant
from claimledger.results import Evidence
from claimledger.results.evidence import Route
from claimledger.retrieve import check_query
from claimledger.retrieve.discrepancies.shown import discrepancies_of
from claimledger.retrieve.search.budget import Budget, Counter, PlacedItem, estimate
from claimledger.retrieve.search.filters import Filters, several
from claimledger.retrieve.search.items import ItemMaker, Piece, narrowed
from claimledger.retrieve.search.question import understand
from claimledger.retrieve.search.ranking import Options, Ranking, Spot
from claimledger.retrieve.search.repeats import Group, Groups
from claimledger.retrieve.search.standings import SearchContext
from claimledger.retrieve.search.successors import in_force_first


def search(prefix: Prefix, viewpoint: Viewpoint, *given: Any, **options: Any) -> Evidence:
    """As `search_in`, for a caller that has no other use for the index."""
    return search_in(Index(prefix), viewpoint, *given, **options)


def search_in(
    index: Index,
    viewpoint: Viewpoint,
    query: object,
    limit: object,
    budget: object,
    *,
    count_tokens: Counter = estimate,
    without: object = (),
    dense: Mapping[str, Any] | None = None,
    half_life: object = None,
    abstain: object = True,
    with_discrepancies: bool = True,
    entries: Collection[int] | None = None,
    **filters: object,
) -> Evidence:
    text = check_query(query)
    tokens = check_budget(budget)
    left_out = (
        check_choice(each, "route", get_args(Route)) for each in several(without, "without")
    )
    most = check_whole(limit, "limit", 1, 1_000_000)
    options = Options(most, frozenset(left_out), dense, half_life)
    wanted = Filters(filters, viewpoint.zone, entries)
    context = SearchContext(index, viewpoint, wanted)
    question = understand(context, text, options.without)
    ranking = Ranking(context, question, options)
    maker = ItemMaker(context)
    may_abstain = check_flag(abstain, "abstain")
    is_wanted = not may_abstain or ranking.bears_on_it
    spots = ranking.spots() if may_abstain or ranking.has_found else ranking.newest()
    pieces = _pieces(maker, spots, options.limit + 1)
    if "versions" not in options.without:
        pieces = in_force_first(pieces, context, maker, ranking, question.matches)
    groups = _gather(pieces, index.memo, maker, ranking, options.limit) if is_wanted else []

    searched_for = None if question.query.text == text else question.query.text
    room = Budget(index.memo, tokens, count_tokens, searched_for)
    is_cut = len(groups) > options.limit
    shown = [group.shown() for group in groups[: options.limit]]
    maker.prepare([piece for piece, _ in shown])
    doubts = {}
    if shown and with_discrepancies:
        ordinals = [piece.spot.ordinal for piece, _ in shown]
        doubts = discrepancies_of(
            context.index,
            question.query.text,
            ordinals,
            context.allowed,
            context.versions.others_among,
        )
    for piece, repeats in shown:
        discrepancies = doubts.get(piece.spot.ordinal, ())
        time = piece.spot.time
        when = (FOREVER if time == ALWAYS else time, piece.spot.entry, piece.spot.ordinal)
        if not room.take(PlacedItem(maker.item(piece, repeats, discrepancies), when)):
            is_cut = True
            if sentence := narrowed(piece, question.matches):
                room.take(PlacedItem(maker.item(sentence, (), discrepancies), when))
    items, spent, is_cut = room.close(is_cut)
    return Evidence(
        query=text,
        searched_for=searched_for,
        items=items,
        truncated=is_cut,
        abstained=not groups,
        tokens=spent,
        valid_at=format_instant(viewpoint.valid_at) if viewpoint.valid_at_given else None,
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(item.imported for item in items),
        unembedded=ranking.unembedded,
    )


def _gather(
    pieces: Iterator[Piece], memo: Memo, maker: ItemMaker, ranking: Ranking, limit: int
) -> list[Group]:
    """The best `limit` groups of repeated passages, plus one more if there are more to show."""
    groups, seen = Groups(memo), set()
    for piece in pieces:
        groups.add(piece)
        seen.add(piece.spot.ordinal)
        if len(groups.all) > limit:
            shown = {group.shown()[0].spot.ordinal for group in groups.all[:limit]} - {-1}
            for lookalike in maker.pieces(ranking.lookalikes(shown, seen)):
                groups.add_if_a_copy(lookalike)
            break
    return groups.all


def _pieces(maker: ItemMaker, spots: Iterator[Spot], size: int) -> Iterator[Piece]:
    while batch := list(islice(spots, size)):
        yield from maker.pieces(batch)
        size = min(2 * size, 500)
