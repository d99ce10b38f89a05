"""Turns Word's paragraphs, runs and tables into text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import Element

from claimledger.extract.readers import symbols
from claimledger.extract.readers.docx import fields
from claimledger.extract.readers.docx.equations import linear
from claimledger.extract.readers.docx.styles import (
    Styles,
    font_of,
    ground_of,
    is_on,
    is_raised,
    is_struck,
    is_unseen,
    value_of,
)
from claimledger.extract.readers.grids.cells import Cell, Row
from claimledger.extract.readers.grids.columns import repeated
from claimledger.extract.readers.prose import Prose

_REMOVED = ("del", "moveFrom")
_ADDED = ("ins", "moveTo")
_CHARACTERS = {"ptab": " ", "noBreakHyphen": "-"}
_LONGEST_TABBED_LINE = 120
# XML cannot hold this character, so no document has it.
_CELL_BREAK = "\x01"
_EQUATIONS = ("oMathPara", "oMath")


@dataclass
class _Field:
    """A field that has begun. Once it `is_drawn`, any result that is saved with it is a repeat."""

    instruction: str = ""
    is_drawn: bool = False


class TextWriter:
    """Writes the parts of one document.

    It numbers the notes that the text refers to, and sets `is_revised` at a tracked change and
    `has_unseen` at words that cannot be seen. A `ground` is the colour behind text, if it is known.
    """

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        # The number shown for each note that the text refers to, by its kind and id.
        self.notes: dict[tuple[str, str | None], int] = {}
        self.is_revised = self.has_unseen = False

    def text(self, container: Element, ground: str | None = None) -> str:
        prose = Prose()
        self.write(container, prose, ground)
        return prose.text()

    def write(self, container: Element, prose: Prose, ground: str | None = None) -> None:
        is_listing = is_joined = False
        for block in self._blocks(container, ground):
            if isinstance(block, list):
                prose.table(block)
                is_listing = is_joined = False
                continue
            marker = self._styles.marker(block)
            if is_joined:
                pass  # the break before it was deleted
            elif marker.startswith("- ") and is_listing:
                prose.end_line()
            else:
                prose.end_block()
            if marker and not is_joined:
                prose.mark(marker)
            is_joined = self._is_removed(block, "pPr/rPr")
            self._paragraph(block, prose, ground)
            if marker and not is_joined:
                prose.mark("")
            is_listing = marker.startswith("- ")

    def _blocks(self, container: Element, ground: str | None) -> Iterator[Element | list[Row]]:
        """Each paragraph, and the rows of each table. Tabs make one, if in several paragraphs."""
        for is_tabbed, group in groupby(self._within(container, "p", "tbl"), self._is_tabbed):
            blocks = list(group)
            if is_tabbed and len(blocks) > 1:
                yield [self._tabbed_row(block, ground) for block in blocks]
                continue
            for block in blocks:
                if block.tag == "p":
                    yield block
                else:
                    yield list(self._rows(block, self._styles.table_ground(block, ground)))

    def _is_tabbed(self, block: Element) -> bool:
        """Whether a block is one plain, short line with a tab between its words."""
        if block.tag != "p" or block.find(".//r/tab") is None or self._styles.marker(block):
            return False
        parts = [part for run in self._within(block, "r") for part in run]
        line = "".join("\t" if it.tag == "tab" else it.text or "" for it in parts).strip()
        is_plain = all(
            it.tag not in ("br", "cr", "drawing", "pict", "AlternateContent") for it in parts
        )
        return is_plain and "\t" in line and len(line) < _LONGEST_TABBED_LINE

    def _tabbed_row(self, paragraph: Element, ground: str | None) -> Row:
        prose = Prose()
        self._paragraph(paragraph, prose, ground, tab=_CELL_BREAK)
        texts = filter(None, map(str.strip, prose.text().split(_CELL_BREAK)))
        is_heading = self._is_emphasised([paragraph])
        return [Cell(text, index, index + 1, is_heading) for index, text in enumerate(texts)]

    def _within(self, container: Element, *tags: str) -> Iterator[Element]:
        """The descendants with these tags, even inside links, fields, controls and insertions."""
        for child in container:
            self.is_revised |= child.tag in (*_REMOVED, *_ADDED)
            if child.tag in tags:
                yield child
            elif child.tag == "sdt" and (box := fields.control_box(child)):
                yield from self._within(_showing(child, box), *tags)
            elif child.tag == "sdt" and is_on(child.find("sdtPr/showingPlcHdr")):
                continue  # "Click here to enter text."
            elif child.tag not in (*_REMOVED, "Fallback", "rt") and not child.tag.endswith("Pr"):
                yield from self._within(child, *tags)

    def _is_removed(self, element: Element, properties: str) -> bool:
        is_removed = any(element.find(f"{properties}/{tag}") is not None for tag in _REMOVED)
        self.is_revised |= is_removed
        return is_removed

    def _rows(self, table: Element, ground: str | None) -> Iterator[list[Cell]]:
        """Each row's cells in their places. A cell that is merged downwards is in all its rows."""
        above: dict[float, Cell] = {}
        for row in self._within(table, "tr"):
            if self._is_removed(row, "trPr"):
                continue
            is_header = is_on(row.find("trPr/tblHeader"))
            cells: list[Cell] = []
            start = int(value_of(row.find("trPr/gridBefore")) or 0)
            for cell in self._within(row, "tc"):
                end = start + max(1, int(value_of(cell.find("tcPr/gridSpan")) or 1))
                if _goes_on(cell.find("tcPr/vMerge")) and start in above:
                    cells.append(repeated(above[start]))
                elif _goes_on(cell.find("tcPr/hMerge")) and cells:
                    cells[-1] = cells[-1]._replace(end=end)
                else:
                    text = self.text(cell, ground_of(cell.find("tcPr/shd"), ground))
                    cells.append(
                        Cell(
                            text,
                            start,
                            end,
                            is_header or self._is_emphasised(self._within(cell, "p")),
                        )
                    )
                start = end
            above = {cell.start: cell for cell in cells}
            yield cells

    def _is_emphasised(self, paragraphs: Iterable[Element]) -> bool:
        """Whether all their words are bold or underlined, as a heading's are."""
        settings = (
            self._styles.settings(run, paragraph)
            for paragraph in paragraphs
            for run in self._within(paragraph, "r")
            if run.findtext("t", "").strip()
        )
        return all(is_on(it.get("b")) or value_of(it.get("u")) == "single" for it in settings)

    def _paragraph(
        self, paragraph: Element, prose: Prose, ground: str | None, tab: str = " "
    ) -> None:
        ground = self._styles.paragraph_ground(paragraph, ground)
        boxes: list[Element] = []
        begun: list[_Field] = []
        for run in self._within(paragraph, "r", *_EQUATIONS):
            if run.tag in _EQUATIONS:
                is_cut = any(
                    is_struck(self._styles.settings(it, paragraph)) for it in run.iter("r")
                )
                prose.add(linear(run), struck=is_cut)
                continue
            settings = self._styles.settings(run, paragraph)
            if is_on(settings.get("vanish")):
                continue
            if is_unseen(settings, ground) and any(map(str.isalnum, run.findtext("t", ""))):
                self.has_unseen = True
                prose.gap()
                continue
            for child in run:
                if child.tag in ("fldChar", "instrText"):
                    prose.add(_field_text(child, begun), struck=is_struck(settings))
                elif child.tag == "t" and not (begun and begun[-1].is_drawn):
                    text = symbols.as_drawn(child.text or "", font_of(settings.get("rFonts")))
                    prose.add(text, struck=is_struck(settings), raised=is_raised(settings))
                elif child.tag == "tab":
                    prose.add(tab)
                elif child.tag != "rPr":
                    self._add_mark(child, prose)
                    boxes += self._within(child, "txbxContent")
        for box in boxes:
            self.write(box, prose)

    def _add_mark(self, mark: Element, prose: Prose) -> None:
        """Write what a run holds besides text: a break, a symbol or a note's number."""
        if mark.tag in _CHARACTERS:
            prose.add(_CHARACTERS[mark.tag])
        elif mark.tag == "sym":
            prose.add(fields.symbol(mark))
        elif mark.tag == "br" and mark.get("type") in ("page", "column"):
            prose.add(" ")  # a sentence goes on across these
        elif mark.tag in ("br", "cr"):
            prose.line_break()
        elif mark.tag in ("footnoteReference", "endnoteReference"):
            key = (mark.tag.removesuffix("Reference"), mark.get("id"))
            prose.add(f" [{self.notes.setdefault(key, len(self.notes) + 1)}]")


def _field_text(part: Element, begun: list[_Field]) -> str:
    """What a field draws at this part of it. It updates `begun`, the open fields."""
    kind = part.get("fldCharType")
    if kind == "begin":
        drawn = fields.form_field(part)
        begun.append(_Field())
    elif not begun:
        return ""
    elif part.tag == "instrText":
        begun[-1].instruction += part.text or ""
        return ""
    else:
        drawn = None if begun[-1].is_drawn else fields.instructed(begun[-1].instruction)
    begun[-1].is_drawn |= drawn is not None
    if kind == "end":
        begun.pop()
    return drawn or ""


def _showing(control: Element, box: str) -> Element:
    """A control that is a box, with that in place of the character that was saved for it."""
    for mark in control.iter():
        if mark.tag in ("t", "sym") and len((mark.text or "").strip()) < 2:
            mark.tag, mark.text = "t", box
            break
    return control


def _goes_on(merge: Element | None) -> bool:
    """Whether a cell is the continuation of a merged one."""
    return merge is not None and value_of(merge) != "restart"
