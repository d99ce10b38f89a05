"""What is on each page: its lines and tables, what stands apart from them, and what is unseen."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from statistics import mode

from pypdfium2 import PdfDocument, PdfPage, PdfTextPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers import limits, symbols
from claimledger.extract.readers.pdf.annotations import Annotations, annotations_of, text_from
from claimledger.extract.readers.pdf.directions import is_from_right
from claimledger.extract.readers.pdf.drawings import (
    Drawing,
    as_shown,
    boxes_of,
    drawings_of,
    strokes_of,
)
from claimledger.extract.readers.pdf.geometry import Box, Ruling
from claimledger.extract.readers.pdf.layout import Page
from claimledger.extract.readers.pdf.line_numbers import without_line_numbers
from claimledger.extract.readers.pdf.lines import Word, parted
from claimledger.extract.readers.pdf.overlays import Overlay, overlaid, with_late_words
from claimledger.extract.readers.pdf.strikes import strikes_of, struck_by
from claimledger.extract.readers.pdf.tables import with_tables
from claimledger.extract.readers.pdf.visibility import sight_of, watermarks_of
from claimledger.extract.readers.pdf.words import BREAK, NO_LETTER, PageWords

# A scan may carry a stamp or a page number as text, but no sentence.
_STAMP_LENGTH = 100


def read_pages(document: PdfDocument) -> Iterator[Page]:
    document.init_forms()
    characters = 0
    for index in range(len(document)):
        with _upright(document, index) as (page, text_page):
            characters += text_page.count_chars()
            limits.check_length(characters)
            added = annotations_of(document, page, index)
            if fault := _fault(page, text_page, text_page.get_text_range(errors="replace")):
                asides = tuple(overlay.alone for overlay in added.overlays)
                yield Page([], 0, asides, fault, comments=added.comments)
            else:
                yield _page(page, text_page, added)


def _page(page: PdfPage, text_page: PdfTextPage, added: Annotations) -> Page:
    drawings = drawings_of(page)
    sight = sight_of(page, drawings, added.patches)
    unseen = {id(text) for text in sight.unseen}
    watermarks = watermarks_of([it for it in drawings if it.is_text and id(it) not in unseen])
    asides = _watermark_texts(watermarks, text_page)
    lost = [it.box for it in sight.unseen if re.search(r"\w", _text_of(it, text_page))]
    strokes = list(strokes_of(drawings))
    texts = [it.box for it in drawings if it.is_text]
    penned = (line for points in added.strokes for line in struck_by(points, texts))
    strikes = Ruling.of([*strokes, *strikes_of(drawings), *added.strikes, *penned]).level
    with _without(page, text_page, [*sight.unseen, *watermarks]) as shown:
        words = PageWords(shown, as_shown(page), strikes, sight.doubtful)
        lines = with_late_words(without_line_numbers(list(words.lines())))
    lost += words.unseen
    boxes = [Overlay(symbols.box(is_ticked=it), box) for box, it in boxes_of(drawings, strokes)]
    gaps = [Overlay(symbols.GAP, box) for box in _joined(lost)]
    asides += filter(None, overlaid(lines, [*boxes, *added.overlays, *gaps]))
    middle = page.get_width() / 2
    if is_from_right(" ".join(word.text for line in lines for word in line)):
        lines, strokes = list(map(_mirrored, lines)), [it.mirrored() for it in strokes]
        middle = -middle
    ruling = Ruling.of(strokes)
    items = with_tables(list(parted(lines, ruling.upright)), ruling)
    margin = 2 * middle - min((line[0].left for line in lines), default=0)
    return Page(items, margin, tuple(asides), None, bool(lost), added.comments)


@contextmanager
def _without(page: PdfPage, text_page: PdfTextPage, texts: list[Drawing]) -> Iterator[PdfTextPage]:
    """The page's text once these are taken off it."""
    if not texts:
        yield text_page
        return
    for text in texts:
        text.show(is_shown=False)
    with closing(page.get_textpage()) as rest:
        yield rest


def _text_of(text: Drawing, text_page: PdfTextPage) -> str:
    return text_from(partial(raw.FPDFTextObj_GetText, text.handle, text_page))


def _watermark_texts(watermarks: list[Drawing], text_page: PdfTextPage) -> list[str]:
    """The text of each watermark. Some are drawn a letter at a time."""
    texts: list[str] = []
    last = None
    for mark in watermarks:
        text = NO_LETTER.sub(" ", _text_of(mark, text_page))
        reach = min(mark.box.width, mark.box.height)
        if last and len(text.strip()) < 3 and last.grown(reach).meets(mark.box):
            texts[-1] += text
        else:
            texts.append(text)
        last = mark.box
    return [" ".join(text.split()) for text in texts if text.strip()]


def _joined(boxes: list[Box]) -> list[Box]:
    """The boxes, with each run of them along a line made one."""
    runs: list[Box] = []
    for box in boxes:
        if runs and runs[-1]._replace(right=runs[-1].right + box.height).meets(box):
            runs[-1] = Box.around([runs[-1][:2], runs[-1][2:], box[:2], box[2:]])
        else:
            runs.append(box)
    return runs


def _mirrored(line: list[Word]) -> list[Word]:
    """A line as in a mirror, so that a page read from the right is laid out as any other."""
    return [word._replace(left=-word.right, right=-word.left) for word in reversed(line)]


@contextmanager
def _upright(document: PdfDocument, index: int) -> Iterator[tuple[PdfPage, PdfTextPage]]:
    """The page, turned so that most of its text is level. PDFium orders lines as they are shown."""
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        count = text_page.count_chars()
        sample = range(0, count, count // 16 + 1)
        angles = [math.degrees(raw.FPDFText_GetCharAngle(text_page, it)) for it in sample]
        rotation = mode([-round(angle / 90) % 4 * 90 for angle in angles] or [page.get_rotation()])
        if rotation == page.get_rotation():
            yield page, text_page
            return
        page.set_rotation(rotation)
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        yield page, text_page


def _fault(page: PdfPage, text_page: PdfTextPage, text: str) -> str | None:
    """Why a page cannot be read (it is a scan, or its font has no Unicode map), or None."""
    letters = re.sub(rf"\s|{BREAK}", "", text)
    if len(letters) < _STAMP_LENGTH:
        covered = 0.0
        for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
            left, bottom, right, top = picture.get_bounds()
            covered += (right - left) * (top - bottom)
        is_scan = 2 * covered > page.get_width() * page.get_height()
        if (is_scan and not re.search(r"[a-z]{2}\.(?!\S)", text)) or (covered and not letters):
            return "only scanned pictures, and no text"
    sample = range(0, text_page.count_chars(), 16)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(text_page, index) == 1 for index in sample)
    # Some fonts lack the map but keep each letter in its usual place.
    is_garbled = 2 * unmapped > len(sample) and not re.search(r"\b(the|and|of|in|is|to)\b", text)
    if is_garbled or 4 * len(NO_LETTER.findall(letters)) > len(letters) > 0:
        return "text in a font that does not say which letters it draws"
    return None
