"""Builds paragraphs from a PDF's lines, and one text from its pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from claimledger.extract.readers.grids.blocks import blocks as table_blocks
from claimledger.extract.readers.grids.blocks import is_header
from claimledger.extract.readers.grids.cells import Cell, tidied
from claimledger.extract.readers.pdf.extents import fits
from claimledger.extract.readers.pdf.lines import (
    ENDS_SENTENCE,
    SHORTEST_WRAPPED,
    STARTS_APART,
    WIDEST_LEADING,
    Line,
    goes_on,
    is_alike,
)
from claimledger.extract.readers.pdf.tables import Table, rejoined

# Distances are in heights of the type.
_PARAGRAPH_GAP = 0.25
_LONGEST_NAME = 6
_BROKEN_WORD = re.compile(r"(\w{0,40})\u00ad\s*(\w*)")
_FIRST_PARTS = frozenset("co ex non self vice well semi anti".split())
_LAST_PARTS = frozenset("based owned executive term time year".split())
_ENDS_CLAUSE = re.compile(r"(?:[.;:!?]|; (?:and|or))$")
_PAGE_NUMBER = re.compile(r"(?i)(?:page )?[-– ]*\d{1,4}[-– ]*(?:(?:of|/) ?\d{1,4})?")


class Page(NamedTuple):
    """A page's lines and tables or, in `fault`, why it could not be read.

    `margin` is where its lines would end, if it had the same margin on both sides. `asides` are
    the texts that are in no line, such as a form's fields and a watermark.
    """

    items: list[Line | Table]
    margin: float
    asides: tuple[str, ...] = ()
    fault: str | None = None
    has_unseen: bool = False
    comments: int = 0


class _Block(NamedTuple):
    """A paragraph, or a table with its `rows`, and its first and last lines."""

    text: str
    first: Line
    last: Line
    # Its last line reaches the margin.
    is_full: bool = False
    rows: Sequence[list[Cell]] = ()


def paginated(pages: Sequence[Page]) -> tuple[str, tuple[int, ...]]:
    """The whole text, and where in it each page starts."""
    leading = _usual_leading(pages)
    blocks = [_across_columns(_blocks(page, leading)) for page in pages]
    margins = _running_margins(blocks)
    joints = [_join(*pair, index, margins) for index, pair in enumerate(pairwise(blocks))] + [
        "\n\n"
    ]
    _align_tables(blocks, joints)
    texts = list(_page_texts(pages, blocks, joints))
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


def _join(before: list[_Block], after: list[_Block], index: int, margins: set[str]) -> str:
    """What stands between two pages: a space within a paragraph, a line feed within a table.

    Half a sentence may say the opposite of the whole, so nothing may stand within one. The header
    and footer there are dropped, being on other pages too, and the footnotes move up.
    """
    end = len(before) - sum(1 for _ in _leading_margins(before[::-1], index, margins))
    start = sum(1 for _ in _leading_margins(after, index + 1, margins))
    if start == len(after):
        return "\n\n"
    last = end - 1
    while last > 0 and before[last].last.size < 0.9 * after[start].first.size:
        last -= 1
    if last >= 0 and before[last].rows and before[last].text.endswith("|"):
        before[last], after[start:] = _with_row_whole(before[last], after[start:])
    if (
        last < 0
        or start == len(after)
        or not (_runs_on(before[last], after[start]) or _is_more(before[last], after[start]))
    ):
        return "\n\n"
    before[last:] = [*before[last + 1 : end], before[last]]
    del after[:start]
    return "\n" if after[0].rows else " "


def _with_row_whole(table: _Block, after: list[_Block]) -> tuple[_Block, list[_Block]]:
    """A table with all of its last row, and the next page's blocks without their part of that."""
    top, *others = after
    line = top.first
    rows = list(top.rows) or [
        [Cell(" ".join(top.text.split()), line.left, line.right, line.is_bold)]
    ]
    header = list(map(_texts, table.rows[:3]))
    first = next((index for index, row in enumerate(rows) if _texts(row) not in header), None)
    whole = None if first is None else rejoined(table.rows[-1], rows.pop(first))
    if whole is None:
        return table, after
    kept = [_of_rows(rows, top.first, top.last)] if rows else []
    return _of_rows([*table.rows[:-1], whole], table.first, table.last), [*kept, *others]


