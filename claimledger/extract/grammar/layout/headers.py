"""Reads the header that EDGAR puts above a filing: who filed it, and whom it concerns."""

from collections.abc import Iterator, Sequence
from functools import partial

from claimledger.extract.grammar.jurisdictions import jurisdiction_in
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.syntax.units import Referent
from claimledger.extract.kinds import ORG, PLACE
from claimledger.extract.regexes import regex

_OPENING = regex(r"ACCESSION NUMBER:|FILER:$|COMPANY CONFORMED NAME:")
_FIELD = regex(r"([A-Z][A-Z\d /-]{1,50}):\s*")
# EDGAR tells namesakes apart with a state or the like: "TARN CORP /DE/".
_TAG = regex(r"\s*[/\\][A-Z]{2,4}[/\\]?$")
_CONCERNED = ("FILER", "SUBJECT COMPANY", "ISSUER")
_OTHERS = ("FILED BY", "REPORTING-OWNER", "REPORTING OWNER", "SERIAL COMPANY")


def headers(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    index = 0
    while index < len(rows):
        end = index + 1
        if _OPENING.match(rows[index].whole.text):
            while end < len(rows) and _FIELD.match(rows[end].whole.text):
                end += 1
            lines = [row.whole for row in rows[index:end]]
            yield Part(lines[0].start, partial(_read, lines, page))
        index = end


def _read(lines: list[Cell], page: Page) -> Iterator[Found]:
    page.take(lines[0].start, lines[-1].end)
    section, company, has_principal = "FILER", None, False
    for line in lines:
        field = _FIELD.match(line.text)
        label, cell = (field[1], line.part(field.end())) if field else ("", line)
        name = _TAG.sub("", cell.words)
        if label in _CONCERNED + _OTHERS:
            section, company = label, None
        elif label == "COMPANY CONFORMED NAME" and name and "OWNER" not in section:
            company = page.referents.named(name, ORG)
            if section in _CONCERNED and not has_principal:
                page.name_filer(company, name)
                has_principal = True
        elif company and label == "STATE OF INCORPORATION":
            if state := jurisdiction_in(name, has_codes=True):
                yield from page.bind(
                    "jurisdiction", "header", company, Referent(state, PLACE), cell.span
                )
        elif company and label == "FORMER CONFORMED NAME" and name:
            yield from page.bind("former_name", "header", company, Referent(name, ORG), cell.span)
