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
from claimledger.extract.readers.docx.styles import Styles, paper_of
from claimledger.extract.readers.docx.text import TextWriter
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
    styles, numbering = (
        package.part(paths[it]) if it in paths else Element("") for it in ("styles", "numbering")
    )
    writer = TextWriter(Styles(styles, numbering))

    def margins(kind: str) -> list[str]:
        used = dict.fromkeys(it.attrib["id"] for it in document.iter(f"{kind}Reference"))
        texts = dict.fromkeys(writer.text(package.part(links[key][1])) for key in used)
        return [text for text in texts if not re.fullmatch(r"(?i)(page|of|[\d\W])*", text)]

    blocks = [*margins("header"), writer.text(document, paper_of(document))]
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
    if writer.has_unseen:
        yield original.remark("left out: text that cannot be seen")
    for tag, noun in _UNREAD.items():
        if found := len(document.findall(f".//{tag}")):
            yield original.remark(f"left out: {count(found, noun)}")
