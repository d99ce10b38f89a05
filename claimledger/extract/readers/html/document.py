"""HTML: the text that a reader would see, with the page's title and time of publication."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC

from selectolax.lexbor import LexborHTMLParser

from claimledger.errors import InputError
from claimledger.extract.readers import edgar, limits
from claimledger.extract.readers.decoding import codec_named, with_line_feeds
from claimledger.extract.readers.html.walk import Walk
from claimledger.extract.readers.records import Original, Piece
from claimledger.model.checks import shown
from claimledger.model.time import parse_time

_CHARSET = re.compile(
    rb"<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w:.-]+)", re.IGNORECASE
)
_HEAD_BYTES = 16_384
# The parser looks through all that is open at each of these, so depth costs it quadratic time.
_NESTING = re.compile(
    r"<(/?)(?:div|section|article|blockquote|center|ul|ol|dl|main|aside|table)[\s>]", re.IGNORECASE
)
_PUBLISHED = """
    article:published_time datepublished dcterms.issued dc.date.issued citation_publication_date
    pubdate publishdate publish_date dc.date dcterms.date date
""".split()
_LINKED_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')


def read(original: Original) -> Iterator[Piece]:
    markup, remarks = original.decoded(declared_charset(original.data))
    walks: list[Walk] = []

    def text_of(page: str) -> str:
        walks.append(Walk(parse(page)))
        return walks[-1].text()

    markup = with_line_feeds(markup)
    filed = edgar.submission(markup, text_of)
    if not filed and edgar.is_submission(markup):
        filed = edgar.Submission(markup, None)
    text = filed.text if filed else text_of(markup)
    if not text:
        raise InputError("the page has no text that can be seen; save it once its scripts have run")
    yield from remarks
    if any(walk.has_unseen for walk in walks):
        yield original.remark("left out: text that cannot be seen")
    if filed:
        yield from [original.remark(filed.note)] if filed.note else ()
        yield original.record(text)
        return
    page = walks[0].page
    time = _published(page)
    if time and not _is_time(time):
        yield original.remark(f"left undated: its date {shown(time)} is not plain; give its time")
        time = None
    title = page.css_first("head title")
    yield original.record(text, time=time, title=title and " ".join(title.text().split()))


def declared_charset(data: bytes) -> str | None:
    """The codec that a page declares near its start, or None if it declares no usable one."""
    declared = _CHARSET.search(data[:_HEAD_BYTES])
    codec = codec_named(declared[1].decode()) if declared else None
    # A page that could be searched byte by byte is not in UTF-16, whatever it says.
    return None if codec and codec.startswith(("utf-16", "utf-32")) else codec


def parse(markup: str) -> LexborHTMLParser:
    """The tree of a page. One that nests too deeply is refused before it is parsed."""
    depth = 0
    for closes in _NESTING.findall(markup):
        depth = max(0, depth - 1) if closes else depth + 1
        if depth > limits.HTML_DEPTH:
            raise InputError(f"its elements nest more than {limits.HTML_DEPTH:,} deep; mend it")
    # XHTML may write <script/>, which in HTML would swallow the rest of the page.
    markup = re.sub(r"(?i)<(?:script|style|title|textarea|iframe)\b[^<>]*/>", "", markup)
    return LexborHTMLParser(markup)


def _published(page: LexborHTMLParser) -> str | None:
    """The time of publication in a page's metadata, as it is written.

    Not any <time> will do: most are of the events or comments on the page.
    """
    stated: dict[str, str | None] = {}
    for node in page.css("meta[content], time[itemprop], time[pubdate]"):
        has = node.attributes
        key = has.get("property") or has.get("name") or has.get("itemprop") or ""
        key = "pubdate" if "pubdate" in has else key.lower()
        stated.setdefault(key, has.get("content") or has.get("datetime"))
    scripts = page.css('script[type="application/ld+json"]')
    linked = {day for script in scripts for day in _LINKED_DATA.findall(script.text())}
    only_linked = linked.pop() if len(linked) == 1 else None
    return next(filter(None, map(stated.get, _PUBLISHED)), only_linked)


def _is_time(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_time(text, UTC))
    return False
