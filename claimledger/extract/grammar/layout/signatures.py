"""Reads signature blocks: who signed for which organisation, and in what office."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from claimledger.english.lexicon import words
from claimledger.extract.grammar.layout.cells import Cell, Row
from claimledger.extract.grammar.layout.entries import entry_in, has_legal_form, kinds_of
from claimledger.extract.grammar.layout.offices import Title, titles_in
from claimledger.extract.grammar.layout.page import Found, Page, Part, Signer
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.titles import HEADS, MODIFIERS
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ORG, PERSON
from claimledger.extract.regexes import Hinted, regex

_SIGNED = Hinted(
    r"/ ?s ?/|(?<!\w )\b(?:By|BY|Signature|Signed) ?:|\b(?i:for and on behalf of|signed by)\b",
    hints=["/", "by:", "by :", "signature", "signed", "on behalf of"],
)
_LABEL = regex(
    r"""(?: (?: by | (?:print(?:ed)?\s+)? name | title | its | position | signature | signed ) \s*:
          | (?:signed\s+)? (?:for\s+and\s+)? on\s+behalf\s+of :?
          | /\s?s\s?/ | by(?=\s+/) | signed\s+by\b | (?<=.)\s )+""",
    re.IGNORECASE | re.VERBOSE,
)
_ATTACHMENT = regex(r"(?:exhibit|schedule|annex|appendix)\b", re.IGNORECASE)
_DATED = regex(r"dated?\s*:", re.IGNORECASE)
_OPENS_A_FIELD = regex(r"(?<=\S)\s(?=(?:By|Name|Title|Its):)")
_CAPACITY = regex(
    r"\bits\s+(?:\w+\s+){0,2}(?:partner|member|manager|agent|trustee)\b|attorney", re.I
)
_BANKS = frozenset("bank banc branch securities capital markets n.a. funding credit".split())
_ROLES = words("party_roles")
_MOST_ABOVE, _MOST_BELOW = 5, 8
_PROSE_WORDS = 14
# The cells of one column may start so many characters to the left of the others.
_SLACK = 12


def signatures(rows: Sequence[Row], page: Page) -> Iterator[Part]:
    """A part for each run of lines around a "/s/" or a "By:"."""
    index = floor = 0
    while index < len(rows):
        if not _is_signed(rows[index]):
            index += 1
            continue
        start, end, last = index, index + 1, index
        while start > max(floor, index - _MOST_ABOVE) and not _is_above(rows[start - 1]):
            start -= 1
        while end < len(rows) and end - last <= _MOST_BELOW and not _is_below(rows[end]):
            last, end = end if _is_signed(rows[end]) else last, end + 1
        yield Part(rows[start].line.start, partial(_read, rows[start:end], page))
        index = floor = end


def _is_signed(row: Row) -> bool:
    return bool(_SIGNED.search(row.line.text)) and not _is_prose(row)


def _is_above(row: Row) -> bool:
    """Whether a row is the last before a signature block."""
    return _is_prose(row) or row.whole.text.lower().rstrip("s") == "signature"


def _is_below(row: Row) -> bool:
    """Whether a row is the first after a signature block."""
    return _is_prose(row) or bool(_ATTACHMENT.match(row.whole.text))


def _is_prose(row: Row) -> bool:
    """Whether a row has a sentence in it, or is the lower-case end of one."""
    parts = max((cell.text.split() for cell in row.filled), key=len)
    plain = sum(part.islower() for part in parts)
    return plain > _PROSE_WORDS // 2 or len(parts) > 2 * _PROSE_WORDS


def _read(rows: Sequence[Row], page: Page) -> Iterator[Found]:
    for column in _columns([_fields(row) for row in rows], rows):
        yield from _signers(_unwrapped(column), page)


def _fields(row: Row) -> list[Cell]:
    """A row's cells, with each label joined to what follows it, and without any date."""
    fields: list[Cell] = []
    for cell in row.filled:
        edges = [0, *(it.end() for it in _OPENS_A_FIELD.finditer(cell.text)), len(cell.text)]
        for piece in map(cell.part, edges, edges[1:]):
            if fields and _LABEL.fullmatch(fields[-1].text) and not piece.text.endswith(":"):
                fields[-1] = fields[-1].joined(piece)
            else:
                fields.append(piece)
    return [it for it in fields if not (_DATED.match(it.text) or it.text[-4:].isdigit())]


