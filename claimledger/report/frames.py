"""One topic at one stop: what `get` answers there, cut down to what is drawn.

No time rule is applied here. Every status, state and interval is read from the ledger's own answer
and timelines. The pieces of a frame are hashable, so what several stops share is put on the page
once.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.timeline import Standing, Timeline
from claimledger.ledger.read.reader import HOLDING, Reader
from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.report import bounds
from claimledger.report.bars import Row, row_of
from claimledger.report.conflicts import ShownConflict, conflicts_in
from claimledger.report.topics import Topic
from claimledger.results import Answer, Ruling, wording


class ShownValue(NamedTuple):
    """One value of an answer as text, with the entry number of its first claim."""

    words: str
    preferred: bool
    entry: int


class Verdict(NamedTuple):
    """An answer's status and values, with counts of the values and rows that are left out."""

    status: str
    values: tuple[ShownValue, ...]
    more_values: int
    more_rows: int
    candidates: tuple[str, ...]
    erased: bool


class Cell(NamedTuple):
    """An interval of valid time with one answer.

    The status "earlier" marks a single cell that replaces all the intervals too old to draw.
    """

    interval: Interval
    status: str
    label: str


class Frame(NamedTuple):
    """What the page shows of one topic at one stop."""

    answer: Answer
    verdict: Verdict
    rows: list[Row]
    cells: tuple[Cell, ...]
    conflicts: list[ShownConflict]
    more_conflicts: int
    # The rulings that no conflict on the page shows.
    rulings: list[Ruling]
    # The entities whose timelines were read, each with the predicate. Linked names give the same.
    entities: frozenset[object]

    @property
    def cited(self) -> set[int]:
        """The entries of the claims that it shows."""
        entries = {row.claim.entry for row in self.rows}
        entries.update(value.entry for value in self.verdict.values)
        return entries.union(*(each.cited for each in self.conflicts))


def frame_of(reader: Reader, topic: Topic) -> Frame:
    answer, readings, _ = reader.get(topic.subject, topic.predicate)
    claims = [(reading, claim) for reading in readings for claim in reading.timeline.claims]
    # What holds comes first, so that the bound never hides a side in favour of history.
    claims.sort(key=lambda it: (it[0].state(it[1]) not in HOLDING, -it[1].entry))
    conflicts, more_conflicts = conflicts_in(reader, readings)
    shown = {ruling.entry for each in conflicts for ruling in each.rulings}
    rulings = [
        ruling_of(reading.timeline, ruling)
        for reading in readings
        for ruling in reading.timeline.rulings[-bounds.RULINGS :]
        if ruling.record.entry not in shown
    ]
    return Frame(
        answer=answer,
        verdict=_verdict(answer, len(claims[bounds.ROWS :])),
        rows=[row_of(reading, claim) for reading, claim in claims[: bounds.ROWS]],
        cells=_cells(answer, readings),
        conflicts=conflicts,
        more_conflicts=more_conflicts,
        rulings=rulings,
        entities=frozenset((reading.timeline.entity, topic.predicate) for reading in readings),
    )


def _verdict(answer: Answer, more_rows: int) -> Verdict:
    values = [
        ShownValue(wording.side_of(it), it.preferred, it.claims[0].entry) for it in answer.values
    ]
    return Verdict(
        answer.status,
        tuple(values[: bounds.VALUES]),
        len(values[bounds.VALUES :]),
        more_rows,
        tuple(wording.named(it.name, it.id) for it in answer.candidates[: bounds.VALUES]),
        answer.erased,
    )


def _cells(answer: Answer, readings: Sequence[Reading]) -> tuple[Cell, ...]:
    if answer.candidates:
        return (Cell(Interval(ALWAYS, FOREVER), "ambiguous", "the name fits several entities"),)
    cells: list[Cell] = []
    for cell in (cell for reading in readings for cell in _stretches(reading.timeline)):
        last = cells[-1] if cells else None
        if last and last[1:] == cell[1:] and last.interval.end == cell.interval.start:
            cells[-1] = last._replace(interval=Interval(last.interval.start, cell.interval.end))
        elif cell.status != "unknown":
            cells.append(cell)
    return tuple(cells)


def _stretches(timeline: Timeline) -> Iterator[Cell]:
    """A cell for each of the timeline's latest intervals, after one for all the earlier ones.

    Sweeping the whole of a long timeline at every stop would take quadratic time.
    """
    holdings = [*timeline.holdings, *(it for _, theirs in timeline.outsiders for it in theirs)]
    intervals = [it for holding in holdings for it in (holding.possible, holding.certain)]
    intervals += [ruling.interval for ruling in timeline.rulings]
    edges = sorted({edge for it in intervals if it.start < it.end for edge in it})
    drawn = edges[-bounds.STRETCHES - 1 :]
    if len(drawn) < len(edges):
        in_conflict = sum(timed.interval.start < drawn[0] for timed in timeline.conflicts)
        label = f"{len(edges) - len(drawn):,} earlier stretches"
        label += f" (conflicts: {in_conflict:,})" * bool(in_conflict)
        yield Cell(Interval(edges[0], drawn[0]), "earlier", label)
    for start, end in pairwise(drawn):
        standing = timeline.at(start)
        yield Cell(Interval(start, end), standing.status, _label(standing))


def _label(standing: Standing) -> str:
    winners = [conflict.winner for conflict in standing.conflicts]
    words = [
        "✓ " * (it in winners) + "not " * it.negated + it.value.text + "?" * (not it.certain)
        for it in standing.values[: bounds.VALUES]
    ]
    more = len(standing.values) - len(words)
    is_two_sided = len(words) == 2 and any(it.kind != "unique" for it in standing.conflicts)
    is_shared = any(it.kind == "unique" for it in standing.conflicts)
    listed = (" ≠ " if is_two_sided else ", ").join(words) + f" and {more:,} more" * bool(more)
    return listed + " ≠ another’s claim to it" * is_shared
