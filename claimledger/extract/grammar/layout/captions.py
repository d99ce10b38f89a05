"""Finds the caption above a table or list, and reads whom it is about and how firmly."""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimledger.english.lexicon import words
from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.regexes import regex

_ITSELF = ("company", "registrant", "corporation", "issuer", "group", "board", "bank")
_MOST_ROWS = 8
_HEADING_WORDS, _LABEL_WORDS = 16, 6
_POINTING = regex(
    r"\b(?:following|below|list(?:s|ed)?|table|sets? forth|as follows)\b|:$", re.IGNORECASE
)
_SENTENCE_END = regex(r"(?<=[a-z)]{2}\.)(?<!Inc\.)(?<!Ltd\.)(?<!Corp\.)\s+(?=[A-Z])")
_LISTED = regex(
    r"\b(?:subsidiaries|undertakings|directors|officers|management|members|team|board"
    r"|(?:share|stock)?holders|owners|ownership|stock|shares)\b",
    re.IGNORECASE,
)
_OWNER_AFTER = regex(rf"{_LISTED.pattern}\s+(?:of|in)\s+", re.IGNORECASE)
_UNTELLING = regex(
    r"^\(?former (?:name|address)\b.*|\bproposals?\s+(?:no\.?\s*|#)?(?:\d+|[iv]+|one|two|three)\b",
    re.IGNORECASE,
)
_BEFORE_A_SUBTITLE = regex(r"\s[-–—]\s|:")
_AFTER_A_NAME = regex(r"\s+(?i:as (?:of|at)|at|are|were|is|include|and (?:its|their))\b")


def caption_above(rows: Sequence[Row], index: int, floor: int) -> list[Cell]:
    """The headings above the row at `index`, and any sentence that points to it, from the top.

    It looks no higher than the row at `floor`, or than prose about something else.
    """
    caption: list[Cell] = []
    floor = max(floor, index - _MOST_ROWS)
    while index > floor:
        index -= 1
        row = rows[index]
        if is_heading(row):
            if caption and (row.line.kind == "item" or _is_placed(row)):
                break  # the end of an earlier list
            caption.insert(0, row.whole)
            if row.line.kind == "heading":
                break
            continue
        paragraph = row.whole
        while index > floor and not rows[index].gap and not is_heading(rows[index - 1]):
            index -= 1
            paragraph = rows[index].whole.joined(paragraph)
        pointing = [it for it in _sentences(paragraph) if _POINTING.search(it.text)]
        if not pointing:
            break
        caption[:0] = pointing[-2:]
    return caption


def _is_placed(row: Row) -> bool:
    """Whether a row is a firm with its place, as an item of a list is: "Tarn AS (Norway)"."""
    entry = entry_in(row.whole)
    return entry is not None and any(is_jurisdiction(it.words) for it in entry.details)


def is_heading(row: Row) -> bool:
    """Whether a row is marked as a heading, or is short and capitalised as one is."""
    parts = row.whole.text.split()
    if row.line.kind == "heading" or len(parts) > _HEADING_WORDS:
        return row.line.kind == "heading"
    is_titled = not any(part.islower() and len(part) > 3 for part in parts)
    is_label = len(parts) <= _LABEL_WORDS and not parts[-1].endswith(".")
    is_bracketed = parts[0][0] == "(" and parts[-1][-1] == ")"  # "(in thousands)"
    return is_bracketed or (not parts[0].islower() and (is_titled or is_label))


def owners_in(caption: Sequence[Cell]) -> list[str]:
    """The organisations that a caption is of: "Subsidiaries of Tarn Ltd", or a line "TARN LTD".

    One that it lists things "of" hides any that only stands above it.
    """
    listed: list[str | None] = []
    alone: list[str | None] = []
    for line in caption:
        text = line.words
        if text.startswith("(") and not telling_part(text):
            alone.clear()  # it was a former name
        elif found := [*_OWNER_AFTER.finditer(text)][-1:]:
            listed.append(_name_opening(text[found[0].end() :]))
        elif noun := _LISTED.search(text):
            listed.append(_owner_before(text[: noun.start()].split()))
        elif has_legal_form(name := _BEFORE_A_SUBTITLE.split(text)[0]):
            alone.append(_name_opening(name))
    return [name for name in listed if name][-1:] or [name for name in alone if name]


def telling_part(heading: str) -> str:
    """A heading without the words that say nothing of what is below it.

    Those are a cover page's label for the line above, and the number of an item on an agenda.
    """
    return _UNTELLING.sub("", heading)


def stance_under(*headings: str) -> Stance:
    """Whether these headings say that what is below them is over, or only proposed."""
    said = set(re.findall(r"\w+", " ".join(map(telling_part, headings)).lower()))
    return Stance(
        former=not words("bygone_headings").isdisjoint(said),
        hedged=not words("unproven_headings", "planned_headings").isdisjoint(said),
    )


def _sentences(paragraph: Cell) -> list[Cell]:
    ends = [0, *(it.end() for it in _SENTENCE_END.finditer(paragraph.text)), len(paragraph.text)]
    return [paragraph.part(start, end) for start, end in pairwise(ends)]


def _owner_before(parts: list[str]) -> str | None:
    """The name that opens "Tarn's executive" or "TARN LTD AND", the words before a listed noun."""
    for end in range(len(parts), max(0, len(parts) - 4), -1):
        name = " ".join(parts[:end]).rstrip(":")
        bare = name.removesuffix("'s")
        if bare != name or has_legal_form(name):
            return _name_opening(bare)
    return None


def _name_opening(text: str) -> str | None:
    entry = entry_in(Cell(0, _AFTER_A_NAME.split(text)[0].rstrip(":")))
    name = entry.name.words if entry else None
    is_itself = name and name.lower().removeprefix("the ") in _ITSELF
    return None if is_itself or _LISTED.search(name or "") else name
