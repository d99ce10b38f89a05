"""The numbers that some words may mean, however they are written: "42k", "42.000", "四万二千"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from claimledger.extract.grammar.literals import narrow
from claimledger.extract.grammar.numerals import IN_WORDS, number_in_words

_SCALES = {
    word: 10**power
    for power, listed in {
        2: "hundred",
        3: "k grand thousand tsd tausend mil mille mila",
        5: "lakh lakhs",
        6: "m mm mn mil mill million millions mio millionen millón millones milioni",
        7: "crore crores",
        9: "b bn billion mrd milliarde milliarden",
    }.items()
    for word in listed.split()
}
_SCALE = rf"(?:[ -]?(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-zà-ÿ]))?"
_FIGURE = re.compile(
    r"(?<![0-9a-z])(?<![0-9][.,:/-])(?P<figure>[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?"
    rf"|[0-9]++(?:[.,][0-9]++)*+){_SCALE}(?![:/-]?[0-9])",
    re.IGNORECASE,
)
_SPELT = re.compile(rf"\b(?P<figure>{IN_WORDS}|half a|a(?= grand)){_SCALE}\b", re.IGNORECASE)
_HAN_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True)) | {
    "零": 0,
    "两": 2,
    "兩": 2,
}
_HAN_TENS = {"十": 10, "百": 100, "千": 1000, "천": 1000}
_HAN_MYRIADS = dict.fromkeys("万萬만", 10**4) | dict.fromkeys("億亿억", 10**8)
_HAN_SIGNS = "".join([*_HAN_DIGITS, *_HAN_TENS, *_HAN_MYRIADS])
_HAN_PART = re.compile(rf"[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?|[{_HAN_SIGNS}]")
_HAN = re.compile(rf"(?:{_HAN_PART.pattern})++")
_LONGEST = 40


class Numeral(NamedTuple):
    """A number's place in a text, and its `meanings`: two for the likes of "1.200"."""

    start: int
    end: int
    meanings: frozenset[Fraction]


def numerals(written: str) -> Iterator[Numeral]:
    text = narrow(written)
    in_han = [it for it in _HAN.finditer(text) if not it[0].isascii() and len(it[0]) < _LONGEST]
    yield from (Numeral(*it.span(), frozenset([_han(it[0])])) for it in in_han)
    for found in _FIGURE.finditer(text):
        is_part = any(it.start() <= found.start() < it.end() for it in in_han)
        if not is_part and len(found[0]) < _LONGEST:
            sign = -1 if re.search(r"(?:^|\s)[-−][$£€]?\Z", text[: found.start()]) else 1
            yield _scaled(found, [sign * figure for figure in _figures(found["figure"])])
    for found in _SPELT.finditer(text):
        short = {"a": Fraction(1), "half a": Fraction(1, 2)}.get(found["figure"].lower())
        if (figure := short or number_in_words(found["figure"])) is not None:
            yield _scaled(found, [figure])


def _scaled(found: re.Match[str], figures: list[Fraction]) -> Numeral:
    scale = (found["scale"] or "").lower()
    # A thousand in Spanish, and a million in English.
    scales = (10**3, 10**6) if scale == "mil" else (_SCALES.get(scale, 1),)
    return Numeral(*found.span(), frozenset(it * each for it in figures for each in scales))


def _figures(written: str) -> Iterator[Fraction]:
    """The figure's value with a decimal point, and with a decimal comma, where each is possible."""
    bare = re.sub("[ '’]", "", written)
    for point, comma in (".,", ",."):
        if re.fullmatch(
            rf"(?:\d+|[1-9]\d{{0,2}}(?:\{comma}\d\d\d?)*\{comma}\d{{3}})(?:\{point}\d+)?", bare
        ):
            yield Fraction(bare.replace(comma, "").replace(point, "."))


def _han(written: str) -> Fraction:
    total, group, figure = Fraction(), Fraction(), Fraction()
    for part in _HAN_PART.findall(written):
        if part in _HAN_MYRIADS:
            total += (group + figure or 1) * _HAN_MYRIADS[part]
            group = figure = Fraction()
        elif part in _HAN_TENS:
            group, figure = group + (figure or 1) * _HAN_TENS[part], Fraction()
        elif part in _HAN_DIGITS:
            figure = figure * 10 + _HAN_DIGITS[part]
        else:
            figure = Fraction(part.replace(",", ""))
    return total + group + figure
