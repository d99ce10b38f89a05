"""One topic's charts: its claims as bars, and its answers by valid time and time known."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby
from math import ceil
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.report.axis import Axis
from claimledger.report.bars import Row
from claimledger.report.frames import Cell, Frame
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
        self,
        topic: Topic,
        frames: Sequence[Frame | None],
        viewpoints: Sequence[Viewpoint],
        opening: int,
    ) -> None:
        self.subject, self.predicate = topic.subject, topic.predicate
        self.definition = topic.timeline.predicate
        self.stops = [stop for stop, frame in enumerate(frames) if frame]
        self.verdicts = Versions([it.verdict] if it else () for it in frames)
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
        self.axis = Axis(self._instants(), first_seen, viewpoints[0].zone)
        places = [self.axis.place(it.valid_at) for it in viewpoints]
        self.markers = Versions([place] for place in places)
        # Where on the plane each stop stands.
        tops = {stop: band.top for band in self.bands for stop in band.stops}
        self.pins = Versions([(x, tops[n])] if n in tops else () for n, x in enumerate(places))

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
