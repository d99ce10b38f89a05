"""Reads the contacts of a press release: names with their titles, and perhaps their firm."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile

from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form, is_person, kinds_of
from claimledger.extract.grammar.layout.offices import Title, titles_in
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.kinds import ORG, PERSON
from claimledger.extract.regexes import regex

# Contacts for investors or the media are as often an agency's staff.
_LABEL = regex(
    r"(?:(?:company|corporate) )?contacts?(?: information)?(?::\s*|$)"
    r"|for (?:further|more|additional) information(?:,? (?:please )?contact)?:\s*",
    re.IGNORECASE,
)
_MOST_ROWS = 8


def contacts(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    """A part for each block of contacts. It is read last, once the release has named its issuer."""
    for index, row in enumerate(rows):
        if label := _LABEL.match(row.filled[0].text):
            below = takewhile(lambda it: not it.gap, rows[index + 1 : index + _MOST_ROWS])
            lines = [row.filled[0].part(label.end()), *row.filled[1:2] * label[0].endswith(":")]
            lines = [it for it in lines if it.text and not it.text.endswith(":")][:1]
            lines += [it.filled[0] for it in below]
            yield Part(len(page.text), partial(_read, lines, page))


def _read(lines: list[Cell], page: Page) -> Iterator[Found]:
    """The offices of each contact, in the firm that the block names, or else in the issuer."""
    people: list[tuple[Cell, list[Title]]] = []
    firms: list[str] = []
    for line in lines:
        entry, titles = entry_in(line), titles_in(line)
        beside = titles_in(entry.details[-1]) if entry and entry.details else []
        if entry and (is_person(entry.name.words) or (beside and not titles_in(entry.name))):
            people.append((entry.name, beside))
        elif titles and people and not people[-1][1]:
            people[-1][1].extend(titles)
        elif entry and not any(map(str.isdigit, line.text)):
            firms.append(entry.name.words)
    if len(firms) > 1 or any(not (has_legal_form(it) or kinds_of(it) <= ORG) for it in firms):
        return
    for name, titles in people:
        with suppress(Dropped):
            firm = page.referent(firms[0], ORG) if firms else page.referents.principal
            # "Director" here is a rank, as in "Director, Investor Relations".
            held = [it for it in titles if not it.key.endswith("director")]
            if firm and held:
                person, span = page.referent(name.words, PERSON), (name.start, held[-1].cell.end)
                yield from page.offices(firm, person, held, "contact", span, Stance())
