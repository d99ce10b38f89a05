"""Turns ranked search hits into cited items, with their claims, rivals and labels."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple, get_args

from msgspec.structs import replace

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.textindex.lookups import Details, details_of
from claimledger.ledger.textindex.terms import words
from claimledger.model.claims import CitedClaim
from claimledger.model.sources import Source
from claimledger.results import Citation, FrozenMap, Item, ViewedClaim
from claimledger.results.doubts import ItemDiscrepancy
from claimledger.results.evidence import Label, Repeat
from claimledger.results.prompt import is_model
from claimledger.retrieve.search.matches import Matches
from claimledger.retrieve.search.ranking import Spot
from claimledger.retrieve.search.standings import SearchContext

_IMPORTED = attrgetter("imported")
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[A-Z])(?<!\b[DM][rs])[.!?]+[\"”’)]*(?=\s)|[。！？]|$)", re.M)


class Piece(NamedTuple):
    """A search hit (`Spot`) with its citation, source and claims loaded."""

    spot: Spot
    citation: Citation
    source: Source
    trust: int
    imported: bool
    claims: tuple[CitedClaim, ...]

    @property
    def time(self) -> str | None:
        return self.source.time.text if self.source.time else None

    @property
    def voice(self) -> Hashable:
        """A key that two pieces must share before one can count as a repeat of the other.

        The same words are another statement from another speaker, or under another title. And
        a speaker's name, such as "user", may be another's in another scope.
        """
        said = [
            (c.subject, c.predicate, c.value, c.negated, bool(c.retraction)) for c in self.claims
        ]
        source = self.source
        scope = source.scope if source.speaker or source.thread else None
        return source.speaker, scope, source.title, source.origin, frozenset(said)


class _Sides(NamedTuple):
    """An item's `own` claims, the `rivals` that it shows, and how many more it has `omitted`."""

    own: tuple[ViewedClaim, ...]
    rivals: tuple[ViewedClaim, ...]
    omitted: int
    is_contested: bool


_NO_SIDES = _Sides((), (), 0, False)


