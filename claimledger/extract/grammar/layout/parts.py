"""Finds all the laid-out parts of a source, and reads each when the sentences reach it."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from claimledger.extract.grammar.layout.cells import rows_of
from claimledger.extract.grammar.layout.columns import read_table
from claimledger.extract.grammar.layout.covers import covers
from claimledger.extract.grammar.layout.headers import headers
from claimledger.extract.grammar.layout.holdings import holdings
from claimledger.extract.grammar.layout.lists import lists
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.layout.signatures import signatures
from claimledger.extract.grammar.layout.tables import tables
from claimledger.extract.grammar.patterns.cues import plain
from claimledger.extract.grammar.syntax.sentences import ProseLine


class Parts:
    """The parts of one source that are still to be read.

    They wait their turn because the prose above a part says whom it is about.
    """

    def __init__(self, lines: Sequence[ProseLine], page: Page) -> None:
        found = _parts(lines, page) if len(lines) > 1 else ()
        self._waiting = deque(sorted(found, key=lambda part: part.start))

    def up_to(self, offset: int) -> Iterator[Found]:
        """Read the parts that start at or before an offset."""
        while self._waiting and self._waiting[0].start <= offset:
            yield from self._waiting.popleft().read()


def _parts(lines: Sequence[ProseLine], page: Page) -> Iterator[Part]:
    rows = rows_of(lines, page.text)
    for find in (headers, covers, holdings, signatures):
        yield from find(rows, page)

    def is_cued(text: str) -> bool:
        return page.rules.captions.is_in(plain(text))

    for table in (*tables(rows, page.text), *lists(rows, page.text, is_cued)):
        filled = (cell for row in table.body for cell in row if cell.text)
        if first := next(filled, None):
            yield Part(page.text.rfind("\n", 0, first.start) + 1, partial(read_table, table, page))
