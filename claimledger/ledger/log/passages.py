"""A source's text, committed to passage by passage so that one can be erased or disclosed alone.

This decides stored bytes: change it only as `model.formats` says.

The body of such a source lists the passages' lengths, and its parts are the passages, any title,
and any hash of its file. So `cut` may change freely: nothing that is stored is ever cut again.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from msgspec.structs import replace
from sqlalchemy import select

from claimledger import lazy
from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.prepared import Asked, Prepared
from claimledger.ledger.db.schema import parts
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.model.sources import Source

GAP = "███"

_LONGEST_TURN = 700
_SHORTEST = 5
# A table's text can be as long as its file.
_LONGEST_TABLE = 2**30
_SHA256_DIGITS = 64
# Past this length, a passage ends at the next line's end, even within a sentence.
_LONG = 1500
_SHORTEST_WRAPPED_LINE = 45
# What may follow a sentence's stop: closing marks, Markdown's and HTML's among them, and footnotes.
_TAIL = r"""(?>\]\([^)\s]{1,200}\)|\[[^\]\n]{1,20}\]|\(\d{1,2}\)|\^\d{1,3}\^?|<sup>[^<]{1,9}
    |</(?:[abiu]|em|strong|sup)>|(?<=[a-z]{3}\.)\d{1,3}(?=[ ][A-Z])|[ ]»(?=\s)
    |["”“’'»«)\]}*_~=`†‡¹²³⁰⁴-⁹\u200e\u200f]){0,8}+"""
_SENTENCE_END = rf"""[.!?…‽⁉]{_TAIL}(?:[\s\u200b]|&nbsp;|<br[ ]?/?>|—(?=[A-Z]))+
    |[.!?](?<=[a-z]{{2}}.)(?=(?:[A-ZÀ-Þ][a-z]+|I)[ ])
    |(?P<sure>(?:[。！？｡؟۔।॥։።။។།]|．(?!\d))[」』）”]*\s*
        |(?:\r(?!\n)|[\f\u2028\u2029])\s*|[ ](?=[•·][ ]))
    |\n\s*"""
_RECORD_END = r"""[}\]],[ ]?(?=["'{\[])"""
# JSON, XML and HTML can have many records on one line.
_BREAK = lazy.pattern(
    rf"""{_SENTENCE_END}|(?P<record>{_RECORD_END}|\[(?=\{{["'])|>(?=<h[1-6][ >])
        |</(?!t[dh]>|[abiu]>|span>|em>|strong>)(?P<tag>\w{{1,40}})>[ ]?(?=<(?P=tag)[ >]))""",
    re.VERBOSE,
)
_TURN_BREAK = lazy.pattern(
    rf"""{_SENTENCE_END}|{_RECORD_END}|;[ ]|:\)[ ]|—[ ]?(?=[A-Z])|[；؛]\s*|\.\.(?=[^\W\d])
        |[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?[ ](?=\w)""",
    re.VERBOSE,
)
_FIELD_END = lazy.pattern(r"""(?:,|(?<=.)\{) ?(?=["'][^"'\n]{1,60}["']:)""")
# A field with no more has a value of two words at most.
_MOST_SPACES = 3
_MOST_FIELDS = 64
# Too short for a passage, if it were not a sentence: "Hi.", but not "ii." or "Mr."
_SHORT_SENTENCE = lazy.pattern(r"(?![ivx]{2})[a-z]{2}(?:[.!?]\s|\n)", re.IGNORECASE)
# The abbreviations that stand before a name. After a name, "St." is a street.
_BEFORE_NAME = lazy.pattern(
    r"""(?:(?<![^\W_])(?i:[^\W\d_]|mr|mrs|mx|messrs|dr|prof|rev|vs|approx)
        |\b(?:Ms|Gen|Col|Capt|Lt|Sgt|Sen|Gov|Hon|Sra|Mme)|(?<!\d[ ])\b(?:ms|MS))\.\Z""",
    re.VERBOSE,
)
# These letters are no initials.
_LETTER = lazy.pattern(
    r"""(?:\b(?i:vitamin|hepatitis|plan|grade|class|series|exhibit|schedule|annex|appendix)[ ][A-Z]
        |\band[ ]I|\b(?:Ph\.D|M\.B\.A))\.\Z""",
    re.VERBOSE,
)
_SAINT = lazy.pattern(r"(?:\A|[^\w\s]\s*|\b[a-z]+\s+)St\.\Z")
_BEFORE_NUMBER = lazy.pattern(
    r"(?<![^\W_])(?:nos?|art|sec|fig|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.\Z",
    re.IGNORECASE,
)
_NUMBER = lazy.pattern(r"[\d#]|[IVX]+\b|[A-Z]{1,4}-?\d")
# After these a stop ends no sentence if a small letter follows, though it may if a capital does.
_TRAILING_ABBREVIATION = lazy.pattern(
    r"""(?:(?<![^\W_])(?:inc|ltd|corp|co|plc|llc|llp|pty|pte|bhd|bros|jr|sr|esq|etc|al|cf|dept|ave
        |rd|st|incl|excl|est|min|max|ft|sq|oz|lbs?|hrs?|yrs?|para|resp)|\.\w{0,2})\.\Z""",
    re.IGNORECASE | re.VERBOSE,
)
# After an initial or a title, as in "in the U.S. The", these start a sentence and not a name.
_OPENER = lazy.pattern(
    r"""(?:The|Th[ie]se?|Th[ao]se|That|They|Their|There|Then|She|He|His|Her|Its?|We|Our|My|Your?|I
        |A|In|On|At|As|If|But|When|After|Since|However|Also|Both|Each|Nobody|No|Please)[ ,'’]""",
    re.VERBOSE,
)
_COLUMNS = lazy.pattern(r"\||\t|\S {3}|[}\]],?\Z|\S,[^\s\d]")
_ITEM = lazy.pattern(r"[-*•|#>{]|\(?\w{1,3}[.)]\s|[\w .]{1,25}:\s")
_PARTS = Prepared(
    select(parts.c.number, parts.c.text)
    .where(ours(parts), parts.c.number.in_(AMONG))
    .order_by(parts.c.number, parts.c.ordinal)
)


def cut(text: str) -> list[str]:
    """Cut a text into sentences, rows, records and lines, each with the white space after it."""
    return _cut(text, _BREAK, _is_end)


def _cut(
    text: str, breaks: re.Pattern[str], is_end: Callable[[re.Match[str], int], bool]
) -> list[str]:
    ends = [0]
    for found in breaks.finditer(text):
        start, end = ends[-1], found.end()
        is_enough = end - start >= _SHORTEST or _SHORT_SENTENCE.match(text, start, end)
        if is_enough and end < len(text) and is_end(found, start):
            ends.append(end)
    return [text[start:end] for start, end in pairwise([*ends, len(text)])]


def _is_end(found: re.Match[str], start: int) -> bool:
    """Whether the passage that began at `start` ends with this stop or line break."""
    text, at, end = found.string, found.start(), found.end()
    breaks = found[0].count("\n")
    if found["record"] or breaks > 1 or (breaks and end - start > _LONG):
        return True
    reach = max(start, at - _LONG)
    line = text[max(text.rfind("\n", reach, at) + 1, reach) : at]
    if breaks and (_COLUMNS.search(line) or _ITEM.match(text, end)):
        return True
    if "|" in line:
        return False  # a row is one passage, whatever its cells hold
    if found["sure"]:
        return True
    if text[end].islower():
        # A quotation or a bracket that ends in a stop may lie within the sentence.
        is_bare_stop = found[0].rstrip().rstrip("*_~") in (".", "!", "?")
        return is_bare_stop and not _is_abbreviation(text, at)
    if found[0][0] != "\n":
        # A bracket goes on after a firm's name, as in `Orrin Ltd. (the "Buyer")`.
        is_bracket = text[end] == "(" and not (breaks or _ITEM.match(text, end))
        return not ((is_bracket and not _OPENER.match(text, end + 1)) or _is_abbreviation(text, at))
    return "\n" in text[max(at - _SHORTEST_WRAPPED_LINE, 0) : at] or at < _SHORTEST_WRAPPED_LINE


def _is_abbreviation(text: str, at: int) -> bool:
    """Whether the stop at this offset only shortens a word, so that its sentence goes on."""
    before, after = text[max(at - 24, 0) : at + 1], text[at + 1 : at + 40].lstrip()
    if _LETTER.search(before):
        return after[:1].islower()
    if _BEFORE_NAME.search(before) or _SAINT.search(before):
        return not _OPENER.match(after)
    if _BEFORE_NUMBER.search(before):
        # Where a text has no capitals, a small letter shows nothing.
        return bool(_NUMBER.match(after)) or (after[:1].islower() and not before.islower())
    return after[:1].islower() and bool(_TRAILING_ABBREVIATION.search(before))


def _cut_turn(text: str) -> list[str]:
    """Only redaction is harmed by a cut in a sentence, so a turn is cut wherever one may end."""
    return _cut(text, _TURN_BREAK, lambda *_: True)


def _cut_result(text: str, quoted: Collection[tuple[int, int]]) -> list[str]:
    """Cut a tool's result as a turn, and also around each field that is quoted or is wordy.

    A part for every field would take several times the room of the text.
    """
    ends = set(accumulate(map(len, _cut_turn(text)), initial=0))
    fields = [0, *(it.end() for it in _FIELD_END.finditer(text)), len(text)]
    for start, end in quoted:
        ends |= {fields[bisect_right(fields, start) - 1], fields[bisect_left(fields, end)]}
    # A later claim is then proved by a run of short fields, as a cell is by its row.
    for start, end in pairwise(fields if len(fields) <= _MOST_FIELDS else ()):
        if text.count(" ", start, end) > _MOST_SPACES:
            ends |= {start, end}
    return [text[start:end] for start, end in pairwise(sorted(ends))]


def is_divisible(body: Source | SourceBody) -> bool:
    """Whether a source can lose single passages, and keep the rest.

    A turn cannot, since it goes with its conversation. Nor can an episode, whose name may be a hash
    of its text.
    """
    if body.text is None or body.kind == "episode":
        return False
    return body.thread is None or (body.origin == "document" and len(body.text) > _LONGEST_TURN)


def divided(
    body: SourceBody, number: int = 0, write: Iterable[object] = ()
) -> tuple[SourceBody, Sequence[str]]:
    """The body to store for a new source, and the texts of its parts.

    It needs none if a proof of it could leave nothing out: one passage, with no title or hash.
    `write` has the bodies that are logged with it, whose claims may quote its entry `number`.
    """
    if not body.text:
        return body, ()
    if is_divisible(body):
        pieces = cut(body.text)
    elif body.origin == "tool":
        claims = (it for it in write if isinstance(it, ClaimBody) and it.source == number)
        pieces = _cut_result(body.text, [it.span for it in claims if it.span])
    else:
        pieces = _cut_turn(body.text)
    texts = [*pieces, *filter(None, (body.title, body.sha256))]
    if len(texts) < 2:
        return body, ()
    return as_stored(replace(body, passages=tuple(map(len, pieces)))), texts


def as_stored(body: SourceBody) -> SourceBody:
    """A source's body without what its parts hold. An empty title says that one of them has it."""
    if not body.passages:
        return body
    return replace(body, text=None, sha256=None, title=None if body.title is None else "")


def has_its_parts(stored: SourceBody, texts: Sequence[str | None]) -> bool:
    """Whether these texts, of which any may be missing, are the parts that a stored body lists."""
    lengths = stored.passages
    if not lengths:
        return not texts
    hashes = texts[len(lengths) + (stored.title == "") :]
    return (
        stored.text is None
        and stored.sha256 is None
        and len(texts) >= len(lengths) + (stored.title == "")
        and [len(it or "0" * _SHA256_DIGITS) for it in hashes] in ([], [_SHA256_DIGITS])
        and min(lengths) > 0
        # A gap is made as long as the body says, so that must be a length that a text can have.
        and sum(lengths) <= _LONGEST_TABLE
        and all(it is None or len(it) == n for it, n in zip(texts, lengths, strict=False))
    )


def joined(stored: SourceBody, texts: Sequence[str | None], number: int) -> SourceBody:
    """The body of entry `number`, with what its parts hold. An erased passage reads as a gap."""
    count = len(stored.passages)
    if not count:
        return stored
    hashed = count + (stored.title == "")
    if not hashed <= len(texts) <= hashed + 1:
        raise StorageError(f"entry {number} does not have the passages that it lists; run `verify`")
    pieces = [text or _gap(length) for text, length in zip(texts, stored.passages, strict=False)]
    title = texts[count] if hashed > count else stored.title
    sha256 = texts[-1] if texts[hashed:] else None
    return replace(stored, text="".join(pieces), title=title, sha256=sha256)


def _gap(length: int) -> str:
    # As long as the passage, so that spans hold; and a paragraph, so that no sentence runs into it.
    return f"{GAP.ljust(length - 2)}\n\n"[:length]


def spans(body: SourceBody) -> Iterator[tuple[int, int]]:
    """The start and end of each passage, in the order of their parts."""
    return pairwise(accumulate(body.passages or [len(body.text or "")], initial=0))


def with_gaps(text: str, body: SourceBody, ordinals: Collection[int]) -> str:
    """A text as it would read if it were cut as this source is, and lost these parts."""
    return "".join(
        _gap(end - start) if ordinal in ordinals else text[start:end]
        for ordinal, (start, end) in enumerate(spans(body), 1)
    )


def ask_parts(prefix: Prefix, numbers: Collection[int]) -> Asked:
    """Ask for the parts of these sources, so that they come in one trip with their bodies."""
    return prefix.ask_among(_PARTS, numbers)


def decode_sources(
    prefix: Prefix, rows: Iterable[Sequence[Any]], asked: Asked | None = None
) -> dict[int, SourceBody]:
    """By entry, the whole bodies of sources, given rows that start with a number and a stored body.

    Erased sources are left out. Whatever needs a source's text reads it through this. `asked`
    is what `ask_parts` gave for them all, if it was called.
    """
    bodies = {
        number: decode_body(encoded, SourceBody, number)
        for number, encoded, *_ in rows
        if encoded is not None
    }
    if wanted := [number for number, body in bodies.items() if body.passages]:
        texts = defaultdict(list)
        for number, text in (asked or ask_parts(prefix, wanted))():
            texts[number].append(text)
        bodies |= {number: joined(bodies[number], texts[number], number) for number in wanted}
    return bodies
