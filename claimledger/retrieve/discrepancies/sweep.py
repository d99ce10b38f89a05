"""Finds the discrepancies of a whole ledger, in time that is linear in its text.

A sentence is compared only with the few earlier ones that share most of its rarest words, and
an "I have never" with a few of its speaker's.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, combinations

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.sources import live_texts, sources_numbered
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.model.doubts import Place
from claimledger.results.doubts import Discrepancy
from claimledger.retrieve.discrepancies.findings import (
    Finding,
    compare,
    compare_own_words,
    unsettled,
    without_forms,
)
from claimledger.retrieve.discrepancies.headers import Header
from claimledger.retrieve.discrepancies.restatements import Asked
from claimledger.retrieve.discrepancies.sentences import Sentence, are_near, sentences_of
from claimledger.retrieve.discrepancies.subjects import may_share_subject
from claimledger.retrieve.versions.standings import not_in_force

_RAREST = 5
# How many of the latest sentences with a key are candidates, and how many of all are compared.
_LATEST = 12
_COMPARED = 8
_MOST_FOR_A_SENTENCE = 2


def sweep(prefix: Prefix, viewpoint: Viewpoint) -> list[Discrepancy]:
    """The discrepancies at this position, in the order of the log. The earlier side is first."""
    entries, shelf = _in_force(prefix, viewpoint), cache.shelves(prefix).passing(prefix)
    # They depend on the texts alone, so working through them does not repeat the sweep.
    swept, findings, cleared = shelf.get("discrepancies", (None, [], {}))
    if swept != entries:
        comparer = _Comparer(cleared)
        findings = without_forms(list(_findings(_sentences(prefix, entries), comparer)))
        findings.sort(key=lambda it: (it.one.place, it.other.place))
        shelf["discrepancies"] = entries, findings, comparer.cleared
    return [discrepancy for _, discrepancy in unsettled(prefix, findings)]


def _in_force(prefix: Prefix, viewpoint: Viewpoint) -> list[int]:
    """The entries of the live texts, in order, but for versions that are not in force."""
    rows = sources_numbered(prefix, live_texts(prefix))
    names = Counter(row.name for row in rows.values())
    repeated = {entry: row.name for entry, row in sorted(rows.items()) if names[row.name] > 1}
    return sorted(rows.keys() - not_in_force(prefix, viewpoint, repeated).keys())


def _sentences(prefix: Prefix, entries: list[int]) -> list[Sentence]:
    bodies: dict[int, SourceBody] = {}
    for batch in batched(entries, 500):
        bodies |= read_bodies(prefix, batch)
    headers = (Header(entry, bodies[entry]) for entry in sorted(bodies))
    return [
        sentence
        for header in headers
        for span in passage_spans(header.text)
        for sentence in sentences_of(header, *span)
    ]


class _Comparer:
    """Compares sentences, but no two that the `last` sweep found to agree.

    `cleared` has, for each sentence's place, those of the earlier ones that it agrees with.
    """

    def __init__(self, last: Mapping[Place, Sequence[Place]]) -> None:
        self._last = last
        self.cleared: dict[Place, list[Place]] = defaultdict(list)

    def finding(self, earlier: Sentence, later: Sentence) -> Finding | None:
        if not are_near(earlier, later):
            return None
        is_new = earlier.place not in self._last.get(later.place, ())
        if is_new and may_share_subject(earlier, later) and (found := compare(earlier, later)):
            return found
        self.cleared[later.place].append(earlier.place)
        return None


def _findings(sentences: list[Sentence], comparer: _Comparer) -> Iterator[Finding]:
    own_words = _OwnWords()
    for later, alike in zip(sentences, _alike(sentences), strict=True):
        found = chain(
            (comparer.finding(earlier, later) for earlier in alike),
            (compare_own_words(earlier, later, Asked()) for earlier in own_words.denied_by(later)),
        )
        distinct: dict[Sentence, Finding] = {}
        for finding in filter(None, found):
            distinct.setdefault(finding.one, finding)
            if len(distinct) == _MOST_FOR_A_SENTENCE:
                break
        yield from (it for it in distinct.values() if it.other is later)
        own_words.add(later)


def _alike(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    """For each sentence, the earlier ones that share most of its keys, the latest first."""
    # A bound sentence is about what its title names, so one under another title is no candidate.
    free, bound = _Latest(), _Latest()
    # Under one title, even words that the whole ledger uses lead to the right sentence.
    owned: dict[str, _Latest] = defaultdict(_Latest)
    for at, (sentence, keys) in enumerate(zip(sentences, _keys(sentences), strict=True)):
        header, source = sentence.header, sentence.source
        is_bound = header.topic or (header.title and sentence.has_pronoun)
        voted = free.having(keys) + ([] if is_bound else bound.having(keys))
        (bound if is_bound else free).add(keys, at)
        for owner in filter(None, {source.about, header.title or source.speaker}):
            voted += owned[owner].having(keys)
            owned[owner].add(keys, at)
        best = sorted(sorted(set(voted), reverse=True), key=voted.count, reverse=True)
        yield [sentences[earlier] for earlier in best[:_COMPARED]]


def _keys(sentences: list[Sentence]) -> Iterator[list[int]]:
    """For each sentence, a number for each pair of its rarest words that others have too.

    A single word would lead to ever more sentences as the ledger grows, and a pair seldom does.
    """
    counts = Counter(chain.from_iterable(sentence.roots for sentence in sentences))
    shared = sorted((count, root) for root, count in counts.items() if count > 1)
    ranks = {root: rank for rank, (_, root) in enumerate(shared)}
    for sentence in sentences:
        rarest = sorted(ranks[root] for root in sentence.roots if root in ranks)[:_RAREST]
        alone = [~rank for rank in rarest] if len(sentence.roots) <= 2 else []
        yield alone + [first * len(ranks) + second for first, second in combinations(rarest, 2)]


class _Latest(dict[int, tuple[int, ...]]):
    """For each key, the places of the last few sentences that have it."""

    def having(self, keys: list[int]) -> list[int]:
        """Each place, as often as it has one of these keys."""
        return [at for key in keys if key in self for at in self[key]]

    def add(self, keys: list[int], at: int) -> None:
        alone = (at,)
        for key in keys:
            self[key] = alone + self[key][: _LATEST - 1] if key in self else alone


class _OwnWords:
    """The latest sentences in which each person used each word of themselves."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, list[Sentence]] = defaultdict(list)

    def add(self, sentence: Sentence) -> None:
        for root in sentence.roots if sentence.is_personal else ():
            latest = self._latest[sentence.header.voice, root]
            latest.insert(0, sentence)
            del latest[_LATEST:]

    def denied_by(self, later: Sentence) -> list[Sentence]:
        """The sentences that have most of the words that follow its "never", if it has one."""
        if not later.denied_roots:
            return []
        voted = (self._latest[later.header.voice, root] for root in sorted(later.denied_roots))
        return [it for it, _ in Counter(chain.from_iterable(voted)).most_common(_COMPARED)]
