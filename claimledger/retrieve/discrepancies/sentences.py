"""Cuts passages into the sentences that state something, each with its source."""

import re
from collections.abc import Iterator
from functools import cached_property

from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.doubts import Place
from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.tokens import Wording, read_wording

# A line break ends a sentence, unless the next line goes on in lower case after a full one.
_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b[DMSJ][rst]\.)(?<!\bMrs\.)(?<!\b[ei]\.[ge]\.)(?<!\b[Nn]o\.)"
    r"(?<!\bvs\.)(?<!\b[ap]\.m\.)(?:(?<!\b(?:Inc|Ltd)\.)|(?! [a-z(]))[.!?]*[\"”’)]*(?=\s)"
    r"|[。！？]|\n(?:(?<![^\n]{56})|(?![a-z]))"
)
# A bullet or a section's number, which is no part of what the sentence says.
_MARKER = re.compile(
    r"\s*(?:(?:[-*•+]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+\.?(?= [A-Z]))\s+)*"
)
# A heading, quoted mail, code, struck-out words, an unticked box or a question.
_UNSTATED = re.compile(r"\A[#>]|[{}☐]|~~|```|\[ \]| = |\w\(\)|\?[\"”’)]*\Z")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SHORTEST = 12


class Sentence:
    """A sentence at `place`, in the source whose body is `source`. It is read only when needed."""

    def __init__(self, place: Place, source: SourceBody, text: str) -> None:
        self.place = place
        self.source = source
        self.text = text

    @cached_property
    def roots(self) -> frozenset[str]:
        """Its telling words, which are far cheaper to find than its `wording`."""
        return roots_of(self.text)

    @cached_property
    def wording(self) -> Wording:
        return read_wording(self.text)


def roots_of(text: str) -> frozenset[str]:
    return frozenset(map(vocabulary.root, set(_WORD.findall(text.lower())) - vocabulary.LIGHT))


def sentences_of(entry: int, source: SourceBody, start: int, end: int) -> Iterator[Sentence]:
    """The statements in the passage at `start:end`. A table has none: its cells are claims."""
    if source.extractor is None:
        return
    passage, cursor = (source.text or "")[start:end], 0
    for stop in [*(found.end() for found in _END.finditer(passage)), len(passage)]:
        if stop - cursor >= _SHORTEST:
            marker = _MARKER.match(passage, cursor, stop)
            first = marker.end() if marker else cursor
            text = passage[first:stop].rstrip()
            if len(text) >= _SHORTEST and not _UNSTATED.search(text):
                yield Sentence(Place(entry, start + first, start + first + len(text)), source, text)
        cursor = stop


def are_near(one: Sentence, other: Sentence) -> bool:
    """Whether they share enough words to be worth reading."""
    shared, sizes = len(one.roots & other.roots), (len(one.roots), len(other.roots))
    return 2 * shared >= min(sizes) and 3 * shared >= max(sizes) and shared > 0
