"""Builds lines and paragraphs from a PDF's words, of which it gives only the positions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple, Self

from claimledger.extract.readers.grids.blocks import blocks as table_blocks
from claimledger.extract.readers.grids.cells import Cell

# Distances are in heights of the type.
_CELL_GAP = 1.3
_WIDEST_LEADING = 2.3
_PARAGRAPH_GAP = 0.25
_STARTS_APART = re.compile(r"[-•·▪◦*|] |\(?(?:\d{1,3}|[a-z])[.)] |[A-Z][\w'/()-]*(?: \S+){0,3}: ")
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)]*(?: \[\d+\])?$")
_ENDS_OPEN = re.compile(r"(?:,|\b(?:a|an|the|of|in|at|to|by|for|and|or|is|was|that|not|since))$")
_BROKEN_WORD = re.compile(r"(\w{0,40})\u00ad\s*(\w*)")
_FIRST_PARTS = frozenset("co ex non self vice well semi anti".split())
_LAST_PARTS = frozenset("based owned executive term time year".split())
_SHORTEST_WRAPPED = 25


class Word(NamedTuple):
    """A word and its place on the page. `size` is the height of its type."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    # A table's border stands between it and the word before.
    opens_cell: bool = False


class Line(NamedTuple):
    """A line and its place on the page. `first_width` is that of its first word."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    first_width: float
    is_row: bool

    @classmethod
    def of(cls, words: Sequence[Word]) -> Self:
        """The line that these words make. Wide gaps or borders make it a row of a table."""
        size = median_low(word.size for word in words)
        bottom = median_low(word.bottom for word in words)
        gaps = [word.left - before.right for before, word in pairwise(words)]
        # Justified text has wide gaps too, but all alike, and it is no table of single words.
        is_justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.2 * size
        cells = [words[0].text]
        for gap, word in zip(gaps, words[1:], strict=True):
            is_note = word.text.isdigit() and word.size < 0.85 * size and word.bottom > bottom
            if word.opens_cell or (gap > _CELL_GAP * size and not is_justified):
                cells.append(word.text)
            else:
                cells[-1] += f" [{word.text}]" if is_note else f" {word.text}"
        row = [Cell(cell, index, index + 1) for index, cell in enumerate(cells)]
        text = "\n".join(table_blocks([row]))
        text = re.sub("^[•·▪◦] ?", "- ", text).replace("~~ ~~", " ")
        first = words[0]
        is_row = len(cells) > 1 and not text.startswith("- ")
        return cls(
            text, first.left, words[-1].right, bottom, size, first.right - first.left, is_row
        )


class Page(NamedTuple):
    """A page's lines and filled-in fields or, in `fault`, why it could not be read."""

    lines: list[Line]
    width: float
    fields: tuple[str, ...] = ()
    fault: str | None = None


def paginated(pages: Sequence[Page]) -> tuple[str, tuple[int, ...]]:
    """The whole text, and where in it each page starts."""
    leading = _usual_leading(pages)
    blocks = [_across_columns(_paragraphs(page, leading)) for page in pages]
    margins = _running_margins(blocks)
    joints = ["\n\n"] * len(pages)
    for index, (before, after) in enumerate(pairwise(blocks)):
        end = len(before) - sum(1 for _ in _leading_margins(before[::-1], index, margins))
        start = sum(1 for _ in _leading_margins(after, index + 1, margins))
        if pages[index].fields or start == len(after):
            continue
        last = end - 1
        while last > 0 and before[last].last.size < 0.9 * after[start].first.size:
            last -= 1
        if last >= 0 and _runs_on(before[last], after[start]):
            # Half a sentence may say the opposite of the whole, so nothing may stand within one.
            # The header and footer are on other pages too, and the footnotes move up.
            before[last:] = [*before[last + 1 : end], before[last]]
            del after[:start]
            joints[index] = " "
    texts = [
        "\n\n".join([*(block.text for block in own), *filter(None, ["\n".join(page.fields)])])
        for own, page in zip(blocks, pages, strict=True)
    ]
    whole = " ".join(texts).lower()
    compounds = set(re.findall(r"\b\w+-\w+", whole))
    pieces, starts, length = [], [], 0
    for text, joint in zip(texts, joints, strict=True):
        starts.append(length)
        is_broken = joint == " " and text.endswith(("-", "\u00ad"))
        text = _BROKEN_WORD.sub(lambda found: _mended(found, compounds), text)
        pieces.append(text + joint * bool(text and not is_broken))
        length += len(pieces[-1])
    return "".join(pieces).rstrip(), tuple(starts)


class _Block(NamedTuple):
    """A paragraph, with its first and last lines."""

    text: str
    first: Line
    last: Line
    # Its last line reaches the margin.
    is_full: bool


def _usual_leading(pages: Sequence[Page]) -> float:
    """The usual distance from one line to the next, in heights of the type.

    It is measured only where a sentence continues, since those lines are surely in one paragraph.
    """
    steps = [
        (above.bottom - below.bottom) / above.size
        for page in pages
        for above, below in pairwise(page.lines)
        if _goes_on(above, below)
    ]
    return median_low([step for step in steps if 0.5 < step < _WIDEST_LEADING] or [1.2])


