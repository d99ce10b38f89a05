"""What the index holds of a passage. A change here needs a migration that rebuilds."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

import numpy as np

from claimledger.algebra.names import name_key
from claimledger.algebra.sources import Source
from claimledger.algebra.time import ALWAYS
from claimledger.ledger.index.english import USER_ROLES
from claimledger.ledger.index.events import event_terms
from claimledger.ledger.index.topics import name_terms, statement_of, title_topic
from claimledger.ledger.terms import label_term, passage_spans, word_term, words

COLUMNS = np.dtype(
    [
        ("source", "<i8"),
        ("start", "<u4"),
        ("size", "<u2"),
        ("length", "<u2"),  # in words, the title's among them
        ("time", "<i8"),
        ("thread", "<u8"),
        ("topic", "<u8"),
        ("frame", "<u8"),
        ("flags", "u1"),
    ]
)
FIRST, TITLED, SPOKEN, BY_USER, ASKS, DATED, COMMON_TOPIC = (1 << bit for bit in range(7))

_TITLE_LENGTH = 200
_QUESTION = re.compile("[?？]")


class Analysis(NamedTuple):
    """`row` is in the order of `COLUMNS`. `terms` counts its words, names and labels."""

    row: tuple[int, ...]
    terms: Counter[int]


def thread_term(thread: str) -> int:
    return label_term("thread", thread)


def analyse(number: int, source: Source, zone: tzinfo, skip: int = 0) -> Iterator[Analysis]:
    """Each of the source's passages but the first `skip`."""
    text, title = source.text or "", (source.title or "")[:_TITLE_LENGTH]
    speaker = name_key(source.speaker) if source.speaker else ""
    # A passage is about its title, whether or not it names it.
    heading = [word_term(word) for word in words(title)]
    labels = [label_term("kind", source.kind), *name_terms(title)]
    labels += [label_term("speaker", word) for word in dict.fromkeys(words(speaker))]
    shared = TITLED * bool(title) | SPOKEN * bool(speaker)
    shared |= BY_USER * (source.origin == "user" or speaker in USER_ROLES)
    time = source.time.earliest if source.time else ALWAYS
    thread = thread_term(source.thread) if source.thread else 0
    titled = title_topic(title)
    for place, (start, end) in islice(enumerate(passage_spans(text)), skip, None):
        passage = text[start:end]
        # The first passage also answers for any front matter before it.
        searched = passage if place else text[:end]
        found = heading + list(map(word_term, words(searched)))
        events = event_terms(passage, source.time, zone)
        topic = titled if title or speaker or place else statement_of(passage)
        flags = shared | FIRST * (not place) | DATED * bool(events) | COMMON_TOPIC * topic.is_common
        flags |= ASKS * bool(_QUESTION.search(passage))
        row = (number, start, end - start, min(len(found), 0xFFFF), time, thread)
        terms = Counter([*found, *labels, *name_terms(passage), *events])
        yield Analysis((*row, topic.term, topic.frame, flags), terms)
