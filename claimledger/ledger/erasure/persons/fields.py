"""Finds a name whose parts are in separate fields of a form, or in separate cells of a row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

GIVEN_LABEL = r"(?:first|given|christian|fore|f)[ _-]?names?|first|given|vorname|pr[eé]nom"
SURNAME_LABEL = r"(?:last|family|sur|l)[ _-]?name|last|family|nachname|nom"

# The label may end a longer one, as in `billing_first_name` and `billingFirstName`.
_PART = re.compile(
    rf"""(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z])))(?:(?P<given>{GIVEN_LABEL})|{SURNAME_LABEL})
        (?:\(s\))?["'*]{{0,2}}(?:[ ]{{0,40}}[:=|>\t]|[ ]{{2}}|\r?\n)[\s"'*|]{{0,40}}
        (?P<value>[^\W\d_]+(?:[ '’.+-]{{1,2}}[^\W\d_]+\b(?![ _]?(?:name)?[:=])){{0,3}})""",
    re.IGNORECASE | re.VERBOSE,
)
# The most that lies between two fields of one record.
_REACH = 600
_NEXT_RECORD = re.compile(r"\}\s*,?\s*\{")
_ROW_END = re.compile(r"\n|[\]}]\s*,\s*[\[{]|</tr>", re.IGNORECASE)
# A comma with a space after it is a sentence's, unless quotes are beside it.
_CELL_END = re.compile(r"""[|\t]| {2,}|[,;](?! [^"'])|(?<=["'])[,;]|</t[dh]>""", re.IGNORECASE)
_AROUND_CELL = re.compile(r"<[^<>]{0,300}>|[\"*\[\]]")


class SplitName(NamedTuple):
    """A given name and a surname from two labelled fields, and the span that has both."""

    name: str
    start: int
    end: int


def split_names(text: str) -> Iterator[SplitName]:
    """Each pair of fields such as `First name: Imara` and `Last name: Doyle`, in either order."""
    first = None
    for part in _PART.finditer(text):
        if (
            first is None
            or bool(first["given"]) == bool(part["given"])
            or part.start() - first.end() > _REACH
            or _NEXT_RECORD.search(text, first.end(), part.start())
        ):
            first = part
            continue
        given, surname = (first, part) if first["given"] else (part, first)
        yield SplitName(f"{given['value']} {surname['value']}", first.start(), part.end())
        first = None


def has_cells(text: str, given: str, surname: str) -> bool:
    """Whether one row has a cell for each of these words, which are in lower case."""
    for row in _ROW_END.split(text.casefold()):
        if given in row and surname in row:
            cells = {_AROUND_CELL.sub("", cell).strip(" '\r") for cell in _CELL_END.split(row)}
            # The cell of a given name may have an initial too.
            if surname in cells and given in {re.sub(r" \w\.?\Z", "", cell) for cell in cells}:
                return True
    return False
