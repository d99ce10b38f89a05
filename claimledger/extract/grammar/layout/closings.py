"""Reads the lines that close a letter or a mail: the writer's name, title and organisation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form, kinds_of
from claimledger.extract.grammar.layout.offices import titles_in
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.kinds import ORG, PERSON
from claimledger.extract.regexes import regex

_FAREWELL = regex(
    r"(?:(?:very )?(?:yours|truly|sincerely|faithfully|respectfully)\s*){1,3}[,.]?"
    r"|(?:(?:with )?(?:best|kind|warm|many) )?(?:regards|wishes|thanks)[,.!]?|best,",
    re.IGNORECASE,
)
_BETWEEN = regex(r"\s+(?:[|•·@]|at)\s+|,\s+(?=[A-Z])")
_MOST_ROWS = 4


def closings(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    for index, row in enumerate(rows[:-1]):
        if len(row.line.text) < 80 and _FAREWELL.fullmatch(row.whole.text):
            lines = [each.whole for each in rows[index + 1 : index + 1 + _MOST_ROWS]]
            yield Part(lines[0].start, partial(_read, lines, page))


def _read(lines: list[Cell], page: Page) -> Iterator[Found]:
    """The offices of "Ida Lund / CFO / Tarn Ltd". A first name may stand on a line above."""
    lines = lines[1:] if " " not in lines[0].text else lines
    entry = entry_in(lines[0]) if lines else None
    if entry is None:
        return
    first, *rest = [*entry.details[-1:], *lines[1:], lines[0].part(0, 0)]
    held, below = _split(first, rest[0] if rest else first)
    titles, firm = titles_in(held), entry_in(below)
    if titles and firm and kinds_of(firm.name.words) <= ORG:
        span = (entry.name.start, firm.name.end)
        with suppress(Dropped):
            person = page.referent(entry.name.words, PERSON)
            organisation = page.referent(firm.name.words, ORG)
            yield from page.offices(organisation, person, titles, "closing", span, Stance())
            page.take(*span)


def _split(line: Cell, following: Cell) -> tuple[Cell, Cell]:
    """The titles and the firm, which is at the end of their line or else on the following one."""
    joints = reversed([*_BETWEEN.finditer(line.text)]) if has_legal_form(line.words) else ()
    for joint in joints:
        if titles_in(held := line.part(0, joint.start())):
            return held, line.part(joint.end())
    return line, following
