"""Looks for a name in a kept file, where its reader may have passed over it."""

import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from html import unescape
from io import BytesIO

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.originals import read_bytes

_BLOCK, _OVERLAP = 2**20, 500
_DEEPEST = 8
_MOST_UNPACKED = 100_000_000
_NAMED_IN_UTF8 = 0x800
# An attachment may be damaged or locked, and must not stop an erasure.
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
)
_MAIL = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){2}")
_NEXT_MAIL = re.compile(rb"^(?=From )", re.MULTILINE)
# Compressed bytes and base64 can spell a name by chance, so only what looks like words is searched.
_WORDS = re.compile(rb"(?:[\t\n\r -~]|[\xc2-\xdf][\x80-\xbf]){24,}+")
_WIDE_RUN = re.compile(rb"\0(?:[\t\n\r -~\xa0-\xff]\0){3,}+")
_PDF_STREAM = re.compile(rb"\bstream\r?\n(.*?)(?:endstream|\Z)", re.DOTALL)
_PDF_TEXT = re.compile(rb"\(((?:[^()\\]|\\.)*+)\)|<((?i:feff)(?:[0-9A-Fa-f]{4})+)>", re.DOTALL)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_PDF_ESCAPE = re.compile(rb"\\([0-3][0-7]{2})")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{60,}")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")
# The markup by which Word, Excel and HTML may cut a word in two.
_RUN_BREAK = re.compile(
    r"<(\w+:|)rPr>.{0,2000}?</\1rPr>|</?(?:\w+:)?(?:[rtbi]|delText|proofErr)(?: [^<>]*)?/?>"
)


def has_name_in_bytes(
    prefix: Prefix, number: int, body: OriginalBody, test: Callable[[str], bool]
) -> bool:
    """Whether the original in this entry has a name in its text, markup, headers or attachments.

    It cannot see into pictures, or the compressed streams of a PDF.
    """
    return any(map(test, _texts(read_bytes(prefix, number, body), 0)))


def _texts(data: bytes, depth: int) -> Iterator[str]:
    for inner in _contents(data) if depth < _DEEPEST else ():
        yield from _texts(inner, depth + 1)
    if data.startswith(b"%PDF-"):
        return
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    is_binary = b"\0" in data[:_BLOCK]
    if is_binary:
        yield from _wide(data)
    yield from _as_text(data, is_binary=is_binary)


def _as_text(data: bytes, *, is_binary: bool) -> Iterator[str]:
    for start in range(0, len(data), _BLOCK):
        block = data[max(start - _OVERLAP, 0) : start + _BLOCK]
        if is_binary:
            block = b"\n".join(_WORDS.findall(block))
        text = block.decode(errors="replace")
        for each in [text, block.decode("cp1252", "replace")] if "\ufffd" in text else [text]:
            plain = _RUN_BREAK.sub("", _ENCODED.sub(" ", each))
            yield unescape(_ESCAPE.sub(lambda it: chr(int(it[1] or "20", 16)), plain))


def _wide(data: bytes) -> Iterator[str]:
    """The UTF-16 that no mark announces: all of the bytes, or runs of Latin letters among them."""
    for encoding in ("utf-16-le", "utf-16-be"):
        with suppress(UnicodeDecodeError):
            yield from _as_text(data.decode(encoding).encode(), is_binary=False)
    for run in _WIDE_RUN.finditer(data):
        # The run lacks its first letter in one byte order, and its last in the other.
        start, end = run.span()
        for letters in (data[max(start - 1, 0) : end], data[start : end + 1]):
            yield letters.replace(b"\0", b"").decode("latin-1")


def _contents(data: bytes) -> Iterator[bytes]:
    """The members of an Office file, the strings of a PDF, or the decoded parts of each mail."""
    if data.startswith(b"PK\x03\x04"):
        yield from _members(data)
    elif data.startswith(b"%PDF-"):
        yield from _strings(data)
    elif _MAIL.match(data[:_BLOCK]):
        for mail in _NEXT_MAIL.split(data):
            with suppress(RecursionError):  # one that was refused for its depth is kept too
                for part in message_from_bytes(mail).walk():
                    yield from _decoded(part)


def _decoded(part: Message) -> Iterator[bytes]:
    """What a part of a mail has in an encoding: its content, and its headers."""
    is_encoded = "Content-Transfer-Encoding" in part
    if is_encoded and isinstance(content := part.get_payload(decode=True), bytes):
        yield content
    for header in part.values():
        with suppress(HeaderParseError, LookupError, ValueError):
            if "=?" in str(header):
                yield str(make_header(decode_header(header))).encode()


def _strings(pdf: bytes) -> Iterator[bytes]:
    """What a PDF has as plain text: its metadata, and strings such as its author or a comment."""
    yield from (it[1] for it in _PDF_STREAM.finditer(pdf) if it[1].startswith(b"<?xpacket"))
    for literal, in_hex in _PDF_TEXT.findall(_PDF_STREAM.sub(b"", pdf)):
        text = _PDF_ESCAPE.sub(lambda it: bytes([int(it[1], 8)]), literal)
        if in_hex or text.startswith(BOM_UTF16_BE) or not _CONTROL.search(text):
            yield text or bytes.fromhex(in_hex.decode())


def _members(data: bytes) -> Iterator[bytes]:
    """An archive's members, with their names and its comments, which a lock does not hide."""
    left = _MOST_UNPACKED
    with suppress(*_UNREADABLE), zipfile.ZipFile(BytesIO(data)) as archive:
        yield archive.comment
        for member in archive.infolist():
            yield from (member.filename.encode(), member.comment)
            if not member.flag_bits & _NAMED_IN_UTF8:  # many programs write it so all the same
                yield member.filename.encode("cp437", "replace")
            if member.file_size <= left:
                left -= member.file_size
                with suppress(*_UNREADABLE):
                    yield archive.read(member)
