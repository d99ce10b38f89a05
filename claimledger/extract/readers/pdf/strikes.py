"""The marks that strike words out and are no plain level line: dots, waves, slants and crosses."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise

from claimledger.extract.readers.pdf.drawings import Drawing, is_thin
from claimledger.extract.readers.pdf.geometry import Box, Boxes, Point

# Distances are in points.
_LARGEST_DOT = 3
_FEWEST_DOTS = 5
_TALLEST_BAND = 5
_MOST_WOBBLE = 8
_SHORTEST_STROKE, _SHORTEST_SLANT = 12, 40
# A cross stops short of the ends of the lines that it cancels.
_OVERHANG = 36
_SAMPLES = 24


def strikes_of(drawings: list[Drawing]) -> Iterator[Box]:
    """Level lines that strike out what these marks do.

    A mark must be painted after the text, since a chart's lines and a label's shading go before.
    """
    paths = [(order, it) for order, it in enumerate(drawings) if it.is_path]
    yield from _dotted([it.box for _, it in paths])
    orders = [order for order, it in enumerate(drawings) if it.is_text]
    texts = Boxes([drawings[order].box for order in orders])
    for order, path in paths:
        if is_thin(path.box) or path.box.width < _SHORTEST_STROKE:
            continue
        if path.box.height >= _TALLEST_BAND and not path.is_outlined():
            continue
        under = [drawings[orders[it]].box for it in texts.meeting(path.box) if orders[it] < order]
        if under and path.box.height < _TALLEST_BAND:
            yield level(path.box)
        elif under:
            parts = path.outlines()
            for points in parts if all(it[1:] for it in parts) else [list(chain(*parts))]:
                yield from struck_by(points, under)


def struck_by(points: Sequence[Point], texts: Sequence[Box]) -> Iterator[Box]:
    """Level lines for a pen's stroke: one if it runs along a line, and many if it crosses text."""
    if len(points) < 2:
        return
    box = Box.around(points)
    if box.height < _MOST_WOBBLE:
        if points[0] != points[-1]:
            yield level(box)
    elif _crosses_out(points, texts):
        overhang = _OVERHANG * (box.height > 3 * _MOST_WOBBLE)
        for height in range(int(box.bottom), int(box.top) + 1, 2):
            yield Box(box.left - overhang, height, box.right + overhang, height)


def level(box: Box) -> Box:
    """The level line through the middle of a box."""
    return box._replace(bottom=box.middle[1], top=box.middle[1])


def _crosses_out(points: Sequence[Point], texts: Sequence[Box]) -> bool:
    """Whether a stroke is a straight slant, of which a good part lies on text."""
    (left, start), (right, end) = sorted((points[0], points[-1]))
    if right - left < _SHORTEST_SLANT:
        return False
    slope = (end - start) / (right - left)
    if any(abs(start + slope * (x - left) - y) > _MOST_WOBBLE for x, y in points):
        return False
    places = (left + (right - left) * (step + 0.5) / _SAMPLES for step in range(_SAMPLES))
    on_text = (
        any(it.grown(1).holds((x, start + slope * (x - left))) for it in texts) for x in places
    )
    return 3 * sum(on_text) >= _SAMPLES


def _dotted(paths: list[Box]) -> Iterator[Box]:
    """Each line that is drawn as a run of dots."""
    dots = (it for it in paths if max(it.width, it.height) <= _LARGEST_DOT)
    for _, same in groupby(dots, lambda it: round(it.middle[1])):
        run = list(same)
        is_close = all(0 < b.left - a.left < 3 * _LARGEST_DOT for a, b in pairwise(run))
        if len(run) >= _FEWEST_DOTS and is_close:
            yield level(run[0]._replace(right=run[-1].right))
