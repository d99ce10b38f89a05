"""Cuts passages into the sentences that state something, each with its source."""

import re
from collections.abc import Iterator
from functools import cached_property

from claimledger.english.index_words import ROLES, USER_ROLES
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.doubts import Place
from claimledger.model.time import ALWAYS, decode_time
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
_UNSTATED = re.compile(
    r"\A(?:[#>@<]|(?:from \S+ )?import |\*\*[^*]*\*\*:?\Z)|[{}]\Z|\{\"|☐|~~|```|\[ \]| ==? |\w\([^\ss]"
    r"|\?[\"”’)]*\Z"
)
# Where a statement runs on into a question: "I have 45 sources, how do I sort them?"
_ASKING = re.compile(
    r"\A(?=(?:how|what|why|when|where|who|which|can|could|do|does|did|is|are|should|would|if)\b)"
    r"|(?:,| [-–—]) (?:(?:so|and|but) )?(?:how|what|(?:can|could|do|should|would|is) (?:you|I|it))\b",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(?:i|ive|im|my)\b", re.I)
_DIGIT = re.compile(r"\d")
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

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(token.key for token in self.wording.tokens)

    @cached_property
    def time(self) -> int:
        return decode_time(self.source.time).earliest if self.source.time else ALWAYS

    @cached_property
    def has_digits(self) -> bool:
        return bool(_DIGIT.search(self.text))

    @cached_property
    def is_personal(self) -> bool:
        """Whether a person says it of themselves."""
        return is_person(self.source) and bool(_FIRST_PERSON.search(self.text))


def is_person(source: SourceBody) -> bool:
    """Whether a person said it: it is no document, and no turn of an assistant or a tool."""
    speaker = (source.speaker or "").lower()
    is_machine = source.origin in ("model", "agent", "tool") or speaker in ROLES - USER_ROLES
    return bool(speaker) and not is_machine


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
            if text.endswith("?") and (asking := _ASKING.search(text)):
                text = text[: asking.start()]
            if len(text) >= _SHORTEST and not _UNSTATED.search(text):
                yield Sentence(Place(entry, start + first, start + first + len(text)), source, text)
        cursor = stop


def are_near(one: Sentence, other: Sentence) -> bool:
    """Whether they share enough words to be worth reading."""
    shared, sizes = len(one.roots & other.roots), (len(one.roots), len(other.roots))
    return 2 * shared >= min(sizes) and 3 * shared >= max(sizes) and shared > 0
