"""Lengths of time and times of day: "thirty (30) days" and "5:00 p.m."."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from claimledger.extract.grammar.numerals import IN_WORDS, any_of, number_in_words
from claimledger.extract.regexes import Hinted, regex

_ORDER = "second minute hour day week month year".split()
_UNIT = "|".join(_ORDER)
_FIGURE = r"(?:[1-9][0-9]{0,2},[0-9]{3}|[0-9]{1,4}(?:\.[0-9]{1,2})?)"
_COUNT = rf"(?:{_FIGURE}|{IN_WORDS})"
# These change nothing of the length.
_PLAIN = "calendar|consecutive|full|whole|additional|further|successive|more|clear"
_DURATION = Hinted(
    rf"""(?<![\w$£€.,/:])(?:(?P<count>{_COUNT})(?:[\s-]*\(\s?(?P<again>{_COUNT})\s?\))?
        |\((?P<alone>{_FIGURE})\))
    [\s-]{{0,3}}(?:(?:{_PLAIN})[\s-]+){{0,2}}(?:(?P<business>business|working)[\s-]+)?
    (?P<unit>{_UNIT})(?:s\b['’]?|['’]s\b|\(s\)|\b)""",
    re.VERBOSE | re.IGNORECASE,
    hints=_ORDER,
)
_AGE_OR_BOUND_AFTER = regex(
    r"[\s-]olds?\b|\sof\sage\b|\s(?:ago|young(?:er)?|older)\b|\+"
    r"|\sor\s(?:more|less|fewer|longer|so)\b|\sand\sa\shalf\b",
    re.IGNORECASE,
)
# An age, or the first end of a range: "30-60 days", "between two and three years".
_AGE_OR_RANGE_BEFORE = regex(
    rf"""(?:\baged?(?:\sof)?:?\s|\bhalf\s
    |(?<![\w.,/-])(?:[0-9]{{1,3}}|{IN_WORDS})(?:\s\([0-9]{{1,3}}\))?(?:\s?[-–]\s?|\s(?:to|or)\s)
    |\bbetween\s{_COUNT}(?:\s\([0-9]{{1,3}}\))?\sand\s)\Z""",
    re.VERBOSE | re.IGNORECASE,
)
# Between the halves of "two years and six months", or the ends of "30 days to 60 days".
_JOINT = regex(r"\s?(?P<range>[-–]|to\s|or\s)\s?|,?\s(?:and\s)?")
_CHANGE = regex(r"\b(?:[a-z]+ed|cut|rose|fell|went)\s(?:\w+\s){0,3}from\s\Z")
_REACH = 48

_ZONES = (
    "UTC GMT BST IST WET CET CEST EET EEST MSK JST KST HKT SGT AEST AEDT NZST NZDT "
    "ET EST EDT CT CST CDT MT MST MDT PT PST PDT"
).split()
_AMERICAN_ZONES = {"eastern": "E", "central": "C", "mountain": "M", "pacific": "P"}
_AMERICAN_ZONES |= {"new york": "E", "new york city": "E", "chicago": "C", "california": "P"}
_CLOCK = regex(
    rf"""(?<![\w$£€.,/:+])(?:
        (?:12(?::00)?\s)?(?P<named>(?i:noon|midday|midnight))\b
        |(?P<hour>[0-9]{{1,2}})(?:(?P<mark>[:.])(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?)?
        (?:\so'clock)?(?:\s?(?P<half>[apAP])(?:\.\s?[mM]\b\.?|[mM]\b))?(?![\w%]|[:.,/][0-9]))
    (?:,?\s(?P<bracket>\()?(?:
        (?P<zone>(?:{any_of(_ZONES)})\b(?:[+-][0-9]{{1,2}}(?::[0-9]{{2}})?)?)
        |(?:U\.?S\.?\s)?(?P<american>(?i:{any_of(_AMERICAN_ZONES)}))
            (?:\s(?P<season>(?i:standard|daylight))(?i:\ssavings?)?)?(?i:\stime)\b
        |(?P<place>(?:[A-Z][a-z]*\s?){{1,3}}+)(?<=\s)time\b|(?P<long>(?:[A-Z][a-z]+\s){{1,3}}Time)\b
        |local\stime\b)(?(bracket)\)))?""",
    re.VERBOSE,
)
_CLOCK_FIGURE = regex(r"[0-9](?i:[:.][0-9]|\s?[ap]\.?\s?m|\so'c)")
_CLOCK_WORD = Hinted("noon|midday|midnight", re.IGNORECASE, hints=["noon", "mid"])
_BEFORE_A_CLOCK = regex(r"(?:\b(?:at|by|until|till|before|after|is|was)|:)\s\Z", re.IGNORECASE)
_CLOCK_JOINT = regex(r"\s?[-–]\s?")


class TimeValue(NamedTuple):
    """A duration's or clock time's place in a text, and its `text` as a claim will have it."""

    start: int
    end: int
    text: str


def durations(text: str) -> Iterator[TimeValue]:
    """Each length of time in `text`, written like "1 year" or "5 business days".

    An age, a range, a length in two units, and words and figures that disagree give none.
    """
    found = list(_DURATION.finditer(text))
    for index, each in enumerate(found):
        start, end = each.span()
        if (
            _AGE_OR_BOUND_AFTER.match(text, end)
            or _AGE_OR_RANGE_BEFORE.search(text, max(0, start - _REACH), start)
            or (index and _are_joined(found[index - 1], each))
            or (index + 1 < len(found) and _are_joined(each, found[index + 1]))
        ):
            continue
        counts = {_count(it) for it in each.group("count", "again", "alone") if it}
        count, unit = counts.pop(), each["unit"].lower()
        if count is None or counts or (count * 100) % 1 or _is_year_or_ordinal(each, count):
            continue
        unit = f"business {unit}" if each["business"] else unit
        yield TimeValue(start, end, f"{float(count):.10g} {unit}{'s' * (count != 1)}")


def _count(written: str) -> Fraction | None:
    return Fraction(written.replace(",", "")) if written[0].isdigit() else number_in_words(written)


def _is_year_or_ordinal(found: re.Match[str], count: Fraction) -> bool:
    """Whether the match is like "the 2024 calendar year" or "the twenty-second"."""
    is_singular = found[0].lower().endswith(found["unit"].lower())
    return is_singular and (1900 <= count <= 2100 or found["unit"].lower() == "second")


def _are_joined(first: re.Match[str], second: re.Match[str]) -> bool:
    text = first.string
    joint = _JOINT.fullmatch(text, first.end(), second.start())
    if joint is None:
        return False
    if joint["range"]:
        return not _CHANGE.search(text, max(0, first.start() - _REACH), first.start())
    return _ORDER.index(first["unit"].lower()) > _ORDER.index(second["unit"].lower())


def clock_times(text: str) -> Iterator[TimeValue]:
    """Each time of day in `text`, on the 24-hour clock and with any zone: "17:00", "14:30 CET".

    The ends of a range such as "9:00-17:00" give none.
    """
    if not (_CLOCK_FIGURE.search(text) or _CLOCK_WORD.search(text)):
        return
    found = list(_CLOCK.finditer(text))
    for index, each in enumerate(found):
        is_ranged = any(
            _CLOCK_JOINT.fullmatch(text, found[low].end(), found[low + 1].start())
            for low in (index - 1, index)
            if 0 <= low < len(found) - 1
        )
        if not is_ranged and (clock := _clock(each)):
            yield TimeValue(*each.span(), f"{clock} {_zone(each)}".rstrip())


def _clock(found: re.Match[str]) -> str | None:
    if found["named"]:
        return "00:00" if found["named"].lower() == "midnight" else "12:00"
    hour, start = int(found["hour"]), found.start()
    if found["half"]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (found["half"] in "pP")
    elif hour > 23 or not found["minute"]:
        return None
    elif not _zone(found):
        # "3:16" may be a verse or a ratio, and "14.30" a price.
        is_cued = _BEFORE_A_CLOCK.search(found.string, max(0, start - _REACH), start)
        if found["mark"] == "." or not (len(found["hour"]) == 2 or is_cued):
            return None
    seconds = f":{found['second']}" if found["second"] not in (None, "00") else ""
    return f"{hour:02}:{found['minute'] or '00'}{seconds}"


def _zone(found: re.Match[str]) -> str:
    if found["american"]:
        return f"{_AMERICAN_ZONES[found['american'].lower()]}{(found['season'] or '')[:1].upper()}T"
    if found["place"]:
        return f"{found['place']}time"
    return found["zone"] or found["long"] or ""
