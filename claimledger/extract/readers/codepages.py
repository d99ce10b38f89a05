"""Which older encoding some bytes are in, when only one of them gives text in any language.

Any bytes are valid in most of these, so a best guess is often wrong and never looks it. Here an
encoding has to be evident, and the caller is asked about the rest.
"""

import re
from collections import Counter
from typing import NamedTuple

_SAMPLE = 200_000
_UTF8_CHARACTER = re.compile(b"[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}")
_HIGH_WORD = re.compile(b"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")
# What other code pages look like when they are read as Windows-1252.
_NOT_WESTERN = re.compile(
    r"""
      [^\0-\x7f\xa0«»“”„‘’…–—•·]{4}                 # accents come in ones and twos
    | [£¥¯³¹¼-¾±¶®©¦¨¸¤¬÷×ˆ˜†‡‰ƒ] [a-zà-ÿ]          # a sign for a letter: Wa³êsa
    | [a-z] [£¥¿¡±¶ˆ˜‰ƒ¨¸¤¬÷]  |  [a-z]{2} [º”„‚•‘] [a-z]  |  \b [A-Z] [”„‚] [a-z]
    | [a-z] [À-ÖØ-ÞŽŠŒŸ]  |  [a-z] ‚  |  \bº[a-z]    # a capital for a small letter: cafŽ
    | [a-z] [§Õ] [a-zŽ]  |  \b [a-z] ” [a-z]  |  [a-z] ÿ [:;!?]
    | ì [a-z]  |  ù [a-z]  |  õ (?!e)  |  ã (?![oes]|\b)  |  [ao] è \b  |  \b è [aeiou]
    | [^\W\dbdfglmorsq] û  |  [iy] æ | (?<!P) a æ  |  œ [^iu]  |  \b [pP] ø [ei]
    | [aeo] è (?![tm]e)  |  \b Œ [^iu]
    | [ijz] ê  |  (?<![hçlm]) ã \b  |  [a-z]{2} i—n \b  |  [a-z] ‡
    """,
    re.VERBOSE,
)
# The accents of one word belong to one language.
_ALPHABETS = [
    frozenset(letters)
    for letters in "àâæçéèêëîïôœùûüÿ äöüßéå áéíóúñü áâãàçéêíóôõúü æøåé àèéìòùíóúçïü".split()
]
_ICELANDIC = frozenset("áðéíóúýþæö")
_ACCENTED = re.compile("[ß-öø-ÿœšž]")


class _Script(NamedTuple):
    """A language's commonest characters, and what percentage of its letters they usually are."""

    encodings: str
    common: str
    usual: int


_SCRIPTS = [
    _Script("cp1251 koi8-u cp866", "оеаинтсрвлкі", 72),
    _Script("cp1253", "αοιετνηρσςάίέό", 70),
    _Script("cp1255", "יוהלארתבמש", 70),
    _Script("cp1256", "اليمونرتبةد", 70),
    _Script("cp874", "านรอกเงม่้ัยวดี", 60),
    _Script("cp932 euc_jp", "のにはをたがでてとしれさあいうかこすっなまもらりるんーイスルント", 45),
    _Script("cp949", "이다는의에을를하고가지서한기로니습수있사자리시일정용없합은으", 40),
    _Script("gb18030", "的一是在不了有和人这中大为上个我以要他时来用们到作于出可无法文件行", 24),
    _Script("cp950", "的一是在不了有和人這中大為上個我以要他時來用們到作於出可無法文件行", 24),
]
_BESIDE_LATIN = re.compile("(?<=[a-z])[^\0-\x7f]|[^\0-\x7f](?=[a-z])")
_FEWEST_LETTERS = 20
_OFTEN_MET = ("cp1252", "cp1250", "cp1251", "cp1254", "mac-roman", "cp932", "gb18030")


def evident(data: bytes) -> str | None:
    """For bytes that are not UTF-8."""
    text = _decoded(data, "cp1252")
    if text and _is_western(text) and not _UTF8_CHARACTER.search(data):
        return "cp1252"
    sample = data[:_SAMPLE]
    if _is_mostly_utf8(sample):
        return None
    fits = [(_fit(sample, name, it), name) for it in _SCRIPTS for name in it.encodings.split()]
    (second, _), (best, encoding) = sorted(fits)[-2:]
    is_clear = best >= 80 and 10 * second <= 7 * best
    return encoding if is_clear and _decoded(data, encoding) else None


def hint(data: bytes) -> str:
    """How the first doubtful word reads in some encodings, for a person to choose."""
    word = _HIGH_WORD.search(data)
    readings: dict[str, str] = {}
    for encoding in _OFTEN_MET:
        reading = _decoded(word[0], encoding) if word else None
        if reading and reading.isprintable():
            readings.setdefault(reading, encoding)
    listed = ", ".join(f"{encoding} reads {it!r}" for it, encoding in readings.items())
    return f" ({listed})" if listed else ""


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_western(text: str) -> bool:
    words = {word for word in text.split() if not word.isascii()}
    if _NOT_WESTERN.search("\n".join(words)):
        return False
    parts = (part for word in words for part in re.split(r"\W", word.lower()))
    accents = {frozenset(_ACCENTED.findall(part)) for part in parts}
    everywhere = frozenset().union(*accents)
    # Turkish and Romanian borrow the Icelandic letters' places, and Czech that of ý.
    is_icelandic = everywhere <= _ICELANDIC and "ð" in everywhere and len(everywhere - {*"ðýþö"})
    alphabets = [_ICELANDIC] if is_icelandic else _ALPHABETS
    return all(any(each <= alphabet for alphabet in alphabets) for each in accents)


def _is_mostly_utf8(sample: bytes) -> bool:
    """UTF-8 that was cut or patched is no other encoding."""
    text = sample.decode(errors="replace")
    return 4 * text.count("\ufffd") < len(text) - len(text.encode("ascii", "ignore"))


def _fit(sample: bytes, encoding: str, script: _Script) -> int:
    """100 if the common characters are at least as frequent as usual."""
    text = sample.decode(encoding, "replace")
    counts = Counter(text)
    letters = sum(count for character, count in counts.items() if character > "\x7f")
    if letters < _FEWEST_LETTERS or counts["\ufffd"] > (len(sample) == _SAMPLE):
        return 0
    # Accents within Latin words are no other script, and ¶ is how the other Greek code page has Ά.
    if 4 * len(_BESIDE_LATIN.findall(text)) > letters or counts["¶"]:
        return 0
    common = sum(counts[character] for character in script.common)
    return min(100, 10_000 * common // (letters * script.usual))
