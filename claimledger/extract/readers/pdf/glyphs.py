"""Makes words of the letters of an Arabic or Hebrew line, by their places alone."""

import unicodedata
from bisect import bisect_right
from itertools import groupby

from claimledger.extract.readers.pdf.lines import Word

_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
# The gap that parts two words, in heights of the type, if PDFium saw a space there and if not.
_SPACE, _SURE_SPACE = 0.14, 0.5


def from_left(letters: list[tuple[Word, int]]) -> list[Word]:
    """The words, and the letters in each, in order from the left.

    Each letter comes with the number of the word that PDFium put it in.
    """
    marks = [letter for letter, _ in letters if unicodedata.combining(letter.text)]
    bases = [it for it in letters if not unicodedata.combining(it[0].text)]
    glyphs = [_glyph(list(parts)) for _, parts in groupby(bases, lambda it: it[0][1:3])]
    glyphs.sort(key=lambda it: it[0].left + it[0].right)
    for mark in marks if glyphs else ():
        index = _nearest(glyphs, mark)
        glyph, number = glyphs[index]
        glyphs[index] = glyph._replace(text=mark.text + glyph.text), number
    words: list[Word] = []
    last = None
    for glyph, number in glyphs:
        is_one_word = number == last and glyph.text.isalpha() and words[-1].text[-1].isalpha()
        space = _SURE_SPACE if is_one_word else _SPACE
        if words and glyph.left - words[-1].right < space * glyph.size:
            right = max(words[-1].right, glyph.right)
            words[-1] = words[-1]._replace(text=words[-1].text + glyph.text, right=right)
        else:
            words.append(glyph)
        last = number
    return words


def _glyph(parts: list[tuple[Word, int]]) -> tuple[Word, int]:
    """Letters that are drawn as one shape. PDFium gives lam with alef in either order."""
    text = "".join(letter.text for letter, _ in parts)
    if len(text) == 2 and text[0] == _LAM and text[1] in _ALEFS:
        text = text[::-1]
    return parts[0][0]._replace(text=text), parts[0][1]


def _nearest(glyphs: list[tuple[Word, int]], mark: Word) -> int:
    """The index of the glyph that a vowel's mark stands on."""
    middle = (mark.left + mark.right) / 2
    return max(0, bisect_right(glyphs, middle, key=lambda it: it[0].left) - 1)
