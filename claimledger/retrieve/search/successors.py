"""The "versions" route: puts a passage of the version in force before those of other versions.

It runs on the ranked passages as they are read, so only the sources that are found cost anything.
"""

from collections.abc import Hashable, Iterable, Iterator

from claimledger.retrieve.search.items import ItemMaker, Piece
from claimledger.retrieve.search.matches import Matches
from claimledger.retrieve.search.ranking import Ranking
from claimledger.retrieve.search.standings import SearchContext


def in_force_first(
    pieces: Iterable[Piece],
    context: SearchContext,
    maker: ItemMaker,
    ranking: Ranking,
    matches: Matches,
) -> Iterator[Piece]:
    """The pieces, each of another version after its successor, which is raised to its score.

    One that the version in force has word for word, but cuts differently, would only repeat what
    is shown, and is left out.
    """
    versions, given = context.versions, dict[int, Piece]()
    # Each passage's successor, and whether it is unchanged. A hundred versions may have the same
    # passage, and only one of them need be aligned with the version in force.
    fates: dict[Hashable, tuple[int | None, bool]] = {}
    for piece in pieces:
        spot = piece.spot
        if spot.claim or not versions.is_other(spot.entry):
            if spot.claim or given.setdefault(spot.ordinal, piece) is piece:
                yield piece
            continue
        passage = piece.source.scope, piece.source.name, piece.citation.quote
        if passage not in fates:
            label = versions.label(spot.entry, *context.index.span(spot.ordinal))
            fates[passage] = versions.successor(spot.ordinal, matches), label is None
        after, is_kept = fates[passage]
        if after is not None and after not in given and context.allowed[after]:
            for successor in maker.pieces([ranking.raised(after, spot.score)]):
                given[after] = successor
                yield successor
        shown = None if after is None else given.get(after)
        if not (shown and is_kept) or shown.citation.quote == piece.citation.quote:
            yield piece
