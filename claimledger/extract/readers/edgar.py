"""A submission to the SEC's EDGAR: a header and several documents, wrapped in SGML."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_OPENING = re.compile(
    r"\s*(?:-----BEGIN PRIVACY-ENHANCED MESSAGE-|<(?:(?:SEC|IMS)-\w+|SUBMISSION|DOCUMENT|TYPE)>)"
)
# A document may have lost its opening tag, at the start of a file or just after the header.
_DOCUMENT = re.compile(
    r"^[ \t]*<DOCUMENT>|\A\s*(?=<TYPE>)|(?<=-HEADER>)(?=\s*<(?:html|HTML|!|\?))", re.MULTILINE
)
_HEADER = re.compile(r"^[ \t]*<(?:(?:SEC|IMS)-HEADER|SUBMISSION)>.*", re.MULTILINE)
_FIELD = re.compile(r"^([ \t]*)<(/?[A-Z][A-Z0-9-]*)>(.*)", re.MULTILINE)
# A document of plain text has <PAGE>, <TABLE>, <CAPTION>, <S> and <C>, which do not make it HTML.
_HTML = re.compile(r"<(?:html|body|p|br)[\s>]|</(?:p|div|font|td)>", re.IGNORECASE)
_UUENCODED = re.compile(r"\s*(?:<PDF>\s*)?begin [0-7]{3,4} ")
_WRAPPER = re.compile(r"</?(?:XBRL|XML)>")
# The types under which EDGAR adds its own renderings, and the same figures again for machines.
_DATA = re.compile(r"XML|JSON|ZIP|EXCEL|GRAPHIC|EX-10[01]\.[A-Z]+")
_MOST_NAMED = 5


class Submission(NamedTuple):
    """The text of a submission, and a note if documents were left out of it."""

    text: str
    note: str | None


class _Document(NamedTuple):
    type: str
    name: str
    description: str
    body: str

    @property
    def is_data(self) -> bool:
        return bool(_UUENCODED.match(self.body) or _DATA.fullmatch(self.type))

    @property
    def is_html(self) -> bool:
        return bool(_HTML.search(self.body))

    def text(self, shown: Callable[[str], str]) -> str:
        """What it shows, below its type and its description."""
        labels = {
            "TYPE": self.type,
            "DESCRIPTION": "" if self.description == self.type else self.description,
        }
        lines = "".join(f"{label}: {value}\n" for label, value in labels.items() if value)
        text = shown(_WRAPPER.sub("", self.body)) if self.is_html else self.body.strip("\n")
        return text and f"{lines}\n{text}".lstrip("\n")


def is_submission(text: str) -> bool:
    return bool(_OPENING.match(text))


def submission(text: str, shown: Callable[[str], str]) -> Submission | None:
    """The header's lines, and then each document. `shown` gives the text of one that is HTML.

    None if the text is no submission, or if all its documents are plain text and can be read as
    they are written.
    """
    if not is_submission(text):
        return None
    top, *written = _DOCUMENT.split(text)
    documents = list(map(_document, written))
    if not any(it.is_html or it.is_data for it in documents):
        return None
    texts = ["\n".join(_header_lines(top)), *(it.text(shown) for it in documents if not it.is_data)]
    unread = [it.name for it in documents if it.is_data]
    return Submission("\n\n".join(filter(str.strip, texts)), _left_out(unread) if unread else None)


def _document(written: str) -> _Document:
    labels, body = written.split("<TEXT>", 1) if "<TEXT>" in written else ("", written)
    fields = {name: value.strip() for _, name, value in _FIELD.findall(labels)}
    kind = fields.get("TYPE", "")
    name, description = fields.get("FILENAME") or kind, fields.get("DESCRIPTION", "")
    return _Document(kind, name, description, body.rsplit("</TEXT>", 1)[0])


def _header_lines(top: str) -> Iterator[str]:
    """The lines of the header, with a tagged field such as <FILING-DATE> as `Label: value`."""
    start = _HEADER.search(top)
    for line in top[start.end() :].strip("\n").split("\n") if start else ():
        field = _FIELD.match(line)
        if field is None:
            yield line.rstrip()
        elif not field[2].startswith("/"):
            yield f"{field[1]}{field[2].replace('-', ' ')}: {field[3].strip()}".rstrip()


def _left_out(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    listed = ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
    return f"left out, being pictures, files or data for machines: {listed}"
