"""Tells what each part of a table is (data, a form, a list or mere layout) and writes it so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from claimledger.extract.readers.grids import forms
from claimledger.extract.readers.grids.cells import (
    LONGEST_LABEL,
    Cell,
    Row,
    as_item,
    has_structure,
    is_prose,
    one_line,
    paired,
    tidied,
)
from claimledger.extract.readers.grids.columns import aligned

# Words of which a column's heading is made, by which a header is known when nothing marks it.
_HEADING_WORDS = frozenset(
    """
    % / & a address age amount and as beneficial beneficially business capacity class common company
    country date description director directors doing domicile each entity exchange executive
    exhibit formation formed held holder in incorporated incorporation interest jurisdiction laws
    legal location name names no number of office officer officers offices on or organisation
    organised organization organized other owned owner ownership percent percentage place position
    positions principal province registered registration relationship role shareholder shares
    signature since state stock stockholder subsidiaries subsidiary symbol the title trading under
    where which with
    """.split()
)
_ANSWER_HEADING = re.compile(r"(?i)(?:value|details?|answer|response|information|particulars)s?")
_QUESTION_HEADING = re.compile(r"(?i)(?:field|item|label|key|question|attribute|property|term)s?")
_FIRM = re.compile(
    r"\w,? (?:Inc|INC|LLC|L\.L\.C|LLP|L\.?P|Ltd|LTD|Limited|Corp|Corporation|plc|PLC|GmbH|AG"
    r"|[BN]\.?V|S\.?A)\b\.?(?: [(\[].*)?$"
)


def blocks(table: Iterable[Row]) -> list[str]:
    """A table's text, as blocks that blank lines are to part."""
    rows: list[Row] = [row for row in map(tidied, table) if not all(it.is_repeat for it in row)]
    if not rows:
        return []
    if boxes := forms.numbered_boxes(rows):
        return boxes
    if forms.is_side_by_side(rows):
        return list(forms.down_columns(rows))
    return list(_around_cover_fields(forms.with_labels_whole(rows)))


def _around_cover_fields(rows: Sequence[Row]) -> Iterator[str]:
    """The blocks of these rows, where each row of values above its labels is a table by itself."""
    held: list[Row] = []
    for row in rows:
        if not (held and forms.are_labels_below(row)) or _is_marked_header(held[-1], row):
            held.append(row)
            continue
        above = [held.pop()]
        while held and _starts_value(held[-1], row):
            above.insert(0, held.pop())
        yield from _runs(held)
        yield aligned(
            [forms.above_labels(above, row), [it._replace(is_heading=False) for it in row]]
        )
        held = []
    yield from _runs(held)


def _is_marked_header(row: Row, below: Row) -> bool:
    """Whether brackets below a row only add to its headings, as "(in thousands)" does."""
    return _has_heading_words(row) or len({cell.text for cell in below}) == 1


def _starts_value(row: Row, labels: Row) -> bool:
    """Whether a row holds just the first line of one label's value, such as an address."""
    [cell, *others] = row
    is_first = cell.end <= labels[1].start and cell.start < labels[0].end
    return is_first and not (others or cell.text.endswith(")") or is_prose(cell))


def _runs(rows: Sequence[Row]) -> Iterator[str]:
    """The blocks of these rows. A header is said again after paragraphs that part it from a row."""
    header: list[Row] = []
    run: list[Row] = []
    has_columns = False
    for row in rows:
        if not _is_layout(row, is_headed=bool(header)):
            if len(row) > 1 and not (header or has_columns) and is_header(row):
                header = [row]
            elif not run and header and len(row) == len(header[0]) and not is_header(row):
                run += header
            run.append(row)
            has_columns |= len(row) > 1
            continue
        yield from _run(run)
        run, has_columns = [], False
        own = [cell for cell in row if not cell.is_repeat]
        item = None if has_structure(own[-1]) else as_item(own)
        yield from [item] if item else (cell.text for cell in own)
    yield from _run(run)


def _is_layout(row: Row, *, is_headed: bool) -> bool:
    is_data = is_headed and len(row) > 1
    return any(has_structure(cell) or (is_prose(cell) and not is_data) for cell in row)


def _run(rows: Sequence[Row]) -> Iterator[str]:
    """The blocks of rows that hold no paragraphs: one table below a header, or else by kind."""
    wide = [row for row in rows if len(row) > 1]
    is_headed = len(wide) > 1 and is_header(wide[0]) and not _is_form(wide)
    # Some of a form's labels may lack their colon.
    bare = [row for row in wide if not row[0].is_label]
    if is_headed and (notes := _notes_below(rows)):
        yield from _run(rows[:-notes])
        yield from _run(rows[-notes:])
        return
    if is_headed or (bare and not any(map(_as_lines, bare)) and _is_form(wide)):
        yield from _table(rows)
        return
    for is_lines, group in groupby(rows, lambda row: _as_lines(row) is not None):
        if not is_lines:
            yield from _table(list(group))
            continue
        # The items of a list stay together, as do a form's fields. Clauses are paragraphs.
        texts = [(_as_lines(row) or "", as_item(row)) for row in group]
        for is_clause, same in groupby(texts, lambda it: bool(it[1] and it[1][0] != "-")):
            lines = [text for text, _ in same]
            yield from lines if is_clause else ["\n".join(lines)]


