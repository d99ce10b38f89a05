"""The line ends and spaces that PDFium wrongly puts within a word."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median_low

from claimledger.extract.readers.pdf.lines import Word

# Distances are in heights of the type. A space is wider than twice a kern.
_WIDEST_KERN = 0.08
_WIDEST_TRACKING = 0.35
_FEWEST_LETTERS = 8
_LINE_END = re.compile(r"(?<=\S)\r\n(?=\S)")
# Few lines have these, and measuring every letter is slow.
_SCRAPS = re.compile(r"(?<!\S)(?:(?:[^\W\d]{1,2} ){3}|[b-z] )")

# The letter at an offset of a page's text.
Letter = Callable[[int], Word]


def false_line_ends(text: str, letter: Letter) -> Iterator[range]:
    """Where each letter is drawn by itself, PDFium may take a narrow page's text for vertical."""
    for end in _LINE_END.finditer(text):
        last, first = letter(end.start() - 1), letter(end.end())
        is_level = abs(first.bottom - last.bottom) < _WIDEST_KERN * last.size
        if is_level and last.left < first.left < last.right + _WIDEST_KERN * last.size:
            yield range(*end.span())


def false_spaces(text: str, letter: Letter, is_added: Callable[[int], bool]) -> Iterator[range]:
    """The spaces that PDFium has added to a line whose letters are all set wide apart."""
    for line in re.finditer(r"[^\r\n]+", text):
        if not _SCRAPS.search(line[0]):
            continue
        letters = {it: letter(it) for it in range(*line.span()) if not text[it].isspace()}
        gaps = {
            (one + 1, other): (letters[other].left - letters[one].right) / letters[one].size
            for one, other in pairwise(letters)
        }
        if len(gaps) >= _FEWEST_LETTERS:
            usual = median_low(gaps.values())
            if _WIDEST_KERN / 2 < usual < _WIDEST_TRACKING:
                narrow = (range(*it) for it, gap in gaps.items() if gap < usual + _WIDEST_KERN)
                yield from (it for it in narrow if all(map(is_added, it)))
