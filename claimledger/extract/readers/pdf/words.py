"""Extracts a page's words with their positions, marking footnote numbers and struck-out text."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from pypdfium2 import PdfPage, PdfTextPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers.pdf.layout import Line, Word

# PDFium joins a word that was broken at a line's end, and leaves one of these for the hyphen.
BREAK = "[\x02\ufffe]"
NO_LETTER = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LINE = re.compile(rf"[^\r\n\x02\ufffe]+{BREAK}?")
_WORD = re.compile(rf"[^\s\x02\ufffe]+{BREAK}?")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
_THICKEST_RULE = 3
_LARGEST_TYPE = 100

# Left, bottom, right and top.
_Box = tuple[float, float, float, float]


class PageWords:
    """The words of one page, placed as it is shown and gathered into lines."""

    def __init__(self, page: PdfPage, text_page: PdfTextPage, text: str) -> None:
        self._page, self._text = text_page.raw, text
        self._rotation = page.get_rotation()
        self._size = page.get_size()
        self._box = raw.FS_RECTF()
        self._indexes = _indexes(text_page, text)
        # The ends of each thin level line, by its height on the page.
        self._rules: dict[int, list[tuple[float, float]]] = {}
        # The same for each upright one, by its distance from the left.
        self._borders: dict[int, list[tuple[float, float]]] = {}
        for drawing in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1):
            left, bottom, right, top = self._as_shown(drawing.get_bounds())
            if top - bottom < _THICKEST_RULE < right - left:
                self._rules.setdefault(round((top + bottom) / 2), []).append((left, right))
            elif right - left < _THICKEST_RULE < top - bottom:
                self._borders.setdefault(round((left + right) / 2), []).append((bottom, top))

    def lines(self) -> Iterator[Line]:
        held: list[Word] = []
        for line in _LINE.finditer(self._text):
            words = list(map(self._word, _WORD.finditer(self._text, *line.span())))
            words[1:] = [self._after(*pair) for pair in pairwise(words)]
            # PDFium also ends a line where the type rises or falls.
            if words and held and not _is_beside(held[-1], words[0]):
                yield Line.of(held)
                held = []
            held += words
        if held:
            yield Line.of(held)

    def _word(self, found: re.Match[str]) -> Word:
        first, last = self._letter(found.start()), self._letter(found.end() - 1)
        word, text = first._replace(right=last.right), found[0]
        rules = self._rules_through(word)
        # A note's number is set smaller and higher, often with no space beside it.
        may_have_note = not text.isalpha() and any(map(str.isdigit, text))
        if rules or may_have_note:
            letters = [self._letter(offset) for offset in range(*found.span())]
            plain = max(letters, key=lambda letter: letter.size)
            word = word._replace(bottom=plain.bottom, size=plain.size)
            runs = groupby(letters, lambda letter: _markup(letter, plain, rules))
            text = "".join(it.format("".join(each.text for each in run)) for it, run in runs)
        text = NO_LETTER.sub(_stand_in, re.sub(BREAK, "\u00ad", text.strip()))
        return word._replace(text=re.sub(r"\] (?=\W)", "]", text).translate(_LIGATURES))

    def _after(self, before: Word, word: Word) -> Word:
        """The word, marked as opening a cell if a border stands between it and the one before.

        A cell that fills its column leaves no gap to tell by.
        """
        if not self._borders or not 0 < word.left - before.right < _LARGEST_TYPE:
            return word
        between = range(round(before.right), round(word.left) + 1)
        middle = word.bottom + word.size / 2
        borders = (border for place in between for border in self._borders.get(place, ()))
        return word._replace(opens_cell=any(bottom < middle < top for bottom, top in borders))

    def _letter(self, offset: int) -> Word:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, self._indexes[offset], box)
        left, bottom, right, top = self._as_shown((box.left, box.bottom, box.right, box.top))
        return Word(self._text[offset], left, right, bottom, max(1, top - bottom))

    def _rules_through(self, word: Word) -> list[tuple[float, float]]:
        """The ends of each line drawn through a word's middle, as a contract shows a deletion."""
        if not self._rules or word.size > _LARGEST_TYPE:
            return []
        low, high = (round(word.bottom + share * word.size) for share in (0.35, 0.6))
        level = (rule for height in range(low, high + 1) for rule in self._rules.get(height, ()))
        return [(left, right) for left, right in level if left < word.right and word.left < right]

    def _as_shown(self, box: _Box) -> _Box:
        (left, bottom, right, top), (width, height) = box, self._size
        if self._rotation == 90:
            return bottom, height - right, top, height - left
        if self._rotation == 180:
            return width - right, height - top, width - left, height - bottom
        if self._rotation == 270:
            return width - top, left, width - bottom, right
        return box


def _indexes(text_page: PdfTextPage, text: str) -> range | list[int]:
    """For each character of `text`, its index in PDFium's list of the page's characters.

    They can differ, since PDFium's text counts UTF-16 units and leaves some characters out.
    """
    if text_page.count_chars() == len(text):
        return range(len(text))
    indexes, units = [], 0
    for character in text:
        indexes.append(raw.FPDFText_GetCharIndexFromTextIndex(text_page, units))
        units += 1 + (character > "\uffff")
    return indexes


def _markup(letter: Word, plain: Word, rules: list[tuple[float, float]]) -> str:
    """The format string that marks a letter as struck out, as a note's number, or as plain."""
    if any(left < (letter.left + letter.right) / 2 < right for left, right in rules):
        return "~~{}~~"
    is_raised = letter.size < 0.85 * plain.size and letter.bottom > plain.bottom + 0.15 * plain.size
    return " [{}] " if is_raised and letter.text.isdigit() else "{}"


def _is_beside(last: Word, word: Word) -> bool:
    return word.left >= last.right - 1 and abs(word.bottom - last.bottom) < 0.6 * word.size


def _stand_in(found: re.Match[str]) -> str:
    """What to show for a character that is no letter: a bullet, or the replacement character.

    Symbol fonts draw bullets at private code points.
    """
    return "•" if found.string == found[0] and found[0] >= "\ue000" else "\ufffd"
