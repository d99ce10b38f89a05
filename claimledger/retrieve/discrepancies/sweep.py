"""Finds the discrepancies of a whole ledger, in time that is linear in its text.

A sentence is compared only with the few earlier ones that share most of its rarest words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, compress
from operator import eq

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
from claimledger.retrieve.discrepancies.subjects import title_name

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
    sources = {sentence.place.source: sentence.source for sentence in sentences}
    # Articles with other titles never share a subject, so they need not take a candidate's place.
    articles = {entry: name for entry, source in sources.items() if (name := title_name(source))}
    having: dict[str, list[int]] = defaultdict(list)
    for at, sentence in enumerate(sentences):
        known = sorted((counts[root], root) for root in sentence.roots if counts[root] > 1)
        keys = [root for _, root in known[:_RAREST]]
        # Under one title, even words that the whole ledger uses lead to the right sentence.
        if owner := sentence.source.about or sentence.source.title or sentence.source.speaker:
            keys += [f"{owner}\n{root}" for root in keys]
        lists = [having[key] for key in keys]
        voted = sorted(chain.from_iterable(lists), reverse=True)
        for latest in lists:
            latest.append(at)
            del latest[:-_LATEST]
        # One word in common is chance, unless the sentence has hardly any.
        if len(sentence.roots) > 2:
            voted = list(compress(voted, map(eq, voted, voted[1:])))
        if own := articles.get(sentence.place.source):
            voted = [it for it in voted if articles.get(sentences[it].place.source, own) == own]
        best = [earlier for earlier, _ in Counter(voted).most_common(_COMPARED)] if voted else []
        found = [it for earlier in best if (it := _compared(sentences[earlier], sentence))]
        yield from found[:_MOST_FOR_A_SENTENCE]


def _compared(earlier: Sentence, later: Sentence) -> Finding | None:
    found = compare(earlier, later) if are_near(earlier, later) else None
    if found is None and "never" in later.roots:
        found = compare_own_words(earlier, later)
    return found if found and found.one is earlier else None