def _notes_below(rows: Sequence[Row]) -> int:
    """How many of a table's last rows are footnotes. None are if its body is so numbered."""
    body = [row for row in rows if len(row) > 1][1:]
    notes = takewhile(lambda row: len(row) == 2 and row[0].is_note_mark, reversed(rows))
    return 0 if body[0][0].is_note_mark else len(list(notes))


def _as_lines(row: Row) -> str | None:
    """A row as an item, or as `Label: value` lines if its own cells show it to be such."""
    if len(row) == 1:
        return row[0].text if row[0].is_label else None
    if item := as_item(row):
        return item
    pairs = paired(row)
    if all(re.match(r"[^:]{1,120}:(?!\S)", cell.text) for cell in pairs):
        return "\n".join(cell.text for cell in pairs)
    return None


def _table(rows: Sequence[Row]) -> Iterator[str]:
    """Rows as a table or a form, and the lone cells above and below it as paragraphs."""
    wide = [index for index, row in enumerate(rows) if len(row) > 1]
    if not wide:
        yield from (row[0].text for row in rows)
        return
    first, end = wide[0], wide[-1] + 1
    top = rows[first]
    if _is_form([rows[index] for index in wide]):
        for is_pair, group in groupby(rows, lambda row: len(row) > 1):
            texts = [_fields(row) if is_pair else row[0].text for row in group]
            yield from ["\n".join(texts)] if is_pair else texts
        return
    if len(wide) == 1 and any(map(_is_sentence, top)):
        yield from (cell.text for row in rows for cell in row)
        return
    # A heading over some of the columns is part of the header. One over all is a caption.
    while first and rows[first - 1][0].start >= top[0].end and is_header(top):
        first -= 1
    while end < len(rows) and len(wide) > 1 and _is_within_a_column(rows[end], top):
        end += 1
    body = list(rows[first:end])
    if is_header(top):
        for index in range(wide[0] - first + 1):
            body[index] = [cell._replace(is_heading=True) for cell in body[index]]
    yield from (row[0].text for row in rows[:first])
    yield aligned(body)
    yield from (row[0].text for row in rows[end:])


def _is_sentence(cell: Cell) -> bool:
    return "\n" in cell.text or bool(re.search(r"[a-z]{2} \w+[.!?]$", cell.text[-40:]))


def _is_within_a_column(row: Row, above: Row) -> bool:
    return sum(it.start < row[0].end and row[0].start < it.end for it in above) == 1


def is_header(row: Row) -> bool:
    """Whether a row looks like the headings of columns, by its type or by its words."""
    is_marked = all(cell.is_heading and not cell.is_figure for cell in row)
    is_pair = len({cell.is_label for cell in row}) > 1 or row[0].is_marker
    return not is_pair and (is_marked or _has_heading_words(row))


def _has_heading_words(row: Row) -> bool:
    """Whether all the words are those of headings. "Position | Director" is a field."""
    words = [re.findall(r"[^\W\d]{2,}|[%/&]", cell.text.lower()) for cell in row]
    is_answer = len(row) == 2 and words[1] in (["director"], ["officer"], ["owner"], ["no"])
    return not is_answer and all(own and _HEADING_WORDS.issuperset(own) for own in words)


def _is_form(rows: Sequence[Row]) -> bool:
    """Whether rows of two cells or more are labels with their values, and no table of data."""
    top, *rest = rows
    if any(len(row) % 2 for row in rows):
        return False
    if rest and all(row[0].is_label for row in rest) and len(top) == 2:
        return True
    if all(len(row) == 2 for row in rows) and _asks_and_answers(top):
        return True
    if rest and _has_heading_words(top):
        return False
    if all(map(_has_row_headings, rest if is_header(top) and rest else rows)):
        return not any(_FIRM.search(row[0].text) for row in rows)
    if any(len(row) != 2 or row[0].is_repeat for row in rows) or (rest and is_header(top)):
        return False
    if not rest and "\n" in top[0].text:
        return False
    unlike = sum(not _may_be_label(one_line(row[0])) for row in rows)
    return 3 * unlike <= len(rows) - 1


def _may_be_label(text: str) -> bool:
    is_sentence = text.count(" ") > 2 and bool(re.search(r"[a-z]{3}\.$", text))
    is_value = bool(_FIRM.search(text)) or not any(map(str.isalpha, text))
    return len(text) <= LONGEST_LABEL and not (is_sentence or is_value)


def _asks_and_answers(row: Row) -> bool:
    """Whether a header says only that labels and values follow: "Field | Value"."""
    return bool(_QUESTION_HEADING.fullmatch(row[0].text) and _ANSWER_HEADING.fullmatch(row[1].text))


def _has_row_headings(row: Row) -> bool:
    labels, values = row[::2], row[1::2]
    are_headings = all(it.is_heading and len(it.text) <= LONGEST_LABEL for it in labels)
    return are_headings and not any(it.is_heading for it in values)


def _fields(row: Row) -> str:
    if _asks_and_answers(row) or (is_header(row) and _has_heading_words(row)):
        return " ".join(map(one_line, row))
    return "\n".join(
        f"{one_line(label._replace(is_heading=True)).rstrip(': ')}: {one_line(value)}"
        for label, value in zip(row[::2], row[1::2], strict=True)
    )
