"""What the index holds of a passage. This decides stored bytes: see `vocabulary`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from claimledger.english.index_words import USER_ROLES
from claimledger.ledger.textindex.events import event_terms
from claimledger.ledger.textindex.terms import label_term, passage_spans, tag_term, word_term, words
from claimledger.ledger.textindex.topics import name_terms, statement_of, title_topic
from claimledger.ledger.textindex.zones import day_of
from claimledger.model.characters import masked
from claimledger.model.names import name_key
from claimledger.model.sources import Source
from claimledger.model.time import ALWAYS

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
FIRST = 1  # of its source
SPOKEN = 2  # it has a speaker
BY_USER = 4
ASKS = 8
DATED = 16  # it has a time expression
COMMON_TOPIC = 32  # what it is about is no proper name
STANDING = 64  # a preference, or an instruction for the future
UNTHREADED = 128  # its `thread` is none, but stands for its scope's turns that have no thread

# The `frame` of a passage of which a redaction left only gaps. It has no terms, and is never live.
BLANK = 1

_TITLE_LENGTH = 200
_GAPS = re.compile(r"[█\s]+")
_QUESTION = re.compile("[?？]")
_STANDING = re.compile(
    r"(?:^|[.!?]\s)(?:please )?(?:always|never)\b|\bfrom now on\b|\b(?:in|for the) future\b"
    r"|\bI(?: \w+|['’]d)? (?:prefer|rather|dislike|hate|avoid)\b",
    re.IGNORECASE,
)


class Analysis(NamedTuple):
    """What the index holds of one passage.

    `row` is in the order of `COLUMNS`. `terms` counts its words, names and labels.
    """

    row: tuple[int, ...]
    terms: Counter[int]


def tombstone(number: int) -> Analysis:
    """What stands for an erased passage of the source at this entry. Only it has a `size` of 0."""
    return Analysis((number, *[0] * (len(COLUMNS.names or ()) - 1)), Counter())


def analyse(number: int, source: Source, zone: str, skip: int = 0) -> Iterator[Analysis]:
    """The analysis of each passage of the source at entry `number`, but for the first `skip`."""
    text, title = source.text or "", (source.title or "")[:_TITLE_LENGTH]
    speaker = name_key(source.speaker) if source.speaker else ""
    # A passage is about its title, whether or not it names it.
    heading = [word_term(word) for word in words(title)]
    labels = [*_labels(source, speaker), *name_terms(title)]
    time = source.time.earliest if source.time else ALWAYS
    today = day_of(source.time, zone)
    thread = _thread(source)
    unthreaded = UNTHREADED * bool(thread and not source.thread)
    titled = title_topic(title)
    for place, (start, end) in islice(enumerate(passage_spans(text)), skip, None):
        passage = masked(text[start:end])
        if source.origin == "document" and _GAPS.fullmatch(passage):
            blank = (number, start, end - start, 0, time, thread, 0, BLANK)
            yield Analysis((*blank, FIRST * (not place) | unthreaded), Counter())
            continue
        # The first passage also answers for any front matter before it.
        said = words(text[start if place else 0 : end])
        found = heading + list(map(word_term, said))
        events = event_terms(passage, today)
        topic = titled if title or speaker or place else statement_of(passage)
        flags = FIRST * (not place) | DATED * (events is not None) | COMMON_TOPIC * topic.is_common
        flags |= unthreaded | _manner(source, speaker, passage)
        row = (number, start, end - start, min(len(found), 0xFFFF), time, thread)
        terms = Counter([*found, *labels, *name_terms(passage), *(events or ())])
        yield Analysis((*row, topic.term, topic.frame, flags), terms)


def _thread(source: Source) -> int:
    """The term that tells a source's thread from any other, in whichever scope. 0 for none."""
    if source.scope and (source.thread or source.speaker):
        return label_term("scoped thread", f"{source.scope}\0{source.thread or ''}")
    return label_term("thread", source.thread) if source.thread else 0


def _labels(source: Source, speaker: str) -> Iterator[int]:
    """The terms for a source's kind, origin, tags and speaker, and for whom it is about."""
    yield from (label_term("kind", source.kind), label_term("origin", source.origin))
    yield from (tag_term(*tag) for tag in source.tags)
    if source.scope and source.thread:  # whose column does not give its name
        yield label_term("thread", source.thread)
    if source.about:
        yield label_term("about", name_key(source.about))
    if speaker:
        yield label_term("speaker", speaker)
        yield from (label_term("speaker word", word) for word in words(speaker))


def _manner(source: Source, speaker: str, passage: str) -> int:
    """A passage's `BY_USER`, `STANDING`, `SPOKEN` and `ASKS` flags: who said it, and how."""
    is_user = source.origin == "user" or speaker in USER_ROLES
    is_standing = source.kind == "preference" or bool(is_user and _STANDING.search(passage))
    flags = BY_USER * is_user | STANDING * is_standing
    if speaker:
        flags |= SPOKEN | ASKS * bool(_QUESTION.search(passage))
    return flags
