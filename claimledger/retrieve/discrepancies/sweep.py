"""Finds the discrepancies of a whole ledger, in time that is linear in its text.

A sentence is compared only with the few earlier ones that share most of its rarest words.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.sources import live_texts
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.results.doubts import Discrepancy
from claimledger.retrieve.discrepancies.findings import (
    Finding,
    compare,
    compare_own_words,
    replaced,
    unsettled,
    without_forms,
)
from claimledger.retrieve.discrepancies.sentences import Sentence, are_near, sentences_of

_RAREST = 8
# How many of the latest sentences with a word are candidates, and how many of all are compared.
_LATEST = 12
_COMPARED = 8
_MOST_FOR_A_SENTENCE = 2


def sweep(prefix: Prefix) -> list[Discrepancy]:
    """The discrepancies at this position, in the order of the log. The earlier side is first."""
    findings = without_forms(list(_findings(_sentences(prefix))))
    findings.sort(key=lambda it: (it.one.place, it.other.place))
    return [discrepancy for _, discrepancy in unsettled(prefix, findings)]


def _sentences(prefix: Prefix) -> list[Sentence]:
    bodies: dict[int, SourceBody] = {}
    for batch in batched(live_texts(prefix), 500):
        bodies |= read_bodies(prefix, batch)
    names = Counter(body.name for body in bodies.values())
    old = replaced(prefix, [name for name, count in names.items() if count > 1])
    return [
        sentence
        for entry in sorted(bodies.keys() - old)
        for span in passage_spans(bodies[entry].text or "")
        for sentence in sentences_of(entry, bodies[entry], *span)
    ]


def _findings(sentences: list[Sentence]) -> Iterator[Finding]:
    counts = Counter(root for sentence in sentences for root in sentence.roots)
    having: dict[Hashable, list[int]] = defaultdict(list)
    for at, sentence in enumerate(sentences):
        known = sorted((counts[root], root) for root in sentence.roots if counts[root] > 1)
        keys: list[Hashable] = [root for _, root in known[:_RAREST]]
        # Under one title, even words that the whole ledger uses lead to the right sentence.
        if owner := sentence.source.about or sentence.source.title or sentence.source.speaker:
            keys += [(owner, root) for root in keys]
        votes = Counter(earlier for key in keys for earlier in having[key][-_LATEST:])
        for key in keys:
            having[key].append(at)
        best = sorted(votes, key=lambda earlier: (-votes[earlier], -earlier))[:_COMPARED]
        found = [it for earlier in best if (it := _compared(sentences[earlier], sentence))]
        yield from found[:_MOST_FOR_A_SENTENCE]


def _compared(earlier: Sentence, later: Sentence) -> Finding | None:
    found = compare(earlier, later) if are_near(earlier, later) else None
    if found is None and "never" in later.roots:
        found = compare_own_words(earlier, later)
    return found if found and found.one is earlier else None
