"""What was added to a page: fields filled in, boxes ticked, text typed on it and lines struck."""

import ctypes
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from pypdfium2 import PdfDocument, PdfPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers import symbols
from claimledger.extract.readers.pdf.drawings import as_shown
from claimledger.extract.readers.pdf.geometry import Box, Point
from claimledger.extract.readers.pdf.overlays import Overlay
from claimledger.extract.readers.pdf.stamps import stamped_texts
from claimledger.extract.readers.pdf.strikes import level

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_MAY_COVER = (
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_HIGHLIGHT,
)
_NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


class _Annotation(NamedTuple):
    number: int
    handle: Any
    kind: int
    box: Box


@dataclass
class Annotations:
    """A page's annotations, by what they do to its text.

    `strikes` are level lines, `strokes` the points of what a pen drew, and `patches` the places
    where text may be covered.
    """

    overlays: list[Overlay] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    strokes: list[list[Point]] = field(default_factory=list)
    patches: list[Box] = field(default_factory=list)
    comments: int = 0


def annotations_of(document: PdfDocument, page: PdfPage, index: int) -> Annotations:
    found, matrix = Annotations(), as_shown(page)
    stamps: dict[int, Box] = {}
    for each in _shown(page):
        if each.kind in _MAY_COVER:
            found.patches.append(each.box)
        if each.kind == raw.FPDF_ANNOT_WIDGET:
            found.overlays += _field(document, each) if document.formenv else ()
        elif each.kind == raw.FPDF_ANNOT_FREETEXT and (typed := list(_typed(each))):
            found.overlays += typed
        else:
            for points in _strikes(each):
                shown = [matrix.on_point(*point) for point in points]
                if each.kind == raw.FPDF_ANNOT_STRIKEOUT:
                    found.strikes.append(level(Box.around(shown)))
                else:
                    found.strokes.append(shown)
            if each.kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP):
                stamps[each.number] = _own_box(each.handle)
            found.comments += each.kind not in _NO_COMMENTS and bool(_entry(each, b"Contents"))
    for own, text in stamped_texts(document, index, stamps) if stamps else ():
        if lines := _lines(text):
            box = Box(*matrix.on_rect(*own))
            found.overlays.append(Overlay(", ".join(lines), box, "\n".join(lines), True))
    return found


def _shown(page: PdfPage) -> Iterator[_Annotation]:
    matrix = as_shown(page)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        handle = raw.FPDFPage_GetAnnot(page, index)
        try:
            if handle and not raw.FPDFAnnot_GetFlags(handle) & _UNSHOWN:
                box = Box(*matrix.on_rect(*_own_box(handle)))
                yield _Annotation(index, handle, raw.FPDFAnnot_GetSubtype(handle), box)
        finally:
            raw.FPDFPage_CloseAnnot(handle)


def _own_box(handle: Any) -> Box:
    """An annotation's place in the page's own space."""
    rectangle = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(handle, rectangle)
    return Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)


def _field(document: PdfDocument, widget: _Annotation) -> Iterator[Overlay]:
    """A form's field if it is filled in, or is a box. By itself it is a `Label: value` line."""

    def said(getter: Any) -> str:
        return ", ".join(_lines(text_from(partial(getter, document.formenv, widget.handle))))

    label = said(raw.FPDFAnnot_GetFormFieldAlternateName)
    label = (label or said(raw.FPDFAnnot_GetFormFieldName).replace("_", " ")).rstrip(": ")
    value = said(raw.FPDFAnnot_GetFormFieldValue)
    if raw.FPDFAnnot_GetFormFieldType(document.formenv, widget.handle) in _BOXES:
        state = _entry(widget, b"AS")
        is_ticked = state != "Off" and bool(
            raw.FPDFAnnot_IsChecked(document.formenv, widget.handle)
        )
        box = symbols.box(is_ticked=is_ticked or state not in ("", "Off"))
        option = said(raw.FPDFAnnot_GetFormFieldExportValue)
        is_named = option.lower() not in ("", "yes", "on", "1", "off")
        yield Overlay(box, widget.box, f"{box} {label}{f': {option}' * is_named}")
    elif value not in ("", "Off"):
        yield Overlay(value, widget.box, f"{label}: {value}", needs_label=True)


def _typed(note: _Annotation) -> Iterator[Overlay]:
    rich = re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br\b", "\n\\g<0>", _entry(note, b"RC")))
    if lines := _lines(_entry(note, b"Contents") or html.unescape(rich)):
        is_callout = _entry(note, b"IT") == "FreeTextCallout"
        place = Box(0, 0, 0, 0) if is_callout else note.box
        yield Overlay(", ".join(lines), place, "\n".join(lines))


def _strikes(mark: _Annotation) -> Iterator[list[Point]]:
    """The points of each part of a mark that could strike words out, in the page's own space."""
    if mark.kind == raw.FPDF_ANNOT_STRIKEOUT:
        quad = raw.FS_QUADPOINTSF()
        count = raw.FPDFAnnot_CountAttachmentPoints(mark.handle)
        for index in range(count):
            raw.FPDFAnnot_GetAttachmentPoints(mark.handle, index, quad)
            yield [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]
        if not count:
            box = _own_box(mark.handle)
            yield [box[:2], box[2:]]
    elif mark.kind == raw.FPDF_ANNOT_LINE:
        start, end = raw.FS_POINTF(), raw.FS_POINTF()
        if raw.FPDFAnnot_GetLine(mark.handle, start, end):
            yield [(start.x, start.y), (end.x, end.y)]
    elif mark.kind == raw.FPDF_ANNOT_INK:
        for index in range(raw.FPDFAnnot_GetInkListCount(mark.handle)):
            if count := raw.FPDFAnnot_GetInkListPath(mark.handle, index, None, 0):
                points = (raw.FS_POINTF * count)()
                raw.FPDFAnnot_GetInkListPath(mark.handle, index, points, count)
                yield [(point.x, point.y) for point in points]


def _entry(annotation: _Annotation, key: bytes) -> str:
    return text_from(partial(raw.FPDFAnnot_GetStringValue, annotation.handle, key))


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def text_from(getter: Any) -> str:
    """The text that one of PDFium's functions gives, once it is asked how much room it needs."""
    size = getter(None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return buffer.raw.decode("utf-16-le", "replace").replace("\0", "")
