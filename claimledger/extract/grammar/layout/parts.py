"""Finds all the laid-out parts of a source, and reads each when the sentences reach it."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from claimledger.extract.grammar.layout.cells import rows_of
from claimledger.extract.grammar.layout.closings import closings
from claimledger.extract.grammar.layout.contacts import contacts
from claimledger.extract.grammar.layout.covers import covers
from claimledger.extract.grammar.layout.grids import read_across, read_columns
from claimledger.extract.grammar.layout.headers import headers
from claimledger.extract.grammar.layout.holdings import holdings
from claimledger.extract.grammar.layout.lists import lists
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.layout.rows import read_rows
from claimledger.extract.grammar.layout.signatures import signatures
from claimledger.extract.grammar.layout.tables import Table, tables
from claimledger.extract.grammar.patterns.cues import plain
from claimledger.extract.grammar.syntax.sentences import ProseLine


class Parts:
    """The parts of one source that are still to be read.

    They wait their turn because the prose above a part says whom it is about.
    """

    def __init__(self, lines: Sequence[ProseLine], page: Page) -> None:
        found = _parts(lines, page) if len(lines) > 1 else ()
        # A sentence may start at a bar or a bullet, before the part's first cell.
        placed = (
            it._replace(start=page.lines_around(it.start, it.start)[0])
            if it.start < len(page.text)
            else it
            for it in found
        )
        self._waiting = deque(sorted(placed, key=lambda part: part.start))

    def __len__(self) -> int:
        return len(self._waiting)

    def up_to(self, offset: int) -> Iterator[Found]:
        """Read the parts that start at or before an offset."""
        while self._waiting and self._waiting[0].start <= offset:
            yield from self._waiting.popleft().read()


def _parts(lines: Sequence[ProseLine], page: Page) -> Iterator[Part]:
    rows = rows_of(lines, page.text)
    for find in (headers, covers, holdings, signatures, closings, contacts):
        yield from find(rows, page)

    def is_cued(text: str) -> bool:
        return page.rules.captions.is_in(plain(text))

    for table in (*tables(rows, page.text), *lists(rows, page.text, is_cued)):
        yield Part(table.span[0], partial(_read_table, table, page))


def _read_table(table: Table, page: Page) -> Iterator[Found]:
    if page.is_taken(table.span[0]):
        return
    used: set[int] = set()
    yield from read_rows(table, page, used)
    yield from read_columns(table, page, used)
    yield from read_across(table, page)
    if len(table.header) > 2:  # "Director Nominee" is no director called Nominee
        page.take(table.span[0], table.span[0])