class ItemMaker:
    """Loads the text and claims of search hits (`pieces`), and builds public items (`item`)."""

    def __init__(self, context: SearchContext) -> None:
        self._context = context
        self._sources: dict[int, Source] = {}
        self._details: dict[int, Details] = {}
        self._claims: dict[int, list[CitedClaim]] = defaultdict(list)

    def pieces(self, spots: Sequence[Spot]) -> list[Piece]:
        """Load the text and claims of each spot.

        A passage that has claims is dropped if the search's valid time rules out all of them.
        """
        context, index = self._context, self._context.index
        numbers = {spot.entry for spot in spots if not spot.claim}
        quoted = {it.claim.source_entry for it in spots if it.claim and it.claim.span}
        self._details |= details_of(context.memo, (numbers | quoted) - self._details.keys())
        for number, body in index.bodies(numbers - self._sources.keys()).items():
            self._sources[number] = context.memo.pure(_source, number, body)
            for claim in self._details[number].claims:
                self._claims[context.passage_of(claim)].append(claim)
        if context.viewpoint.valid_at_given:
            context.load([SlotKey.of(c) for spot in spots for c in self._claims[spot.ordinal]])
        details = ((number, self._details[number]) for number in numbers | quoted)
        context.versions.load({number: it.name for number, it in details if it.has_versions})
        made = []
        for spot in spots:
            if bare := spot.claim:
                party = Source(bare.citation.source, origin=bare.origin, scope=bare.citation.scope)
                made.append(Piece(spot, bare.citation, party, bare.trust, False, (bare,)))
                continue
            found = self._claims[spot.ordinal]
            # The words of a retracted claim are still in the passage, so say that it is retracted.
            own = tuple(claim for claim in found if claim.retraction or context.admits(claim))
            if own or not found:
                source, known = self._sources[spot.entry], self._details[spot.entry]
                citation = _cite(source, known.id, *index.span(spot.ordinal))
                made.append(Piece(spot, citation, source, known.trust, known.imported, own))
        return made

    def prepare(self, pieces: Sequence[Piece]) -> None:
        """Load the timelines of the pieces' claims in one batch, ahead of calls to `item`."""
        self._context.load([SlotKey.of(claim) for piece in pieces for claim in piece.claims])

    def item(
        self, piece: Piece, repeats: Sequence[Piece], discrepancies: Sequence[ItemDiscrepancy] = ()
    ) -> Item:
        """The piece as callers get it. Its `number` and `tokens` are still to be set.

        Of its passage's `discrepancies`, it keeps those that are within its own words.
        """
        spot, label, cited = piece.spot, self._version(piece), piece.citation
        routes = FrozenMap(spot.routes.items())
        if piece.claims or repeats or label or discrepancies:
            whole = self._item(piece, repeats, discrepancies, label)
        else:
            key = spot.entry, cited.start, cited.end, piece.trust
            whole = self._context.memo.pure(ItemMaker._plain, key, self, piece)
        return replace(whole, score=spot.score, routes=routes)

    @staticmethod
    def _plain(_key: Hashable, maker: "ItemMaker", piece: Piece) -> Item:
        """The item of a passage that has nothing but its text, which is kept between searches."""
        return maker._item(piece, (), (), None)

    def _item(
        self,
        piece: Piece,
        repeats: Sequence[Piece],
        discrepancies: Sequence[ItemDiscrepancy],
        label: str | None,
    ) -> Item:
        source, (own, rivals, omitted, is_contested) = piece.source, self._sides(piece.claims)
        claims = own + rivals
        if discrepancies:
            cited = piece.citation
            discrepancies = [it for it in discrepancies if _overlap(it.sides[0].citation, cited)]
        return Item(
            number=0,
            citation=piece.citation,
            claims=claims,
            contested=is_contested,
            rivals=tuple([rival.id for rival in rivals]),
            labels=_labels(own, source.origin, is_contested, label),
            duplicates=tuple([Repeat(each.citation, each.time) for each in repeats]),
            title=source.title,
            speaker=source.speaker,
            thread=source.thread,
            time=piece.time,
            origin=source.origin,
            kind=source.kind,
            trust=piece.trust,
            score=0,
            routes=FrozenMap(),
            tokens=0,
            imported=piece.imported or any(map(_IMPORTED, (*repeats, *claims))),
            discrepancies=tuple(discrepancies),
            omitted_rivals=omitted,
        )

    def _sides(self, claims: Sequence[CitedClaim]) -> _Sides:
        if not claims:
            return _NO_SIDES
        context, own = self._context, {claim.entry: claim for claim in claims}
        opposing: set[int] = set()
        shown: dict[int, CitedClaim] = {}
        for every, some in map(context.rivals, claims):
            opposing.update(every)
            shown |= {rival.entry: rival for rival in some if rival.entry not in own}
        ours, theirs = (
            tuple(context.reading_of(claim).viewed(claim) for claim in side.values())
            for side in (own, shown)
        )
        return _Sides(ours, theirs, len(opposing.difference(own, shown)), bool(opposing))

    def _version(self, piece: Piece) -> str | None:
        """The piece's label, if the version of its source that is in force lacks its words."""
        spot, start, end = piece.spot, piece.citation.start, piece.citation.end
        entry = spot.claim.source_entry if spot.claim else spot.entry
        if start is None or end is None:
            return None
        return self._context.versions.label(entry, start, end)


def narrowed(piece: Piece, matches: Matches) -> Piece | None:
    """The piece cut down to the sentence that best matches the question, with its claims.

    None if it has only one sentence, or none with a word of the question.
    """
    whole = piece.citation
    sentences = list(_SENTENCE.finditer(whole.quote or ""))
    if len(sentences) < 2 or whole.start is None:
        return None
    best = max(sentences, key=lambda sentence: matches.worth(words(sentence[0])))
    if not matches.worth(words(best[0])):
        return None
    start, end = whole.start + best.start(), whole.start + best.end()
    inside = (c for c in piece.claims if c.span and c.span[0] < end and start < c.span[1])
    return piece._replace(
        citation=_cite(piece.source, whole.source_id, start, end), claims=tuple(inside)
    )


def _source(_entry: int, body: SourceBody) -> Source:
    return body.source()


def _overlap(one: Citation, other: Citation) -> bool:
    return (one.start or 0) < (other.end or 0) and (other.start or 0) < (one.end or 0)


def _cite(source: Source, source_id: str, start: int, end: int) -> Citation:
    quote = (source.text or "")[start:end]
    return Citation(
        source.name, source_id, start, end, quote, page=source.page_at(start), scope=source.scope
    )


def _labels(
    own: Sequence[ViewedClaim], origin: str, is_contested: bool, of_version: str | None
) -> tuple[Label, ...]:
    """An item's labels, such as "contested" or "model-made", from its claims and its source.

    A label applies if any one claim of the item earns it; each claim's `state` says which.
    """
    if not (own or of_version or is_model(origin)):
        return ()
    earned: set[str] = {claim.state for claim in own}
    live = {claim.modality for claim in own if claim.retraction is None}
    earned |= {"ended" if modality == "past" else modality for modality in live}
    earned |= {"contested"} if is_contested else set()
    earned |= {"model-made"} if is_model(origin) else set()
    earned |= {of_version} if of_version else set()
    return tuple(label for label in get_args(Label) if label in earned)
