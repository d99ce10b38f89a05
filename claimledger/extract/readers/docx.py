"""Word documents: their text, as it would print with its tracked changes accepted."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from claimledger.errors import InputError
from claimledger.extract.readers import limits
from claimledger.extract.readers.grids.cells import Cell
from claimledger.extract.readers.grids.columns import repeated
from claimledger.extract.readers.prose import Prose
from claimledger.extract.readers.records import Original, Piece
from claimledger.results.wording import count

# Both a .doc and an encrypted .docx are compound files.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_UNREAD = {"commentReference": "comment", "altChunk": "embedded file", "object": "embedded object"}


def read(original: Original) -> Iterator[Piece]:
    if original.data.startswith(_COMPOUND_FILE):
        raise InputError("it is encrypted, or an old .doc; save it as .docx with no password")
    try:
        limits.check_archive(original.data)
        with zipfile.ZipFile(io.BytesIO(original.data)) as archive:
            yield from _read(original, _Package(archive))
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        EOFError,
        LookupError,
        RuntimeError,
        ValueError,
    ) as error:
        cause = str(error).strip("\"'")[:100]
        raise InputError(f"this is not a readable Word document ({cause}); save it again") from None


class _Package:
    """A .docx file's zip archive: its XML parts, and the links between them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {member.filename.lower(): member for member in archive.infolist()}

    def part(self, path: str) -> Element:
        """A part's XML, without namespaces, which differ between the format's two dialects."""
        try:
            from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped,unused-ignore]
        except ImportError:
            raise InputError("DOCX needs defusedxml; install claimledger's `docx` extra") from None
        member = self._members[path.lower()]
        limits.check_expansion(member.file_size)
        with self._archive.open(member) as file:
            root: Element = fromstring(file.read(member.file_size), forbid_dtd=True)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: it for key, it in element.attrib.items()}
        return root

    def related(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that this one refers to, by id."""
        folder, name = posixpath.split(path)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in (self.part(index) if index.lower() in self._members else ())
        }


def _read(original: Original, package: _Package) -> Iterator[Piece]:
    top = dict(package.related("").values())
    document = package.part(top["officeDocument"]) if "officeDocument" in top else Element("")
    if document.tag != "document":
        raise InputError("this is not a Word document; if it is a workbook, `import` it")
    links = package.related(top["officeDocument"])
    paths = dict(links.values())
    writer = _TextWriter(package.part(paths["styles"]) if "styles" in paths else Element(""))

    def margins(kind: str) -> list[str]:
        used = dict.fromkeys(it.attrib["id"] for it in document.iter(f"{kind}Reference"))
        texts = dict.fromkeys(writer.text(package.part(links[key][1])) for key in used)
        return [text for text in texts if not re.fullmatch(r"(?i)(page|of|[\d\W])*", text)]

    blocks = [*margins("header"), writer.text(document)]
    for kind in ("footnote", "endnote"):
        for note in package.part(paths[f"{kind}s"]) if f"{kind}s" in paths else ():
            if number := writer.notes.get((kind, note.get("id"))):
                prose = Prose()
                prose.mark(f"[{number}] ")
                writer.write(note, prose)
                blocks.append(prose.text())
    text = "\n\n".join(filter(None, [*blocks, *margins("footer")]))
    if not text:
        raise InputError("the document has no text; if it holds scans, run OCR on them first")
    about = package.part(top["core-properties"]) if "core-properties" in top else Element("")
    yield original.record(text, title=" ".join(about.findtext("title", "").split()))
    if writer.is_revised:
        yield original.remark("its tracked changes were read as if accepted")
    for tag, noun in _UNREAD.items():
        if found := len(document.findall(f".//{tag}")):
            yield original.remark(f"left out: {count(found, noun)}")


_REMOVED = ("del", "moveFrom")
_ADDED = ("ins", "moveTo")
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_DEEPEST_STYLE = 20


class _TextWriter:
    """Turns Word's paragraphs, runs and tables into text.

    It numbers the notes that the text refers to, and sets `is_revised` at a tracked change.
    """

    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        # The number shown for each note that the text refers to, by its kind and id.
        self.notes: dict[tuple[str, str | None], int] = {}
        self.is_revised = False

    def text(self, container: Element) -> str:
        prose = Prose()
        self.write(container, prose)
        return prose.text()

    def write(self, container: Element, prose: Prose) -> None:
        is_listing = is_joined = False
        for block in self._within(container, "p", "tbl"):
            marker = self._marker(block) if block.tag == "p" else ""
            if is_joined and block.tag == "p":
                pass  # the break before it was deleted
            elif marker == "- " and is_listing:
                prose.end_line()
            else:
                prose.end_block()
            if block.tag == "tbl":
                prose.table(list(self._rows(block)))
            else:
                if marker and not is_joined:
                    prose.mark(marker)
                is_joined = self._is_removed(block, "pPr/rPr")
                self._paragraph(block, prose)
                if marker and not is_joined:
                    prose.mark("")
            is_listing = marker == "- "

    def _within(self, container: Element, *tags: str) -> Iterator[Element]:
        """The descendants with these tags, even inside links, fields, controls and insertions."""
        for child in container:
            self.is_revised |= child.tag in (*_REMOVED, *_ADDED)
            if child.tag in tags:
                yield child
            elif child.tag == "sdt" and _is_on(child.find("sdtPr/showingPlcHdr")):
                continue  # "Click here to enter text."
            elif child.tag not in (*_REMOVED, "Fallback", "rt") and not child.tag.endswith("Pr"):
                yield from self._within(child, *tags)

    def _is_removed(self, element: Element, properties: str) -> bool:
        is_removed = any(element.find(f"{properties}/{tag}") is not None for tag in _REMOVED)
        self.is_revised |= is_removed
        return is_removed

    def _rows(self, table: Element) -> Iterator[list[Cell]]:
        """Each row's cells in their places. A cell that is merged downwards is in all its rows."""
        above: dict[float, Cell] = {}
        for row in self._within(table, "tr"):
            if self._is_removed(row, "trPr"):
                continue
            is_header = _is_on(row.find("trPr/tblHeader"))
            cells: list[Cell] = []
            start = int(_value(row.find("trPr/gridBefore")) or 0)
            for cell in self._within(row, "tc"):
                end = start + max(1, int(_value(cell.find("tcPr/gridSpan")) or 1))
                if _goes_on(cell.find("tcPr/vMerge")) and start in above:
                    cells.append(repeated(above[start]))
                elif _goes_on(cell.find("tcPr/hMerge")) and cells:
                    cells[-1] = cells[-1]._replace(end=end)
                else:
                    cells.append(
                        Cell(self.text(cell), start, end, is_header or self._is_bold(cell))
                    )
                start = end
            above = {cell.start: cell for cell in cells}
            yield cells

    def _is_bold(self, cell: Element) -> bool:
        settings = [
            self._setting(run, paragraph, "b")
            for paragraph in self._within(cell, "p")
            for run in self._within(paragraph, "r")
            if run.findtext("t", "").strip()
        ]
        return bool(settings) and all(map(_is_on, settings))

    def _paragraph(self, paragraph: Element, prose: Prose) -> None:
        boxes: list[Element] = []
        for run in self._within(paragraph, "r"):
            if _is_on(self._setting(run, paragraph, "vanish")):
                continue
            struck = any(_is_on(self._setting(run, paragraph, it)) for it in ("strike", "dstrike"))
            raised = _value(self._setting(run, paragraph, "vertAlign")) == "superscript"
            for child in run:
                if child.tag == "t":
                    prose.add(child.text or "", struck=struck, raised=raised)
                elif child.tag in _CHARACTERS:
                    prose.add(_CHARACTERS[child.tag])
                elif child.tag == "br" and child.get("type") in ("page", "column"):
                    prose.add(" ")  # a sentence goes on across these
                elif child.tag in ("br", "cr"):
                    prose.line_break()
                elif child.tag in ("footnoteReference", "endnoteReference"):
                    key = (child.tag.removesuffix("Reference"), child.get("id"))
                    prose.add(f" [{self.notes.setdefault(key, len(self.notes) + 1)}]")
                elif child.tag != "rPr":
                    boxes += self._within(child, "txbxContent")
        for box in boxes:
            self.write(box, prose)

    def _marker(self, paragraph: Element) -> str:
        """What a paragraph starts with in Markdown: a heading's hashes, "- " or nothing."""
        styles = list(self._lineage(paragraph.find("pPr/pStyle")))
        for style in styles:
            if named := re.fullmatch(r"heading ([1-9])|title", _value(style.find("name")).lower()):
                return f"{'#' * min(6, int(named[1] or 1))} "
        lists = (_value(each.find("pPr/numPr/numId")) for each in (paragraph, *styles))
        return "- " if next(filter(None, lists), "0") != "0" else ""

    def _setting(self, run: Element, paragraph: Element, name: str) -> Element | None:
        """A property of a run: its own, or else its style's, or else its paragraph's style's."""
        own, inherited = run.find("rPr/rStyle"), paragraph.find("pPr/pStyle")
        holders = (run, *self._lineage(own), *self._lineage(inherited))
        settings = (holder.find(f"rPr/{name}") for holder in holders)
        return next((setting for setting in settings if setting is not None), None)

    def _lineage(self, reference: Element | None) -> Iterator[Element]:
        """The style that is referred to, and then each that it is based on."""
        for _ in range(_DEEPEST_STYLE):  # they can be based on each other
            style = self._styles.get(_value(reference))
            if style is None:
                return
            yield style
            reference = style.find("basedOn")


def _value(setting: Element | None) -> str:
    return "" if setting is None else setting.get("val", "")


def _goes_on(merge: Element | None) -> bool:
    """Whether a cell is the continuation of a merged one."""
    return merge is not None and _value(merge) != "restart"


def _is_on(setting: Element | None) -> bool:
    return setting is not None and _value(setting) not in ("0", "false", "off")
