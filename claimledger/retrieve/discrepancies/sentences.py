"""Cuts passages into the sentences that state something, each with its source."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from string import ascii_lowercase

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.model.doubts import Place
from claimledger.model.time import ALWAYS, decode_time
from claimledger.retrieve.discrepancies.headers import Header
from claimledger.retrieve.discrepancies.tokens import Wording, is_common, read_wording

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
_REASON = re.compile(r"\b(?:considering|given|since|because|now that)(?: that)? (?=I\b|my )")
_CODE = re.compile(r"\b(?:([a-z]+)(?: no\.?| number)?:? #?)?((?:[a-z]+-?)?\d[^\W_]*(?:-[^\W_]+)*)")
_NEVER = re.compile(r"\bnever ([^,;]+)", re.I)
_NONE = frozenset[str]()
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]+")
_UNTELLING = vocabulary.LIGHT | set(ascii_lowercase)
_SHORTEST = 12
_SHORTEST_CODE = 4
_LEAD = 40


class Sentence:
    """A sentence at `place`, in the source of `header`.

    Parsing its `wording` costs ten times as much as all else here, so it is left until needed.
    """

    def __init__(self, place: Place, header: Header, text: str, read: WordingReader) -> None:
        self.place = place
        self.header = header
        self.source = header.source
        self.text = text
        self._read = read
        said = set(_WORD.findall(text.lower()))
        # The roots of its telling words.
        self.roots = _roots(said)
        self.is_first_person = not said.isdisjoint(vocabulary.FIRST_PERSON)
        # Whether a person says it of themselves.
        self.is_personal = header.is_person and self.is_first_person
        # The roots that follow their "never", up to the next comma.
        never = _NEVER.search(text) if self.is_personal and "never" in said else None
        self.denied_roots = roots_of(never[1]) if never else _NONE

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
    def records(self) -> frozenset[str]:
        """The codes by which it cites a record, such as "PAY-311" or "invoice 20417"."""
        found = _CODE.findall(self.text.lower()) if self.has_digits else []
        return frozenset(
            code
            for label, code in found
            if len(code) >= _SHORTEST_CODE
            and (code[0].isalpha() or code[0] == "0" or label in vocabulary.LABELS)
        )

    @property
    def has_digits(self) -> bool:
        return bool(_DIGIT.search(self.text))

    @property
    def has_pronoun(self) -> bool:
        """Whether it opens with a word such as "She" or "This", for something named elsewhere."""
        return self.text.partition(" ")[0].lower() in vocabulary.POINTERS

    @property
    def lead(self) -> str:
        """The first name among its first few words, which is likely to be its subject. Or ""."""
        for word in _WORD.findall(self.text[:_LEAD]):
            lower = word.lower()
            if word[0].isupper() and lower not in vocabulary.LIGHT and not is_common(lower):
                return str(word)
        return ""


def roots_of(text: str) -> frozenset[str]:
    """The roots of a text's telling words."""
    return _roots(set(_WORD.findall(text.lower())))


def _roots(said: set[str]) -> frozenset[str]:
    return frozenset(map(vocabulary.root, said - _UNTELLING))


def sentences_of(header: Header, start: int, end: int) -> Iterator[Sentence]:
    """The statements in the passage at `start:end` of a source."""
    for span in spans_of(header, start, end):
        yield from statements_at(header, *span)


def spans_of(header: Header, start: int, end: int) -> list[tuple[int, int]]:
    """Where the sentences of a passage are. A table has none: its cells are claims."""
    if header.source.extractor is None:
        return []
    stops = [found.end() for found in _END.finditer(header.text, start, end)]
    return [(a, b) for a, b in pairwise([start, *stops, end]) if b - a >= _SHORTEST]


def statements_at(
    header: Header, start: int, end: int, read: WordingReader = read_wording
) -> Iterator[Sentence]:
    """What the sentence at `start:end` states, without its bullet.

    Of a question, that is what leads up to it, and a reason that follows it: "..., since I have".
    """
    whole = header.text
    if marker := _MARKER.match(whole, start, end):
        start = marker.end()
    text = whole[start:end].rstrip()
    parts = [(start, text)]
    if text.endswith("?") and (asking := _ASKING.search(text)):
        parts = [(start, text[: asking.start()])]
        if reason := _REASON.search(text, asking.end()):
            parts.append((start + reason.end(), text[reason.end() :].rstrip("?")))
    for at, said in parts:
        if len(said) >= _SHORTEST and not _NO_PROSE.match(said) and not _UNSTATED.search(said):
            yield Sentence(Place(header.entry, at, at + len(said)), header, said, read)


def are_near(one: Sentence, other: Sentence) -> bool:
    """Whether they share enough words to be worth reading."""
    shared, size = len(one.roots & other.roots), len(one.roots) + len(other.roots)
    # Three fifths of their words on average, less one or two for a short sentence's changed name.
    return (shared > 1 or (shared == 1 and size < 4)) and 10 * (shared + 1) >= 3 * size
