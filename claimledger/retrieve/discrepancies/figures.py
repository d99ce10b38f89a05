"""Finds a sentence's numbers, amounts, durations, dates, times and ordinals, and compares two."""

import re
from collections.abc import Iterator
from fractions import Fraction
from string import ascii_lowercase, ascii_uppercase
from typing import Literal, NamedTuple

from claimledger.english.dates.mentions import mentions
from claimledger.english.dates.readings import RELATIVE, STATED, STORY, Mention
from claimledger.model.quantities import CURRENCIES
from claimledger.retrieve.discrepancies.units import COMPOUND, unit_of

Kind = Literal["number", "amount", "duration", "date", "time", "ordinal"]
Bound = Literal["", "over", "under", "about"]

# The unit of "monthly", and that of "yesterday", which means another day each time that it is said.
RATE, RELATIVE_DAY = "rate", "relative"

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_COUNTS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_RANKS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
_SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_MONEY = {"$": "USD", "£": "GBP", "€": "EUR", "₹": "INR", "¥": "JPY", "dollar": "USD"}
_MONEY |= {"us$": "USD", "euro": "EUR", "pound": "GBP", "quid": "GBP"} | {
    it.lower(): it for it in CURRENCIES
}
del _MONEY["try"]
# Currencies that share a sign or a word, so that "$100" may be "CAD 100".
_ONE_SIGN = {frozenset(("USD", it)) for it in "AUD CAD HKD MXN NZD SGD".split()}
_ONE_SIGN |= {frozenset(("JPY", "CNY"))}
_DAY = 86_400
_MONTH = 2_629_800
_SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "hr": 3600, "h": 3600}
_SECONDS |= {"day": _DAY, "night": _DAY, "week": 7 * _DAY, "wk": 7 * _DAY, "fortnight": 14 * _DAY}
_SECONDS |= {"month": _MONTH, "quarter": 3 * _MONTH, "year": 12 * _MONTH, "yr": 12 * _MONTH}
_SECONDS |= {"annum": 12 * _MONTH, "decade": 120 * _MONTH}
_RATES = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "yearly": "year"}
_RATES |= {"fortnightly": "fortnight", "monthly": "month", "quarterly": "quarter"}
_RATES |= {"annually": "year"}
_PARTS = {"half": Fraction(1, 2), "quarter": Fraction(1, 4), "three quarters": Fraction(3, 4)}
_PARTS |= {"½": Fraction(1, 2), "¼": Fraction(1, 4), "¾": Fraction(3, 4)}
_WEEKDAYS = "mon tue wed thu fri sat sun".split()
_CALENDAR = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
sunday""".split()
FIGURE_WORDS = frozenset([*_COUNTS, *_RANKS, *_RATES, *_CALENDAR])
_BOUNDS: dict[Bound, str] = {
    "under": "no more than|not more than|less than|fewer than|at most|up to|under|below",
    "over": "no less than|no fewer than|more than|greater than|at least|in excess of|over|above",
    "about": "about|around|approximately|approx\\.?|roughly|nearly|almost|circa|some|~",
}
_DATE_BOUNDS: dict[str, Bound] = {"before": "under", "after": "over", "since": "over"}
# Two units of one thing seldom divide evenly: 30 days are a month, and 5 miles are 8 km.
_CONVERSION_PERCENT = 4
_ROUGH_PERCENT = 12
# A unit is written beside one that it has at most so many of.
_MOST_PARTS = 1000

_WORDED = (
    rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?\b|(?:{'|'.join(_SMALL)})\b"
    r"|an?(?= (?:dozen|hundred|thousand|million|billion)\b)"
)
_PART = r"(?:(?:an? )?(?:half|quarter)|three[- ]quarters)(?: of)? an?\b|an? half(?=[- ]hour)|[½¼¾]"
_AND_PART = re.compile(r"[- ]and[- ](?:a[- ](?:half|quarter)|three[- ]quarters)\b| ?[½¼¾]")
_CODES = "|".join(it for it in _MONEY if it.upper() in CURRENCIES)
_PERIOD = "hour|day|night|week|fortnight|month|quarter|year|annum"
_BOUND = "|".join(f"(?P<{name}>{listed})" for name, listed in _BOUNDS.items())
_CLOCK = re.compile(
    r"(?=[\dnm])(?<![\w:.,$£€])"
    r"(?:(?P<hour>[012]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?P<hour24>[012]?\d):(?P<minute24>[0-5]\d)(?![\d:])|(?P<word>noon|midday|midnight)\b)",
    re.I | re.A,
)
_FIGURE = re.compile(
    rf"(?<!\w)(?=\S)(?:(?P<rank>\d{{1,9}}(?=st|nd|rd|th)|{'|'.join(_RANKS)})(?:st|nd|rd|th)?\b"
    r"|(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b"
    r"|(?P<times>once(?= (?:an?|per|every|daily|weekly)\b)|twice)\b"
    rf"|an? (?P<whole>{_PERIOD})(?= and (?:a half|a quarter|\w+ (?:minute|day|month)))"
    rf"|(?:(?<=within )|(?<=for )|(?<=after )|(?<=takes ))an? (?P<single>{_PERIOD})\b"
    rf"|(?:(?:an?|per|every|each) (?P<period>{_PERIOD})|(?P<rate>{'|'.join(_RATES)}))\b"
    rf"|(?:(?:{_BOUND}) ?)?(?P<currency>us\$ ?|[$£€₹¥] ?|(?:{_CODES}) ?)?"
    r"(?:(?<![a-z]-)(?<!\d\.)(?P<digits>(?:(?<![\w)%])-)?(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,18})"
    rf"(?:\.\d{{1,9}})?)(?!\.?\d)|(?P<worded>{_WORDED})(?: \(\d+\))?"
    rf"|(?P<part>{_PART}))(?P<more>{_AND_PART.pattern})?"
    rf"(?P<scales>(?: (?:{'|'.join(_SCALES)})\b){{0,2}}))",
    re.A,
)
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_UNIT = re.compile(rf"[ -]?(?:(working|business|calendar) )?([%$£€]|(?:{COMPOUND}|[a-z]+)\b)")


class Figure(NamedTuple):
    """A figure at `start:end` of its sentence.

    `value` is in the base unit, and `scale` is how many of that the written unit is. A date has
    `parts` instead: its year, month, day and weekday, each None if it is not given.
    """

    start: int
    end: int
    kind: Kind
    unit: str = ""
    value: Fraction = Fraction(0)
    scale: Fraction = Fraction(1)
    bound: Bound = ""
    parts: tuple[object, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.bound}{self.parts or self.value}{self.unit}"


def figures(text: str) -> list[Figure]:
    """The figures of a sentence, in order."""
    found: list[Figure] = []
    for finder in (_times, _dates, _quantities):
        for figure in list(finder(text)):
            found.append(figure)
            text = text[: figure.start] + "\0" * (figure.end - figure.start) + text[figure.end :]
    return sorted(found)


def are_comparable(one: Figure, other: Figure) -> bool:
    """Whether they have one unit, or are one sum in two currencies.

    Different sums in two currencies may be a conversion, at a rate that is not known.
    """
    if one.unit == other.unit:
        return True
    return one.kind == other.kind == "amount" and one.value == other.value != 0


def disagree(one: Figure, other: Figure) -> bool:
    """Whether two figures that `are_comparable` cannot both be right."""
    if one.unit != other.unit:
        return frozenset((one.unit, other.unit)) not in _ONE_SIGN
    if one.parts:
        pairs = zip(one.parts, other.parts, strict=True)
        differs = any(a != b for a, b in pairs if a is not None and b is not None)
        return differs and one.bound == other.bound
    if not (one.bound or other.bound) and one.scale == other.scale:
        return one.value != other.value
    low, high = sorted((one, other), key=lambda figure: figure.value)
    gap, size = 100 * (high.value - low.value), abs(high.value)
    if {one.bound, other.bound} == {"over", "under"}:
        return low.bound == "under" or not gap
    if one.bound != other.bound and (low.bound == "over" or high.bound == "under"):
        return False
    if one.bound != other.bound and "about" in (one.bound, other.bound):
        return gap > _ROUGH_PERCENT * size
    if one.scale == other.scale:
        return gap > 0
    if one.kind == "amount" or not one.unit:  # "1.2 million" is 1,213,000, rounded
        return gap > 50 * _last_digit(max(one, other, key=lambda figure: figure.scale))
    return gap > _CONVERSION_PERCENT * size


def _last_digit(figure: Figure) -> Fraction:
    """What the last digit that was written is worth."""
    step = figure.scale
    while (figure.value / step).denominator != 1:
        step /= 10
    return step if figure.scale > 1 else Fraction(0)


def _times(text: str) -> Iterator[Figure]:
    for found in _CLOCK.finditer(text):
        if found["word"]:
            hour = 0 if found["word"].lower() == "midnight" else 12
        elif found["half"]:
            hour = int(found["hour"]) % 12 + 12 * (found["half"].lower() == "p")
        else:
            hour = int(found["hour24"])
        minute = int(found["minute"] or found["minute24"] or 0)
        # "2:30" may be in the afternoon, and "02:30" is not.
        is_open = len(found["hour24"] or "") == 1
        parts = (hour % 12, minute, None if is_open else hour % 24 // 12)
        yield Figure(*found.span(), "time", "clock", parts=parts)


def _dates(text: str) -> Iterator[Figure]:
    for mention in mentions(text, None):
        said = text[mention.start : mention.end].lower()
        if _is_count(mention, said):
            continue
        if mention.reading.basis not in (RELATIVE, STORY):
            bound, parts = _DATE_BOUNDS.get(mention.preposition, ""), _parts(mention, said)
            yield Figure(mention.start, mention.end, "date", "day", bound=bound, parts=parts)
        elif not any(it.kind == "duration" and it.unit != RATE for it in _quantities(said)):
            yield Figure(mention.start, mention.end, "date", RELATIVE_DAY, parts=(said,))


def _is_count(mention: Mention, said: str) -> bool:
    """Whether four digits that could be a year are more likely a number: "cases reached 1661"."""
    is_bare = said.isdigit() and mention.preposition in ("", "of", "to", "from", "at", "with")
    return is_bare and not 1900 <= int(said) <= 2100


def _parts(mention: Mention, said: str) -> tuple[object, ...]:
    reading = mention.reading
    first, end = reading.span
    if said[:3] in _WEEKDAYS and not re.search(r"\d", said):
        return None, None, None, _WEEKDAYS.index(said[:3]), None
    year = first.year if reading.basis == STATED else None
    if reading.kind == "year":
        return year, None, None, None, None
    if reading.kind == "month":
        return year, first.month, None, None, None
    if reading.kind == "day":
        # 03/04/2025 is read both ways, so only the pair of numbers is sure.
        if re.match(r"\d\d?[/.-]\d", said) and first.day <= 12:
            return year, None, None, None, ("either", *sorted((first.month, first.day)))
        return year, first.month, first.day, first.weekday() if year else None, None
    return year, None, None, None, (year and end.year, first.month, first.day, end.month, end.day)


def _quantities(written: str) -> list[Figure]:
    # The pattern is several times slower if it must ignore case. Only ASCII keeps its length.
    cursor, text = 0, written.lower() if written.isascii() else written.translate(_LOWER)
    read: list[Figure] = []
    while found := _FIGURE.search(text, cursor):
        figure = _quantity(found, written)
        if figure is None:
            cursor = found.end()
            continue
        if _is_measure(figure) and (more := _AND_PART.match(text, figure.end)):
            value = figure.value + _part(more[0]) * figure.scale
            figure = figure._replace(end=more.end(), value=value)
        if read and _completes(figure, read[-1], text):
            first = read.pop()
            figure = first._replace(
                end=figure.end, value=first.value + figure.value, scale=figure.scale
            )
        read.append(figure)
        cursor = figure.end
    return read


def _is_measure(figure: Figure) -> bool:
    return figure.kind in ("number", "duration") and figure.unit not in ("", RATE)


def _completes(figure: Figure, first: Figure, text: str) -> bool:
    """Whether it is the smaller part of one measure, as in "1 hour 30 minutes" and "7 lb 4 oz"."""
    return (
        _is_measure(figure)
        and (figure.unit, figure.bound) == (first.unit, "")
        and figure.value < first.scale <= _MOST_PARTS * figure.scale
        and text[first.end : figure.start] in (" ", " and ")
        # "1 g and 500 mg" are more likely two doses.
        and (figure.kind == "duration" or figure.start == first.end + 1)
    )


def _part(said: str) -> Fraction:
    return max(size for name, size in _PARTS.items() if name in said.replace("-", " "))


def _quantity(found: re.Match[str], written: str) -> Figure | None:
    start, end = found.span()
    if rank := found["rank"]:
        place = int(rank) if rank.isdigit() else _RANKS.index(rank) + 1
        return Figure(start, end, "ordinal", "rank", Fraction(place))
    if day := found["weekday"]:
        parts = (None, None, None, _WEEKDAYS.index(day[:3]), None)
        return Figure(start, end, "date", "day", parts=parts)
    if times := found["times"]:
        return Figure(start, end, "number", "times", Fraction(1 + (times == "twice")))
    single = found["single"] or found["whole"]
    if period := (single or found["period"] or found["rate"] or ""):
        length = Fraction(_SECONDS[_RATES.get(period, period)])
        return Figure(start, end, "duration", "s" if single else RATE, length, length)
    if found["digits"]:
        count = Fraction(found["digits"].replace(",", ""))
    elif found["part"]:
        count = _part(found["part"])
    else:
        count = Fraction(sum(_COUNTS.get(it, 1) for it in re.split("[- ]", found["worded"])))
    if found["more"]:
        count += _part(found["more"])
    scale = Fraction(1)
    for word in found["scales"].split():
        scale *= _SCALES[word]
    bound: Bound = next((name for name in _BOUNDS if found[name]), "")
    figure = Figure(start, end, "number", "", count * scale, scale, bound)
    if currency := (found["currency"] or "").strip():
        figure = figure._replace(kind="amount", unit=_MONEY[currency])
    measured = _with_unit(figure, found.string, written)
    if found["part"] and measured is figure and not found["scales"]:
        return None  # "half a mind"
    is_code = found.string[measured.end : measured.end + 1].isalnum()
    is_pronoun = found[0] == "one" and measured is figure and _is_pronoun(found)
    return None if is_code or is_pronoun else measured


def _is_pronoun(one: re.Match[str]) -> bool:
    before, after = one.string[: one.start()], one.string[one.end() :]
    return not after[1:2].isalpha() or after.startswith(" of") or before.endswith(("no ", "the "))


def _with_unit(figure: Figure, text: str, written: str) -> Figure:
    """The figure with the unit that follows it, or the same object if none does."""
    found = _UNIT.match(text, figure.end)
    if found is None:
        return figure
    word = found[2]
    singular = word.removesuffix("s")
    kind: Kind = figure.kind
    factor: Fraction | int = 1
    if word in _SHORT_SCALES and (kind == "amount" or word in ("k", "bn")):
        unit, factor = figure.unit, _SHORT_SCALES[word]
    elif kind == "amount":
        return figure
    elif singular in _MONEY:
        kind, unit = "amount", _MONEY[singular]
    elif word in ("p", "pence", "cents"):
        kind, unit, factor = "amount", "USD" if word == "cents" else "GBP", Fraction(1, 100)
    elif singular in _SECONDS:
        kind, unit, factor = "duration", "s", _SECONDS[singular]
        if singular == "day" and found[1] and found[1] != "calendar":
            factor = _DAY * 7 // 5
    elif word == "times":
        unit = word
    elif measure := unit_of(written[slice(*found.span(2))]):
        unit, factor = measure
    elif found[0].isalpha() and len(word) > 1:  # a unit that is not known, as in "12pt"
        unit = word
    else:
        return figure
    value, scale = figure.value * factor, figure.scale * factor
    return figure._replace(end=found.end(), kind=kind, unit=unit, value=value, scale=scale)
