"""Cuts passages into the sentences that state something, each with its source."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from claimledger.english.index_words import ROLES, USER_ROLES
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.doubts import Place
from claimledger.model.time import ALWAYS, decode_time
from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.tokens import Wording, read_wording

WordingReader = Callable[[str], Wording]

# A line break ends a sentence, unless the next line goes on in lower case after a full one.
_END = re.compile(
    r"[.!?\n。！？](?:(?<=[。！？])|(?<=\n)(?:(?![a-z])|(?<![^\n]{56}\n))"
    r"|(?<=[.!?])[.!?]{0,5}[\"”’)]{0,3}(?=\s)(?<!\b[A-Z]\.)(?<!\b[DMSJ][rst]\.)(?<!\bMrs\.)"
    r"(?<!\b[ei]\.[ge]\.)(?<!\bvs\.)(?:(?<!\b[Nn]o\.)|(?! \d))"
    r"(?:(?<!\b(?:Inc|Ltd|a\.m|p\.m)\.)|(?! [a-z(])))"
)
# A bullet or a section's number, which is no part of what the sentence says.
_MARKER = re.compile(
    r"\s*(?:(?:[-*•+]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+\.?(?= [A-Z]))\s+)*"
)
# A heading, quoted mail or a line of code.
_NO_PROSE = re.compile(r"[#>@<]|(?:from \S+ )?import |\*\*[^*]*\*\*:?\Z")
# Code, struck-out words, an unticked box or a question. The first class makes the search quick.
_UNSTATED = re.compile(
    r"[{}☐~`\[=(?](?:(?<=[{}])(?:\"|\Z)|(?<=☐)|(?<=~~)|(?<=```)|(?<=\[) \]|(?<= =)=? "
    r"|(?<=\w\()[^\ss]|(?<=\?)[\"”’)]*\Z)"
)
# Where a statement runs on into a question: "I have 45 sources, how do I sort them?"
_ASKING = re.compile(
    r"\A(?=(?:how|what|why|when|where|who|which|can|could|do|does|did|is|are|should|would|if)\b)"
    r"|(?:,| [-–—]) (?:(?:so|and|but) )?"
    r"(?:how|what|(?:can|could|do|should|would|is) (?:you|I|it))\b",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(?:i|ive|im|my)\b", re.I)
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MACHINES = ROLES - USER_ROLES
_SHORTEST = 12


class Sentence:
    """A sentence at `place`, in the source whose body is `source`. It is parsed only if needed."""

    def __init__(self, place: Place, source: SourceBody, text: str, read: WordingReader) -> None:
        self.place = place
        self.source = source
        self.text = text
        self._read = read
        # Its telling words, which are far cheaper to find than its `wording`.
        self.roots = roots_of(text)
        # Whether a person says it of themselves.
        self.is_personal = is_person(source) and bool(_FIRST_PERSON.search(text))

    @cached_property
    def wording(self) -> Wording:
        return self._read(self.text)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(token.key for token in self.wording.tokens)

    @cached_property
    def time(self) -> int:
        return decode_time(self.source.time).earliest if self.source.time else ALWAYS

    @cached_property
    def has_digits(self) -> bool:
        return bool(_DIGIT.search(self.text))


def is_person(source: SourceBody) -> bool:
    """Whether a person said it: it is no document, and no turn of an assistant or a tool."""
    speaker = (source.speaker or "").lower()
    is_machine = source.origin in ("model", "agent", "tool") or speaker in _MACHINES
    return bool(speaker) and not is_machine


def roots_of(text: str) -> frozenset[str]:
    return frozenset(map(vocabulary.root, set(_WORD.findall(text.lower())) - vocabulary.LIGHT))


def sentences_of(entry: int, source: SourceBody, start: int, end: int) -> Iterator[Sentence]:
    """The statements in the passage at `start:end` of a source."""
    for span in spans_of(source, start, end):
        if sentence := statement_at(entry, source, *span):
            yield sentence


def spans_of(source: SourceBody, start: int, end: int) -> list[tuple[int, int]]:
    """Where the sentences of a passage are. A table has none: its cells are claims."""
    if source.extractor is None:
        return []
    stops = [found.end() for found in _END.finditer(source.text or "", start, end)]
    return [(a, b) for a, b in pairwise([start, *stops, end]) if b - a >= _SHORTEST]


def statement_at(
    entry: int, source: SourceBody, start: int, end: int, read: WordingReader = read_wording
) -> Sentence | None:
    """What the sentence at `start:end` states, without its bullet or a closing question."""
    whole = source.text or ""
    if marker := _MARKER.match(whole, start, end):
        start = marker.end()
    text = whole[start:end].rstrip()
    if text.endswith("?") and (asking := _ASKING.search(text)):
        text = text[: asking.start()]
    if len(text) < _SHORTEST or _NO_PROSE.match(text) or _UNSTATED.search(text):
        return None
    return Sentence(Place(entry, start, start + len(text)), source, text, read)


def are_near(one: Sentence, other: Sentence) -> bool:
    """Whether they share enough words to be worth reading."""
    shared, size = len(one.roots & other.roots), len(one.roots) + len(other.roots)
    # Three fifths of their words on average, less one or two for a short sentence's changed name.
    return (shared > 1 or (shared == 1 and size < 4)) and 10 * (shared + 1) >= 3 * size
