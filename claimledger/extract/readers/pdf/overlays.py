"""Puts into a page's lines what was added after them: typed text, ticks, and values of fields."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimledger.extract.readers import symbols
from claimledger.extract.readers.pdf.geometry import Box
from claimledger.extract.readers.pdf.lines import Word

_BLANK = re.compile(r"_{3,}|\.{5,}|…{2,}")
_OVERTYPED = re.compile(r"[-–—=/xX]{3,}")
_TICKS = frozenset("xX✓✔✗✘×☒")
# Distances are in heights of the type.
_BESIDE = 2.5
_AFTER_LABEL = 20
_TALLEST = 5


class Overlay(NamedTuple):
    """Text that belongs at a place. `alone` is what is stored if no line has room for it there.

    One that `needs_label` joins a line only after a label or on a blank.
    """

    text: str
    box: Box
    alone: str = ""
    needs_label: bool = False


class _Lines:
    """A page's lines, found by their height on it."""

    def __init__(self, lines: list[list[Word]]) -> None:
        self._lines = sorted(
            ((words[0].box.middle[1], order, words) for order, words in enumerate(lines)),
            key=lambda it: it[0],
        )

    def level_with(self, box: Box, before: int | None = None) -> list[list[Word]]:
        """The lines that pass through a box, nearest its middle first, of those drawn `before`."""
        first = bisect_left(self._lines, box.bottom - 2, key=lambda it: it[0])
        end = bisect_right(self._lines, box.top + 2, key=lambda it: it[0])
        found = sorted(self._lines[first:end], key=lambda it: abs(it[0] - box.middle[1]))
        return [words for _, order, words in found if words and (before is None or order < before)]


def with_late_words(lines: list[list[Word]]) -> list[list[Word]]:
    """The lines, where one that fills a blank or a gap in an earlier line is moved there.

    A form that was filled in and flattened, or a page that was corrected, is drawn in that order.
    """
    found = _Lines(lines)
    for order, words in enumerate(lines):
        box = words[0].box._replace(right=words[-1].right)
        for line in found.level_with(box, before=order):
            is_label = words[-1].text.endswith(":")
            text = " ".join(it.text for it in words)
            if _ticks(line, text, box) or _overtypes(line, text, box):
                words.clear()
            elif not is_label and (_is_in_gap(line, box) or _follows_label(line, box, found)):
                _insert(line, words)
                words.clear()
            if not words:
                break
    return [words for words in lines if words]


def overlaid(lines: list[list[Word]], overlays: Iterable[Overlay]) -> Iterator[str]:
    """Put each overlay into the line that it stands in, and give the text of the others."""
    found = _Lines(lines)
    for overlay in overlays:
        level = found.level_with(overlay.box)
        if any(_take(line, overlay, found) for line in level):
            continue
        before = [line for line in level if line[-1].right < overlay.box.left]
        if overlay.text in (symbols.TICKED, symbols.UNTICKED) and before:
            # A form may keep its boxes at the right margin, far from their words.
            line = max(before, key=lambda it: it[-1].right)
            end = line[-1].right + line[-1].size / 4
            line.append(line[-1]._replace(text=overlay.text, left=end, right=end, is_placed=False))
        else:
            yield overlay.alone


def _take(line: list[Word], overlay: Overlay, lines: _Lines) -> bool:
    """Put an overlay into a line, if it belongs there."""
    box, size = overlay.box, line[0].size
    if _ticks(line, overlay.text, box):
        return True
    if overlay.text == symbols.GAP:
        level = (word for each in lines.level_with(box) for word in each)
        if any(word.box.holds(box.middle) or box.holds(word.box.middle) for word in level):
            return True  # other words stand in its place
        fits = _distance(line, box) < size
    elif overlay.text in (symbols.TICKED, symbols.UNTICKED):
        # A box is its label's, and that is more often on its right.
        is_rightmost = not any(0 < it[0].left - box.left < 2 * size for it in lines.level_with(box))
        fits = _distance(line, box) < _BESIDE * size and (is_rightmost or line[-1].left > box.left)
    else:
        is_within = not overlay.needs_label and _is_in_gap(line, box)
        fits = box.height < _TALLEST * size and (is_within or _follows_label(line, box, lines))
    if fits:
        _insert(line, [Word(overlay.text, box.left, box.right, line[0].bottom, size)])
    return fits


def _ticks(line: list[Word], text: str, box: Box) -> bool:
    """If `text` is a box or a tick that stands on a box of this line, let it take its place."""
    if text not in _TICKS and text != symbols.UNTICKED:
        return False
    for index, word in enumerate(line):
        is_on = word.box.grown(1).holds(box.middle) or box.holds(word.box.middle)
        if is_on and (word.text in _TICKS or word.text == symbols.UNTICKED):
            is_ticked = text in _TICKS or word.text in _TICKS
            line[index] = word._replace(text=symbols.box(is_ticked=is_ticked))
            return True
    return False


def _overtypes(line: list[Word], text: str, box: Box) -> bool:
    """If `text` is a row of dashes or crosses that was typed over words, strike them out."""
    if not _OVERTYPED.fullmatch(text):
        return False
    under = [it for it in line if box.holds(it.box.middle) and not _BLANK.search(it.text)]
    line[:] = [it._replace(text=f"~~{it.text}~~") if it in under else it for it in line]
    return bool(under)


def _distance(line: list[Word], box: Box) -> float:
    return min(max(word.left - box.right, box.left - word.right) for word in line)


def _is_in_gap(line: list[Word], box: Box) -> bool:
    """Whether a box starts within a line or at its very end, where no word stands."""
    start = box.left + min(box.width / 2, line[0].size)
    is_free = not any(it.left < start < it.right and not _BLANK.search(it.text) for it in line)
    reach = line[0].size / 2
    return is_free and line[0].left - reach < box.right and box.left < line[-1].right + reach


def _follows_label(line: list[Word], box: Box, lines: _Lines) -> bool:
    """Whether the last thing before a box is a label of this line, or a blank to be filled."""
    start = box.left + min(box.width / 2, line[0].size)
    before = [word for word in line if word.left < start]
    if not before or not (before[-1].text.endswith(":") or _BLANK.search(before[-1].text)):
        return False
    label = before[-1]
    level = (word for each in lines.level_with(label.box.grown(-2)) for word in each)
    is_next = not any(label.right <= word.left and word.right <= box.left for word in level)
    is_short = len(before) < 7 or bool(_BLANK.search(label.text))
    return is_next and is_short and box.left - label.right < _AFTER_LABEL * label.size


def _insert(line: list[Word], words: list[Word]) -> None:
    """Put words into a line at their place, and take away the blank that they were written on."""
    start = words[0].left + min((words[-1].right - words[0].left) / 2, line[0].size)
    index = sum(word.left < start for word in line)
    words = [word._replace(bottom=line[0].bottom) for word in words]
    if index < len(line):
        words[-1] = words[-1]._replace(right=min(words[-1].right, line[index].left))
    if index and (blank := _BLANK.search(line[index - 1].text)):
        index -= 1
        on = line.pop(index)
        label, rest = on.text[: blank.start()], on.text[blank.end() :]
        first, last = words[0], words[-1]
        words[0] = first._replace(text=f"{label} {first.text}".strip(), left=on.left)
        words[-1] = words[-1]._replace(text=words[-1].text + rest, right=max(on.right, last.right))
    line[index:index] = words
