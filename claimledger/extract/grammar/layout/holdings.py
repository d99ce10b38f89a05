"""Reads the numbered boxes in which Schedules 13D and 13G report who holds an issuer's shares."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial

from claimledger.extract.grammar.jurisdictions import jurisdiction_in
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, without_notes
from claimledger.extract.grammar.layout.page import Found, Page, Part
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ORG, PERSON, PLACE
from claimledger.extract.regexes import regex

# The label of each box. "other" is any whose content is not wanted.
_BOX = regex(
    r"""(?P<name> names?(?:\(s\))? \s+of\s+reporting\s+persons? (?:\(s\))? )
      | (?P<place> citizenship\s+o[rf]\s+place\s+of\s+organi[sz]ation )
      | (?P<shares> aggregate\s+amount\s+beneficially\s+owned
          (?: \s+by\s+each (?:\s+reporting)? (?:\s+person)? )? )
      | (?P<share> percent(?:age)?\s+of\s+class\s+represented\s+by\s+amount
          (?:\s+in)? (?:\s+(?:row|box|item))? (?: \s* \(? (?:9|11) \)? (?![.\d]*\s?%) )? )
      | (?P<type> type\s+of\s+reporting\s+person )
      | (?P<other> check\s+(?:the\s+appropriate|box|if) | sec\s+use\s+only | source\s+of\s+funds
          | (?:sole|shared)\s+(?:voting|dispositive)\s+power )""",
    re.IGNORECASE | re.VERBOSE,
)
# What the form itself prints in a box, its number among it, and a tax number.
_PRINTED = regex(
    r"""(?: [\s:*/,-]+ | \.(?!\d) | \( (?:see [^()]*|entities\s+only|voluntary) \)
      | (?:s\.?s\.?\s+or\s+)? i\.?r\.?s\.?\s+identification\s+(?:nos?\.?|numbers?)
        (?:\s+of\s+(?:the\s+)?(?:above|reporting)\s+persons?)?
      | \d\d-\d{7} | \(?\d{1,2}[.)]? (?: $ | \s(?!%|shares|per) ) )*+""",
    re.IGNORECASE | re.VERBOSE,
)
_TAX_NUMBER = regex(
    r"\s+(?:[-–]\s+)?(?:(?:I\.?R\.?S|EIN|Tax ID)\b|\(?\d\d-\d{7}|\(?2[.)]?$).*", re.IGNORECASE
)
_PERCENT = regex(r"(?:approximately )?(\d{0,3}(?:\.\d+)?) ?(?:%|per ?cent)", re.IGNORECASE)
_COUNT = regex(r"\d{1,3}(?:,\d{3})+|\d+")
# A form has no more lines than this, from its first box to its last.
_MOST_ROWS = 70


def holdings(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    """A part for each reporting person's boxes."""
    starts = [
        index
        for index, row in enumerate(rows)
        if "eporting" in row.line.text or "EPORTING" in row.line.text
        if any(box.lastgroup == "name" for box in _BOX.finditer(row.line.text))
    ]
    for start, following in zip(starts, [*starts[1:], len(rows)], strict=False):
        own = rows[start : min(following, start + _MOST_ROWS)]
        yield Part(own[0].line.start, partial(_read, own, page))


def _boxes(rows: Sequence[Row]) -> dict[str, Cell]:
    """What is written first in each box, by the box's name in `_BOX`."""
    boxes: dict[str, Cell] = {}
    box = "other"
    for cell in (cell for row in rows for cell in row.filled):
        start = 0
        for label in (*_BOX.finditer(cell.text), None):
            written = cell.part(start, label and label.start())
            printed = _PRINTED.match(written.text)
            written = written.part(printed.end() if printed else 0)
            if written.text and written.text.lower() not in ("person", "persons"):
                boxes.setdefault(box, written)
            if label:
                start, box = label.end(), label.lastgroup or "other"
        if "type" in boxes:
            break
    return boxes


def _read(rows: Sequence[Row], page: Page) -> Iterator[Found]:
    boxes = _boxes(rows)
    if len(boxes) > 1:  # even if they give no claim, their labels are no list of holders
        page.take(rows[0].line.start, max(cell.end for cell in boxes.values()))
    if not {"name", "share"} <= boxes.keys():
        return
    name = boxes["name"]
    entry = entry_in(name.part(0, len(_TAX_NUMBER.sub("", name.text))))
    if entry is None:
        return
    is_individual = "type" in boxes and bool(re.search(r"\bIN\b", boxes["type"].text))
    with suppress(Dropped):
        holder = page.referents.named(entry.name.words, PERSON if is_individual else ORG | PERSON)
        is_firm = not is_individual and ("type" in boxes or holder.is_known_as(ORG))
        place = without_notes(boxes["place"]) if "place" in boxes else None
        if is_firm and place and (state := jurisdiction_in(place.words, has_codes=True)):
            yield from page.bind("jurisdiction", "box", holder, Referent(state, PLACE), place.span)
        share = _PERCENT.match(boxes["share"].text)
        shares = _COUNT.match(boxes["shares"].text) if "shares" in boxes else None
        if share and share[1] and not Decimal(share[1]):
            return  # the schedule reports that the holding has gone
        held = {"share": share and share[1] and f"{share[1]}%", "shares": shares and shares[0]}
        qualifiers = {key: text for key, text in held.items() if text and text != "0"}
        if qualifiers:
            span = (entry.name.start, boxes["share"].end)
            issuer = page.referents.principal or page.about(ORG)
            yield from page.bind(
                "beneficial_owner", "box", issuer, holder, span, qualifiers=qualifiers
            )
