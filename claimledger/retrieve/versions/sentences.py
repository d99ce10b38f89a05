"""Cuts a text into the sentences, headings and table rows by which its versions are compared."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from claimledger.model.characters import masked

_LINE = re.compile(r"^[^\S\n]*+(?:>[^\S\n]*+)*+(?P<text>[^\n]*)", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"\n[^\S\n]*+(?:>[^\S\n]*+)++")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|\(?[a-z]\))\s+")
_HEADING = re.compile(r"#{1,6}\s+")
_ROW = re.compile(r"^\||\s\|\s|\S\t")
_BAR = re.compile(r" ?\| ?")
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
_LOOK_BACK = 12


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


def sentences_of(text: str, *, is_table: bool = False) -> list[Sentence]:
    """The sentences of a text, in order. If it `is_table`, each line is a row."""
    found, plain = [], masked(text)
    for block in _blocks(plain, is_table):
        for start, end in [block[:2]] if block.is_whole else _spans(plain, *block[:2]):
            said, label = text[start:end].rstrip(), ""
            wording = " ".join(_QUOTE_MARKS.sub(" ", said).split())
            if block.is_whole:
                wording = _BAR.sub("|", wording).strip("|")
                first, between, _ = wording.partition("," if is_table else "|")
                label = first if between else ""
            # A rule, such as that under a table's header, says nothing.
            if wording.strip("-=_*:|`~#+ "):
                marker = block.marker if start == block.start else ""
                found.append(Sentence(start, start + len(said), wording, marker, label))
    return found


def _blocks(text: str, is_table: bool) -> Iterator[_Block]:
    paragraph = None
    for line in _LINE.finditer(text):
        said = line["text"]
        heading, bullet = _HEADING.match(said), _BULLET.match(said)
        is_row = is_table or (not bullet and _ROW.search(said))
        is_whole = bool(is_row or heading or not _WORD.search(said))
        if paragraph and not (is_whole or bullet or _is_field(said)):
            paragraph = paragraph._replace(end=line.end())
            continue
        if paragraph:
            yield paragraph
        marker = found[0] if (found := heading or bullet) and not is_table else ""
        block = _Block(line.start("text") + len(marker), line.end(), marker.strip(), is_whole)
        paragraph = None if is_whole else block
        if is_whole:
            yield block
    if paragraph:
        yield paragraph


def _is_field(line: str) -> bool:
    return line[0].isupper() and bool(_FIELD.match(line))


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of the paragraph at `text[start:end]`."""
    for stop in _STOP.finditer(text, start, end):
        marks = _QUOTE_MARKS.match(text, max(text.rfind("\n", *stop.span()), stop.start()), end)
        after = marks.end() if marks else stop.end()
        if after < end and _ends_sentence(text, start, stop.start(), text[after]):
            yield start, stop.end()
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
