"""Cuts a text into the sentences, headings and table rows by which its versions are compared."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from claimledger.model.characters import masked

_LINE = re.compile(r"^[^\S\n]*+(?:>[^\S\n]*+)*+(?P<text>[^\n]*)", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"\n[^\S\n]*+(?:>[^\S\n]*+)++")
_BULLET = re.compile(r"(?:[-*+•]\s+)?(?:[-*+•]|\d{1,3}[.)]|\(?(?:[a-z]|[ivx]{2,4})[.)])\s+")
_HEADING = re.compile(r"#{1,6}\s+")
# A tab after a clause's number only indents the clause.
_ROW = re.compile(r"^\||\s\|\s|^(?![\d.*_() ]+\t[^\t]*$).*\S\t")
_FIELD = re.compile(r"[^\W\d_][\w'’/ -]{0,30}:\s")
_WORD = re.compile(r"[^\W_]")
_STOP = re.compile(r"(?<![.!?])[.!?]++[\"”’')\]*_]*+\s++|[。！？]++[」』”）]*+\s*+")
_SHORTENED = re.compile(
    r"(?:\b(?:[A-Za-z]\.[A-Za-z]|Mrs?|Ms|Dr|Prof|St|vs?|cf|approx)|(?<!\S)[A-Z])\Z"
)
# These shorten a word only before a figure: "No. 5", "Jan. 3".
_BEFORE_FIGURE = re.compile(
    r"\b(?:nos?|art|sec|para|fig|pp?|ext|tel|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\Z",
    re.IGNORECASE,
)
_CLAUSE_NUMBER = re.compile(r"[*_]*(?:\d+(?:\.\d+)*|[A-Za-z]|[ivx]+|[IVX]+)")
_INLINE = re.compile(r" \((?:[a-z]|[ivx]{2,4})\)\s")
_LOOK_BACK, _LONG_SENTENCE = 12, 1000


class Sentence(NamedTuple):
    """A sentence, heading or row at `text[start:end]`.

    `wording` is its text without what only lays it out: line breaks, padding and quote marks. The
    first sentence of a list's item has the item's bullet or number as its `marker`, and a row has
    its first cell as its `label`.
    """

    start: int
    end: int
    wording: str
    marker: str = ""
    label: str = ""


class _Block(NamedTuple):
    """A paragraph or an item, or else a heading or a row, which `is_whole` and is not cut."""

    start: int
    end: int
    marker: str
    is_whole: bool


def sentences_of(text: str) -> list[Sentence]:
    """The sentences of a text, in order."""
    found, plain = [], masked(text)
    for block in _blocks(plain):
        for start, end in [block[:2]] if block.is_whole else _spans(plain, *block[:2]):
            said, label = text[start:end].rstrip(), ""
            wording = " ".join(_QUOTE_MARKS.sub(" ", said).split())
            if block.is_whole and len(cells := _cells(said)) > 1:
                wording, label = "|".join(cells).rstrip("|"), cells[0]
            # A rule, such as that under a table's header, says nothing.
            if wording.strip("-=_*:|`~#+ "):
                marker = block.marker if start == block.start else ""
                found.append(Sentence(start, start + len(said), wording, marker, label))
    return found


def _cells(row: str) -> list[str]:
    """A row's cells. An empty one is kept, since it says which column the next is in."""
    cells = row.removeprefix("|").split("|" if "|" in row else "\t") if _ROW.search(row) else [row]
    return [" ".join(cell.split()) for cell in cells]


def _blocks(text: str) -> Iterator[_Block]:
    paragraph = None
    for line in _LINE.finditer(text):
        said = line["text"]
        heading, bullet = _HEADING.match(said), _BULLET.match(said)
        if bullet and paragraph and _is_wrapped(text, paragraph, bullet[0].strip()):
            bullet = None
        is_whole = bool(heading or (not bullet and _ROW.search(said)) or not _WORD.search(said))
        if paragraph and not (is_whole or bullet or _is_field(text, paragraph, said)):
            paragraph = paragraph._replace(end=line.end())
            continue
        if paragraph:
            yield paragraph
        marker = found[0] if (found := heading or bullet) else ""
        block = _Block(line.start("text") + len(marker), line.end(), marker.strip(), is_whole)
        paragraph = None if is_whole else block
        if is_whole:
            yield block
    if paragraph:
        yield paragraph


def _is_wrapped(text: str, paragraph: _Block, marker: str) -> bool:
    """Whether what looks like an item's marker only goes on from the line above.

    So it does in "The fee is / 30.", and in "for (a) fuel and / (b) berths".
    """
    number, last = marker[:-1], paragraph.marker[:-1]
    stop = paragraph.end - 1
    while text[stop].isspace():
        stop -= 1
    has_ended = text[stop] in ".:;!?" and _ends_sentence(text, paragraph.start, stop, marker[0])
    if has_ended:
        return False
    if marker.startswith("("):
        return bool(_INLINE.search(text, max(paragraph.start, stop - _LONG_SENTENCE), stop))
    if not number.isdecimal():
        return False
    return int(number) not in (1, int(last) + 1 if last.isdecimal() else 1)


def _is_field(text: str, paragraph: _Block, line: str) -> bool:
    """Whether a line is a form's `Label: value`. One in lower case has to follow another."""
    return bool(_FIELD.match(line) and (line[0].isupper() or _FIELD.match(text, paragraph.start)))


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of the paragraph at `text[start:end]`."""
    for first, last in _unwrapped(text, start, end):
        for stop in _STOP.finditer(text, first, last):
            marks = _QUOTE_MARKS.match(text, max(text.rfind("\n", *stop.span()), stop.start()))
            after = marks.end() if marks else stop.end()
            if after < last and _ends_sentence(text, first, stop.start(), text[after]):
                yield first, stop.end()
                first = after
        yield first, last


def _unwrapped(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A paragraph, cut at the line breaks that are meant, such as the one after a plain heading.

    Those come before a capital: after a short line, a colon or a tag, or in a text with no stops.
    """
    if (cut := text.find("\n", start, end)) >= 0:
        lines = [(start, cut), *(line.span("text") for line in _LINE.finditer(text, cut + 1, end))]
        # A line of one long word, such as an address, may run past the margin.
        width = max((last - first for first, last in lines if " " in text[first:last]), default=0)
        is_prose = _STOP.search(f"{text[start:end]} ") or text[start:end].rstrip()[-1] in ":;,"
        for (first, last), (after, until) in pairwise(lines):
            word = text[after:until].split()[0]
            is_short = 2 * (last - first) < width and last - first + len(word) < width
            is_closed = text[first:last].rstrip().rstrip("*_").endswith((":", ">"))
            if word.lstrip("*_[")[:1].isupper() and (is_short or is_closed or not is_prose):
                yield start, last
                start = after
    yield start, end


def _ends_sentence(text: str, start: int, stop: int, following: str) -> bool:
    if text[stop] != ".":
        return not following.islower()
    before = max(start, stop - _LOOK_BACK)
    return not (
        following.islower()
        or _SHORTENED.search(text, before, stop)
        or (following.isdigit() and _BEFORE_FIGURE.search(text, before, stop))
        or (before == start and _CLAUSE_NUMBER.fullmatch(text, start, stop))
    )
