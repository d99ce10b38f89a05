"""The search index. It is ours, not the database's, so that it can be read at any position."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import func, select

from claimledger.algebra.sources import Source
from claimledger.ledger.prefix import AMONG, POSITION, Prefix, batched, ours
from claimledger.ledger.schema import corpus, passages, postings
from claimledger.ledger.sources import retracted_sources
from claimledger.ledger.terms import passage_spans, stems, words


class Corpus(NamedTuple):
    """How many live passages there are, and their total length in terms."""

    passages: int = 0
    length: int = 0


class Posting(NamedTuple):
    source: int
    span_start: int
    frequency: int
    length: int


_CORPUS = (
    select(corpus.c.passages, corpus.c.length)
    .where(ours(corpus), corpus.c.number <= POSITION)
    .order_by(corpus.c.number.desc())
    .limit(1)
)
_SIZES = select(func.count(), func.coalesce(func.sum(passages.c.length), 0)).where(
    ours(passages), passages.c.source.in_(AMONG)
)
_SPANS = select(*passages.c["source", "span_start", "span_end"]).where(
    ours(passages), passages.c.source.in_(AMONG)
)
_POSTINGS = select(postings.c.term, *(postings.c[name] for name in Posting._fields)).where(
    ours(postings), postings.c.term.in_(AMONG), postings.c.source <= POSITION
)


def index_text(prefix: Prefix, number: int, source: Source) -> None:
    text = source.text or ""
    # A passage is about its title and by its speaker, whether or not it names them.
    context = words(f"{source.title or ''} {source.speaker or ''}"[:200])
    count = length = 0
    for spans in batched(passage_spans(text), 200):
        passage_rows, posting_rows = [], []
        for start, end in spans:
            # The first passage also answers for any front matter before it.
            terms = stems(context + words(text[start if count else 0 : end]))
            passage = {"source": number, "span_start": start, "length": len(terms)}
            passage_rows.append(passage | {"span_end": end})
            posting_rows += [
                {**passage, "term": term, "frequency": frequency}
                for term, frequency in Counter(terms).items()
            ]
            count, length = count + 1, length + len(terms)
        prefix.insert(passages, passage_rows)
        prefix.insert(postings, posting_rows)
    _resize(prefix, number, count, length)


def unindex_texts(prefix: Prefix, number: int, retracted: Iterable[int]) -> None:
    """Postings stay, since earlier positions need them. Only the totals move."""
    sizes = prefix.among(_SIZES, retracted)
    _resize(prefix, number, -sum(size[0] for size in sizes), -sum(size[1] for size in sizes))


def _resize(prefix: Prefix, number: int, count: int, length: int) -> None:
    if count:
        before = read_corpus(prefix.at(number))
        after = Corpus(before.passages + count, before.length + length)
        prefix.insert(corpus, [{"number": number, **after._asdict()}])


def read_corpus(prefix: Prefix) -> Corpus:
    return Corpus(*prefix.run(_CORPUS).first() or ())


def read_postings(prefix: Prefix, terms: Iterable[str]) -> dict[str, list[Posting]]:
    gone = retracted_sources(prefix)
    found = defaultdict(list)
    for term, *posting in prefix.among(_POSTINGS, terms):
        if posting[0] not in gone:
            found[term].append(Posting(*posting))
    return dict(found)


def read_spans(prefix: Prefix, source_numbers: Iterable[int]) -> dict[int, list[tuple[int, int]]]:
    """Each source's passages, in order."""
    spans = defaultdict(list)
    for source, start, end in sorted(prefix.among(_SPANS, source_numbers)):
        spans[source].append((start, end))
    return dict(spans)
