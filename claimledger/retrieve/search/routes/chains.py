"""The "claims" route: finds claims about the entities a question names, and chains of them.

A claim is worth the share of the question's words that its chain accounts for, by their weights.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from claimledger.algebra.answers import Reading
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.textindex.lookups import newest_slots
from claimledger.ledger.textindex.reader import Numbers
from claimledger.ledger.textindex.terms import words
from claimledger.model.time import Interval
from claimledger.retrieve.search.entities import Words, with_aliases
from claimledger.retrieve.search.matches import heads
from claimledger.retrieve.search.question import Question
from claimledger.retrieve.search.readings import KeptReading
from claimledger.retrieve.search.routes.bundles import ClaimTable, Rows, parted
from claimledger.retrieve.search.standings import SearchContext

_joined = itertools.chain.from_iterable

_LONGEST_CHAIN = 4
_CHAINS_FOLLOWED = 5
_SLOTS_SEEN = 20
# No more claims than this are quicker to score than to bundle.
_FEW_CLAIMS = 16
# The percentage of its worth that a claim keeps if the question did not ask for it, if the named
# entity is its value and not its subject, if it does not hold at the time asked about, and for each
# link before it in a chain.
_UNASKED = 60
_BACKWARDS = 90
_UNTIMELY = 50
_PER_LINK = 95
_HOLDING = ("current", "contested", "upheld", "possible")


class Found(NamedTuple):
    """The claims that the route found, in order of entry, as parallel arrays.

    `ordinals` has -1 for one that quotes no passage. `worths` are in thousandths of the whole
    question. `tables` has the place in `Chains.tables` of the timeline that has each at its `rows`.
    """

    entries: Numbers
    times: Numbers
    ordinals: Numbers
    rows: Numbers
    tables: Numbers
    worths: Numbers
    is_asked: Numbers
    is_timely: Numbers


class _Link(NamedTuple):
    """The claim at `entry`, as a link in a chain. `rows` has it, and any that go with it."""

    entry: int
    rows: list[int]
    table: int
    worth: int
    is_asked: bool
    is_timely: bool


class _Chain(NamedTuple):
    """Claims that lead to the entity `key`, and account for these `words` of the question."""

    key: str
    words: Words
    links: tuple[_Link, ...] = ()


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
        self.tables: list[ClaimTable] = []
        self._read: dict[Reading, tuple[int, Rows]] = {}
        self._noted: list[_Link] = []

    def from_entities(self, named: dict[str, Words]) -> Found | None:
        chains = [_Chain(key, said) for key, said in named.items()]
        for _ in range(_LONGEST_CHAIN):
            further = sorted(
                self._step(chains), key=lambda c: (-c.links[-1].worth, -c.links[-1].entry)
            )
            chains = [chain for chain in further if self._can_grow(chain)][:_CHAINS_FOLLOWED]
            if not chains:
                break
        return self._found(0)

    def from_predicates(self, least: int) -> Found | None:
        """The claims worth the `least` or more, for a question such as "who is the CEO?"."""
        asked = self._predicates.defined
        keys = newest_slots(self._context.memo, "predicate", asked, self._most)
        for reading in self._context.readings(keys):
            table, timely = self._table(reading)
            for row in sorted(_joined(self.tables[table].offered(self._context))):
                self._extend(_Chain("", Words()), table, [row], row in timely, "", 100)
        return self._found(least)

    def _step(self, chains: list[_Chain]) -> Iterator[_Chain]:
        ends = {chain.key: chain for chain in reversed(chains)}
        at = {key: ends[end] for key, end in with_aliases(self._context.memo, ends).items()}
        for reading in self._context.readings(self._slots(at)):
            table, timely = self._table(reading)
            for rows in self._bundles(self.tables[table], timely, at):
                subject, value = self.tables[table].keys[rows[0]]
                for near, far, percent in ((subject, value, 100), (value, subject, _BACKWARDS)):
                    if near in at:
                        longer = self._extend(
                            at[near], table, rows, rows[0] in timely, far, percent
                        )
                        yield from [longer] if longer else []

    def _table(self, reading: KeptReading) -> tuple[int, Rows]:
        """The place of a reading's table in `tables`, and its rows that hold at the time asked."""
        if reading not in self._read:
            table, query = reading.derived(ClaimTable, using=[self._context]), self._query
            times = tuple(window.interval for window in self._windows)
            asked = times, query.asks_of_former, query.asks_when
            self._read[reading] = len(self.tables), reading.derived(_timely, *asked, using=[table])
            self.tables.append(table)
        return self._read[reading]

    def _bundles(self, table: ClaimTable, timely: Rows, at: dict[str, _Chain]) -> list[list[int]]:
        """The rows that the search offers, each alone, or else with others that score as it does.

        Those that a chain may go on from are alone, and so are those that are in one already.
        """
        offered = table.offered(self._context)
        if sum(map(len, offered)) <= _FEW_CLAIMS:
            return [[row] for row in sorted(_joined(offered))]
        linked = [link.entry for each in at.values() for link in each.links]
        entries, alone = table.columns[0], table.named(self._weights.keys(), at)
        alone.update(*(np.flatnonzero(entries == entry).tolist() for entry in linked))
        singles, bundles = list[int](), list[list[int]]()
        for bundle in parted(offered, [alone, timely, *table.having(self._weights)]):
            rows = np.fromiter(bundle, np.int64, len(bundle))
            newest: list[int] = rows[np.argsort(-entries[rows])].tolist()
            count = len(newest) if bundle <= alone else _CHAINS_FOLLOWED
            singles += newest[:count]
            bundles += filter(None, [newest[count:]])
        return [*([row] for row in sorted(singles)), *sorted(bundles)]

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
        self, before: _Chain, place: int, rows: list[int], is_timely: bool, far: str, percent: int
    ) -> _Chain | None:
        """Score the claim at the first of these rows as the chain's next link, and note them all.

        Returns the longer chain, or None if the claim does not fit or the chain cannot go on from
        it.
        """
        table = self.tables[place]
        claim = table.claims[rows[0]]
        asked = self._predicates.words_for(claim.predicate) - before.words
        if before.links and (not asked or any(claim.entry == it.entry for it in before.links)):
            return None
        said = table.words[rows[0]].intersection(self._weights)
        is_spelt_out = (
            not before.links and heads(words(far or claim.value.text)) <= said - before.words
        )
        covered = before.words | asked | said
        is_timely |= is_spelt_out and not (self._windows or self._query.asks_of_former)
        counted = covered | self._dates if is_timely else covered
        if not (asked or is_spelt_out):
            # All of a speaker's turns are about them, so that alone sets none apart.
            counted -= self._aside if claim.span else set()
            percent = percent * _UNASKED // 100
        worth = self._share(counted) * percent * (100 if is_timely else _UNTIMELY) // 10_000
        links = (*before.links, _Link(claim.entry, rows, place, worth, bool(asked), is_timely))
        # The earlier links are the reason to believe the last, so they stand with it.
        for at, link in enumerate(links):
            self._noted.append(link._replace(worth=worth * _PER_LINK**at // 100**at))
        holds = table.reading.state(claim) != "unconfirmed" and not claim.negated
        return _Chain(far, covered, links) if far and is_timely and holds else None

    def _can_grow(self, chain: _Chain) -> bool:
        return not chain.words.issuperset(self._weights)

    def _found(self, least: int) -> Found | None:
        """Each claim that is worth the `least` or more, as it was first noted at its best."""
        if not (noted := [link for link in self._noted if link.worth >= least]):
            return None
        scored = np.array([it[2:] for it in noted], np.int64).repeat(
            [len(it.rows) for it in noted], 0
        )
        rows = np.fromiter(_joined(it.rows for it in noted), np.int64, len(scored))
        firsts = np.array([0, *itertools.accumulate(len(table.claims) for table in self.tables)])
        columns = np.concatenate([table.columns for table in self.tables], axis=1)
        every = np.vstack((columns[:, firsts[scored[:, 0]] + rows], rows, scored.T))
        every = every[:, np.lexsort((-scored[:, 1], every[0]))]
        is_first = np.ones(len(rows), np.bool_)
        is_first[1:] = every[0, 1:] != every[0, :-1]
        return Found(*every[:, is_first])

    def _share(self, covered: Words) -> int:
        weight = sum(self._weights.get(word, 0) for word in covered)
        return 1000 * weight // max(sum(self._weights.values()), 1)


def _timely(
    reading: Reading, times: Sequence[Interval], is_former: bool, asks_when: bool, table: ClaimTable
) -> Rows:
    """The rows of the claims that hold at the `times` asked about, or else as the question asks."""
    if times:
        entries = {
            holding.claim.entry
            for holding in reading.timeline.holdings
            for start, end in times
            if holding.negated == holding.claim.negated
            and max(start, holding.possible.start) < min(end, holding.possible.end)
        }
        return Rows(row for row, claim in enumerate(table.claims) if claim.entry in entries)
    states = list(enumerate(map(reading.state, table.claims)))
    over = {row for row, state in states if state in ("superseded", "ended")}
    over |= {row for row, claim in enumerate(table.claims) if claim.modality == "past"}
    # "Where does her former boss live?" has one link with a past, and one that may have none.
    if is_former and (over or any(it.modality == "past" for it in reading.timeline.claims)):
        return Rows(over)
    holding = {row for row, state in states if state in _HOLDING}
    return Rows(holding | over if asks_when else holding)