def _of_rows(rows: Sequence[list[Cell]], first: Line, last: Line) -> _Block:
    return _Block("\n\n".join(table_blocks(rows)), first, last, rows=rows)


def _is_more(table: _Block, rest: _Block) -> bool:
    """Whether a table goes on at the top of the next page, with or without its header."""
    above, below = ([tidied(row) for row in it.rows if len(row) > 1] for it in (table, rest))
    if not (above and below and (table.text.endswith("|") or len(above) == 1)):
        return False
    is_repeated = _texts(below[0]) in map(_texts, above[:3])
    return is_repeated or (not is_header(below[0]) and fits(below[0], max(above, key=len)))


def _texts(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row]


def _align_tables(blocks: list[list[_Block]], joints: list[str]) -> None:
    """Write each table that runs over pages as one, and give each page its own rows of it."""
    start = 0
    for end, joint in enumerate(joints):
        if joint == "\n" and (end == start or len(blocks[end]) == 1):
            continue
        if end > start and not _align_table(blocks[start : end + 1]):
            joints[start:end] = ["\n\n"] * (end - start)
        start = end if joint == "\n" else end + 1


def _align_table(pages: list[list[_Block]]) -> bool:
    """Align the table that ends the first page and starts the others, if it is data throughout."""
    first = pages[0][-1]
    header = [_texts(row) for row in first.rows[:3] if len(row) > 1 and is_header(row)]
    parts = [[row for row in own[0].rows if _texts(row) not in header] for own in pages[1:]]
    rows = [*first.rows, *(row for part in parts for row in part)]
    lines = "\n\n".join(table_blocks(rows)).split("\n")
    later = sum(map(len, parts))
    if (
        not all(parts)
        or later >= len(lines)
        or not all(it[:1] == "|" for it in lines[-later - 1 :])
    ):
        return False
    for own, part in zip(pages[:0:-1], parts[::-1], strict=True):
        own[0] = own[0]._replace(text="\n".join(lines[-len(part) :]))
        del lines[-len(part) :]
    pages[0][-1] = first._replace(text="\n".join(lines))
    return True


def _page_texts(
    pages: Sequence[Page], blocks: list[list[_Block]], joints: list[str]
) -> Iterator[str]:
    """Each page's text. Its asides come last, but never within what runs on to the next page."""
    waiting: list[str] = []
    last: tuple[str, ...] = ()
    for index, (page, own) in enumerate(zip(pages, blocks, strict=True)):
        # A watermark is the same on every page, and is stored once.
        waiting += page.asides if page.asides != last else ()
        last = page.asides
        texts = [block.text for block in own]
        place = len(texts) - (joints[index] != "\n\n")
        if waiting and (place or not index or joints[index - 1] == "\n\n"):
            texts.insert(place, "\n".join(waiting))
            waiting = []
        yield "\n\n".join(texts)


def _usual_leading(pages: Sequence[Page]) -> float:
    """The usual distance from one line to the next, in heights of the type.

    It is measured only where a sentence continues, since those lines are surely in one paragraph.
    """
    steps = [
        above.step_to(below)
        for page in pages
        for above, below in pairwise(page.items)
        if isinstance(above, Line) and isinstance(below, Line) and goes_on(above, below)
    ]
    return median_low([step for step in steps if 0.5 < step < WIDEST_LEADING] or [1.2])


def _blocks(page: Page, leading: float) -> Iterator[_Block]:
    cited: set[str] = set()
    for _, group in groupby(page.items, type):
        items = list(group)
        lines = _with_notes_numbered([it for it in items if isinstance(it, Line)], cited)
        yield from _paragraphs(lines, page.margin, leading)
        for table in (it for it in items if isinstance(it, Table)):
            block = _of_rows(*table)
            cited.update(re.findall(r" \[(\d+)\]", block.text))
            yield block


