"""What is in a corpus: its communities, each described by quotation and within a budget."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import live_claims_of
from claimledger.ledger.tables.definitions import read_rules
from claimledger.model.checks import LARGEST_BUDGET, check_whole
from claimledger.results import Citation, Conflict, ViewedClaim
from claimledger.results.surveys import Community, Overview
from claimledger.retrieve.graph.base import GraphRead
from claimledger.retrieve.graph.communities import Group
from claimledger.retrieve.graph.network import Network, Passage, Topic

_BYTES_PER_TOKEN = 4
_ENTITIES, _TERMS, _QUOTES, _PARTS = 6, 6, 3, 4

_Quote = Conflict | ViewedClaim | Citation


@dataclass
class _Draft:
    """A community whose description is being written. `offers` are what it could quote next."""

    group: Group
    entities: tuple[str, ...]
    terms: tuple[str, ...]
    offers: Iterator[_Quote]
    quotes: list[_Quote] = field(default_factory=list)
    parts: list["_Draft"] = field(default_factory=list)

    def finished(self) -> Community:
        group = self.group
        times = group.times()
        return Community(
            size=len(group.entities),
            sources=_sources(group),
            entities=self.entities,
            terms=self.terms,
            earliest=times[0] if times else None,
            latest=times[-1] if times else None,
            open_conflicts=len(group.conflicts()),
            conflicts=tuple(each for each in self.quotes if isinstance(each, Conflict)),
            claims=tuple(each for each in self.quotes if isinstance(each, ViewedClaim)),
            passages=tuple(each for each in self.quotes if isinstance(each, Citation)),
            parts=tuple(part.finished() for part in self.parts),
        )


def overview(
    reader: Reader, topic: object, depth: object, limit: object, budget: object
) -> Overview:
    read, about = GraphRead(reader), Topic(topic)
    levels, most = check_whole(depth, "depth", 1, 5), check_whole(limit, "limit", 1)
    writer = _Writer(
        read, None if budget is None else check_whole(budget, "budget", 1, LARGEST_BUDGET)
    )
    network = Network(read, about)
    whole = Group(network, network.nodes, network.passages)
    found = whole.parts()
    top = writer.outline(read.cut_to(most, found))
    writer.fill(top, levels)
    claims = (claim for edge in whole.edges for spell in edge.spells for claim in spell.claims)
    return Overview(
        topic=about.text,
        sources=_sources(whole),
        entities=len(network.spellings),
        found=len(found),
        tokens=writer.spent,
        communities=tuple(draft.finished() for draft in top),
        **read.frame([*claims, *(passage.text for passage in network.passages)]),
    )


def _sources(group: Group) -> int:
    cited = {c.source_entry for edge in group.edges for s in edge.spells for c in s.claims}
    return len(cited | {passage.text.number for passage in group.passages})


class _Writer:
    """Describes communities within a budget, breadth first: all are named before any is quoted."""

    def __init__(self, read: GraphRead, budget: int | None) -> None:
        self._read, self._budget = read, budget
        self._rules = read_rules(read.prefix)
        self.spent = 0

    def outline(self, groups: Sequence[Group]) -> list[_Draft]:
        drafts = []
        for group in groups:
            draft = _Draft(
                group, group.central(_ENTITIES), group.terms(_TERMS), self._offers(group)
            )
            if not self._affords(*draft.entities, *draft.terms):
                break
            drafts.append(draft)
        return drafts

    def fill(self, top: list[_Draft], levels: int) -> None:
        self._quote(top)
        level, below = top, []
        for _ in range(levels - 1):
            waiting = [(draft, self._read.cut_to(_PARTS, draft.group.parts())) for draft in level]
            for rank in range(_PARTS):
                for draft, parts in waiting:
                    if len(draft.parts) == rank:
                        draft.parts += self.outline(parts[rank : rank + 1])
            level = [part for draft in level for part in draft.parts]
            below += level
        for drafts in [top] * (_QUOTES - 1) + [below]:
            self._quote(drafts)

    def _quote(self, drafts: list[_Draft]) -> None:
        for draft in drafts:
            if (offer := next(draft.offers, None)) and self._affords(*_words_of(offer)):
                draft.quotes.append(offer)

    def _offers(self, group: Group) -> Iterator[_Quote]:
        read, reader = self._read, self._read.reader
        claims = group.best_claims(read.within, self._rules)
        yield from map(read.presenter.viewed, claims[:1])
        for line, timed in group.conflicts()[: _QUOTES - 1]:
            yield reader.presenter.conflict(reader.reading(line), timed)
        yield from map(read.presenter.viewed, claims[1:])
        passages = group.best_passages(_QUOTES, besides={claim.source_entry for claim in claims})
        for passage in islice(filter(self._is_uncontested, passages), 1):
            yield passage.text.opening(passage.start, passage.end)

    def _is_uncontested(self, passage: Passage) -> bool:
        """Whether no claim of the passage is in a conflict.

        A quoted passage is shown without rivals, so a contested one would mislead.
        """
        own = {
            claim.entry: SlotKey.of(claim)
            for claim in live_claims_of(self._read.prefix, [passage.text.number])
            if claim.span and claim.span[0] < passage.end and passage.start < claim.span[1]
        }
        with suppress(Exhausted):
            conflicts = (c for line in self._read.graph.load(own.values()) for c in line.conflicts)
            return not any(claim.entry in own for c in conflicts for claim in c.conflict.claims)
        return False

    def _affords(self, *texts: str | None) -> bool:
        cost = -(-len(" ".join(filter(None, texts)).encode()) // _BYTES_PER_TOKEN)
        if self._budget is not None and self.spent + cost > self._budget:
            self._read.bounds.cuts.add("budget")
            return False
        self.spent += cost
        return True


def _words_of(quote: _Quote) -> list[str | None]:
    if isinstance(quote, Conflict):
        claims = (*(claim for side in quote.values for claim in side.claims), *quote.possible)
        return [text for claim in claims for text in _words_of(claim)]
    if isinstance(quote, ViewedClaim):
        return [quote.subject, quote.predicate, quote.value, *_words_of(quote.citation)]
    return [quote.source, quote.quote]