def _paragraphs(page: Page, leading: float) -> Iterator[_Block]:
    groups: list[list[Line]] = []
    for line in _with_notes_numbered(page.lines):
        if groups and _is_beneath(groups[-1][-1], line, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    margin = page.width - min((line.left for line in page.lines), default=0)
    for lines in groups:
        edge = max(line.right for line in lines)
        # A column's edge shows in several lines that end near it.
        near = sum(edge - line.right < 3 * line.size for line in lines if not line.is_row)
        edge = edge if near > 2 else max(edge, margin)
        joints = [" " if _wraps(above, below, edge) else "\n" for above, below in pairwise(lines)]
        text = "".join(line.text + joint for line, joint in zip(lines, [*joints, ""], strict=True))
        yield _Block(text, lines[0], lines[-1], edge - lines[-1].right < 6 * lines[-1].size)


def _with_notes_numbered(lines: list[Line]) -> Iterator[Line]:
    """The lines, with the number that starts a footnote put in brackets.

    At the foot of the page, a note's number is often level with its first word, and joined.
    """
    cited: set[str] = set()
    for line in lines:
        joined = re.match(r"\d{1,3}(?=[^\W\d]{2}|[AI] )", line.text)
        if joined and joined[0] in cited and line.text[joined.end()].isupper():
            line = line._replace(text=f"[{joined[0]}] {line.text[joined.end() :]}")
        cited.update(re.findall(r" \[(\d+)\]", line.text))
        yield line


def _is_beneath(above: Line, below: Line, leading: float) -> bool:
    step = (above.bottom - below.bottom) / above.size
    most = _WIDEST_LEADING if above.is_row and below.is_row else leading + _PARAGRAPH_GAP
    most += _PARAGRAPH_GAP * _goes_on(above, below)
    return _is_alike(above, below) and -0.5 < step < most


def _goes_on(above: Line, below: Line) -> bool:
    """Whether the words show that a sentence goes on from one line to the next."""
    is_open = not (_ENDS_SENTENCE.search(above.text) or _STARTS_APART.match(below.text))
    return is_open and (below.text[0].islower() or bool(_ENDS_OPEN.search(above.text)))


def _is_alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.12 * one.size


def _wraps(above: Line, below: Line, edge: float) -> bool:
    """Whether the line ended only because the next word did not fit."""
    if above.is_row or below.is_row or _STARTS_APART.match(below.text):
        return False
    is_full = above.right + below.first_width + above.size > edge
    return is_full and len(above.text) >= _SHORTEST_WRAPPED


def _shapes(text: str, index: int) -> set[str]:
    """The keys by which a header or footer is matched with those of other pages.

    They are the text itself and, for each number in it, the text with the page's `index` subtracted
    from that number. So "Page 3" on one page matches "Page 4" on the next.
    """
    numbers = list(re.finditer(r"\b\d{1,4}\b", text))
    return {text} | {
        f"{text[: it.start()]}\0{int(it[0]) - index}{text[it.end() :]}" for it in numbers
    }


def _running_margins(blocks: list[list[_Block]]) -> set[str]:
    """The `_shapes` of the headers and footers: short texts at the edge of several pages."""
    seen = Counter(
        shape
        for index, own in enumerate(blocks)
        for text in {block.text for block in own[:2] + own[-2:] if len(block.text) < 200}
        for shape in _shapes(text, index)
    )
    return {shape for shape, count in seen.items() if count > 1}


def _leading_margins(blocks: list[_Block], index: int, margins: set[str]) -> Iterator[_Block]:
    """The headers or footers with which these blocks start, two at most."""
    for block in blocks[:2]:
        if len(block.text) >= 200 or margins.isdisjoint(_shapes(block.text, index)):
            return
        yield block


def _runs_on(before: _Block, after: _Block) -> bool:
    """Whether a paragraph goes on in the next column or page."""
    if before.last.is_row or _ENDS_SENTENCE.search(before.text) or _STARTS_APART.match(after.text):
        return False
    is_full = before.is_full and len(before.last.text) >= _SHORTEST_WRAPPED
    return _is_alike(before.last, after.first) and (is_full or _goes_on(before.last, after.first))


def _across_columns(blocks: Iterator[_Block]) -> list[_Block]:
    """A page's paragraphs, with each that runs on into the next column joined."""
    joined: list[_Block] = []
    for block in blocks:
        before = joined[-1] if joined else block
        is_next_column = (
            block.first.bottom > before.last.bottom and block.first.left > before.last.left
        )
        if joined and is_next_column and _runs_on(before, block):
            joined[-1] = block._replace(text=f"{before.text} {block.text}", first=before.first)
        else:
            joined.append(block)
    return joined


def _mended(broken: re.Match[str], compounds: set[str]) -> str:
    """Rejoin a word that was broken at a line's end, keeping the hyphen of one like "co-owner"."""
    first, last = broken[1], broken[2]
    is_own = (
        not last.islower()
        or f"{first}-{last}".lower() in compounds
        or first.lower() in _FIRST_PARTS
        or last in _LAST_PARTS
    )
    return f"{first}{'-' * bool(is_own and last)}{last}"
