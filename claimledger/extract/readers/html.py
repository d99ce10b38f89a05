"""HTML: the text that a reader would see, with the page's title and time of publication."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claimledger.errors import InputError
from claimledger.extract.readers import limits, sgml
from claimledger.extract.readers.decoding import codec_named
from claimledger.extract.readers.grids.cells import Cell
from claimledger.extract.readers.grids.columns import Spanning, placed
from claimledger.extract.readers.prose import Prose
from claimledger.extract.readers.records import Original, Piece
from claimledger.model.checks import shown
from claimledger.model.time import parse_time
from claimledger.results.wording import count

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
    markup, left_out = sgml.unwrapped(markup)
    page = parse(markup)
    text = visible_text(page)
    if not text:
        raise InputError("the page has no text that can be seen; save it once its scripts have run")
    yield from remarks
    if left_out:
        yield original.remark(f"left out: {count(left_out, 'embedded file')}")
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


_UNSEEN = frozenset(
    "script style template noscript head title svg canvas iframe object audio video datalist "
    "button rp rt ix:header".split()
)
_PARAGRAPHS = frozenset(
    "p pre hr address article aside details fieldset figure footer form header main nav "
    "section caption center textarea".split()
)
# Mail programs put each line in a div, and a form's lines have to stay together.
_LINES = frozenset("div dt dd summary legend figcaption option".split())
_HIDING = re.compile(r"(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.I)
_CSS_TOKEN = re.compile(r"/\*.*?(?:\*/|\Z)|[{}]", re.DOTALL)
_TYPED_INPUTS = ("text", "email", "tel", "date", "number", "url")
# How mail programs mark what they quote, where they use no blockquote.
_QUOTING_CLASSES = frozenset({"gmail_quote", "yahoo_quoted", "protonmail_quote"})

# The groups of a table's rows, in the order in which they are shown.
_TABLE_PARTS = {"thead": 1, "tbody": 2, "tfoot": 3}
_WIDEST_SPAN = 1000
_EMPHASIS = re.compile(r"font(?:-weight)?\s*:[^;]*\b(?:bold|[6-9]00\b)|:\s*underline", re.I)

_Visit = Iterator[LexborNode]


def visible_text(page: LexborHTMLParser) -> str:
    """The text that a page shows, with its headings, lists, quotes and tables marked."""
    if page.body is None:
        return ""
    walk = _Walk(_hidden_by_style(page))
    # A stack of our own, since old pages leave thousands of tags open.
    visits = [walk.visit(page.body)]
    while visits:
        child = next(visits[-1], None)
        if child is None:
            visits.pop()
        else:
            visits.append(walk.visit(child))
    return walk.prose.text()


class _Walk:
    """Writes the visible nodes of a page to `prose`.

    `visit` is a generator that yields the child nodes to visit before it resumes, so that the
    caller can walk the tree without recursion.
    """

    def __init__(self, hidden: frozenset[str]) -> None:
        self.prose = Prose()
        self._hidden = hidden
        self._within = dict.fromkeys(["pre", "struck", "list"], 0)

    def visit(self, node: LexborNode) -> _Visit:
        if node.is_text_node:
            self._text(node.text_content or "")
            return
        if not self._is_seen(node):
            return
        tag, prose, has = node.tag or "", self.prose, node.attributes
        if tag == "br":
            prose.line_break()
        elif tag == "table":
            yield from self._table(node)
        elif tag == "dl":
            yield from self._definitions(node)
        elif tag == "sup":
            prose.add(node.text(), raised=True)
        elif tag in ("input", "select"):
            prose.add(f" {_entered(node)} ")
        elif tag == "q":
            prose.add("“")
            yield from _children(node)
            prose.add("”")
        elif tag in ("s", "del", "strike") or "line-through" in (has.get("style") or ""):
            yield from self._inside("struck", self._element(node, tag))
        elif tag == "blockquote" or _is_quoted_mail(node):
            prose.end_block()
            prose.quoted += 1
            yield from _children(node)
            prose.end_block()
            prose.quoted -= 1
        else:
            yield from self._element(node, tag)

    def _element(self, node: LexborNode, tag: str) -> _Visit:
        prose, children = self.prose, _children(node)
        is_heading = bool(re.fullmatch("h[1-6]", tag))
        if tag in ("ul", "ol", "menu"):
            children = self._inside("list", children)
        elif tag in ("pre", "textarea"):
            children = self._inside("pre", children)
        is_block = is_heading or tag in _PARAGRAPHS or tag in ("ul", "ol", "menu")
        if not (is_block or tag in _LINES or tag == "li"):
            yield from children
            return
        end = prose.end_block if is_block and not self._within["list"] else prose.end_line
        end()
        fence = "```" if tag == "pre" and node.css_first("code") else ""
        prose.add_lines(fence and f"{fence}\n")
        if is_heading or tag == "li":
            prose.mark("- " if tag == "li" else f"{'#' * int(tag[1])} ")
        yield from children
        if is_heading or tag == "li":
            prose.mark("")
        prose.end_line()
        prose.add(fence)
        end()

    def _text(self, text: str) -> None:
        lines = text.split("\n") if self._within["pre"] else [text]
        for index, line in enumerate(lines):
            if index:
                self.prose.line_break()
            self.prose.add(line, struck=bool(self._within["struck"]))

    def _inside(self, what: str, visit: _Visit) -> _Visit:
        self._within[what] += 1
        yield from visit
        self._within[what] -= 1

    def _cell(self, node: LexborNode, cells: list[Spanning]) -> _Visit:
        outer, self.prose = self.prose, Prose()
        lists, self._within["list"] = self._within["list"], 0
        yield node
        text = self.prose.text()
        is_heading = node.tag in ("th", "dt") or (len(text) < 200 and _is_emphasised(node))
        cells.append(Spanning(text, is_heading, _span(node, "colspan"), _span(node, "rowspan")))
        self.prose, self._within["list"] = outer, lists

    def _table(self, node: LexborNode) -> _Visit:
        rows: list[list[Cell]] = []
        for part in sorted(self._seen(node), key=lambda it: _TABLE_PARTS.get(it.tag or "", 0)):
            if part.tag not in _TABLE_PARTS:
                yield part
                continue
            own: list[list[Spanning]] = []
            for row in self._seen(part):
                own.append([])
                for cell in self._seen(row):
                    yield from self._cell(cell, own[-1])
                if part.tag == "thead":
                    own[-1] = [cell._replace(is_heading=True) for cell in own[-1]]
            rows += placed(own)
        self.prose.table(rows)

    def _definitions(self, node: LexborNode) -> _Visit:
        groups = self._seen(node)
        items = [
            it for each in groups for it in (self._seen(each) if each.tag == "div" else [each])
        ]
        rows: list[list[Spanning]] = []
        term: list[Spanning] = []
        for item in items:
            cells: list[Spanning] = []
            yield from self._cell(item, cells)
            if item.tag != "dd":
                term = cells
                rows.append(term)
                continue
            if rows and rows[-1] is term:
                rows.pop()
            labels = [Spanning(f"{it.text.rstrip(': ')}:") for it in term if it.text]
            rows.append([*labels, Spanning(cells[0].text)])
        self.prose.table(list(placed(rows)))

    def _seen(self, node: LexborNode) -> _Visit:
        return filter(self._is_seen, _children(node))

    def _is_seen(self, node: LexborNode) -> bool:
        if not node.is_element_node or node.tag in _UNSEEN:
            return False
        if node.tag == "body":  # hidden only until a script has run
            return True
        has = node.attributes
        if "hidden" in has or (node.tag == "dialog" and "open" not in has):
            return False
        style = has.get("style") or ""
        if "display" in style or _HIDING.search(style):
            return not _HIDING.search(style)
        names = [f".{name}" for name in (has.get("class") or "").split()] + [f"#{has.get('id')}"]
        return self._hidden.isdisjoint(names)


def _children(node: LexborNode) -> _Visit:
    child = node.first_child
    while child is not None:
        yield child
        child = child.next


def _span(cell: LexborNode, name: str) -> int:
    """How many columns or rows a cell spans. A `rowspan` of 0 reaches to the end of its group."""
    digits = re.match(r"\s*(\d{1,9})", cell.attributes.get(name) or "")
    span = int(digits[1]) if digits else 1
    return (span or sys.maxsize) if name == "rowspan" else min(span or 1, _WIDEST_SPAN)


def _is_emphasised(cell: LexborNode) -> bool:
    """Whether all the words of a cell are bold or underlined, as a heading's are."""
    pending = [cell]
    while pending:
        node = pending.pop()
        if node.is_text_node:
            if any(map(str.isalnum, node.text_content or "")):
                return False
        elif node.is_element_node and not (
            node.tag in ("b", "strong", "u", "sup")
            or _EMPHASIS.search(node.attributes.get("style") or "")
        ):
            pending += _children(node)
    return True