def _columns(fields: list[list[Cell]], rows: Sequence[Row]) -> list[list[Cell]]:
    """The fields in reading order: as one column, or as two if two parties sign side by side.

    There are none if the parties stand side by side but the lines below have lost their places.
    """
    pairs = [(it, row) for it, row in zip(fields, rows, strict=True) if _is_side_by_side(it)]
    if not pairs:
        return [[cell for line in fields for cell in line]]
    edge = min(line[-1].left for line, _ in pairs)
    edge -= 0 if pairs[0][1].is_barred else min(_SLACK, edge // 3)
    left = [cell for line in fields for cell in line if cell.left < edge]
    right = [cell for line in fields for cell in line if cell.left >= edge]
    return [left, right] if len(right) > len(pairs) or len(pairs) > 1 else []


def _is_side_by_side(line: list[Cell]) -> bool:
    """Whether a line has two of a kind, or a firm beside another's signature."""
    if len(line) != 2:
        return False
    one, other = (_LABEL.match(cell.text) for cell in line)
    if one and other:
        return one[0].strip().lower() == other[0].strip().lower()
    return not other and _is_firm(line[1].words) and not any(map(titles_in, line))


def _is_firm(text: str) -> bool:
    entry = entry_in(Cell(0, text))
    return entry is not None and kinds_of(entry.name.words) <= ORG


def _unwrapped(fields: list[Cell]) -> list[Cell]:
    """The fields, with a title that runs over two lines made one."""
    whole: list[Cell] = []
    for field in fields:
        last = whole[-1].text.lower().rpartition(" ")[2] if whole else ""
        said = field.text.lower().replace(",", "").split()
        is_cut = last in MODIFIERS or last in ("of", "&")
        # "Executive" below a title is who signs next.
        is_field = MODIFIERS.issuperset(said) and last in HEADS and not _ROLES.issuperset(said)
        if (is_cut or is_field) and (HEADS | MODIFIERS | {"and", "of"}).issuperset(said):
            whole[-1] = whole[-1].joined(field)
        else:
            whole.append(field)
    return whole


def _signers(fields: list[Cell], page: Page) -> Iterator[Found]:
    """The offices of each who signs in one column, in the firm that was last named above."""
    firm: Referent | None = None
    signer: Cell | None = None
    unofficial: dict[str, Cell] = {}
    is_open = has_title = False
    for field in fields:
        label = _LABEL.match(field.text)
        cell = field.part(label.end() if label else 0)
        is_open |= bool(label)
        entry = entry_in(cell)
        titles = titles_in(cell)
        if label:
            page.take(*field.span)
        is_role = not label and has_title and cell.words.lower().strip(":") in _ROLES
        if is_role or (_CAPACITY.search(cell.text) and not (entry and _is_firm(cell.words))):
            signer = None
        elif titles and titles[0].cell.start == cell.start:
            yield from _offices(firm, signer, titles, page)
            has_title = True
            unofficial.pop(_surname(signer), None)
        elif entry and (party := _party(entry.name.words, bool(label), page)):
            # "Signed by Ida Lund for and on behalf of Tarn Ltd" names the firm last.
            is_late = bool(label and "behalf" in label[0].lower() and signer and not has_title)
            firm, signer, is_open = party, signer if is_late else None, is_late
            if not (label and label[0].lower().startswith("by")):  # that one signs for another
                roles = re.findall(r"\w+", " ".join(it.text for it in entry.details).lower())
                page.signers.append(Signer(party, entry.name.span, set(roles)))
        elif entry and is_open and (label or signer is None or _is_same(signer, entry.name)):
            signer, has_title = entry.name, bool(entry.details)
            page.take(*field.span)
            titles = titles_in(entry.details[-1]) if entry.details else []
            yield from _offices(firm, signer, titles, page)
            if titles:
                unofficial.pop(_surname(signer), None)
            elif label and label[0].lstrip().startswith("/") and " " in signer.text:
                unofficial[_surname(signer)] = signer
        elif cell.text and not cell.text[0].isdigit():
            signer = None
    # Whoever signs with no "By" and no title signs for no firm.
    for name in unofficial.values():
        with suppress(Dropped):
            page.signers.append(Signer(page.referent(name.words, PERSON), name.span, set()))


def _surname(signer: Cell | None) -> str:
    return signer.words.lower().split()[-1] if signer else ""


def _party(name: str, is_labelled: bool, page: Page) -> Referent | None:
    """The organisation that a line names, in full or by a defined term."""
    defined = page.referents.defined(name.strip('"“”'))
    if defined and not defined.is_known_as(PERSON):
        return defined
    is_firm = has_legal_form(name) or (not is_labelled and kinds_of(name) <= ORG)
    return page.referents.named(name, ORG) if is_firm else None


def _is_same(signer: Cell, printed: Cell) -> bool:
    """Whether a printed name is that of the signature above it."""
    return _surname(signer) in printed.words.lower().split()


def _offices(
    firm: Referent | None, signer: Cell | None, titles: list[Title], page: Page
) -> Iterator[Found]:
    firm = firm or page.signatory
    if firm and signer and titles and " " in signer.text:
        with suppress(Dropped):
            person = page.referent(signer.words, PERSON)
            span = (signer.start, titles[-1].cell.end)
            # In a bank these are ranks of its staff, and no seat on its board.
            is_bank = not _BANKS.isdisjoint(firm.name.lower().replace(",", "").split())
            titles = [it for it in titles if not (is_bank and it.key.endswith("director"))]
            yield from page.offices(firm, person, titles, "signature", span, Stance())
