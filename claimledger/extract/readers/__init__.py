"""Reads a file's bytes into the sources that it holds. Each format has a module or a folder."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePosixPath
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.extract.readers import limits
from claimledger.extract.readers.json import json_lines, json_object
from claimledger.extract.readers.records import Fault, Original, Piece, Reader, Record

__all__ = ["json_lines", "json_object"]


class Format(NamedTuple):
    """A kind of file: its extensions, the function that reads it, and its size limit.

    `reader` is that function's dotted path below this package. It is imported on first use, which
    keeps start-up quick.
    """

    suffixes: str
    reader: str
    most_bytes: int
    # How a file that has no extension starts.
    opening: bytes | None = None
    # Whether it gives one text, which may turn out to be a chat or a transcript.
    is_one_text: bool = False


_HEADERS = rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)*"
_FORMATS = [
    Format(".pdf", "pdf.document.read", limits.DOCUMENT_BYTES, rb"%PDF-", True),
    Format(".docx .docm .dotx", "docx.read", limits.DOCUMENT_BYTES, rb"PK\x03\x04", True),
    Format(
        ".html .htm .xhtml", "html.read", limits.TEXT_BYTES, rb"\s*<(?:!doctype html|html)\b", True
    ),
    Format(
        ".mbox .mbx", "mail.messages.read_box", limits.COLLECTION_BYTES, rb"From \S+ .*\d\d:\d\d"
    ),
    Format(
        ".eml",
        "mail.messages.read",
        limits.DOCUMENT_BYTES,
        rb"(?=%sFrom:.*@)%s(?:Date|Message-ID|Subject):" % (_HEADERS, _HEADERS),
    ),
    Format(
        ".jsonl .ndjson .json",
        "json.read",
        limits.COLLECTION_BYTES,
        rb'(?s)\s*(?:\[\s*)?\{\s*"(?:.*?")?(?:role|text|mapping)"\s*:',
    ),
    Format(".md .markdown", "text.read_markdown", limits.TEXT_BYTES, rb"---\s*\n", True),
    Format(".txt .text .vtt .srt", "text.read", limits.TEXT_BYTES, rb"WEBVTT", True),
]
_BY_SUFFIX = {suffix: it for it in _FORMATS for suffix in it.suffixes.split()}
PLAIN_TEXT = _BY_SUFFIX[".txt"]
OPENING_BYTES = 16_384
_POWERS = ("trust", "replaces", "retention", "recorded_at")
_REMEDIES = {
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xlsm"], "`import` it as a table"),
    **dict.fromkeys([".doc", ".rtf", ".odt", ".pages"], "save it as .docx"),
    **dict.fromkeys([".zip", ".gz", ".tgz", ".tar", ".7z"], "unpack it first"),
    **dict.fromkeys([".msg", ".pst"], "export it as .eml or .mbox"),
}


def format_of(name: str, opening: bytes) -> Format | None:
    """The format of a file, by its extension or, if it has none, by how it starts."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _BY_SUFFIX or has_extension(name):
        return _BY_SUFFIX.get(suffix)
    start = opening[:OPENING_BYTES].removeprefix(b"\xef\xbb\xbf")
    fitting = (it for it in _FORMATS if it.opening and re.match(it.opening, start, re.IGNORECASE))
    return next(fitting, None)


def has_extension(name: str) -> bool:
    """Whether a file's name ends in an extension.

    "v1.2" does not, nor does a name in a mail folder, such as 1735689600.M20P4.host.
    """
    path = PurePosixPath(name.lower())
    is_mail = re.match(r"\d{9,}\.\w+\.", path.name)
    return bool(re.fullmatch(r"\.[a-z][a-z0-9]{0,7}|\.7z", path.suffix)) and not is_mail


def unreadable(name: str) -> InputError:
    """The error for a file of no known format, with the remedy that suits its extension."""
    suffix = PurePosixPath(name).suffix.lower()
    kind = f"a {suffix} file" if suffix else "a file with no extension"
    formats = "convert it to .txt, .md, .html, .pdf, .docx, .eml, .mbox, .json or .jsonl"
    return InputError(f"{kind} cannot be read; {_REMEDIES.get(suffix, formats)}")


def read(original: Original, form: Format, depth: int = 0) -> Iterator[Piece]:
    """A file's sources, faults and remarks in order, each attachment's after its mail.

    A fault stops only the file, mail or line that it is in.
    """
    from claimledger.extract.readers.chat.spoken import by_turn  # its patterns are slow to compile

    module, function = form.reader.rsplit(".", 1)
    reader: Reader = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        limits.check_size(len(original.data), form.most_bytes)
        if not original.data.strip():
            raise InputError("the file is empty; fill it or leave it out")
        for piece in reader(original):
            if isinstance(piece, Original):
                yield from _attachment(piece, depth + 1)
                continue
            checked = _within_limits(piece)
            if form.is_one_text and isinstance(checked, Record):
                yield from by_turn(checked, original.day_first)
            else:
                yield checked
    except InputError as error:
        yield Fault(original.place, error)


def _within_limits(piece: Piece) -> Piece:
    if isinstance(piece, Record) and isinstance(piece.text, str):
        try:
            limits.check_length(len(piece.text))
        except InputError as error:
            return Fault(piece.place, error)
    return piece


def _attachment(attached: Original, depth: int) -> Iterator[Piece]:
    form = format_of(attached.name, attached.data)
    if depth > limits.ATTACHMENT_DEPTH:
        cause = f"it is attached more than {limits.ATTACHMENT_DEPTH} deep; save it as a file"
        yield Fault(attached.place, InputError(cause))
    elif form is None:
        yield attached.remark(f"attachment left out: {unreadable(attached.name)}")
    else:
        for piece in read(attached, form, depth):
            yield _as_attached(piece, attached.name) if isinstance(piece, Record) else piece


def _as_attached(record: Record, file: str) -> Record:
    """An attachment's record, with its name put under `file` and the details in `_POWERS` removed.

    Anyone can send a file, so it must not be able to pose as another source, withdraw one, or set
    its own trust.
    """
    powers = tuple(key for key in _POWERS if key in record.details)
    details = {key: it for key, it in record.details.items() if key not in powers}
    name = record.name if str(record.name).startswith(file) else f"{file}#{record.name}"
    return record._replace(name=name, details=details, ignored=record.ignored + powers, share=0.0)
