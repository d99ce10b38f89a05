"""Finds the text that a page holds and does not show, and the watermarks that lie across it.

Places and colours only say which text is in doubt. The page is then drawn with and without that
text, and what changes no pixel cannot be seen.
"""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from statistics import median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers.pdf.drawings import Drawing, is_thin
from claimledger.extract.readers.pdf.geometry import Box, Boxes

# Greys run from 0 to 255.
_LIKE_GREYS = 40
_FAINTEST_INK = 10
_PALE = 140
_SMALLEST_TYPE = 1.5
_LARGEST_BODY_TYPE = 20
_LONGEST_SIDE = 1400
_MOST_LAYERS = 6
_MOST_PICTURE_PIXELS = 100_000_000
_MOST_SLANT = 12
_INVISIBLE_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

_Mask = NDArray[np.bool_]


class Ink(NamedTuple):
    """The pixels that some text changes on a page of this `height`, drawn at this `scale`."""

    pixels: _Mask
    scale: float
    height: float

    def within(self, box: Box) -> _Mask:
        def span(low: float, high: float) -> slice:
            return slice(max(0, int(low * self.scale)), max(0, math.ceil(high * self.scale)))

        return self.pixels[
            span(self.height - box.top, self.height - box.bottom), span(box.left, box.right)
        ]


class Sight(NamedTuple):
    """What of a page's text cannot be seen at all, and the ink of what may be seen only in part."""

    unseen: list[Drawing]
    doubtful: list[tuple[Drawing, Ink]]


def sight_of(page: PdfPage, drawings: list[Drawing], patches: list[Box]) -> Sight:
    """Which text can be seen. `patches` are the annotations that may lie over some."""
    scene = _Scene(page, drawings, patches)
    sight = Sight([], [])
    suspects: list[Drawing] = []
    for order, text in enumerate(drawings):
        if not text.is_text or not (text.box.width and text.box.height):
            continue
        if scene.is_ocr(order):
            if scene.is_blotted(order):
                sight.doubtful.append((text, scene.unblotted(order)))
        elif _is_invisible(text) or not text.box.meets(scene.paper):
            sight.unseen.append(text)
        elif scene.may_be_covered(order) or scene.may_be_lost(order):
            suspects.append(text)
    if suspects and sum(map(_pixels, drawings)) <= _MOST_PICTURE_PIXELS:
        for text, ink in _inks(page, suspects, scene):
            if ink.within(text.box).any():
                sight.doubtful.append((text, ink))
            else:
                sight.unseen.append(text)
    return sight


class _Scene:
    """What lies under and over each text of a page. Texts are named by their order of painting."""

    def __init__(self, page: PdfPage, drawings: list[Drawing], patches: list[Box]) -> None:
        self.paper = Box(0, 0, *page.get_size())
        self._drawings = drawings
        self._areas = [
            order
            for order, it in enumerate(drawings)
            if not (it.is_text or (it.is_path and is_thin(it.box)))
        ]
        self._area_boxes = Boxes([drawings[order].box for order in self._areas])
        self._patches = Boxes(patches)
        pictured = sum(it.box.width * it.box.height for it in drawings if it.is_picture)
        self._is_scan = 2 * pictured > self.paper.width * self.paper.height
        self._last_picture = max((it for it in self._areas if drawings[it].is_picture), default=-1)
        self._shows_text = not all(_is_invisible(it) for it in drawings if it.is_text)

    def is_ocr(self, order: int) -> bool:
        """Whether a text only spells out a picture: it is invisible on it, or lies under a scan."""
        text = self._drawings[order]
        if not (_is_invisible(text) or (self._is_scan and order < self._last_picture)):
            return False
        areas = [(it, self._drawings[it]) for it in self._around(text)]
        if _is_invisible(text):
            return any(area.is_picture or not self._shows_text for _, area in areas)
        return any(it > order and area.is_picture and self._is_wide(area) for it, area in areas)

    def is_blotted(self, order: int) -> bool:
        return any(True for _ in self._blots(order))

    def unblotted(self, order: int) -> Ink:
        """The part of a scan's text that no solid shape was painted over."""
        ink = self.blank(1)
        ink.pixels.fill(True)
        for blot in self._blots(order):
            ink.within(blot.grown(1)).fill(False)
        return ink

    def may_be_covered(self, order: int) -> bool:
        text = self._drawings[order]
        is_patched = bool(self._patches.meeting(text.box))
        return is_patched or any(it > order for it in self._around(text))

    def may_be_lost(self, order: int) -> bool:
        """Whether a text is like its ground in colour, clipped, or in a layer that may be off."""
        text = self._drawings[order]
        fill = text.fill()
        grounds = (self._drawings[it].fill() for it in self._around(text))
        greys = [255, *(ground.grey for ground in grounds if ground)]
        if fill and any(abs(fill.grey - grey) < _LIKE_GREYS for grey in greys):
            return True
        core = text.box.grown(-0.3 * min(text.box.width, text.box.height))
        return (
            not all(it.contains(core) for it in (self.paper, *text.clips())) or text.is_in_layer()
        )

    def blank(self, most_scale: float) -> Ink:
        scale = min(most_scale, _LONGEST_SIDE / max(self.paper.width, self.paper.height))
        shape = math.ceil(self.paper.height * scale), math.ceil(self.paper.width * scale)
        return Ink(np.zeros(shape, bool), scale, self.paper.height)

    def _around(self, text: Drawing) -> list[int]:
        return [self._areas[index] for index in self._area_boxes.meeting(text.box)]

    def _is_wide(self, picture: Drawing) -> bool:
        return 2 * picture.box.width > self.paper.width

    def _blots(self, order: int) -> Iterator[Box]:
        for later in self._around(self._drawings[order]):
            area = self._drawings[later]
            fill = area.fill() if later > self._last_picture >= 0 else None
            if fill and not raw.FPDFPageObj_HasTransparency(area.handle):
                yield from (Box.around(it) for it in area.outlines() if len(it) in (4, 5))