def _is_quoted_mail(node: LexborNode) -> bool:
    return not _QUOTING_CLASSES.isdisjoint((node.attributes.get("class") or "").split())


def _entered(node: LexborNode) -> str:
    """The value shown in a form field: its text, its selected option, or ☒ or ☐."""
    if node.tag == "select":
        chosen = node.css_first("option[selected]")
        return chosen.text() if chosen else ""
    kind = (node.attributes.get("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in node.attributes else "☐"
    return (node.attributes.get("value") or "") if kind in _TYPED_INPUTS else ""


def _hidden_by_style(page: LexborHTMLParser) -> frozenset[str]:
    """The classes and ids that the page's own styles hide outright, and nowhere show again."""
    hidden, shown = set(), set()
    for sheet in page.css("style"):
        is_for_print = "print" in (sheet.attributes.get("media") or "")
        for selectors, body, is_nested in _css_rules(sheet.text()):
            if not _HIDING.search(body):
                if "display" in body or "visibility" in body:
                    shown |= set(re.findall(r"[.#][\w-]+", selectors))
            elif not (is_nested or is_for_print):
                hidden |= {selector.strip() for selector in selectors.split(",")}
    return frozenset(hidden - shown)


def _css_rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it is within one such as @media."""
    opened: list[str] = []
    start, written = 0, ""
    for token in _CSS_TOKEN.finditer(sheet):
        written, start = written + sheet[start : token.start()], token.end()
        if token[0] == "{":
            opened.append(written.replace("<!--", ""))
        elif token[0] == "}" and opened:
            yield opened.pop(), written, bool(opened)
        written = written if token[0].startswith("/*") else ""
