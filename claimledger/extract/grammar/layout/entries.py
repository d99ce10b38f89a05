"""Splits a cell or a list's item into a whole name and the details after it."""

import re
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.names.legal_forms import ends_in_form, form_length
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.kinds import ANY, FIRM, PERSON, Kinds
from claimledger.extract.regexes import regex

_MARKER = regex(r"(?:[-•·▪◦o]\s+|[•·▪◦]|\(?(?:\d{1,3}|[a-z])[.)]\s+)?")
_NOTE_MARKS = regex(r"(?:\s*+(?:\((?:\d{1,2}|[a-z])\)|\^[^\s^]{1,4}\^|[†‡+#^⁽⁾¹²³⁰⁴-⁹]),?)++")
_BRACKETS = regex(r"\s*+\(([^()]*+(?:\([^()]*+\)[^()]*+)*+)\)")
_JOINT = regex(r"\s*+[,;:|]\s*+|\s++[-–—]++\s++|\s*+[–—]\s*+|\s++(?=(?:[df]/[bk]/a|[df][bk]a)\s)")
_LINKS = words("particles", "name_links")
_MOST_WORDS = 16
_LONGEST = 400


class Entry(NamedTuple):
    """A name, and what follows it in brackets or after a comma or dash."""

    name: Cell
    details: list[Cell]


def entry_in(cell: Cell) -> Entry | None:
    """The entry that a cell holds, or None if it does not start with a name."""
    marker = _MARKER.match(cell.text)
    cell = cell.part(marker.end() if marker else 0, _LONGEST)
    end = _name_end(cell.text)
    name = _once(cell.part(0, end))
    if not _is_name(name.words):
        return None
    return Entry(name, _details(cell.part(end)))


def kinds_of(name: str) -> Kinds:
    """What a whole name may be. Unlike a name in prose, it may end in any country's legal form."""
    return FIRM if has_legal_form(name) else read_name(name)[0] or ANY


def has_legal_form(name: str) -> bool:
    """Whether a name ends as a company's does: "Tarn Ltd", "Tarn, S.A. de C.V."."""
    parts = name.split()
    return ends_in_form(name) or (len(parts) > 1 and _is_legal_form(parts[-1]))


def is_person(name: str) -> bool:
    return kinds_of(name) == PERSON


def without_notes(cell: Cell) -> Cell:
    """A cell without the marks of footnotes at its end: "5.2%" for "5.2% (3)"."""
    marks = [*_NOTE_MARKS.finditer(cell.text)][-1:]
    return cell.part(0, marks[0].start()) if marks and marks[0].end() == len(cell.text) else cell


def _is_legal_form(text: str) -> bool:
    parts = text.replace(",", " ").split()
    is_rare = re.sub(r"[.,]", "", text.lower()) in words("legal_endings")
    return is_rare or 0 < len(parts) == form_length(parts)


def _name_end(text: str) -> int:
    """Where the first joint or bracket is that does not lie within the name."""
    index = 0
    while found := min(
        filter(None, (it.search(text, index) for it in (_NOTE_MARKS, _BRACKETS, _JOINT))),
        key=lambda it: it.start(),
        default=None,
    ):
        rest = text[found.end() :].lstrip(",")
        following = _JOINT.split(_BRACKETS.split(rest)[0])[0].strip()
        if found.re.pattern == _BRACKETS.pattern:  # "Tarn (UK) Limited", "Tarn Fund (B), L.P."
            before = text[: found.start()].lower()
            is_closed = has_legal_form(text[: found.start()]) and not before.endswith("company")
            is_inside = has_legal_form(f"- {following}") and not is_closed
        else:
            is_inside = found[0].strip() == "," and _follows_a_comma(following, rest)
        if not is_inside:
            return found.start()
        index = found.end()
    return len(text)


def _follows_a_comma(piece: str, rest: str) -> bool:
    """Whether the words after a comma belong to the name: ", Inc.", ", Jr.", ", Roe & Co."."""
    opening = piece.split()[:1]
    is_ending = bool(opening) and (_is_legal_form(opening[0]) or _is_legal_form(piece))
    is_partnership = bool(re.match(r"(?:[A-Z][\w']+,? ){1,4}(?:&|and) [A-Z]", rest))
    is_partnership &= words("offices").isdisjoint(rest.lower().replace(",", "").split())
    return is_ending or is_partnership or piece.lower() in words("suffixes")


def _once(name: Cell) -> Cell:
    """The printed name, where a signature stands before it in the same cell."""
    parts = [*re.finditer(r"\S+", name.text)]
    lower = [part[0].lower() for part in parts]
    ends = [at for at in range(1, len(lower) - 2) if lower[at] == lower[-1]]
    is_twice = bool(ends) and lower[0][0] == lower[ends[0] + 1][0]
    return name.part(parts[ends[0] + 1].start()) if is_twice else name


def _is_name(text: str) -> bool:
    parts = text.split()
    lower = [part.lower().strip(".,:") for part in parts]
    if not 0 < len(parts) <= _MOST_WORDS or text.lower().strip(".") in words("placeholders"):
        return False
    is_firm = has_legal_form(text)
    if words("column_words").issuperset(lower) or (lower[0] in words("totals") and not is_firm):
        return False
    if not is_firm and not words("groups").isdisjoint(lower):
        return False
    plain = [it for it in parts if it.islower() and it not in _LINKS and not _is_legal_form(it)]
    is_capitalised = not plain or (
        is_firm and len(plain) == 1 and (len(parts) < 5 or len(plain[0]) < 3)
    )
    return is_capitalised and sum(map(str.isalpha, text)) > 1 and parts[0] not in _LINKS


def _details(rest: Cell) -> list[Cell]:
    """Each bracket that follows the name, and then all the rest, without the marks of notes."""
    details = []
    while rest.text:
        skipped = _NOTE_MARKS.match(rest.text) or _JOINT.match(rest.text)
        if skipped and skipped.end():
            rest = rest.part(skipped.end())
        elif brackets := _BRACKETS.match(rest.text):
            details.append(rest.part(*brackets.span(1)))
            rest = rest.part(brackets.end())
        else:
            details.append(without_notes(rest))
            break
    return [detail for detail in details if detail.text.strip(".")]
