"""Finds the words of a quote that a normalised value stands for: "42k" for £42,000.

Amounts, dates, durations, times and contact details are read, and have to agree. For what cannot be
read, such as "veggie" or "来週の金曜日", the caller has to name the words, and is trusted unless
they are plainly something else.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from difflib import SequenceMatcher
from fractions import Fraction
from typing import NamedTuple

from claimledger.english.dates import periods
from claimledger.errors import InputError
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.durations import clock_times, durations
from claimledger.extract.grammar.literals import contact_literals, narrow
from claimledger.extract.languages import languages_in
from claimledger.extract.proposals.numbers import numerals
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import WORD_EDGE, mentions
from claimledger.model.quantities import CURRENCIES
from claimledger.model.sources import Source
from claimledger.model.time import local_date, parse_time
from claimledger.model.values import Value, read_value, typed_value

# What each sign or word may mean. "%" is no currency, and a number has none.
_UNITS = {
    "GBP": "£|pounds?|quid|sterling|pfund|libras?|ポンド|英镑",
    "EUR": "€|euros?|ユーロ|欧元",
    "USD CAD AUD NZD SGD HKD MXN": r"\$|dollars?|bucks|dólares|ドル|美元",
    "JPY CNY ¥": "¥|￥",
    "JPY ¥": "円|yen",
    "CNY ¥": "元|块|yuan",
    "INR": "₹|rupees?",
    "%": "%|per ?cent|prozent|por ciento|パーセント",
    **{code: code for code in CURRENCIES},
}
_BEFORE = {units: re.compile(rf"(?<![a-z])(?:{it}) ?\Z", re.I) for units, it in _UNITS.items()}
_AFTER = {units: re.compile(rf" ?(?:{it})(?![a-z])", re.I) for units, it in _UNITS.items()}
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[年년] ?(?:(\d\d?) ?[月월] ?(?:(\d\d?) ?[日일号])?)?")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(\d{4})(?!\d)")
_NEXT_WEEKDAY = re.compile(r"next (?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\Z", re.IGNORECASE)
_COUNTS = re.compile(r"\b(?:dozen|couple|pair|half|no|none|nothing|single|twins?|both)\b", re.I)
_CONTACTS = re.compile(r"(?P<email>\S+@\S+\.\w+)|(?P<code>(?:[A-Z]{2}|\+|\()?\d[\d ()./-]{6,}\w*)")
# A national number is its international form's last digits.
_PHONE_DIGITS = 9
_LIKENESS = 0.6


class _Reading(NamedTuple):
    """Some words that read as a value of the right type, and whether they mean this one."""

    span: Span
    agrees: bool


def value_words(
    value: Value, quote: str, words: object, source: Source, zone: tzinfo
) -> str | None:
    """The words of the quote that stand for the value, or None if it has the value itself.

    `words` are those that the caller named, if any. Raises `InputError` if they are not in the
    quote, or if nothing in it can mean the value.
    """
    if words is None and mentions(quote, value, zone):
        return None
    if value.type == "text":  # under a predicate of text, "£42,000" is still a sum
        value = read_value(value.text, zone)
    said = source.time
    today = local_date(said.earliest, zone) if said and not said.is_window else None
    readings = list(_readings(value, quote, today, zone))
    if words is None:
        for (start, end), agrees in readings:
            if agrees:
                return quote[start:end]
        raise InputError(
            f"the quote does not contain the value {shown(value.text)}; quote words that do, "
            "or name as words those that stand for it"
        )
    spelling = r"\s+".join(map(re.escape, check_text(words, "words").split()))
    found = re.search(WORD_EDGE + spelling + WORD_EDGE, quote)
    if not found:
        raise InputError(f"the words {shown(words)} are not in the quote; copy whole words exactly")
    # They are read in their place, so that "42" cannot leave its "k" or its "$" behind.
    there = [
        it.agrees for it in readings if it.span[0] < found.end() and found.start() < it.span[1]
    ]
    is_foreign = bool(languages_in(quote))
    if any(there) or (mentions(found[0], value, zone) and (not there or value.quantity is None)):
        return found[0]
    if there or not _may_mean(value, found[0], is_foreign):
        raise InputError(
            f"the words {shown(found[0])} do not mean {shown(value.text)}; "
            "give the value that they do"
        )
    return found[0]


def _readings(value: Value, quote: str, today: date | None, zone: tzinfo) -> Iterator[_Reading]:
    text = narrow(quote)
    if value.type == "date":
        yield from _dates(value, text, today, zone)
    elif value.type in ("duration", "time"):
        for start, end, written in (durations if value.type == "duration" else clock_times)(text):
            yield _Reading((start, end), value.includes(typed_value(value.type, written)))
    elif value.quantity:
        yield from _amounts(value, text)
    elif _CONTACTS.fullmatch(value.text):
        for start, end, kind, written in contact_literals(quote):
            own, other = (_squeezed(it) for it in (value.text, written))
            if kind == "phone":
                own, other = own[-_PHONE_DIGITS:], other[-_PHONE_DIGITS:]
            is_same = written.lower() == value.text.lower() if kind == "email" else own == other
            yield _Reading((start, end), is_same)
    elif found := re.search(WORD_EDGE + re.escape(narrow(value.text)) + WORD_EDGE, text, re.I):
        yield _Reading(found.span(), True)


def _amounts(value: Value, text: str) -> Iterator[_Reading]:
    assert value.quantity is not None
    unit = value.quantity.unit
    if value.type == "number" and unit not in ("", "%"):
        # A measure, which may have been converted from a unit that we do not know.
        for start, end, _ in numerals(text):
            word = re.match(r" ?[A-Za-z]+", text[end:])
            with suppress(InputError):
                measure = typed_value("number", text[start : end + len(word[0] if word else "")])
                if measure.quantity and measure.quantity.unit:
                    yield _Reading((start, end), value.includes(measure))
        return
    for start, end, meanings in numerals(text):
        beside = [
            units.split()
            for units in _UNITS
            if _BEFORE[units].search(text[max(0, start - 12) : start])
            or _AFTER[units].match(text, end)
        ]
        is_in_unit = all(unit in units for units in beside) or (not unit and ["%"] not in beside)
        yield _Reading((start, end), is_in_unit and Fraction(value.quantity.amount) in meanings)


def _dates(value: Value, text: str, today: date | None, zone: tzinfo) -> Iterator[_Reading]:
    time = parse_time(value.text, zone)
    first, last = (local_date(it, zone) for it in (time.earliest, max(time.earliest, time.end - 1)))
    written = [(it.span(), [it.groups()]) for it in _YEAR_FIRST.finditer(text)]
    written += [
        (it.span(), [it.group(4, 3, 1), it.group(4, 1, 3)]) for it in _YEAR_LAST.finditer(text)
    ]
    for span, orders in written:
        days = ("-".join(part.zfill(2) for part in parts if part) for parts in orders)
        yield _Reading(span, any(day.startswith(value.text[:10]) for day in days))
    for period in periods(text, today):
        (start, end), begins, ends = period.span, period.start, period.end
        if not (begins and ends) or any(a < end and start < b for (a, b), _ in written):
            continue
        # The value may be vaguer than the words, and more exact only if they are vague themselves.
        agrees = first <= begins and ends - timedelta(1) <= last
        weekday = _NEXT_WEEKDAY.search(text[start:end])
        if period.vague and period.extent and not weekday:
            agrees |= period.extent[0] <= first and last < period.extent[1]
        if weekday and today:  # people differ on which one it is
            agrees |= (
                first == last
                and first.weekday() == begins.weekday()
                and 0 < (first - today).days < 14
            )
        yield _Reading(period.span, agrees)


def _may_mean(value: Value, words: str, is_foreign: bool) -> bool:
    """Whether words that could not be read may still stand for the value."""
    text = narrow(words)
    has_number = any(numerals(text))
    if value.type == "date":
        is_same_year = all(year == value.text[:4] for year in re.findall(r"\d{4}", text))
        return is_same_year and (is_foreign or any(periods(text, None)))
    if value.type in ("number", "money"):
        return is_foreign or has_number or bool(_COUNTS.search(text))
    if value.type in ("duration", "time"):
        return is_foreign or has_number or not text.istitle()
    if contact := _CONTACTS.fullmatch(value.text):
        if contact["email"]:
            return _squeezed(re.sub(r"\b(?:at|dot)\b", "", text)) == _squeezed(value.text)
        return not any(map(str.isdigit, text)) and (is_foreign or has_number)
    is_number = any(it.end - it.start >= len(text.strip("$£€¥%")) for it in numerals(text))
    if is_number and value.type != "boolean" and not any(numerals(value.text)):
        return False
    if value.type == "boolean" or is_foreign:
        return True
    own, other = (set(re.findall(r"\d+", it)) for it in (value.text, text))
    if own and other and not (own <= other or other <= own):
        return False
    is_name = value.text[:1].isupper() and (text[:1].isupper() or " " not in text)
    return not is_name or _are_alike(value.text, text)


def _are_alike(name: str, other: str) -> bool:
    """Whether two names share a word, are spelt much alike, or one is short for the other."""
    short, long = sorted((_squeezed(name), _squeezed(other)), key=len)
    words = [set(re.findall(r"\w{3,}", it.casefold())) for it in (name, other)]
    initials = {"".join(re.findall(r"\b[A-Z]", it)).casefold() for it in (name, other)}
    letters = iter(long)
    is_short = short[:1] == long[:1] and all(letter in letters for letter in short)
    is_initials = any(len(it) > 1 and short.startswith(it) for it in initials)
    is_near = short[:3] == long[:3] or SequenceMatcher(None, short, long).ratio() >= _LIKENESS
    return bool(words[0] & words[1]) or is_short or is_initials or is_near


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
