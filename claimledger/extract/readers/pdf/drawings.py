"""What is painted on a page, in the order of painting: text, shapes and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers.pdf.geometry import Box, Boxes, Point

_THICKEST_RULE = 3
_SMALLEST_BOX, _LARGEST_BOX = 6.5, 20
_DEEPEST_FORM = 15
# A path of more segments is artwork.
_MOST_SEGMENTS = 2000


class Paint(NamedTuple):
    """A colour and its opacity, each part from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int

    @property
    def grey(self) -> float:
        """How light it looks on white paper."""
        return 255 - (255 - (self.red + self.green + self.blue) / 3) * self.alpha / 255


class Drawing(NamedTuple):
    """One of PDFium's page objects.

    `matrix` leads from the space that it is placed in to the page as shown. `forms` are the groups
    that it stands in, each with its own such matrix.
    """

    handle: Any
    kind: int
    box: Box
    matrix: PdfMatrix
    forms: tuple["Drawing", ...]

    @property
    def is_text(self) -> bool:
        return bool(self.kind == raw.FPDF_PAGEOBJ_TEXT)

    @property
    def is_picture(self) -> bool:
        return bool(self.kind == raw.FPDF_PAGEOBJ_IMAGE)

    @property
    def is_path(self) -> bool:
        return bool(self.kind == raw.FPDF_PAGEOBJ_PATH)

    def fill(self) -> Paint | None:
        """The colour that it is filled with, or None for an outline or a picture."""
        if self.is_path and not self._draw_mode()[0]:
            return None
        parts = [ctypes.c_uint() for _ in range(4)]
        is_known = not self.is_picture and raw.FPDFPageObj_GetFillColor(self.handle, *parts)
        return Paint(*(part.value for part in parts)) if is_known else None

    def is_outlined(self) -> bool:
        return self.is_path and bool(self._draw_mode()[1])

    def own_matrix(self) -> PdfMatrix:
        """The matrix from its own space to the page as shown."""
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(self.handle, own)
        return PdfMatrix.from_raw(own).multiply(self.matrix)

    def outlines(self) -> list[list[Point]]:
        """The corners of each part of a path."""
        count = raw.FPDFPath_CountSegments(self.handle)
        matrix = self.own_matrix()
        parts: list[list[Point]] = []
        for index in range(count if count <= _MOST_SEGMENTS else 0):
            segment = raw.FPDFPath_GetPathSegment(self.handle, index)
            if not parts or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
                parts.append([])
            parts[-1].append(matrix.on_point(*_point(segment)))
        return parts

    def clips(self) -> Iterator[Box]:
        """The bounds of each path that it is clipped to."""
        for each in (self, *self.forms):
            clip = raw.FPDFPageObj_GetClipPath(each.handle)
            for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
                count = min(raw.FPDFClipPath_CountPathSegments(clip, path), _MOST_SEGMENTS)
                segments = (raw.FPDFClipPath_GetPathSegment(clip, path, it) for it in range(count))
                if points := [each.matrix.on_point(*_point(it)) for it in segments]:
                    yield Box.around(points)

    def is_in_layer(self) -> bool:
        """Whether it is optional content, which the file may have switched off."""
        name, length = (ctypes.c_ushort * 4)(), ctypes.c_ulong()
        for each in (self, *self.forms):
            for index in range(raw.FPDFPageObj_CountMarks(each.handle)):
                mark = raw.FPDFPageObj_GetMark(each.handle, index)
                raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
                if bytes(name).startswith("OC\0".encode("utf-16-le")):
                    return True
        return False

    def show(self, *, is_shown: bool) -> None:
        """Put it on the page or take it off, in memory."""
        raw.FPDFPageObj_SetIsActive(self.handle, is_shown)

    def _draw_mode(self) -> tuple[int, int]:
        filled, outlined = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(self.handle, filled, outlined)
        return filled.value, outlined.value


def as_shown(page: PdfPage) -> PdfMatrix:
    """The matrix from a page's own space to the page as it is shown: cropped, and turned."""
    left, bottom, right, top = page.get_bbox()
    return {
        0: PdfMatrix(1, 0, 0, 1, -left, -bottom),
        90: PdfMatrix(0, -1, 1, 0, -bottom, right),
        180: PdfMatrix(-1, 0, 0, -1, right, top),
        270: PdfMatrix(0, 1, -1, 0, top, -left),
    }[page.get_rotation()]


