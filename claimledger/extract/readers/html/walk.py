"""The text that a page shows, with its headings, lists, quotes and tables marked."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claimledger.extract.readers import symbols
from claimledger.extract.readers.grids.cells import Cell
from claimledger.extract.readers.grids.columns import Spanning, placed
from claimledger.extract.readers.html.styles import Styles
from claimledger.extract.readers.prose import Prose, operand

_UNSEEN = frozenset(
    "script style template noscript head title svg canvas iframe object audio video datalist "
    "button rp rt ix:header annotation annotation-xml".split()
)
_PARAGRAPHS = frozenset(
    "p pre hr address article aside details fieldset figure footer form header main nav "
    "section caption center textarea".split()
)
# Mail programs put each line in a div, and a form's lines have to stay together.
_LINES = frozenset("div dt dd summary legend figcaption option".split())
_TYPED_INPUTS = ("text", "email", "tel", "date", "number", "url")
# How mail programs mark what they quote, where they use no blockquote.
_QUOTING_CLASSES = frozenset(
    "gmail_quote yahoo_quoted protonmail_quote moz-forward-container".split()
)

# The groups of a table's rows, in the order in which they are shown.
_TABLE_PARTS = {"thead": 1, "tbody": 2, "tfoot": 3}
_WIDEST_SPAN = 1000
_MATHS = {"mfrac": " {}/{}", "msup": "{}^{}", "msub": "{}_{}", "mroot": "{}^(1/{})"}
_COLUMN_GAP = re.compile(r"\S {3,}+\S")
# How Notion draws a box, and how Quill and TipTap mark the items of a checklist.
_BOX_CLASS = re.compile(r"\bcheckbox-(on|off)\b")
_ITEM_BOXES = {
    **dict.fromkeys(["true", "checked"], f"{symbols.TICKED} "),
    **dict.fromkeys(["false", "unchecked"], f"{symbols.UNTICKED} "),
}
_BOX_ROLES = ("checkbox", "radio", "switch")
# How a picture's description, or an icon's class, names a box.
_UNTICKED = re.compile(
    r"(?i)(?:un|not |non)-?(?:checked|ticked)(?: (?:check ?)?box)?|(?:empty|blank) (?:check ?)?box"
    r"|.*\b(?:fa|bi)-square(?:-o)?(?![\w-]).*"
)
_TICKED = re.compile(
    r"(?i)(?:checked|ticked)(?: (?:check ?)?box)?|.*-(?:check-square|square-check)\b.*"
)

_Visit = Iterator[LexborNode]


def visible_text(page: LexborHTMLParser) -> str:
    return Walk(page).text()


class Walk:
    """Writes the visible nodes of a page, and sets `has_unseen` at words that are made invisible.

    `_visit` is a generator that yields the child nodes to visit before it resumes, so that the
    tree is walked without recursion. Old pages leave thousands of tags open.
    """

    def __init__(self, page: LexborHTMLParser) -> None:
        self.page = page
        self._styles = Styles(page)
        self._look = self._styles.paper
        self._within = dict.fromkeys(["pre", "list"], 0)
        # How many runs of words have been written that are neither bold nor underlined.
        self._plain_runs = 0
        self.prose = Prose()
        self.has_unseen = False

    def text(self) -> str:
        if self.page.root is None or self.page.body is None:
            return ""
        self._look = self._styles.look(self.page.root, self._look)
        visits = [self._visit(self.page.body)]
        while visits:
            child = next(visits[-1], None)
            if child is None:
                visits.pop()
            else:
                visits.append(self._visit(child))
        return self.prose.text()

    def _visit(self, node: LexborNode) -> _Visit:
        if node.is_text_node:
            self._text(node)
        elif box := _box(node):
            self.prose.add(f" {box} ")
            yield from self._styled(node, _children(node)) if self._is_seen(node) else ()
        elif self._is_seen(node):
            yield from self._styled(node, self._content(node))

    def _styled(self, node: LexborNode, visit: _Visit) -> _Visit:
        outer, self._look = self._look, self._styles.look(node, self._look)
        yield from visit
        self._look = outer

    def _content(self, node: LexborNode) -> _Visit:
        tag, prose = node.tag or "", self.prose
        if tag == "br":
            prose.line_break()
        elif tag == "table":
            yield from self._table(node)
        elif self._styles.box(node) == "table" and (rows := self._styled_rows(node)):
            cells: list[list[Spanning]] = []
            yield from self._rows(rows, cells)
            prose.table(list(placed(cells)))
        elif tag == "dl":
            yield from self._definitions(node)
        elif tag in _MATHS or tag == "msqrt":
            yield from self._maths(node)
        elif tag in ("input", "select"):
            prose.add(f" {_entered(node)} ", struck=self._look.is_struck)
        elif tag == "q":
            prose.add("“")
            yield from _children(node)
            prose.add("”")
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
        box = self._styles.box(node)
        if not (is_block or tag in _LINES or tag == "li" or box == "block"):
            space = " " if box in ("apart", "table-cell") else ""
            prose.add(space)
            yield from children
            prose.add(space)
            return
        end = prose.end_block if is_block and not self._within["list"] else prose.end_line
        end()
        fence = "```" if tag == "pre" and node.css_first("code") else ""
        prose.add_lines(fence and f"{fence}\n")
        if is_heading or tag == "li":
            prose.mark(_item_marker(node) if tag == "li" else f"{'#' * int(tag[1])} ")
        if tag == "pre" and self._within["pre"] == 0:
            prose.keeps_spaces = len(_COLUMN_GAP.findall(node.text())) > 1
        yield from children
        if is_heading or tag == "li":
            prose.mark("")
        prose.end_line()
        prose.keeps_spaces &= self._within["pre"] > 0
        prose.add(fence)
        end()

    def _text(self, node: LexborNode) -> None:
        look, text = self._look, node.text_content or ""
        has_words = any(map(str.isalnum, text))
        if has_words and look.is_unseen and not _spells_picture(node):
            self.has_unseen = True
            self.prose.gap()
            return
        self._plain_runs += has_words and not (look.is_emphasised or look.is_raised)
        text = symbols.as_drawn(text, look.font)
        for index, line in enumerate(text.split("\n") if self._within["pre"] else [text]):
            if index:
                self.prose.line_break()
            self.prose.add(line, struck=look.is_struck, raised=look.is_raised)

    def _maths(self, node: LexborNode) -> _Visit:
        parts: list[Spanning] = []
        for child in self._seen(node):
            yield from self._cell(child, parts)
        texts = [part.text for part in parts]
        if node.tag == "msqrt":
            self.prose.add(f"√{operand(''.join(texts))}")
        else:
            self.prose.add(_MATHS[node.tag or ""].format(*map(operand, texts), "", ""))

    def _inside(self, what: str, visit: _Visit) -> _Visit:
        self._within[what] += 1
        yield from visit
        self._within[what] -= 1

    def _cell(self, node: LexborNode, cells: list[Spanning]) -> _Visit:
        outer, self.prose = self.prose, Prose()
        lists, self._within["list"] = self._within["list"], 0
        plain_runs = self._plain_runs
        yield node
        text = self.prose.text()
        is_marked = node.tag in ("th", "dt") or _attribute(node, "role") == "columnheader"
        is_heading = is_marked or (len(text) < 200 and plain_runs == self._plain_runs)
        cells.append(Spanning(text, is_heading, _span(node, "colspan"), _span(node, "rowspan")))
        self.prose, self._within["list"] = outer, lists

    def _table(self, node: LexborNode) -> _Visit:
        rows: list[list[Cell]] = []
        for part in sorted(self._seen(node), key=lambda it: _TABLE_PARTS.get(it.tag or "", 0)):
            if part.tag not in _TABLE_PARTS:
                yield part
                continue
            own: list[list[Spanning]] = []
            yield from self._styled(part, self._rows(self._seen(part), own))
            if part.tag == "thead":
                own = [[cell._replace(is_heading=True) for cell in row] for row in own]
            rows += placed(own)
        self.prose.table(rows)

    def _rows(self, nodes: Iterable[LexborNode], rows: list[list[Spanning]]) -> _Visit:
        for row in nodes:
            rows.append([])
            for cell in filter(self._has_content, _children(row)):
                yield from self._styled(row, self._cell(cell, rows[-1]))

    def _styled_rows(self, table: LexborNode) -> list[LexborNode]:
        """The rows of a table that a style or a role makes, or none if it holds anything else."""
        rows: list[LexborNode] = []
        for child in filter(self._has_content, _children(table)):
            is_group = child.is_element_node and self._styles.box(child).endswith("-group")
            rows += filter(self._has_content, _children(child)) if is_group else [child]
        are_rows = all(it.is_element_node and self._styles.box(it) == "table-row" for it in rows)
        return rows if are_rows else []

    def _has_content(self, node: LexborNode) -> bool:
        return self._is_seen(node) or (
            node.is_text_node and bool((node.text_content or "").strip())
        )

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
        return not self._styles.is_hidden(node)


def _children(node: LexborNode) -> _Visit:
    child = node.first_child
    while child is not None:
        yield child
        child = child.next


def _attribute(node: LexborNode, name: str) -> str:
    return (node.attributes.get(name) or "") if node.is_element_node else ""


def _span(cell: LexborNode, name: str) -> int:
    """How many columns or rows a cell spans. A `rowspan` of 0 reaches to the end of its group."""
    digits = re.match(r"\s*(\d{1,9})", _attribute(cell, name))
    span = int(digits[1]) if digits else 1
    return (span or sys.maxsize) if name == "rowspan" else min(span or 1, _WIDEST_SPAN)


def _box(node: LexborNode) -> str | None:
    """☒ or ☐ for an element that is a box to tick.

    Its style is not asked: pages hide the browser's own box, and draw a finer one in its place.
    """
    has = node.attributes if node.is_element_node else {}
    if not has or "hidden" in has:
        return None
    if node.tag == "input" and (has.get("type") or "").lower() in ("checkbox", "radio"):
        return symbols.box(is_ticked="checked" in has)
    if has.get("role") in _BOX_ROLES and "aria-checked" in has:
        return symbols.box(is_ticked=has["aria-checked"] == "true")
    if drawn := _BOX_CLASS.search(has.get("class") or ""):
        return symbols.box(is_ticked=drawn[1] == "on")
    name = (has.get({"img": "alt", "i": "class"}.get(node.tag or "", "")) or "")[:200].strip()
    if name in (symbols.TICKED, symbols.UNTICKED):
        return name
    is_ticked = bool(name and _TICKED.fullmatch(name))
    return symbols.box(is_ticked=is_ticked) if is_ticked or _UNTICKED.fullmatch(name) else None


def _item_marker(item: LexborNode) -> str:
    """What starts a list's item: a dash, and its box if only an attribute gives that."""
    holders = (item, item.parent or item)
    states = (_attribute(it, name) for it in holders for name in ("data-checked", "data-list"))
    box = _ITEM_BOXES.get(next(filter(None, states), ""), "")
    return "- " if box and item.css_first("input") else f"- {box}"


def _spells_picture(text: LexborNode) -> bool:
    """Whether unseen text follows a picture of a page, as the words of a filed slide do."""
    holders = islice(_chain(text, "parent"), 2)
    before = (it for holder in holders for it in islice(_chain(holder, "prev"), 4))
    return len(text.text_content or "") > 100 and any(it.tag == "img" for it in before)


def _chain(node: LexborNode, link: str) -> _Visit:
    """The nodes that are reached from this one by following a link such as "parent"."""
    while (node := getattr(node, link)) is not None:
        yield node


def _is_quoted_mail(node: LexborNode) -> bool:
    return not _QUOTING_CLASSES.isdisjoint((node.attributes.get("class") or "").split())


def _entered(node: LexborNode) -> str:
    """The value shown in a form field: its text, or its selected option."""
    if node.tag == "select":
        chosen = node.css_first("option[selected]")
        return chosen.text() if chosen else ""
    kind = (node.attributes.get("type") or "text").lower()
    return (node.attributes.get("value") or "") if kind in _TYPED_INPUTS else ""
