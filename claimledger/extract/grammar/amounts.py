"""Amounts in prose: money, percentages and quantities.

A claim would state a bound or an estimate as exact, so those are marked. A range is left out.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from claimledger.extract.grammar.numerals import (
    BELOW_A_HUNDRED,
    IN_WORDS,
    SCALES,
    TENS,
    any_of,
    number_in_words,
)
from claimledger.extract.regexes import regex
from claimledger.model.quantities import CURRENCIES, read_money, read_number

AmountKind = Literal["money", "percent", "quantity"]

_SIGNS = {sign: sign for sign in "$ US$ C$ A$ HK$ S$ £ € ₹ ¥".split()}
_SIGNS |= {code: f"{code} " for code in CURRENCIES} | {"RMB": "CNY ", "U.S.$": "US$", "USD$": "US$"}
_SIGNS |= {"U.S. $": "US$", "US $": "US$", "USD $": "US$", "Cdn$": "C$", "CDN$": "C$"}
_SIGNS |= {"CA$": "C$", "AU$": "A$", "NZ$": "NZD ", "R$": "BRL ", "NT$": "TWD ", "₩": "KRW "}
_SIGNS |= {f"{code}{gap}$": f"{code} " for code in CURRENCIES if code != "USD" for gap in ("", " ")}
_SIGNS |= {"Canadian $": "C$", "Cdn. $": "C$", "Cdn.$": "C$", "Can$": "C$", "Australian $": "A$"}
_SIGNS |= {"HK $": "HK$", "NZ $": "NZD ", "AU $": "A$", "MX$": "MXN "}
# Bare "pounds" may be a weight, and bare "francs" or "kroner" belong to several countries.
_NAMES = {"dollar": "USD", "US dollar": "USD", "U.S. dollar": "USD", "euro": "EUR", "yen": "JPY"}
_NAMES |= {"Canadian dollar": "CAD", "Australian dollar": "AUD", "Hong Kong dollar": "HKD"}
_NAMES |= {"Singapore dollar": "SGD", "New Zealand dollar": "NZD", "Swiss franc": "CHF"}
_NAMES |= {"pounds sterling": "GBP", "British pound": "GBP", "yuan": "CNY", "Euro": "EUR"}
CURRENCY_NAMES = _NAMES | {f"{name}s": code for name, code in _NAMES.items()}
CURRENCY_NAMES |= {"€": "EUR", "£": "GBP", "$": "USD"} | {code: code for code in CURRENCIES}
_RESPELT_SCALES = {"mm": "m", "mln": "m", "mil": "m", "mio": "m", "bln": "bn", "trn": "tn"}
# Durations are left to the date reader, and "m", "t" and "in" have commoner meanings.
_UNITS = (
    "metres meters cm km kilometres kilometers inches ft feet miles kg kilograms mg grams tonnes "
    "lb lbs litres liters ml kW MW GW kWh MWh GWh kB MB GB TB bp bps"
).split()
_SPELT = BELOW_A_HUNDRED | {"one hundred": 100}
_SCALE_WORD = "|".join(SCALES)
_AMOUNT = regex(
    rf"""(?<![\w$£€₹¥₩])(?P<minus>(?<![^\s(])[-−])?
    (?:(?P<sign>{any_of(_SIGNS)})\s?(?P<late_minus>[-−])?)?
    (?P<figure>[0-9]{{1,3}}(?:(?(sign)\s|[\xa0\u202f])[0-9]{{3}}(?![0-9])){{1,6}}(?:[.,][0-9]+)?
        |[0-9]++(?:[.,'’][0-9]++)*+
        |(?=[efnostEFNOST])(?i:{any_of(_SPELT)})\b)
    (?:(?:\s|-(?=[a-z]{{7}}))?(?P<scale>(?i:{_SCALE_WORD}|mm|mln|mil|mio|bln|trn|[mbt]n|[kmb]))\b)?
    (?:\s?(?:(?P<percent>%|(?i:per\s?cent|pct)\b)
        |(?P<after>{any_of(CURRENCY_NAMES)})(?!\w|(?<=[$£€A-Z])\s?[0-9])
        |(?P<unit>{any_of(_UNITS)})\b))?""",
    re.VERBOSE,
)
_INEXACT_BEFORE = regex(
    r"""(?:\b(?:about|around|approx(?:imately|\.)?|roughly|nearly|almost|circa|ca?\.|some|over
        |under|above|below|than|(?:at\s(?:least|most))|up\sto|close\sto|(?:excess|upwards|north
        |short|shy|region|order|minimum|maximum)\sof|exceed(?:s|ed|ing)?|estimated(?:\sat)?
        |as\s(?:much|many|high|low|little|few)\sas|maybe|perhaps|between)(?:\san?)?\s{1,3}
        |[~≈<>≤≥±]=?\s?|\+/-\s?)\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_INEXACT_AFTER = regex(
    r"""\+|-?ish\b|-(?:plus|odd)\b|\s?(?:±|\+/-)|,?\s(?:or\s(?:more|less|fewer|so|thereabouts
        |higher|lower|greater|above|below|over|under)|and\s(?:above|upwards)|give\sor\stake
        |at\s(?:least|most))\b""",
    re.VERBOSE,
)
# What would make the figure a part of a longer one: ".5%", "1/2%", "two hundred and five".
_PART_BEFORE = regex(
    rf"(?:(?<![^\W\d])\.|\d[/:]|\b(?:hundred|{_SCALE_WORD}|point|{'|'.join(TENS)})(?:\sand)?[\s-])\Z"
)
_PART_AFTER = regex(
    rf"\w|/\d|\s?[½¼¾]|\s(?i:(?:hundred|{_SCALE_WORD}|lakh|crore|cr|grand|bil|bill|mill)s?\b|\d/\d)"
    r"|\s(?:[A-Z][a-z]+\s){1,2}(?:dollar|peso|franc|pound)s\b|\sand\s\w{1,12}\scents\b"
)
_DURATION = regex(r"[\s-](?:year|month|week|day|hour|minute|second)s?\b")
_LINK = regex(r"\s?(?P<dash>[-–—/])\s?|\s(?P<word>to|or|and)\s")
_CHANGE = regex(
    r"\b(?:from|by|up|down|rose|risen|grew|grown|fell|fallen|(?:in|de)creased|climbed|jumped"
    r"|dropped|declined|slipped)\s\Z",
    re.IGNORECASE,
)
_SPREAD = regex(r"\b(?:rang\w{1,3}|var(?:y|ies|ied|ying)|anywhere)\sfrom\s\Z", re.IGNORECASE)
_YEAR = regex(r"(?:19|20)\d\d")
_THOUSANDS = regex(r",\d{3}")
_CONTINENTAL = regex(r"\d{1,3}(?:\.\d{3})+,\d{1,2}|\d{1,3}(?:\.\d{3}){2,}|\d+,\d{1,2}")
_INDIAN = regex(r"\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?")
_POINT_OR_THOUSANDS = regex(r"[1-9]\d{0,2}\.\d{3}")
_REACH = 32
# A contract gives an amount twice: "Ten and 50/100 Dollars ($10.50)", "six (6%) percent".
_NAMED_UNIT = (
    r"(?:(?:[a-z.]+\s+){0,2}?(?:dollars?|euros?|pounds?(?:\s+sterling)?|yen|francs?)"
    r"|per\s?cent(?:um)?|cents?)\b"
)
_SPELT_OUT = rf"""(?P<words>{IN_WORDS})(?:\s+and\s+(?P<hundredths>[0-9]{{1,2}}|no|xx)/100(?:ths)?)?
    (?:[\s-]+(?P<unit>{_NAMED_UNIT}))?
    (?:\s+and\s+(?:(?P<cents>{IN_WORDS}|no)\s+cents?|(?:00|no|xx)/100))?"""
_WORDS_FIRST = regex(
    rf"{_SPELT_OUT}\s*\(\s?(?P<figure>[^()]{{0,8}}?[0-9][^()]{{0,24}}?)\s?\)"
    rf"(?(unit)|(?:\s+(?P<late_unit>(?=dollar|per|euro|pound){_NAMED_UNIT}))?)",
    re.VERBOSE | re.IGNORECASE,
)
_WORDS_AFTER = regex(rf"\s*\(\s?{_SPELT_OUT}(?:\s+only)?\s?\)", re.VERBOSE | re.IGNORECASE)
_MIXED_PERCENT = regex(r"(?:([0-9]{1,3})[\s-])?([0-9]/[1-9][0-9]?)\s?%")


class Amount(NamedTuple):
    """An amount's place in a text, its kind, and its `text` as a claim's value will have it."""

    start: int
    end: int
    kind: AmountKind
    text: str
    is_rough: bool = False


def amounts(text: str) -> Iterator[Amount]:
    """Each amount in `text`, in order. One `is_rough` after "about", "up to" or the like."""
    found = list(_AMOUNT.finditer(text))
    ranged = {end for pair in pairwise(found) if _is_range(*pair) for end in pair}
    restated = list(_restated(text, found)) if "(" in text else []
    kept = [amount for _, amount in restated if amount]
    for each in found:
        kind = _kind(each)
        if not kind or each in ranged or any(each.start() in span for span, _ in restated):
            continue
        if _is_whole(text, *each.span()) and (value := _value(each, kind)):
            kept.append(Amount(*each.span(), kind, value, _is_rough(text, each.start())))
    yield from sorted(kept)


def _restated(text: str, found: list[re.Match[str]]) -> Iterator[tuple[range, Amount | None]]:
    """The span of each amount that is given in both words and figures, and the amount.

    That is None if the two disagree, or it is part of a longer one.
    """
    pairs = [(it.start(), it, _bracketed(it)) for it in _WORDS_FIRST.finditer(text)]
    pairs += [
        (figure.start(), it, figure[0])
        for figure in found
        if (it := _WORDS_AFTER.match(text, figure.end()))
    ]
    for start, spelt, written in pairs:
        figure = _AMOUNT.fullmatch(written)
        kind = _kind(figure) if figure else None
        # "Two ($5 each)" and "one (40%)" count something else.
        is_unit_spelt = spelt["unit"] or spelt.groupdict().get("late_unit")
        if not (figure and kind and (value := _value(figure, kind))):
            continue
        quantity = read_money(value) or read_number(value)
        agrees = quantity and Fraction(quantity.amount) == _spelt_value(spelt)
        if agrees and _is_whole(text, start, spelt.end()):
            value = _in_named_currency(value, spelt["unit"] or "")
            yield (
                range(start, spelt.end()),
                Amount(start, spelt.end(), kind, value, _is_rough(text, start)),
            )
        elif agrees or is_unit_spelt or " " in spelt["words"]:
            yield range(start, spelt.end()), None


def _bracketed(found: re.Match[str]) -> str:
    """The figure of "six (6) percent" or "one-half percent (1/2%)" as a plain amount."""
    figure, unit = found["figure"], (found["unit"] or found["late_unit"] or "").lower()
    if figure[0].isdigit() and figure[-1].isdigit():
        figure += "%" if unit.startswith("per") else f" {unit}" if unit in CURRENCY_NAMES else ""
    if mixed := _MIXED_PERCENT.fullmatch(figure):
        return f"{float(int(mixed[1] or 0) + Fraction(mixed[2])):g}%"
    return re.sub(r"(?<![0-9])\.(?=[0-9])", "0.", figure)


def _spelt_value(spelt: re.Match[str]) -> Fraction | None:
    whole = number_in_words(spelt["words"])
    if whole is None:
        return None
    if (spelt["unit"] or "").lower().startswith("cent"):
        return whole / 100
    hundredths = spelt["hundredths"] or ""
    cents = int(hundredths) if hundredths.isdigit() else number_in_words(spelt["cents"] or "")
    return whole + Fraction(cents or 0) / 100


def _in_named_currency(value: str, unit: str) -> str:
    """A sum in "$" with the currency that its words name: "Ten Canadian Dollars ($10)"."""
    code = next(
        (code for name, code in CURRENCY_NAMES.items() if name.lower() == unit.lower()), "USD"
    )
    return value if code == "USD" or value[0] != "$" else f"{code} {value[1:]}"


def _kind(found: re.Match[str]) -> AmountKind | None:
    """The kind of an amount. None for a bare number, which may as well be a day, year or code."""
    if found["sign"] or found["after"]:
        return "money"
    if found["percent"]:
        return "percent"
    is_count = found["scale"] or _THOUSANDS.search(found["figure"])
    if found["unit"] or (is_count and not _DURATION.match(found.string, found.end())):
        return "quantity"
    return None


def _follows(pattern: re.Pattern[str], found: re.Match[str]) -> bool:
    return bool(pattern.search(found.string, max(0, found.start() - _REACH), found.start()))


def _is_rough(text: str, start: int) -> bool:
    return bool(_INEXACT_BEFORE.search(text, max(0, start - _REACH), start))


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether an amount is no part of a longer one, and has no "or more" or the like after it."""
    return not (
        _PART_BEFORE.search(text, max(0, start - _REACH), start)
        or _INEXACT_AFTER.match(text, end)
        or _PART_AFTER.match(text, end)
    )


def _is_range(low: re.Match[str], high: re.Match[str]) -> bool:
    """Whether two neighbouring figures are the ends of a range, or may be halves of one figure."""
    if low.end() + 1 == high.start() and low.string[low.end()].isspace():
        # "5 000 euros" may be one figure or two.
        return not _kind(low) and len(low["figure"]) <= 3 and high["figure"][:3].isdigit()
    link = _LINK.fullmatch(low.string, low.end(), high.start())
    if link is None or (not _kind(low) and _YEAR.fullmatch(low["figure"])):
        return False
    if low["percent"] and _kind(high) != "percent":
        return link[0] in "-–"
    if high["percent"] and _kind(low) not in ("percent", None):
        return False
    if _kind(low) and not _kind(high):  # "$50-70", but "$5m to 30 June"
        return link[0] in "-–" or (link["word"] in ("to", "or") and not low["scale"])
    # In "$5 to $7 million" the first figure borrows the scale of the second.
    borrows = bool(high["scale"]) and not low["scale"] and "," not in low["figure"]
    if link["word"] == "and":
        return borrows or _follows(_INEXACT_BEFORE, low)
    is_change = link["word"] == "to" and _follows(_CHANGE, low) and not _follows(_SPREAD, low)
    return borrows or not is_change


def _value(found: re.Match[str], kind: AmountKind) -> str | None:
    """The amount as text for a claim's value, such as "EUR 5m". None if ambiguous or malformed."""
    figure, scale = _figure(found["figure"]), (found["scale"] or "").lower()
    minus = "-" if found["minus"] or found["late_minus"] else ""
    if kind == "money":
        scale = _RESPELT_SCALES.get(scale, scale)
    if len(scale) > 2:
        scale = f" {scale}"
    elif kind == "quantity" and scale:
        # "5m" may be metres.
        scale = {"k": " thousand", "mn": " million", "bn": " billion"}.get(scale, "?")
    if kind != "money":
        unit = "%" if found["percent"] else f" {found['unit']}" if found["unit"] else ""
        value = f"{minus}{figure}{scale}{unit}"
        return value if read_number(value) else None
    sign = _SIGNS.get(found["sign"], "")
    if found["after"] and (not sign or (sign in "$¥" and CURRENCY_NAMES[found["after"]] != "USD")):
        sign = f"{CURRENCY_NAMES[found['after']]} "
    if not scale and sign not in "US$£" and _POINT_OR_THOUSANDS.fullmatch(figure):
        return None
    value = f"{minus}{sign}{figure}{scale}"
    return value if read_money(value) and not (found["percent"] or found["unit"]) else None


def _figure(written: str) -> str:
    if written[0].isalpha():
        return str(_SPELT.get(written.lower(), written))
    figure = re.sub(r"[\s'’](?=\d{3}(?!\d))", "", written)
    if _CONTINENTAL.fullmatch(figure):
        return figure.replace(".", "").replace(",", ".")
    return figure.replace(",", "") if _INDIAN.fullmatch(figure) else figure
