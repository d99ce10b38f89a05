"""Bytes to text, in the encoding that was given or declared, or else the one that chardet finds."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown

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
# chardet gives these names only to bytes that start with a byte-order mark.
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
_WIDE = ("utf-16", "utf-32")
# What chardet may infer. Given the Western DOS and Mac pages and the rare ones too, it misreads
# short texts in Windows-1252, which are far commoner: it takes "£5" for "μ5".
_INFERRED = """
    ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258
    iso8859-1 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-10 iso8859-13
    iso8859-14 iso8859-15 cp852 cp855 cp866 koi8-r koi8-u mac-cyrillic big5hkscs cp932 cp949
    euc_jis_2004 gb18030 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_ext iso2022_kr
""".split()
_REMEDY = "give its encoding with --encoding"


class Decoded(NamedTuple):
    """`note` is for the user, if the encoding was inferred and so may be wrong."""

    text: str
    note: str | None = None


def decoded(
    data: bytes,
    given: str | None = None,
    declared: str | None = None,
    *,
    advice: str = f"if that is wrong, {_REMEDY}",
) -> Decoded:
    """The text of `data`, with the line endings that it has.

    The encoding `given` by the caller comes before the one `declared` by a page or mail. Both yield
    to bytes that are plainly Unicode, so that one encoding can serve a mixed folder. A note ends
    with the `advice`.
    """
    import chardet  # it is slow to load

    # A declaration of UTF-8 often outlives the encoding, and chardet would believe a page's.
    is_stale = not given and declared == "utf-8" and not _is_mostly_utf8(data)
    found = chardet.detect(
        _without_false_signs(data),
        max_bytes=len(data) + 4,
        compat_names=False,
        include_encodings=[it for it in _INFERRED if not (is_stale and it == "utf-8")],
    )["encoding"]
    if data.startswith(codecs.BOM_UTF8):  # chardet disbelieves the mark if a later byte is bad
        found = "utf-8-sig"
    if found in _MARKED:
        return Decoded(_strictly(data, found))
    if (named := given or declared) and not is_stale and (text := _as_named(data, named, found)):
        return Decoded(text)
    if found is None:
        raise InputError(
            f"this seems to be a binary file; leave it out or, if it is text, {_REMEDY}"
        )
    text = _strictly(data, found)
    # ASCII with a form feed in it is given the name of some code page, and reads the same in all.
    is_plain = found in ("ascii", "utf-8") or (text.isascii() and len(text) == len(data))
    return Decoded(text, None if is_plain else f"{_reading(text, found)}; {advice}")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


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


def _without_false_signs(data: bytes) -> bytes:
    """The bytes, less what makes chardet call a text binary.

    That is a first word such as "BMW", which starts as a bitmap does, and the codes in a terminal's
    log or a DOS file: bell, backspace, Ctrl-Z and, unless it is ISO-2022's, escape.
    """
    codes = b"\a\b\x1a" if b"\x1b$" in data else b"\a\b\x1a\x1b"
    return b"    " * data[:2].isalnum() + data.translate(bytes.maketrans(codes, b" " * len(codes)))


def _as_named(data: bytes, encoding: str, found: str | None) -> str | None:
    """The text in a given or declared encoding, or None if that is not meant for these bytes."""
    if not data.isascii() and _is_utf8(data):
        return data.decode()
    if encoding.startswith(_WIDE):
        is_meant = b"\0" in data or not data.isascii() or found is None
        if found and found.startswith(_WIDE):  # a label often lacks, or mistakes, the byte order
            encoding = found
    else:
        # ISO-2022 is all ASCII bytes, so any code page would read it without an error.
        is_other = bool(found and found.startswith((*_WIDE, "iso2022")))
        is_meant = encoding.startswith("iso2022") or not is_other
    return _strictly(data, encoding) if is_meant else None


def _is_utf8(data: bytes) -> bool:
    """Unlike chardet, this does not overlook a last character that is cut short."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return True
    return False


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether the bytes are UTF-8, if damaged: most of those beyond ASCII are part of a letter."""
    text = data.decode(errors="ignore")
    valid = len(text.encode())
    return valid - len(text.encode("ascii", "ignore")) >= 2 * (len(data) - valid)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        raise InputError(f"line {line} is not valid {name}; mend it, or {_REMEDY}") from None


def _reading(text: str, encoding: str) -> str:
    """Name an inferred encoding, with a word by which a person can tell if it is right."""
    # The likeliest mistake is to misread Windows-1252, so a letter that it lacks tells most.
    signs = (r"[^\W\0-\xff]", r"[^\W\0-\x7f]", r"[^\s\0-\x7f]")
    at = next((found.start() for sign in signs if (found := re.search(sign, text))), 0)
    before = re.split(r"\W", text[max(0, at - 20) : at])[-1]
    word = before + text[at : at + 1] + re.split(r"\W", text[at + 1 : at + 20])[0]
    return f"read as {encoding}, as in {shown(word)}"
