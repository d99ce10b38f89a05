"""What PDFium finds on a page: text, filled-in fields, or nothing that can be read."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import mode
from typing import Any

from pypdfium2 import PdfDocument, PdfPage, PdfTextPage, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers import limits
from claimledger.extract.readers.pdf.layout import Page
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
            text = text_page.get_text_range(errors="replace")
            fields = tuple(_fields(document, page))
            fault = None if fields else _fault(page, text_page, text)
            lines = [] if fault else list(PageWords(page, text_page, text).lines())
            yield Page(lines, page.get_width(), fields, fault)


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


def _fields(document: PdfDocument, page: PdfPage) -> Iterator[str]:
    """A `Label: value` line for each filled-in field, which is no part of the page's text."""

    def text_of(getter: Any, field: Any) -> str:
        size = getter(document.formenv, field, None, 0)
        buffer = ctypes.create_string_buffer(size)
        getter(document.formenv, field, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
        lines = buffer.raw.decode("utf-16-le", "replace").replace("\0", "").splitlines()
        return ", ".join(" ".join(line.split()) for line in lines if line.strip())

    for index in range(raw.FPDFPage_GetAnnotCount(page) if document.formenv else 0):
        field = raw.FPDFPage_GetAnnot(page, index)
        try:
            is_hidden = raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
            value = text_of(raw.FPDFAnnot_GetFormFieldValue, field)
            if value not in ("", "Off") and not is_hidden:
                label = text_of(raw.FPDFAnnot_GetFormFieldAlternateName, field)
                label = label or text_of(raw.FPDFAnnot_GetFormFieldName, field).replace("_", " ")
                yield f"{label.rstrip(': ')}: {value}"
        finally:
            raw.FPDFPage_CloseAnnot(field)
