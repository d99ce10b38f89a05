"""Decides whether a pack's table rule is for a table, and which cell has each of its parts.

The parts are "subject", "value", "start", "end" and the rule's qualifiers.
"""

import re

from claimledger.english.lexicon import words
from claimledger.extract.grammar.jurisdictions import is_jurisdiction
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.layout.entries import Entry, without_notes
from claimledger.extract.grammar.layout.figures import COUNT, PERCENT
from claimledger.extract.grammar.layout.offices import TITLES, titles_in
from claimledger.extract.grammar.layout.tables import Table
from claimledger.extract.grammar.patterns.cues import Cue, TableShape, plain
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex

_AGE = regex(r"(?:aged? )?[2-9]\d")
_OTHER_NAME = regex(r"(?:[df]/?[bk]/?a|formerly|trading as|doing business as)\s", re.IGNORECASE)
# The group has the place: "a Delaware corporation", "incorporated in Ohio".
_DESCRIPTIONS = (
    re.compile(r"an? (.{2,40}?) (?:corporation|company|limited|general|private|banking)\b.*", re.I),
    re.compile(r".*?(?:incorporated|organi[sz]ed|registered|formed) (?:in|under the laws of) (.*)"),
)


def is_for(shape: TableShape, table: Table, heading: str) -> bool:
    """Whether a rule is for the rows of a table that stand under a sub-heading."""
    around = table.context + plain(heading)
    caption, barred = shape.cues["caption"], shape.cues["never_with"]
    return (not caption.phrases or caption.is_in(around)) and not barred.is_in(around)


def columns_of(shape: TableShape, table: Table) -> dict[str, int] | None:
    """The column of each part that the header shows. None if it lacks one that the rule needs."""
    roles = [role for role in ("subject", "value") if shape.cues[role].phrases]
    if not table.header:
        return {roles[0]: 0} if shape.rule.lists else None
    header = [plain(heading) for heading in table.header]
    named = _fits(shape.cues[roles[0]], header, set())
    is_unheaded = not table.header[0] and bool(shape.cues["caption"].phrases)
    if not (named or is_unheaded):
        return None
    columns = {roles[0]: 0 if is_unheaded else min(named)}
    others = {role: shape.cues[role] for role in (*roles[1:], "start", "end")}
    for part, cue in (others | shape.qualifiers).items():
        fits = _fits(cue, header, set(columns.values()))
        best = [column for column in fits if fits[column] == max(fits.values())]
        # Of two columns of percentages, either may be the one.
        if len(best) == 1 or (best and part == "value"):
            columns[part] = best[0]
    is_whole = all(part in columns for part in (*roles, *shape.rule.needs))
    # The rows of accounts have no heading either, and "Interest" could pass for a firm.
    is_bare = is_unheaded and len(columns) == 1 and shape.packed.value_kinds != PERSON
    return columns if is_whole and not is_bare else None


def by_content(shape: TableShape, entry: Entry, others: list[Cell]) -> dict[str, Cell]:
    """The parts among a name's details and the `others` of its row, known by what they hold.

    Raises `Dropped` if one is not understood, since it may change what the row means.
    """
    wanted = {
        "place": "value" if shape.packed.value == "jurisdiction" else "",
        "titles": "value" if shape.packed.value_kinds == TITLES else "",
        **{name: name for name in shape.qualifiers},
    }
    cells = (without_notes(it) for it in (*entry.details, *others) if it.text)
    known = (_content(cell) for cell in cells if cell.text)
    return {wanted[kind]: cell for kind, cell in known if wanted.get(kind)}


def _content(cell: Cell) -> tuple[str, Cell]:
    """What sort of thing a cell holds, and the part of it that does."""
    for pattern in _DESCRIPTIONS:
        if found := pattern.fullmatch(cell.text.rstrip(".")):
            place = cell.part(*found.span(1))
            return "place" if is_jurisdiction(place.words) else "", place
    if is_jurisdiction(cell.words):
        return "place", cell
    if cell.text.endswith("%") and PERCENT.fullmatch(cell.text):
        return "share", cell
    if titles_in(cell):
        return "titles", cell
    if _AGE.fullmatch(cell.text) or _OTHER_NAME.match(cell.text):
        return "", cell
    count = cell.part(0, len(cell.text.removesuffix("shares")))
    if count.text != cell.text and COUNT.fullmatch(count.text):
        return "shares", count
    raise Dropped("the line has more in it than a name and its details")


def _fits(cue: Cue, header: list[str], taken: set[int]) -> dict[int, int]:
    """How long a phrase of the cue each heading has, for the free columns that have one."""
    return {
        column: length
        for column, heading in enumerate(header)
        if column not in taken and (length := cue.length_in(heading))
        if words("other_columns").isdisjoint(heading.split())
    }
