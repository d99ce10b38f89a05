"""One topic's charts: its claims as bars, and its answers by valid time and time known."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from itertools import dropwhile, groupby
from math import ceil
from typing import NamedTuple

from claimledger.report.axis import Axis
from claimledger.report.bars import Row
from claimledger.report.cells import Cell
from claimledger.report.frames import Frame
from claimledger.report.topics import Topic
from claimledger.report.versions import Versions

# In pixels.
_BAND, _THINNEST_BAND, _TALLEST_PLANE, _LINE = 28, 6, 340, 16


class Band(NamedTuple):
    """One row of the bitemporal chart: the answers over valid time, at `stops` that share them."""

    stops: list[int]
    cells: tuple[Cell, ...]
    top: int
    is_labelled: bool


class Chart:
    """All that is drawn for one topic, from its frame at each stop.

    A frame is None where the topic is linked with one that the page already shows.
    """

    def __init__(
        self, topic: Topic, frames: Sequence[Frame | None], opening: int, zone: tzinfo
    ) -> None:
        self.subject, self.predicate = topic.subject, topic.predicate
        self.definition = topic.timeline.predicate
        self.stops = [stop for stop, frame in enumerate(frames) if frame]
        self.verdicts = Versions(it.verdicts if it else () for it in frames)
        self.remarks = Versions([it.remarks] if it else () for it in frames)
        self.rulings = Versions(it.rulings if it else () for it in frames)
        self.rows = sorted(Versions(it.rows if it else () for it in frames), key=_order)
        cells_at = {stop: frame.cells for stop, frame in enumerate(frames) if frame}
        runs = ((cells, list(stops)) for cells, stops in groupby(cells_at, cells_at.__getitem__))
        known = list(dropwhile(lambda run: not run[0], runs))
        self.band_height = max(_THINNEST_BAND, min(_BAND, _TALLEST_PLANE // (len(known) or 1)))
        self.has_labels = self.band_height >= _LINE
        every = ceil(_LINE / self.band_height)
        self.bands = [
            Band(stops, cells, index * self.band_height, index % every == 0)
            for index, (cells, stops) in enumerate(known)
        ]
        self.height = len(known) * self.band_height
        first_seen = (it for row, stops in self.rows if opening in stops for it in row.instants)
        self.axis = Axis(self._instants(), first_seen, zone)

    @property
    def edges(self) -> Iterator[int]:
        """The valid times at which anything that it shows starts or ends."""
        yield from self._instants()
        timed = [intervals for (_, intervals), _ in self.verdicts]
        for row, _ in self.rows:
            courses = [row.states, *(member.states for member in row.members)]
            timed += [intervals for course in courses for _, intervals in course]
        yield from (edge for intervals in timed for interval in intervals for edge in interval)

    @property
    def has_conflict(self) -> bool:
        cells = (cell for band in self.bands for cell in band.cells)
        return any(cell.status in ("contested", "decided") for cell in cells)

    @property
    def has_depth(self) -> bool:
        """Whether the bitemporal chart is worth drawing: the answers changed, or have a conflict.

        Otherwise it would only repeat the bars.
        """
        return len(self.bands) > 1 or self.has_conflict

    def _instants(self) -> Iterator[int]:
        for row, _ in self.rows:
            yield from row.instants
        for band in self.bands:
            yield from (edge for cell in band.cells for edge in cell.interval)


def _order(versioned: tuple[Row, list[int]]) -> tuple[int, int]:
    return versioned[0].order
