"""The words that an annotation draws and gives no other way, as a stamp or typed text may."""

from collections.abc import Iterator
from contextlib import closing

from pypdfium2 import PdfDocument, raw  # type: ignore[import-untyped,unused-ignore]

from claimledger.extract.readers.pdf.geometry import Box


def stamped_texts(
    document: PdfDocument, index: int, places: dict[int, Box]
) -> Iterator[tuple[Box, str]]:
    """The place and text of some of a page's annotations, which `places` has by their numbers.

    PDFium reads only a page's own text, so they are flattened into a copy of the page.
    """
    with closing(PdfDocument.new()) as copy:
        copy.import_pages(document, [index])
        with closing(copy[0]) as page:
            own = raw.FPDFPage_CountObjects(page)
            for number in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
                if number not in places:
                    raw.FPDFPage_RemoveAnnot(page, number)
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(copy[0]) as page:
            for number in range(own):
                raw.FPDFPageObj_SetIsActive(raw.FPDFPage_GetObject(page, number), False)
            with closing(page.get_textpage()) as text_page:
                yield from ((box, text_page.get_text_bounded(*box)) for box in places.values())
