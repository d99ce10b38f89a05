"""How a page's own CSS makes each element look: hidden, struck out, raised, or in a symbol font."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from claimledger.extract.readers.colours import TRANSPARENT, WHITE, colour_of, is_lost

_Declarations = dict[str, str]

_TOKEN = re.compile(r"/\*.*?(?:\*/|\Z)|[{}]", re.DOTALL)
_DECLARATION = re.compile(
    r"""(?:^|;) \s* (
        display | visibility | mso-hide | opacity | overflow | clip | position | left | top
      | (?:max-)?(?:height|width) | (?:margin|padding)-left | vertical-align
      | color | background(?:-color|-image)?
      | font(?:-family|-size|-weight)? | text-(?:decoration(?:-line)?|indent|line-through)
    ) \s* : ([^;]*)""",
    re.VERBOSE,
)
_HIDING = {"display": "none", "visibility": "hidden", "mso-hide": "all"}
_SYNONYMS = {"text-decoration-line": "text-decoration", "background-color": "background"}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
_SIMPLE_SELECTOR = re.compile(r"([a-z][a-z0-9]*|\*)?([.#][\w-]+)?", re.IGNORECASE)
_NAME = re.compile(r"[.#][\w-]+")
# Each selector of several parts is a search of the whole page.
_MOST_SEARCHES = 1000
_LENGTH = re.compile(r"(?<![\w.])(-?\d*\.?\d+)(px|pt|em|rem|in|cm|%)?(?![\w.])")
_POINTS = {"px": 0.75, "pt": 1, "em": 12, "rem": 12, "in": 72, "cm": 28, "%": 0.12, None: 0.75}
_SMALLEST_TYPE = 1.5
_OFF_THE_PAGE = -700
_NARROWEST_SPACE = 2
_ROLES = {"table": "table", "grid": "table", "rowgroup": "table-row-group", "row": "table-row"}
# A linked sheet is not read, but what these classes do is plain from their names.
_STRIKING_CLASS = re.compile(r"(?<!\S)(?:[a-z-]*line-through|strike-?(?:through|out))(?!\S)")
_BOLD = re.compile(r"\b(?:bold|bolder|[6-9]00)\b")


class Look(NamedTuple):
    """What an element passes on to the text within it. A colour is None if it is not known."""

    is_struck: bool = False
    is_raised: bool = False
    is_emphasised: bool = False
    is_tiny: bool = False
    is_away: bool = False
    font: str = ""
    ink: str | None = None
    ground: str | None = None

    @property
    def is_unseen(self) -> bool:
        return self.is_tiny or self.is_away or is_lost(self.ink, self.ground)


class _Rule(NamedTuple):
    # Its selector's specificity, and then its place in the page.
    rank: tuple[int, int, int]
    declarations: _Declarations


class Styles:
    """The styles of one page: its <style> elements, and each element's own attributes."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._by_name: dict[str, list[_Rule]] = {}
        self._by_node: dict[int, list[_Rule]] = {}
        # A script may fade in what starts out transparent.
        self._has_scripts = page.css_first("script:not([type*=json])") is not None
        self._last: tuple[int, _Declarations] = (0, {})
        searches = 0
        for order, (selector, declarations) in enumerate(_applied(page)):
            rank = (selector.count("#"), selector.count(".") + selector.count("["), order)
            if simple := _SIMPLE_SELECTOR.fullmatch(selector):
                name = (simple[1] or "").lower().strip("*") + (simple[2] or "")
                self._by_name.setdefault(name, []).append(_Rule(rank, declarations))
            elif (searches := searches + 1) <= _MOST_SEARCHES or _strikes(declarations):
                for node in _matching(page, selector) if searches <= 2 * _MOST_SEARCHES else ():
                    self._by_node.setdefault(node.mem_id, []).append(_Rule(rank, declarations))
        # A style sheet that is not read may give anything a background.
        is_whole = searches <= _MOST_SEARCHES and not page.css_first("link[rel~=stylesheet i]")
        self.paper = Look(ink="000000", ground=WHITE) if is_whole else Look()

    def _of(self, node: LexborNode) -> _Declarations:
        """An element's declarations. The last are kept, being asked for several times."""
        if self._last[0] != node.mem_id:
            self._last = node.mem_id, self._cascaded(node)
        return self._last[1]

    def _cascaded(self, node: LexborNode) -> _Declarations:
        """An element's declarations, with the one that wins for each property."""
        has = node.attributes
        found = {
            _ATTRIBUTES[key]: it.lower() for key, it in has.items() if it and key in _ATTRIBUTES
        }
        if has.get("background"):
            found["background-image"] = "url"
        if _STRIKING_CLASS.search(has.get("class") or ""):
            found["text-decoration"] = "line-through"
        if self._by_name or self._by_node:
            own = ["", *(f".{it}" for it in (has.get("class") or "").split()), f"#{has.get('id')}"]
            names = [*own, *(f"{node.tag}{name}" for name in own)]
            rules = [rule for name in names for rule in self._by_name.get(name, ())]
            for rule in sorted(rules + self._by_node.get(node.mem_id, []), key=lambda it: it.rank):
                found |= rule.declarations
        return found | _declarations(has.get("style") or "")

    def is_hidden(self, node: LexborNode) -> bool:
        """Whether an element takes no room on the page, or shows nothing in it."""
        return _hides(self._of(node))

    def box(self, node: LexborNode) -> str:
        """How an element is laid out, if not as its tag says: "block", "table-row" and the like.

        "apart" is a box within a line, or one with room before it, whose words join no others.
        """
        own = self._of(node)
        display = _ROLES.get(node.attributes.get("role") or "") or own.get("display", "")
        room = (_points(own.get(key, "")) or 0 for key in ("margin-left", "padding-left"))
        is_spaced = max(room) >= _NARROWEST_SPACE or (display == "inline-block" and "width" in own)
        return "apart" if is_spaced and not display.startswith(("table", "block")) else display

    def look(self, node: LexborNode, outer: Look) -> Look:
        """How an element looks within one that looks like `outer`."""
        own, tag = self._of(node), node.tag
        font = own.get("font", "")
        size = _points(own.get("font-size") or font)
        is_faded = _points(own.get("opacity", "")) == 0 and not self._has_scripts
        is_bold = _BOLD.search(own.get("font-weight") or font) or tag in ("b", "strong", "u")
        is_underlined = "underline" in own.get("text-decoration", "")
        return Look(
            is_struck=outer.is_struck or tag in ("s", "del", "strike") or _strikes(own),
            is_raised=outer.is_raised
            or tag == "sup"
            or (_is_raised(own) and tag in ("span", "font", "a")),
            is_emphasised=outer.is_emphasised or bool(is_bold) or is_underlined,
            is_tiny=outer.is_tiny if size is None else size < _SMALLEST_TYPE,
            is_away=outer.is_away or is_faded or _is_away(own),
            font=own.get("font-family") or font or outer.font,
            ink=_ink(own, tag, outer.ink),
            ground=_ground(own, outer.ground),
        )


