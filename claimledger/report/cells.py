"""One row of the bitemporal plane: a timeline's answers over valid time, in a few words each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from claimledger.algebra.answers import Reading
from claimledger.algebra.timeline import Standing, Timeline
from claimledger.model.time import ALL_TIME, Interval
from claimledger.report import bounds
from claimledger.report.eras import edges_of
from claimledger.results import Answer


class Cell(NamedTuple):
    """An interval of valid time with one answer.

    The status "earlier" marks a single cell that replaces all the intervals too old to draw.
    """

    interval: Interval
    status: str
    label: str


def cells_of(answer: Answer, readings: Sequence[Reading]) -> tuple[Cell, ...]:
    if answer.candidates:
        return (Cell(ALL_TIME, "ambiguous", "the name fits several entities"),)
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
    edges = sorted(edges_of(timeline))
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