def _is_invisible(text: Drawing) -> bool:
    """Whether a text is not painted at all, or is too small to read."""
    mode = raw.FPDFTextObj_GetTextRenderMode(text.handle)
    fill = text.fill() if mode == raw.FPDF_TEXTRENDERMODE_FILL else None
    is_tiny = text.box.height < _SMALLEST_TYPE and 0 < _type_size(text) < _SMALLEST_TYPE
    is_speck = is_tiny and text.box.height < _type_size(text) * 1.5
    return mode in _INVISIBLE_MODES or bool(fill and not fill.alpha) or is_speck


def _type_size(text: Drawing) -> float:
    size, matrix = ctypes.c_float(), text.own_matrix()
    raw.FPDFTextObj_GetFontSize(text.handle, size)
    return abs(size.value) * math.hypot(matrix.c, matrix.d)


def _pixels(drawing: Drawing) -> int:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    if drawing.is_picture:
        raw.FPDFImageObj_GetImagePixelSize(drawing.handle, width, height)
    return width.value * height.value


def _inks(page: PdfPage, texts: list[Drawing], scene: _Scene) -> Iterator[tuple[Drawing, Ink]]:
    """Each text with its ink. Texts that overlap are taken off the page in separate drawings."""
    layers: list[tuple[Ink, list[Drawing]]] = []
    for text in texts:
        layer = next((it for it in layers if not it[0].within(text.box.grown(1)).any()), None)
        if layer is None and len(layers) < _MOST_LAYERS:
            layers.append((scene.blank(1.5), []))
        taken, own = layer or layers[-1]
        taken.within(text.box).fill(True)
        own.append(text)
    whole = _drawn(page, layers[0][0].scale)
    for taken, own in layers:
        for text in own:
            text.show(is_shown=False)
        changed = np.abs(whole - _drawn(page, taken.scale)).max(axis=2) > _FAINTEST_INK
        for text in own:
            text.show(is_shown=True)
            yield text, taken._replace(pixels=changed)


def _drawn(page: PdfPage, scale: float) -> NDArray[np.int16]:
    with closing(page.render(scale=scale, may_draw_forms=False)) as bitmap:
        return np.array(bitmap.to_numpy(), dtype=np.int16)


def watermarks_of(texts: list[Drawing]) -> list[Drawing]:
    """The texts that are no part of the page's lines: at a slant, or large and pale across them."""
    slants = [math.degrees(math.atan2(it.b, it.a)) for it in map(Drawing.own_matrix, texts)]
    level = [text for text, slant in zip(texts, slants, strict=True) if abs(slant) <= _MOST_SLANT]
    if not level:
        return []
    boxes = Boxes([text.box for text in level])
    usual = min(median_low(text.box.height for text in level), _LARGEST_BODY_TYPE)
    highest = max((it.box.top for it in level if it.box.height < 2 * usual), default=0)

    def is_across(text: Drawing) -> bool:
        if text.box.height < 2 * usual:
            return False
        # A chapter's large first letter touches lines too, and a pale title stands above them all.
        core = text.box.grown(-0.25 * min(text.box.width, text.box.height))
        is_crossed = any(2 * level[it].box.height < text.box.height for it in boxes.meeting(core))
        return is_crossed or (_is_pale(text) and text.box.top < highest)

    marks = zip(texts, slants, strict=True)
    return [text for text, slant in marks if abs(slant) > _MOST_SLANT or is_across(text)]


def _is_pale(text: Drawing) -> bool:
    """Whether a text is outlined or faint. White is neither: it is read on a dark ground."""
    fill = text.fill()
    is_outline = raw.FPDFTextObj_GetTextRenderMode(text.handle) == raw.FPDF_TEXTRENDERMODE_STROKE
    return is_outline or bool(fill and _PALE < fill.grey < 255)
