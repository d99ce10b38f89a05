"""Extracts a page's words with their positions, marking footnote numbers and struck-out text."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import Any

from pypdfium2 import PdfMatrix, PdfTextPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers import symbols
from claimledger.extract.readers.pdf.directions import RIGHT_TO_LEFT
from claimledger.extract.readers.pdf.drawings import Drawing
from claimledger.extract.readers.pdf.geometry import Box, Rules
from claimledger.extract.readers.pdf.glyphs import from_left
from claimledger.extract.readers.pdf.lines import Word, note_marks
from claimledger.extract.readers.pdf.spacing import false_line_ends, false_spaces
from claimledger.extract.readers.pdf.visibility import Ink

# PDFium joins a word that was broken at a line's end, and leaves one of these for the hyphen.
BREAK = "[\x02\ufffe]"
NO_LETTER = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LINE = re.compile(rf"[^\r\n\x02\ufffe]+{BREAK}?")
_WORD = re.compile(rf"[^\s\x02\ufffe]+{BREAK}?")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|cmbx|-medi\b")
_LARGEST_TYPE = 100
# How far type reaches below its baseline, and its whole height, in ems.
_DESCENT, _HEIGHT = 0.22, 1.12


class PageWords:
    """The words of one page, placed as it is shown and gathered into lines.

    `doubtful` is the text that may be seen only in part. Once `lines` has run, `unseen` has the
    place of each word that it left out for that.
    """

    def __init__(
        self,
        text_page: PdfTextPage,
        matrix: PdfMatrix,
        rules: Rules,
        doubtful: list[tuple[Drawing, Ink]],
    ) -> None:
        self._page, self._matrix, self._rules = text_page.raw, matrix, rules
        self._is_upright = matrix.a == 1
        self._text: str = text_page.get_text_range(errors="replace")
        self._indexes = _indexes(text_page, self._text)
        self._inks = {_address(text.handle): ink for text, ink in doubtful}
        self._box, self._own_matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._origin = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self.unseen: list[Box] = []
        self._leave_out(false_line_ends(self._text, self._letter))
        self._leave_out(false_spaces(self._text, self._letter, self._is_added))

    def lines(self) -> Iterator[list[Word]]:
        held: list[Word] = []
        for spelt, is_mixed in self._spelt_lines():
            seen = [offsets for offsets in spelt if self._is_seen(offsets)]
            words = (
                list(self._as_drawn(seen)) if is_mixed else _in_order(list(map(self._word, seen)))
            )
            for word in words:
                # PDFium also ends a line where the type rises or falls, and may miss an end.
                is_beside = _is_beside if word is words[0] else _is_level
                if held and not is_beside(held[-1], word):
                    yield held
                    held = []
                held.append(word)
        if held:
            yield held

    def _leave_out(self, spans: Iterator[range]) -> None:
        if cut := set(chain(*spans)):
            kept = [offset for offset in range(len(self._text)) if offset not in cut]
            self._text = "".join(self._text[offset] for offset in kept)
            self._indexes = [self._indexes[offset] for offset in kept]

    def _is_added(self, offset: int) -> bool:
        """Whether a character is PDFium's own, and is not in the file."""
        return bool(raw.FPDFText_IsGenerated(self._page, self._indexes[offset]) == 1)

    def _spelt_lines(self) -> Iterator[tuple[list[range], bool]]:
        """The offsets of each line's words, and whether it has Arabic or Hebrew.

        PDFium breaks such a line at a vowel's mark or a change of direction, so it is mended here.
        """
        held: list[range] = []
        is_mixed = False
        for line in _LINE.finditer(self._text):
            spelt = [range(*it.span()) for it in _WORD.finditer(self._text, *line.span())]
            has_any = bool(RIGHT_TO_LEFT.search(line[0]))
            if held and spelt and (is_mixed or has_any):
                last, first = self._letter(held[0][0]), self._letter(spelt[0][0])
                if abs(last.bottom - first.bottom) < 0.6 * first.size:
                    held, is_mixed = held + spelt, True
                    continue
            yield held, is_mixed
            held, is_mixed = spelt, has_any
        yield held, is_mixed

    def _word(self, offsets: range) -> Word:
        word = self._letter(offsets[0])._replace(right=self._box_of(offsets[-1]).right)
        text = self._text[offsets.start : offsets.stop]
        font = self._font_of(offsets[0])
        rules = self._rules_through(word)
        # A note's number is set smaller and higher, often with no space beside it.
        may_have_note = not text.isalpha() and any(map(str.isdigit, text))
        drawn = symbols.as_drawn(text[0], font)
        if rules or may_have_note:
            letters = [self._letter(offset) for offset in offsets]
            letters[0] = letters[0]._replace(text=drawn)
            plain = max(letters, key=lambda letter: letter.size)
            word = word._replace(bottom=plain.bottom, size=plain.size)
            text = "".join(_marked(letters, plain, rules))
        else:
            text = drawn + text[1:]
        if not text.isascii():
            text = text[:-1] + symbols.as_drawn(text[-1], self._font_of(offsets[-1]))
        text = NO_LETTER.sub(_stand_in, re.sub(BREAK, "\u00ad", text.strip()))
        if text == "o" and self._is_bullet(offsets[0]):
            text = "◦"
        return word._replace(
            text=re.sub(r"\] (?=[^\w\[])", "]", text).translate(_LIGATURES),
            is_bold=bool(_BOLD.search(font)),
            is_placed=offsets[0] > 0 and self._is_added(offsets[0] - 1),
        )

    def _is_bullet(self, offset: int) -> bool:
        """Whether a letter is in Courier and the next word is not, as Word's hollow bullet is."""
        following = _WORD.search(self._text, offset + 1)
        if following is None or "Courier" not in self._font_of(offset):
            return False
        return "Courier" not in self._font_of(following.start())

    def _as_drawn(self, spelt: list[range]) -> Iterator[Word]:
        """The words of a line that has Arabic or Hebrew, with every letter in order from the left.

        Only their places can be trusted: PDFium turns some runs round and leaves others.
        """
        letters = [
            (self._letter(offset), number) for number, own in enumerate(spelt) for offset in own
        ]
        for word in from_left(letters):
            text = NO_LETTER.sub(_stand_in, re.sub(BREAK, "-", word.text))
            is_struck = any(a < word.box.middle[0] < b for a, b in self._rules_through(word))
            yield word._replace(text=f"~~{text}~~" if is_struck else text)

    def _is_seen(self, offsets: range) -> bool:
        """Whether a word can be read. One that is cut, as "$1,0" is from "$1,000", cannot."""
        if not self._inks:
            return True
        lost = 0
        counted = [it for it in offsets if self._text[it].isalnum()] or offsets
        for offset in counted:
            text = raw.FPDFText_GetTextObject(self._page, self._indexes[offset])
            if ink := self._inks.get(_address(text)):
                box = self._box_of(offset)
                lost += box.width > 0 and not ink.within(box).any()
        if is_lost := 4 * lost >= len(counted):
            self.unseen.append(self._word(offsets).box)
        return not is_lost

    def _letter(self, offset: int) -> Word:
        """A letter, as high as its type. Its box will not do: fonts misstate their own height."""
        box, index, own = self._box_of(offset), self._indexes[offset], self._own_matrix
        raw.FPDFText_GetMatrix(self._page, index, own)
        em = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(own.c, own.d)
        if not box.height / 3 < em < 12 * max(box.width, box.height):
            # A font that is drawn in the file itself has units of its own.
            return Word(self._text[offset], box.left, box.right, box.bottom, max(1, box.height))
        raw.FPDFText_GetCharOrigin(self._page, index, *self._origin)
        _, baseline = self._matrix.on_point(self._origin[0].value, self._origin[1].value)
        return Word(self._text[offset], box.left, box.right, baseline - _DESCENT * em, _HEIGHT * em)

    def _box_of(self, offset: int) -> Box:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, self._indexes[offset], box)
        if self._is_upright:
            across, up = self._matrix.e, self._matrix.f
            return Box(box.left + across, box.bottom + up, box.right + across, box.top + up)
        return Box(*self._matrix.on_rect(box.left, box.bottom, box.right, box.top))

    def _font_of(self, offset: int) -> str:
        font = self._font
        length = raw.FPDFText_GetFontInfo(self._page, self._indexes[offset], font, len(font), None)
        return font.value.decode("latin-1").rpartition("+")[2] if 0 < length <= len(font) else ""

    def _rules_through(self, word: Word) -> list[tuple[float, float]]:
        """The ends of each line drawn through a word's middle, as a contract shows a deletion."""
        if not self._rules or word.size > _LARGEST_TYPE:
            return []
        level = self._rules.between(word.bottom + 0.3 * word.size, word.bottom + 0.65 * word.size)
        return [(left, right) for left, right in level if left < word.right and word.left < right]


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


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


