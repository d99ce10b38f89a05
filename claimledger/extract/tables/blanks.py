"""Cells that are filled but say nothing: N/A, NULL, a database's "no end", and struck-out ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from claimledger.english.lexicon import split
from claimledger.extract.tables.rows import Struck
from claimledger.model.checks import shown

# In lower case, without brackets or a last full stop, and with _ for a space.
_EMPTY = split(
    r"""
    n/a na n.a n\a null none nil nan nat \n blank empty undefined not_applicable n/ap '' ""
    none_listed none_known none_given none_recorded na_character dbnull
    """
)
_UNKNOWN = split(
    """
    unknown not_known n/k n/d tbd tbc tba t.b.d t.b.c to_be_determined to_be_confirmed missing
    no_data no_value not_available unavailable not_given not_provided not_specified unspecified
    not_stated not_disclosed undisclosed not_reported not_recorded not_found not_set
    n/av k.a n.d object_object
    """
)
_DASHES = re.compile(r"[-–—−_.]+")
# Spelt so, they are someone's name or an element's symbol.
_NAMES = ("Nan", "Nat", "Na", "Blank")
_CODE = re.compile(r"[A-Z][A-Z.]{0,4}")
_STILL = ("present", "current", "ongoing")
_ANY_CLOCK = r"(?:[TZ ,+].*)?"
_IN_9999 = r"9999(?:[-/.]?\d\d){0,5}|\w{2,9}[-/. ]\w{2,9},?[-/. ]9999"
# The first days of ISO 8601 and SQL Server, and MySQL's day zero.
_FIRST_DAY = r"000[01]-?0[01]-?0[01]|0?1[-/.]0?1[-/.]0001|1753-01-01"
_NO_END = re.compile(rf"(?i)\+?inf(?:inity)?|(?:{_IN_9999}|\+?\d{{5,9}}-\d\d-\d\d){_ANY_CLOCK}")
_NO_START = re.compile(rf"(?i)-inf(?:inity)?|(?:{_FIRST_DAY}){_ANY_CLOCK}")
_LAST_DAY = re.compile(rf"(?:9999-12-31|31[-/.]12[-/.]9999|12/31/9999){_ANY_CLOCK}")
_MOST_NAMED = 5


class Blanks:
    """Empties the cells that say nothing, and keeps count for the import's notes."""

    def __init__(self) -> None:
        self._placeholders = Counter[str]()
        self._struck = 0

    def of_values(self, cells: Sequence[str]) -> list[str]:
        """A column of names or values, with "" for each placeholder."""
        is_na_meant = _is_code_among(cells)
        kept = []
        for cell in cells:
            is_placeholder = _is_empty(cell) or _bare(cell) in _UNKNOWN or set(cell) == {"?"}
            if (is_placeholder or _LAST_DAY.fullmatch(cell)) and not (cell == "NA" and is_na_meant):
                self._placeholders[cell] += 1
                cell = ""
            kept.append(self._unless_struck(cell))
        return kept

    def of_details(self, name: str, cells: Sequence[str]) -> list[str]:
        """A column such as `negated` or `valid_to`, with "" where nothing applies.

        "Unknown" stays, to be refused: an end that is unknown is not the same as no end.
        """
        return ["" if _does_not_apply(name, cell) else self._unless_struck(cell) for cell in cells]

    def notes(self) -> Iterator[str]:
        if self._placeholders:
            commonest = self._placeholders.most_common(_MOST_NAMED)
            listed = ", ".join(f"{shown(cell)} ({count:,})" for cell, count in commonest)
            yield f"taken as empty, being placeholders: {listed}"
        if self._struck:
            yield f"taken as empty, being struck out: {self._struck:,} of its cells"

    def _unless_struck(self, cell: str) -> str:
        self._struck += isinstance(cell, Struck)
        return "" if isinstance(cell, Struck) else cell


def _does_not_apply(name: str, cell: str) -> bool:
    if name == "valid_to" and _NO_END.fullmatch(cell):
        return True
    is_time = name in ("valid_from", "valid_to", "seen_at")
    return _is_empty(cell) or (
        is_time and bool(cell.lower() in _STILL or _NO_START.fullmatch(cell))
    )


def _is_empty(cell: str) -> bool:
    return cell not in _NAMES and (_bare(cell) in _EMPTY or bool(_DASHES.fullmatch(cell)))


def _bare(cell: str) -> str:
    """A cell as the lists spell it. A reason after "N/A" is dropped: "N/A (sole trader)"."""
    bare = cell.lower().replace("_", " ").strip("()[]<>-–. ").replace(" / ", "/")
    return "n/a" if bare.startswith(("n/a -", "n/a (", "n/a,", "n/a –")) else bare


def _is_code_among(cells: Sequence[str]) -> bool:
    """Whether "NA" in this column is Namibia, North America or a ticker, by the cells beside it."""
    others = {cell for cell in cells if cell and not _is_empty(cell)}
    return all(map(_CODE.fullmatch, others)) if others else cells.count("NA") == 1
