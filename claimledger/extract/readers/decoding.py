"""Bytes to text. Where the encoding is not plain to see, the file is refused, not guessed at."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.extract.readers import codepages
from claimledger.model.checks import check_text, shown

# UTF-32's little-endian mark begins with UTF-16's, so it has to be tried first.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
# Programs name the narrow standard and then write its usual superset.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_LABELS = {"windows-31j": "cp932", "windows-874": "cp874", "iso-8859-8-i": "iso8859-8"}
_NO_CHARACTER_SETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined")
_CONTROL = re.compile("[\0-\x06\x0e-\x19\x1c-\x1f]")
_JIS_ESCAPE = re.compile(rb"\x1b\$[@B]")
_SAMPLE = 4096


class Decoded(NamedTuple):
    """`inferred` names the encoding if nothing but the look of the text told it."""

    text: str
    inferred: str | None = None


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with every line ending as a line feed."""
    return with_line_feeds(decoded(data, encoding).text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decoded(data: bytes, encoding: str | None = None) -> Decoded:
    """`encoding` is for bytes that are not plainly Unicode, so one can serve a mixed folder."""
    if unicode := marked(data) or _unmarked_unicode(data):
        return _strictly(data, unicode)
    if encoding and encoding.startswith(("utf-16", "utf-32")) and b"\0" in data:
        return _strictly(data, encoding)
    if _is_binary(data[:_SAMPLE].decode("latin-1")):
        raise InputError("this is a binary file, not text; convert it to text or leave it out")
    if data.isascii():
        if encoding and encoding.startswith(("iso2022", "utf-7", "hz")):
            return _strictly(data, encoding)
        return _strictly(data, "iso2022_jp_ext" if _JIS_ESCAPE.search(data) else "ascii")
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if encoding and not encoding.startswith("utf-8"):  # a label often outlives the encoding
        return _strictly(data, encoding)
    if evident := codepages.evident(data):
        return Decoded(data.decode(evident), evident)
    raise InputError(
        f"line {line} is not valid UTF-8, and the encoding is not plain to see; "
        f"save the file as UTF-8, or give its encoding{codepages.hint(data)}"
    )


def check_encoding(given: object) -> str | None:
    if given is None:
        return None
    if codec := codec_named(check_text(given, "encoding")):
        return codec
    raise InputError(f"there is no encoding {shown(given)}; use a name such as cp1251 or shift_jis")


def codec_named(label: str) -> str | None:
    label = label.strip().lower().removeprefix("x-")
    with suppress(LookupError, ValueError):
        name = codecs.lookup(_LABELS.get(label, label)).name
        if name not in _NO_CHARACTER_SETS:
            b"....".decode(name, "replace")  # base64 and its like are codecs too
            return _SUPERSETS.get(name, name)
    return None


def _strictly(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        raise InputError(f"line {line} is not valid {name}; save the file as UTF-8") from None


def marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _unmarked_unicode(data: bytes) -> str | None:
    """Latin text in UTF-16 or UTF-32 has a zero in nearly every high byte."""
    sample = data[:_SAMPLE]
    for encoding, high, width in (
        ("utf-32-le", 2, 4),
        ("utf-32-be", 1, 4),
        ("utf-16-le", 1, 2),
        ("utf-16-be", 0, 2),
    ):
        if sample[high::width].count(0) * width > 0.8 * len(sample) > 2:
            text = sample.decode(encoding, "replace")
            if not _is_binary(text) and "\ufffd" not in text[:-1]:
                return encoding
    return None


def _is_binary(sample: str) -> bool:
    return sample.startswith("%PDF-") or len(_CONTROL.findall(sample)) * 100 > len(sample)