def _marked(letters: list[Word], plain: Word, rules: list[tuple[float, float]]) -> Iterator[str]:
    """The parts of a word, with those that are struck out or are a note's number marked."""

    def kind(letter: Word) -> tuple[bool, bool]:
        is_struck = any(left < (letter.left + letter.right) / 2 < right for left, right in rules)
        is_small = letter.size < 0.85 * plain.size
        return is_struck, is_small and letter.bottom > plain.bottom + 0.15 * plain.size

    for (is_struck, is_raised), run in groupby(letters, kind):
        text = "".join(letter.text for letter in run)
        if is_struck:
            yield f"~~{text}~~"
        else:
            yield f" {marks} " if is_raised and (marks := note_marks(text)) != text else text


def _in_order(words: list[Word]) -> list[Word]:
    """A line's words from the left. Letters that its font lacks may be drawn last."""
    ordered = sorted(words, key=lambda word: word.left)
    if ordered == words or not all(_is_beside(*pair) for pair in pairwise(ordered)):
        return words
    whole = ordered[:1]
    for word in ordered[1:]:
        if word.left - whole[-1].right < 0.08 * word.size:
            whole[-1] = whole[-1]._replace(text=whole[-1].text + word.text, right=word.right)
        else:
            whole.append(word)
    return whole


def _is_beside(last: Word, word: Word) -> bool:
    return word.left >= last.right - 1 and abs(word.bottom - last.bottom) < 0.6 * word.size


def _is_level(last: Word, word: Word) -> bool:
    size = max(last.size, word.size)
    return word.left > last.right - size and abs(word.bottom - last.bottom) < size


def _stand_in(found: re.Match[str]) -> str:
    """What to show for a character that is no letter: a bullet, or the replacement character.

    Symbol fonts draw bullets at private code points.
    """
    return "•" if found.string == found[0] and found[0] >= "\ue000" else "\ufffd"