def _applied(page: LexborHTMLParser) -> Iterator[tuple[str, _Declarations]]:
    """Each selector of the page's sheets, with what it declares that always holds.

    What is hidden here and shown there, as the items of a menu are, counts as shown.
    """
    rules = [
        (
            selector.strip(),
            _declarations(body),
            is_nested or "print" in (sheet.attributes.get("media") or ""),
        )
        for sheet in page.css("style")
        for selectors, body, is_nested in _rules(sheet.text())
        for selector in selectors.split(",")
    ]
    showing = (it for it, own, _ in rules if own.keys() & _HIDING and not _hides(own))
    shown = {name for selector in showing for name in _NAME.findall(selector)}
    for selector, own, is_conditional in rules:
        names = _NAME.findall(selector)
        if is_conditional:
            own = _in_doubt(own)
        elif not (names and shown.isdisjoint(names) and _SIMPLE_SELECTOR.fullmatch(selector)):
            own = {key: it for key, it in own.items() if _HIDING.get(key) != it}
        if own and selector and not selector.startswith("@"):
            yield selector, own


def _in_doubt(own: _Declarations) -> _Declarations:
    """What a rule for some screens only leaves: its strike, and doubt of its colours."""
    doubts = {key: "unknown" for key in own if key.startswith(("color", "background"))}
    return doubts | ({"text-decoration": "line-through"} if _strikes(own) else {})


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it is within one such as @media."""
    opened: list[str] = []
    start, written = 0, ""
    for token in _TOKEN.finditer(sheet):
        written, start = written + sheet[start : token.start()], token.end()
        if token[0] == "{":
            opened.append(written.replace("<!--", "").rpartition(";")[2])
        elif token[0] == "}" and opened:
            yield opened.pop(), written, bool(opened)
        written = written if token[0].startswith("/*") else ""


def _declarations(style: str) -> _Declarations:
    found = _DECLARATION.findall(style.lower())
    return {_SYNONYMS.get(key, key): it.partition("!")[0].strip() for key, it in found}


def _matching(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    with suppress(SelectolaxError):
        return page.css(selector)
    return []


def _hides(own: _Declarations) -> bool:
    return any(own.get(key) == value for key, value in _HIDING.items())


def _strikes(own: _Declarations) -> bool:
    is_words = own.get("text-line-through", "none") != "none"
    return is_words or "line-through" in own.get("text-decoration", "")


def _is_raised(own: _Declarations) -> bool:
    is_lifted = own.get("position") == "relative" and (_points(own.get("top", "")) or 0) <= -2
    return own.get("vertical-align") == "super" or (is_lifted and "font-size" in own)


def _is_away(own: _Declarations) -> bool:
    """Whether an element is moved off the page, or clipped to nothing."""
    is_placed = own.get("position") in ("absolute", "fixed")
    moves = ("text-indent", "left", "top") if is_placed else ("text-indent",)
    if any((_points(own[key]) or 0) < _OFF_THE_PAGE for key in moves if key in own):
        return True
    if own.get("overflow") != "hidden":
        return False
    sizes = (_points(own.get(key, "")) for key in ("height", "max-height", "width", "max-width"))
    return any(size is not None and size < 1 for size in sizes)


def _ink(own: _Declarations, tag: str | None, outer: str | None) -> str | None:
    if own.get("color", "inherit") != "inherit":
        return colour_of(own["color"])
    return None if tag == "a" else outer


def _ground(own: _Declarations, outer: str | None) -> str | None:
    if own.get("background-image", "none") != "none":
        return None
    if (colour := colour_of(own.get("background", TRANSPARENT))) != TRANSPARENT:
        return colour
    # It may have been placed over anything.
    return None if own.get("position") in ("absolute", "fixed") else outer


def _points(value: str) -> float | None:
    """The first length in a value, in points."""
    length = _LENGTH.search(value) if value else None
    return float(length[1]) * _POINTS[length[2]] if length else None
