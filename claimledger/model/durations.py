"""Reads lengths of time, such as "thirty (30) days", "1 year and 6 months" or "P2W".

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from collections.abc import Iterable
from decimal import Decimal

from claimledger import lazy
from claimledger.model.quantities import EXACT, SECONDS, Quantity, read_number

# A month has no fixed length, and a business day depends on a calendar, so neither is converted.
MONTHS = "months"
BUSINESS_DAYS = "business days"

_DAY = 86_400
# For each base unit: the spellings of a unit, in the singular, and how many of the base it is.
_LENGTHS = {
    SECONDS: {
        "second, sec": 1,
        "minute, min": 60,
        "hour, hr, h": 3600,
        "day, d, calendar day": _DAY,
        "week, wk, calendar week": 7 * _DAY,
        "fortnight": 14 * _DAY,
    },
    MONTHS: {
        "month, mo, mth, calendar month": 1,
        "quarter, calendar quarter": 3,
        "year, yr, y, calendar year": 12,
        "decade": 120,
    },
    BUSINESS_DAYS: {"business day, working day, work day, workday": 1},
    "business hours": {"business hour, working hour": 1},
    "banking days": {"banking day": 1},
    "trading days": {"trading day": 1},
}
_UNITS = {
    spelling: Quantity(Decimal(size), base)
    for base, units in _LENGTHS.items()
    for spellings, size in units.items()
    for spelling in spellings.split(", ")
}

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_BELOW_HUNDRED = {word: number for number, word in enumerate(_BELOW_TWENTY)} | {
    f"{tens} {ones}".removesuffix(" zero"): 10 * place + number
    for place, tens in enumerate(_TENS, 2)
    for number, ones in enumerate(_BELOW_TWENTY[:10])
}
_ARTICLES = {"a": Decimal(1), "an": Decimal(1), "half a": Decimal(".5"), "half an": Decimal(".5")}

_LONGEST = 120
_JOINING_HYPHEN = lazy.pattern(r"(?<=[a-z\d)])-(?=[a-z])")
# One count and its unit, with whatever joins it to the next.
_PART = lazy.pattern(
    rf"(?P<count>.+?)(?:(?<=[\d)]) ?| )(?P<unit>{'|'.join(sorted(_UNITS, key=len, reverse=True))})"
    r"(?:(?<=[a-z]{2})s|\(s\))?(?![a-z])['’.]?(?:,? and |,? )?",
    re.ASCII,
)
_COUNT_TWICE = lazy.pattern(r"(.+?) ?\((.+)\)")
_HUNDREDS = lazy.pattern(r"(\w+) hundred(?: (?:and )?(.+))?")
_ISO_COUNT = r"(\d{1,9}(?:\.\d{1,9})?)"
_ISO = lazy.pattern(
    "p(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?=.)(?:#h)?(?:#m)?(?:#s)?)?".replace("#", _ISO_COUNT),
    re.ASCII,
)
_ISO_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")


def read_duration(text: str) -> tuple[Quantity, ...]:
    """The whole text as a length of time: an amount of each base unit that it uses, sorted by unit.

    It is empty if the text is no duration. Most give one amount, but "1 month and 15 days" two.
    """
    if len(text) > _LONGEST:
        return ()
    if (measure := read_number(text)) and measure.unit == SECONDS:
        return (measure,) if measure.amount >= 0 else ()
    words = _JOINING_HYPHEN.sub(" ", " ".join(text.lower().split()))
    if iso := _ISO.fullmatch(words):
        counts = zip(iso.groups(), _ISO_UNITS, strict=True)
        return _totals((Decimal(count), unit) for count, unit in counts if count)
    parts, end = [], 0
    while end < len(words):
        part = _PART.match(words, end)
        if part is None or (count := _count(part["count"])) is None:
            return ()
        parts.append((count, part["unit"]))
        end = part.end()
    return _totals(parts)


def _totals(parts: Iterable[tuple[Decimal, str]]) -> tuple[Quantity, ...]:
    totals: dict[str, Decimal] = {}
    for count, unit in parts:
        size, base = _UNITS[unit]
        totals[base] = EXACT.fma(count, size, totals.get(base, 0))
    amounts = [Quantity(totals[base], base) for base in sorted(totals)]
    return tuple([each for each in amounts if each.amount] or amounts[-1:])


def _count(text: str) -> Decimal | None:
    """The number in "30", "thirty" or "thirty (30)". None if its words and figures differ."""
    if twice := _COUNT_TWICE.fullmatch(text):
        first, second = map(_number, twice.groups())
        return first if first == second else None
    return _ARTICLES.get(text) or _number(text)


def _number(text: str) -> Decimal | None:
    if figure := read_number(text):
        return figure.amount if figure.amount >= 0 and not figure.unit else None
    if text in _BELOW_HUNDRED:
        return Decimal(_BELOW_HUNDRED[text])
    if found := _HUNDREDS.fullmatch(text):
        hundreds = 1 if found[1] == "a" else _BELOW_HUNDRED.get(found[1])
        rest = _BELOW_HUNDRED.get(found[2] or "zero")
        if hundreds and rest is not None:
            return Decimal(100 * hundreds + rest)
    return None
