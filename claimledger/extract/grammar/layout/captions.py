"""Finds the caption above a table or list, and reads whom it is about and how firmly."""

import re
from collections.abc import Sequence

from claimledger.english.lexicon import words
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form
from claimledger.extract.grammar.syntax.hedges import Stance

_MOST_ROWS = 8
_HEADING_WORDS, _LABEL_WORDS = 16, 6
_POINTING = re.compile(r"\b(?:following|below|list(?:s|ed)?|table|sets? forth)\b|:$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.)(?<!Inc\.)(?<!Ltd\.)(?<!Corp\.)\s+(?=[A-Z])")
_LISTED = "subsidiaries|directors|officers|holders|owners|ownership|board|management|members|team"
_OWNER_AFTER = re.compile(rf"(?:{_LISTED}|undertakings|stock|shares)\s+(?:of|in)\s+", re.IGNORECASE)
_OWNER_BEFORE = re.compile(
    rf"(?:'s?|\s+(?:and|&)(?:\s+its)?|\s*[-–—:])?\s+(?:\w+\s+){{0,2}}?(?:{_LISTED})\b",
    re.IGNORECASE,
)
_AFTER_A_NAME = re.compile(
    r"\s+(?:as (?:of|at)|at|are|were|is|include|and (?:its|their))\b|\.\s+[A-Z]\w+ [a-z]", re.I
)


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
        caption.insert(0, pointing[-1])
    return caption


def is_heading(row: Row) -> bool:
    """Whether a row is marked as a heading, or is short and capitalised as one is."""
    parts = row.whole.text.split()
    if row.line.kind == "heading" or len(parts) > _HEADING_WORDS:
        return row.line.kind == "heading"
    is_titled = not any(part.islower() and len(part) > 3 for part in parts)
    is_label = len(parts) <= _LABEL_WORDS and not parts[-1].endswith(".")
    return not parts[0].islower() and (is_titled or is_label)


def owners_in(caption: Sequence[Cell]) -> list[str]:
    """The organisations that a caption is of: "Subsidiaries of Tarn Ltd", or a line "TARN LTD".

    One that it lists things "of" hides any that only stands above it.
    """
    listed, alone = [], []
    for line in caption:
        text = line.words
        if found := [*_OWNER_AFTER.finditer(text)][-1:]:
            listed.append(_name_opening(text[found[0].end() :]))
        elif before := _OWNER_BEFORE.search(text):
            name = _name_opening(text[: before.start()])
            listed.append(name if name and (has_legal_form(name) or "'" in before[0]) else None)
        elif has_legal_form(text):
            alone.append(_name_opening(text))
    return [name for name in listed if name][-1:] or [name for name in alone if name]


def stance_under(*headings: str) -> Stance:
    """Whether these headings say that what is below them is over, or only proposed."""
    said = set(re.findall(r"\w+", " ".join(headings).lower()))
    return Stance(
        former=not words("bygone_headings").isdisjoint(said),
        hedged=not words("unproven_headings", "planned_headings").isdisjoint(said),
    )


def _sentences(paragraph: Cell) -> list[Cell]:
    ends = [0, *(it.end() for it in _SENTENCE_END.finditer(paragraph.text)), len(paragraph.text)]
    return [paragraph.part(start, end) for start, end in zip(ends, ends[1:], strict=False)]


def _name_opening(text: str) -> str | None:
    entry = entry_in(Cell(0, _AFTER_A_NAME.split(text)[0].rstrip(":")))
    name = entry.name.words if entry else None
    return None if name is None or name.lower().startswith(("the company", "our ")) else name
