"""PDF: the text of each page, through PDFium, with the offset at which each page starts."""

import re
import zlib
from base64 import a85decode
from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Lock

from claimledger.errors import InputError
from claimledger.extract.readers import limits
from claimledger.extract.readers.pdf.layout import Page, paginated
from claimledger.extract.readers.records import Original, Piece
from claimledger.results.wording import count

# PDFium must not be entered from two threads, even for different files.
_PDFIUM = Lock()
_STREAM = re.compile(rb">>\s*stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
# What programs put for a title when the author gave none.
_NO_TITLE = re.compile(
    r"(?i)\(?(untitled|anonymous|unspecified)\b.*|microsoft \w+ - .*|.*\.\w{3,4}"
)


def read(original: Original) -> Iterator[Piece]:
    if b"%PDF-" not in original.data[:1024]:
        raise InputError("this is not a PDF; give it the extension of what it is")
    _check_expansion(original.data)
    with _PDFIUM:
        pages, title, attachments = _opened(original.data)
    unread = [number for number, page in enumerate(pages, 1) if page.fault]
    text, starts = paginated(pages)
    if not text.strip():
        blank = "no text that can be seen" if any(it.has_unseen for it in pages) else "no text"
        cause = pages[unread[0] - 1].fault if unread else blank
        raise InputError(f"the PDF has {cause}; run OCR on it, and ingest the result")
    record = original.record(text, title=None if _NO_TITLE.fullmatch(title) else title)
    yield record._replace(pages=starts)
    for fault in dict.fromkeys(pages[number - 1].fault for number in unread):
        listed = ", ".join(str(number) for number in unread if pages[number - 1].fault == fault)
        yield original.remark(f"left out: p. {listed}, with {fault}; run OCR on the file")
    if unseen := [str(number) for number, page in enumerate(pages, 1) if page.has_unseen]:
        yield original.remark(f"left out: text that cannot be seen, on p. {', '.join(unseen)}")
    if comments := sum(page.comments for page in pages):
        yield original.remark(f"left out: {count(comments, 'comment')}")
    if attachments:
        yield original.remark(f"left out: {count(attachments, 'embedded file')}")


def _opened(data: bytes) -> tuple[list[Page], str, int]:
    """The pages of a PDF, its title, and how many files are embedded in it."""
    try:
        import pypdfium2 as pdfium  # type: ignore[import-untyped,unused-ignore]

        from claimledger.extract.readers.pdf.pages import read_pages
    except ImportError:
        raise InputError("PDF needs pypdfium2; install claimledger's `pdf` extra") from None
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > limits.PAGES:
                raise InputError(f"it has more than the limit of {limits.PAGES:,} pages; split it")
            title = ""
            with suppress(UnicodeError):
                title = " ".join(document.get_metadata_value("Title").replace("\0", "").split())
            return list(read_pages(document)), title, document.count_attachments()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted; save a copy with no password") from None
        raise InputError("the PDF is damaged or cut short; save it again") from None


def _check_expansion(data: bytes) -> None:
    """Refuse a PDF whose streams inflate past the limit.

    PDFium inflates a stream whole, so they are measured first. Pictures are never inflated.
    """
    size = end = 0
    while stream := _STREAM.search(data, end):
        heading = data[max(end, data.rfind(b" obj", end, stream.start())) : stream.start()]
        end = data.find(b"endstream", stream.end())
        end = len(data) if end < 0 else end
        if _PICTURE.search(heading):
            continue
        content = data[stream.end() : end]
        with suppress(zlib.error, ValueError):
            for name in re.findall(rb"/(Fl|ASCII85|A85)", heading):
                if name == b"Fl":
                    room = limits.EXPANDED_BYTES - size + 1
                    content = zlib.decompressobj().decompress(content, room)
                    size += len(content)
                    if size > limits.EXPANDED_BYTES:
                        break
                else:
                    content = a85decode(content.strip(), adobe=True)
        limits.check_expansion(size)