def drawings_of(page: PdfPage) -> list[Drawing]:
    """All that a page paints, with each group replaced by what is in it."""
    handles = (raw.FPDFPage_GetObject(page, it) for it in range(raw.FPDFPage_CountObjects(page)))
    return list(_drawings(handles, as_shown(page), ()))


def _drawings(
    handles: Iterator[Any], matrix: PdfMatrix, forms: tuple[Drawing, ...]
) -> Iterator[Drawing]:
    bounds = [ctypes.c_float() for _ in range(4)]
    for handle in handles:
        raw.FPDFPageObj_GetBounds(handle, *bounds)
        box = Box(*matrix.on_rect(*(it.value for it in bounds)))
        drawing = Drawing(handle, raw.FPDFPageObj_GetType(handle), box, matrix, forms)
        if drawing.kind != raw.FPDF_PAGEOBJ_FORM:
            yield drawing
        elif len(forms) < _DEEPEST_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = [raw.FPDFFormObj_GetObject(handle, index) for index in range(count)]
            yield from _drawings(iter(inner), drawing.own_matrix(), (*forms, drawing))


def strokes_of(drawings: list[Drawing]) -> Iterator[Box]:
    """Each thin straight line that can be seen, be it a path or one side or part of a path."""
    for drawing in drawings:
        if not drawing.is_path:
            continue
        fill, is_outlined = drawing.fill(), drawing.is_outlined()
        if not is_outlined and (fill is None or fill.grey > 250):
            continue
        if is_thin(drawing.box):
            yield drawing.box
            continue
        for corners in drawing.outlines():
            parts = map(Box.around, pairwise(corners)) if is_outlined else [Box.around(corners)]
            yield from filter(is_thin, parts)


def boxes_of(drawings: list[Drawing], strokes: list[Box]) -> Iterator[tuple[Box, bool]]:
    """Each small square or ring that is drawn to be ticked, and whether a mark is drawn in it."""
    small = [
        it for it in drawings if it.is_path and max(it.box.width, it.box.height) < _LARGEST_BOX
    ]
    found = list(_whole_boxes(small))
    yield from found
    taken = Boxes([box for box, _ in found])
    marks = Boxes([it.box for it in small if not is_thin(it.box)])
    for box in _squares(strokes):
        if not taken.meeting(box):
            yield box, bool(marks.meeting(box))


def _squares(strokes: list[Box]) -> Iterator[Box]:
    """Each small square whose four sides are drawn one by one."""
    sides = [it for it in strokes if _SMALLEST_BOX <= max(it.width, it.height) < _LARGEST_BOX]
    index = 0
    while index < len(sides) - 3:
        four = sides[index : index + 4]
        box = Box.around(corner for it in four for corner in (it[:2], it[2:]))
        has_four_sides = sum(it.width > it.height for it in four) == 2 and not any(
            box.grown(-_THICKEST_RULE).holds(it.middle) for it in four
        )
        if has_four_sides and box.width < _LARGEST_BOX and abs(box.width - box.height) <= 1:
            yield box
            index += 3
        index += 1


def _whole_boxes(small: list[Drawing]) -> Iterator[tuple[Box, bool]]:
    last: Box | None = None
    for index, shape in enumerate(small):
        box = shape.box
        if box.width < _SMALLEST_BOX or abs(box.width - box.height) > 1:
            continue
        if last and last.grown(2).contains(box):
            continue
        inside = [it for it in small[index + 1 : index + 5] if box.grown(2).contains(it.box)]
        marks = [it for it in inside if it.box.width < box.width - 3 or _is_slanted(it)]
        fill = shape.fill()
        is_outlined = any(it.is_outlined() for it in (shape, *inside))
        if not _is_slanted(shape) and (marks or (is_outlined and (not fill or fill.grey > 230))):
            last = box
            yield box, bool(marks)


def _is_slanted(shape: Drawing) -> bool:
    """Whether a shape has a long side that is neither level nor upright, as a tick or cross has."""
    sides = (Box.around(side) for part in shape.outlines() for side in pairwise(part))
    return any(min(side.width, side.height) > 2 for side in sides)


def is_thin(box: Box) -> bool:
    return min(box.width, box.height) < _THICKEST_RULE < max(box.width, box.height)


def _point(segment: Any) -> Point:
    across, up = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, across, up)
    return across.value, up.value
