"""What a workbook's number format adds to a cell's meaning: a currency, a unit or a precision.

Digits are never rounded, since the cell holds them all and only hides some.
"""

import re
from datetime import date
from decimal import Decimal
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

from claimledger.extract.tables.rows import Exact, Priced, typed
from claimledger.model.quantities import CURRENCIES, read_money

_TOKEN = re.compile(
    r"""(?P<code>General|[Ee][+-]|[0#?.,%;@ymdhsYMDHS])
      | "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<sign>[^\]-]*)-?(?P<locale>[^\]]*)\]
      | \[[^\]]*\] | [_*]. | (?P<bare>.)""",
    re.VERBOSE,
)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
# openpyxl spells Excel's built-in accounting format without its semicolons.
_ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
_BROKEN_ACCOUNTING = _ACCOUNTING.replace(";", "")
_DIGITS = ("0", "#", "?", "General")
_SIGNS = {
    "US$": "USD", "R$": "BRL", "NT$": "TWD", "NZ$": "NZD", "CA$": "CAD", "AU$": "AUD",
    "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "₽": "RUB", "₩": "KRW", "₪": "ILS", "₺": "TRY",
    "฿": "THB", "₦": "NGN", "Rp": "IDR", "SFr.": "CHF", "￥": "¥",
}  # fmt: skip
# A sign that several countries use, with Windows's number for a locale or with its country.
_LOCAL_SIGNS = {
    (sign, locale): currency
    for sign, currency, locales in [
        ("$", "ARS", "2C0A AR"),
        ("$", "AUD", "C09 AU"),
        ("$", "CAD", "1009 C0C CA"),
        ("$", "CLP", "340A CL"),
        ("$", "COP", "240A CO"),
        ("$", "HKD", "3C09 C04 HK"),
        ("$", "MXN", "80A MX"),
        ("$", "NZD", "1409 481 NZ"),
        ("$", "SGD", "4809 1004 SG"),
        ("¥", "CNY", "804 CN"),
        ("kr", "DKK", "406 DK"),
        ("kr", "NOK", "414 814 NO"),
        ("kr", "SEK", "41D SE"),
        ("R", "ZAR", "1C09 436 ZA"),
        ("Fr", "CHF", "807 100C 810 CH"),
    ]
    for locale in locales.split()
}
_SCALE = re.compile(r"(?<![A-Za-z])(?:k|m[mn]?|bn?|tn?|thousands?|[mb]illions?)(?![A-Za-z])", re.I)


class _Token(NamedTuple):
    """A piece of a format: a code such as `0` or `%`, or else text that is shown as it is."""

    text: str
    is_code: bool


def as_shown(value: object, number_format: str) -> str:
    """The text of a workbook's cell: "£1200" for 1200 in pounds, "1984-03" for a month."""
    if isinstance(value, date):
        codes = {it.text.lower() for it in _sections(number_format)[0] if it.is_code}
        is_vague = codes & {"y", "m"} and not codes & {"d", "h", "s"}
        return Exact(value.isoformat()[: 7 if "m" in codes else 4]) if is_vague else typed(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or number_format == "General":
        return typed(value)
    sections = _sections(_ACCOUNTING if number_format == _BROKEN_ACCOUNTING else number_format)
    if conditions := _CONDITION.findall(number_format):
        holds = [_COMPARISONS[sign](value, float(limit)) for sign, limit in conditions]
        sections = [sections[min([*holds, True].index(True), len(sections) - 1)]]
    # The sections are for a positive number, a negative one and zero.
    own = dict(enumerate(sections)).get(0 if value > 0 else 1 if value < 0 else 2, sections[0])
    word = "".join(it.text for it in own).strip()
    if (
        not _places(own)
        and word[:1].isalpha()
        and not any(it.is_code and it.text == "@" for it in own)
    ):
        return word
    return _number(value, sections[0])


def _sections(number_format: str) -> list[list[_Token]]:
    sections: list[list[_Token]] = [[]]
    for found in _TOKEN.finditer(number_format):
        if found["code"] == ";":
            sections.append([])
        elif found["sign"]:
            sections[-1].append(_Token(_currency(found["sign"], found["locale"]), False))
        elif text := found["code"] or found["quoted"] or found["escaped"] or found["bare"]:
            sections[-1].append(_Token(text, bool(found["code"])))
    return sections


def _currency(sign: str, locale: str) -> str:
    where = locale.rpartition("-")[2].upper().lstrip("0")
    sign = _SIGNS.get(sign, sign)
    return _LOCAL_SIGNS.get((sign.rstrip("."), where), sign)


def _places(tokens: list[_Token]) -> list[int]:
    return [index for index, it in enumerate(tokens) if it.is_code and it.text in _DIGITS]


def _number(value: float, tokens: list[_Token]) -> str:
    places = _places(tokens)
    if not places:
        return typed(value)
    if code := _code(value, tokens, places):
        return code
    # Only a bare % multiplies. One that is quoted or escaped is a mere sign.
    amount = Decimal(typed(value)).scaleb(2 * tokens.count(_Token("%", True)))
    before, after = _words(tokens[: places[0]]), _words(tokens[places[-1] + 1 :])
    if any(
        tokens[it + 1 : it + 2] == [_Token(",", True)] and it + 2 not in places for it in places
    ):
        after = _SCALE.sub("", after).strip()  # it shows thousands, but the cell holds the whole
    if before == "%":
        before, after = "", "%"
    before, after = _SIGNS.get(before, before), _SIGNS.get(after, after)
    is_scale = before and _SCALE.fullmatch(after)
    digits = typed(float(abs(amount))) if isinstance(value, float) else typed(abs(amount))
    shown = f"{before}{' ' * before[-1:].isalpha()}{digits}"
    shown += after if after in ("", "%") or is_scale else f" {after}"
    shown = "-" * (amount < 0) + shown
    if not read_money(shown):
        return Exact(shown)
    priced = Priced(shown)
    priced.amount = typed(value)
    return priced


def _words(tokens: list[_Token]) -> str:
    """The text beside a number, less the brackets and signs that only say that it is negative."""
    return "".join(it.text for it in tokens if not it.is_code or it.text not in ".,").strip(
        " \u00a0()+-"
    )


def _code(value: float, tokens: list[_Token], places: list[int]) -> str | None:
    """A whole number that is shown as a code, such as 00042 or 012-34-5678, or else None."""
    codes = {it.text for it in tokens if it.is_code}
    text = "".join(it.text for it in tokens if not it.is_code).strip()
    is_amount = text in (*"$£€¥₹%", *CURRENCIES) or "/" in text
    is_split = bool(text) and places[-1] - places[0] >= len(places)
    if not isinstance(value, int) or value < 0 or is_amount or not codes <= {"0", "#"}:
        return None
    if len(places) < 2 or not (is_split or codes == {"0"}):
        return None
    digits = list(str(value))
    shown = [it.text for it in tokens]
    for place in reversed(places):
        shown[place] = digits.pop() if digits else shown[place].strip("#")
    shown[places[0]] = "".join(digits) + shown[places[0]]
    return Exact("".join(shown).strip())