def _paragraphs(every: Iterator[Line], margin: float, leading: float) -> Iterator[_Block]:
    groups: list[list[Line]] = []
    for line in every:
        if groups and _is_beneath(groups[-1][-1], line, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    for lines in groups:
        edge = max(line.right for line in lines)
        # A column's edge shows in several lines that end near it.
        near = sum(edge - line.right < 3 * line.size and _may_wrap(line) for line in lines)
        edge = edge if near > 2 else max(edge, margin)
        joints = [" " if _wraps(above, below, edge) else "\n" for above, below in pairwise(lines)]
        text = "".join(line.text + joint for line, joint in zip(lines, [*joints, ""], strict=True))
        yield _Block(text, lines[0], lines[-1], edge - lines[-1].right < 6 * lines[-1].size)


def _with_notes_numbered(lines: list[Line], cited: set[str]) -> Iterator[Line]:
    """The lines, with the number that starts a footnote put in brackets.

    At the foot of the page, a note's number is often level with its first word, and joined.
    """
    for line in lines:
        joined = re.match(r"\d{1,3}(?=[^\W\d]{2}|[AI] )", line.text)
        if joined and joined[0] in cited and line.text[joined.end()].isupper():
            line = line._replace(text=f"[{joined[0]}] {line.text[joined.end() :]}")
        cited.update(re.findall(r" \[(\d+)\]", line.text))
        yield line


def _may_wrap(line: Line) -> bool:
    """Whether a line could be a paragraph's, and is no mere name in a list of names."""
    return line.is_running_text or len(line.words) > _LONGEST_NAME


def _is_beneath(above: Line, below: Line, leading: float) -> bool:
    most = leading + _PARAGRAPH_GAP * (1 + goes_on(above, below))
    return is_alike(above, below) and -0.5 < above.step_to(below) < most


def _wraps(above: Line, below: Line, edge: float) -> bool:
    """Whether the line ended only because the next word did not fit."""
    if len(above.text) < SHORTEST_WRAPPED:
        return False
    is_full = above.right + below.first_width + above.size > edge
    if STARTS_APART.match(below.text):
        return _is_mid_sentence(above, below) and (is_full or below.text[1:3].isdigit())
    if {word.is_bold for word in above.words}.isdisjoint(word.is_bold for word in below.words):
        return is_full and goes_on(above, below)
    if is_full or not above.is_running_text:
        return is_full
    # A margin may be unknown, or ragged. Then only the wording tells.
    is_long = above.right - above.left > 0.75 * (edge - above.left) and below.is_running_text
    return goes_on(above, below) or (is_long and not ENDS_SENTENCE.search(above.text))


def _is_mid_sentence(above: Line, below: Line) -> bool:
    """Whether a line only looks like a list's item, as "(60) days" does after "within sixty"."""
    if (
        not above.is_running_text
        or _ENDS_CLAUSE.search(above.text)
        or STARTS_APART.match(above.text)
    ):
        return False
    if below.is_bold or below.left > above.left + 1:
        return False
    is_reference = above.words[-1].text.istitle() and re.match(r"\d+\. ", below.text)
    return bool(is_reference or re.match(r"\(\w+\) [a-z]", below.text))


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
        is_running = len(block.text) < 200 and not margins.isdisjoint(_shapes(block.text, index))
        if not (is_running or _PAGE_NUMBER.fullmatch(block.text)):
            return
        yield block


def _runs_on(before: _Block, after: _Block) -> bool:
    """Whether a paragraph goes on in the next column or page."""
    if before.rows or after.rows or ENDS_SENTENCE.search(before.last.text):
        return False
    if STARTS_APART.match(after.text) and not _is_mid_sentence(before.last, after.first):
        return False
    is_full = before.is_full and len(before.last.text) >= SHORTEST_WRAPPED
    return is_alike(before.last, after.first) and (is_full or goes_on(before.last, after.first))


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
