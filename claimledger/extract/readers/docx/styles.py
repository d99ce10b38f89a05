"""How Word's text looks, by its own settings and those of its styles."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from claimledger.extract.readers import symbols
from claimledger.extract.readers.colours import WHITE, colour_of, is_lost

_DEEPEST_STYLE = 20
# In half points.
_SMALLEST_TYPE = 3
_LEAST_RAISED = 4


class Styles:
    """A document's styles, and the bullets of its lists."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        kinds = {it.get("abstractNumId"): it for it in numbering.iter("abstractNum")}
        self._levels = {
            (used.get("numId"), level.get("ilvl")): level
            for used in numbering.iter("num")
            for level in kinds.get(value_of(used.find("abstractNumId")), Element("")).iter("lvl")
        }

    def marker(self, paragraph: Element) -> str:
        """What a paragraph starts with: a heading's hashes, "- ", a box to tick, or nothing."""
        styles = list(self._lineage(paragraph.find("pPr/pStyle")))
        for style in styles:
            name = value_of(style.find("name")).lower()
            if named := re.fullmatch(r"heading ([1-9])|title", name):
                return f"{'#' * min(6, int(named[1] or 1))} "
        lists = (value_of(each.find("pPr/numPr/numId")) for each in (paragraph, *styles))
        if (number := next(filter(None, lists), "0")) == "0":
            return ""
        level = self._levels.get(
            (number, value_of(paragraph.find("pPr/numPr/ilvl")) or "0"), Element("")
        )
        bullet = symbols.as_drawn(
            value_of(level.find("lvlText")), font_of(level.find("rPr/rFonts"))
        )
        return f"- {bullet} " if bullet in (symbols.TICKED, symbols.UNTICKED) else "- "

    def settings(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """A run's properties: its own, or else its style's, or else its paragraph's style's."""
        own, inherited = run.find("rPr/rStyle"), paragraph.find("pPr/pStyle")
        holders = (run, *self._lineage(own), *self._lineage(inherited))
        return {it.tag: it for each in holders[::-1] for own in each.findall("rPr") for it in own}

    def paragraph_ground(self, paragraph: Element, outer: str | None) -> str | None:
        holders = (paragraph, *self._lineage(paragraph.find("pPr/pStyle")))
        shadings = (holder.find("pPr/shd") for holder in holders)
        return ground_of(next((it for it in shadings if it is not None), None), outer)

    def table_ground(self, table: Element, outer: str | None) -> str | None:
        """The colour behind a table's cells. It is not known if its style shades any of them."""
        styles = self._lineage(table.find("tblPr/tblStyle"))
        is_shaded = any(style.find(".//shd") is not None for style in styles)
        return None if is_shaded else ground_of(table.find("tblPr/shd"), outer)

    def _lineage(self, reference: Element | None) -> Iterator[Element]:
        """The style that is referred to, and then each that it is based on."""
        for _ in range(_DEEPEST_STYLE):  # they can be based on each other
            style = self._styles.get(value_of(reference))
            if style is None:
                return
            yield style
            reference = style.find("basedOn")


def paper_of(document: Element) -> str | None:
    """The colour of the page, or None if text may stand on a picture or a shape."""
    is_plain = all(document.find(f".//{it}") is None for it in ("background", "anchor", "pict"))
    return WHITE if is_plain else None


def ground_of(shading: Element | None, outer: str | None) -> str | None:
    """The colour that a shading gives, within the colour `outer`."""
    if shading is None or value_of(shading) == "nil":
        return outer
    if value_of(shading) not in ("", "clear"):
        return None
    return outer if shading.get("fill", "auto") == "auto" else _solid(shading.get("fill", ""))


def is_unseen(settings: dict[str, Element], ground: str | None) -> bool:
    """Whether a run is too small to read, or has the colour of what is behind it."""
    highlight, colour = value_of(settings.get("highlight")), value_of(settings.get("color"))
    if highlight in ("", "none"):
        ground = ground_of(settings.get("shd"), ground)
    else:
        # Word turns its automatic colour white on a dark shading, but not on a highlight.
        ground, colour = _solid(highlight), "black" if colour in ("", "auto") else colour
    size = value_of(settings.get("sz"))
    return is_lost(_solid(colour), ground) or (size.isdecimal() and int(size) < _SMALLEST_TYPE)


def is_struck(settings: dict[str, Element]) -> bool:
    return is_on(settings.get("strike")) or is_on(settings.get("dstrike"))


def is_raised(settings: dict[str, Element]) -> bool:
    position = value_of(settings.get("position"))
    is_lifted = position.isdecimal() and int(position) >= _LEAST_RAISED and "sz" in settings
    return is_lifted or value_of(settings.get("vertAlign")) == "superscript"


def font_of(fonts: Element | None) -> str:
    return "" if fonts is None else fonts.get("ascii") or fonts.get("hAnsi", "")


def value_of(setting: Element | None) -> str:
    return "" if setting is None else setting.get("val", "")


def is_on(setting: Element | None) -> bool:
    return setting is not None and value_of(setting) not in ("0", "false", "off")


def _solid(written: str) -> str | None:
    return None if written in ("none", "transparent") else colour_of(written)
