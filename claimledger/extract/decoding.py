"""Bytes to text. Where the encoding is not plain to see, the file is refused, not guessed at."""

import codecs
import re

from claimledger.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it has to be tried first.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
_CONTROL = re.compile("[\0-\x06\x0e-\x19\x1c-\x1f]")
_UTF8_CHARACTER = re.compile(b"[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}")
# Western text has its accents in ones and twos. Long runs are some other script's bytes.
_HIGH_RUN = re.compile(b"[\x80-\xff]{4}")
# Other Latin code pages put letters where Windows-1252 has signs: "Wa³êsa".
_SIGN_IN_WORD = re.compile(b"[\xa3\xa5\xaf\xb3\xb9\xbc-\xbe][a-z\xe0-\xff]|[a-z][\xa3\xa5\xbf]")
_SAMPLE = 4096


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    encoding = _marked(data) or _unmarked_utf16(data) or "utf-8"
    if encoding == "utf-8" and _is_binary(data[:_SAMPLE].decode("latin-1")):
        raise InputError("this is a binary file, not text; convert it to text or leave it out")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = _as_windows_1252(data, error)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Latin text in UTF-16 has a zero in nearly every other byte."""
    sample = data[:_SAMPLE]
    for encoding, high in (("utf-16-le", 1), ("utf-16-be", 0)):
        mostly_zero = sample[high::2].count(0) > 0.4 * len(sample) > 1
        if mostly_zero and not _is_binary(sample.decode(encoding, "replace")):
            return encoding
    return None


def _is_binary(sample: str) -> bool:
    return sample.startswith("%PDF-") or len(_CONTROL.findall(sample)) * 100 > len(sample)


def _as_windows_1252(data: bytes, error: UnicodeDecodeError) -> str:
    foreign = (_UTF8_CHARACTER, _HIGH_RUN, _SIGN_IN_WORD)
    looks_western = not (_marked(data) or any(sign.search(data) for sign in foreign))
    if error.encoding == "utf-8" and looks_western:
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    line = data.count(b"\n", 0, error.start) + 1
    raise InputError(f"line {line} is not valid {error.encoding.upper()}; save the file as UTF-8")
