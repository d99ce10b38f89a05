"""Reads a cover page, on which a value stands above or beside its label in brackets."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from claimledger.extract.extraction import Miss
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.patterns.cues import plain
from claimledger.extract.grammar.patterns.shapes import Label
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.kinds import ORG
from claimledger.extract.regexes import regex
from claimledger.model.names import name_key

_BRACKETED = regex(r"\(([A-Z][^()]{7,200}+)(?:\)[.:]?)?$")
_OF_THE_FILER = regex(r" (?:exact )?name of (?:\w+ ){0,2}?(?:registrant|issuer|company) ")
# A holder's schedule may name the issuer only after the boxes that report the holding.
_NAME_OF_ISSUER = regex(r"(?<!\()\bName of (?:the )?Issuer\b[\s:.|-]*", re.IGNORECASE)
_LEAST_WORDS, _MOST_WORDS = 2, 8
_LONGEST_VALUE = 120


def covers(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    """A part for each label in brackets that names the filer, or opens with a pack's label."""
    for index, row in enumerate(rows):
        if "issuer" in row.line.text.lower() and (label := _NAME_OF_ISSUER.search(row.whole.text)):
            beside = row.whole.part(label.end())
            below = [it.whole for it in rows[index + 1 : index + 2]]
            for name in [beside] if beside.text else below:
                yield Part(0, partial(_filer, name, "issuer", page))
        for cell in row.filled:
            bracketed = "(" in cell.text and _BRACKETED.search(cell.text)
            if not bracketed or bracketed.start() > _LONGEST_VALUE:
                continue
            said = plain(bracketed[1])
            beside = cell.part(0, bracketed.start())
            above = rows[index - 1] if index and row.gap < 3 else None
            values = [beside] if beside.text else _candidates(cell, row, above)
            if values and _OF_THE_FILER.match(said):
                yield Part(values[0].start, partial(_filer, values[0], said, page))
            elif values and (labels := _labels_opening(said, page)):
                yield Part(values[0].start, partial(_field, labels, values, said, page))


def _candidates(label: Cell, row: Row, above: Row | None) -> list[Cell]:
    """The cell that a label is for, and then any others on that line."""
    place = row.filled.index(label)
    if place and not row.filled[place - 1].text.startswith("(") and len(row.filled) == 2:
        return [row.filled[0]]
    if above is None:
        return []
    if len(above.filled) == len(row.filled):
        nearest = above.filled[place]
    else:
        nearest = min(above.filled, key=lambda cell: abs(cell.left - label.left))
    return [nearest, *(cell for cell in above.filled if cell is not nearest)]


def _labels_opening(label: str, page: Page) -> list[Label]:
    parts = label.split()
    lengths = range(min(len(parts), _MOST_WORDS), _LEAST_WORDS - 1, -1)
    found = (page.rules.labels.get(" ".join(parts[:length])) for length in lengths)
    return [it for it in next(filter(None, found), []) if not it.is_inverse]


def _filer(cell: Cell, label: str, page: Page) -> Iterator[Found]:
    if entry := entry_in(cell):
        name, headed = entry.name.words, page.referents.principal if page.has_cover else None
        # EDGAR's header abbreviates and reorders the name that the cover has in full.
        if headed and _is_conformed(headed.name, name):
            headed.name = name
            page.referents.define(name.lower(), headed)
        filer = page.referents.named(name, ORG)
        page.name_filer(filer, name)
        page.subject = None
        # A schedule about an issuer is signed by its holders.
        page.signatory = filer if "exact" in label or "registrant" in label else None
    yield from ()


def _is_conformed(short: str, full: str) -> bool:
    """Whether each word of a name opens one of a fuller name's, and the two are not one key."""
    own, others = name_key(short).split(), name_key(full).split()
    is_within = all(any(other.startswith(word) for other in others) for word in own)
    return is_within and len(own) == len(others) and own != others


def _field(labels: list[Label], values: list[Cell], label: str, page: Page) -> Iterator[Found]:
    for each in labels:
        cell = values[0]
        if each.packed.value == "jurisdiction":  # of a cover's fields, only one can be that
            cell = next((it for it in values if is_jurisdiction(it.words)), cell)
        try:
            # "(Former name or former address)" may stand below either.
            if (
                " or " in label
                and each.packed.value != "jurisdiction"
                and not has_legal_form(cell.words)
            ):
                raise Dropped("its label is for several things")
            subject, value = page.about(each.packed.subject_kinds), page.value(cell, each.packed)
            if subject is not value:
                yield Binding(each.predicate, each.packed, "cover", None, subject, value, cell.span)
        except Dropped as why:
            yield Miss(f"{each.predicate}.cover", cell.span, str(why))
