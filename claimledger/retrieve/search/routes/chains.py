"""The "claims" route: finds claims about the entities a question names, and chains of them.

A claim is worth the share of the question's words that its chain accounts for, by their weights.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from claimledger.algebra.answers import Reading
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.textindex.lookups import newest_slots
from claimledger.ledger.textindex.terms import words
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.retrieve.search.entities import Words, with_aliases
from claimledger.retrieve.search.matches import heads
from claimledger.retrieve.search.question import Question
from claimledger.retrieve.search.standings import SearchContext

_LONGEST_CHAIN = 4
_CHAINS_FOLLOWED = 5
_SLOTS_SEEN = 20
# The percentage of its worth that a claim keeps if the question did not ask for it, if the named
# entity is its value and not its subject, if it does not hold at the time asked about, and for each
# link before it in a chain.
_UNASKED = 60
_BACKWARDS = 90
_UNTIMELY = 50
_PER_LINK = 95
_HOLDING = ("current", "contested", "upheld", "possible")


class Found(NamedTuple):
    """A claim that the route found. `worth` is in thousandths of the whole question."""

    claim: CitedClaim
    worth: int
    is_asked: bool
    is_timely: bool
    reading: Reading


class _Chain(NamedTuple):
    """Claims that lead to the entity `key`, and account for these `words` of the question."""

    key: str
    words: Words
    links: tuple[Found, ...] = ()


class Chains:
    """Finds the claims that a question asks for, link by link.

    `most` caps the slots read at each step. Those whose predicates the question asks for come
    first, and then the newest.
    """

    def __init__(self, context: SearchContext, question: Question, most: int) -> None:
        query, matches, windows = question.query, question.matches, question.windows
        self._predicates = question.predicates
        self._context, self._query, self._windows, self._most = context, query, windows, most
        self._weights, self._aside = matches.weights, matches.aside
        self._dates = Words(heads(word for window in windows for word in window.words))
        self._found: dict[int, Found] = {}
        self._timely_in = cache(self._timely)

    def from_entities(self, named: dict[str, Words]) -> list[Found]:
        chains = [_Chain(key, said) for key, said in named.items()]
        for _ in range(_LONGEST_CHAIN):
            further = sorted(
                self._step(chains), key=lambda c: (-c.links[-1].worth, -c.links[-1].claim.entry)
            )
            chains = [chain for chain in further if self._can_grow(chain)][:_CHAINS_FOLLOWED]
            if not chains:
                break
        return list(self._found.values())

    def from_predicates(self) -> list[Found]:
        """The claims for a question that names no entity, such as "who is the CEO?"."""
        asked = self._predicates.defined
        keys = newest_slots(self._context.memo, "predicate", asked, self._most)
        for reading in self._context.readings(keys):
            for claim in filter(self._context.offers, reading.timeline.claims):
                self._extend(_Chain("", Words()), claim, reading, "", 100)
        return list(self._found.values())

    def _step(self, chains: list[_Chain]) -> Iterator[_Chain]:
        ends = {chain.key: chain for chain in reversed(chains)}
        at = {key: ends[end] for key, end in with_aliases(self._context.memo, ends).items()}
        for reading in self._context.readings(self._slots(at)):
            for claim in filter(self._context.offers, reading.timeline.claims):
                subject = name_key(claim.subject.name, claim.version)
                value = (
                    name_key(claim.value.text, claim.version)
                    if claim.value.type == "entity"
                    else ""
                )
                for near, far, percent in ((subject, value, 100), (value, subject, _BACKWARDS)):
                    if near in at and (
                        chain := self._extend(at[near], claim, reading, far, percent)
                    ):
                        yield chain

    def _slots(self, at: dict[str, _Chain]) -> list[SlotKey]:
        memo, asks = self._context.memo, self._predicates.words_for
        defined = self._predicates.defined
        is_first = not any(chain.links for chain in at.values())
        own = newest_slots(memo, "subject_key", at, _SLOTS_SEEN * self._most)
        wanted = newest_slots(memo, "value_key", at, self._most, defined) if defined else ()
        keys = dict.fromkeys((*own, *wanted, *newest_slots(memo, "value_key", at, self._most)))
        unasked = [key for key in keys if is_first and not asks(key.predicate)]
        return [*(key for key in keys if asks(key.predicate)), *unasked][: self._most]

    def _extend(
        self, chain: _Chain, claim: CitedClaim, reading: Reading, far: str, percent: int
    ) -> _Chain | None:
        """Score the claim as the chain's next link, and record it in `_found`.

        Returns the longer chain, or None if the claim does not fit or the chain cannot go on from
        it.
        """
        asked = self._predicates.words_for(claim.predicate) - chain.words
        if chain.links and (not asked or any(claim.entry == f.claim.entry for f in chain.links)):
            return None
        said = heads(words(f"{claim.subject.name} {claim.value.text}")) & self._weights.keys()
        is_spelt_out = (
            not chain.links and heads(words(far or claim.value.text)) <= said - chain.words
        )
        covered = chain.words | asked | said
        is_timely = claim.entry in self._timely_in(reading)
        is_timely |= is_spelt_out and not (self._windows or self._query.asks_of_former)
        counted = covered | self._dates if is_timely else covered
        if not (asked or is_spelt_out):
            # All of a speaker's turns are about them, so that alone sets none apart.
            counted -= self._aside if claim.span else set()
            percent = percent * _UNASKED // 100
        worth = self._share(counted) * percent * (100 if is_timely else _UNTIMELY) // 10_000
        links = (*chain.links, Found(claim, worth, bool(asked), is_timely, reading))
        # The earlier links are the reason to believe the last, so they stand with it.
        for place, link in enumerate(links):
            self._note(link._replace(worth=worth * _PER_LINK**place // 100**place))
        holds = reading.state(claim) != "unconfirmed" and not claim.negated
        return _Chain(far, covered, links) if far and is_timely and holds else None

    def _can_grow(self, chain: _Chain) -> bool:
        return not chain.words.issuperset(self._weights)

    def _note(self, found: Found) -> None:
        known = self._found.get(found.claim.entry)
        if known is None or known.worth < found.worth:
            self._found[found.claim.entry] = found

    def _share(self, covered: Words) -> int:
        weight = sum(self._weights.get(word, 0) for word in covered)
        return 1000 * weight // max(sum(self._weights.values()), 1)

    def _timely(self, reading: Reading) -> set[int]:
        """The entry numbers of the timeline's claims that hold at the time asked about."""
        timeline = reading.timeline
        if self._windows:
            asked = [window.interval for window in self._windows]
            return {
                holding.claim.entry
                for holding in timeline.holdings
                for start, end in asked
                if holding.negated == holding.claim.negated
                and max(start, holding.possible.start) < min(end, holding.possible.end)
            }
        states = {claim.entry: reading.state(claim) for claim in timeline.claims}
        over = {entry for entry, state in states.items() if state in ("superseded", "ended")}
        over |= {claim.entry for claim in timeline.claims if claim.modality == "past"}
        # "Where does her former boss live?" has one link with a past, and one that may have none.
        if over and self._query.asks_of_former:
            return over
        holding = {entry for entry, state in states.items() if state in _HOLDING}
        return holding | over if self._query.asks_when else holding
