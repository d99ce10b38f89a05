"""Reads numbers, measures and money, such as "12 kg" or "$5m", as an amount and a unit.

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from claimledger import lazy

SECONDS = "s"

_SYMBOLS = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "₹": "INR", "¥": "¥"}
_SYMBOLS |= {"dollars": "USD", "euros": "EUR", "C$": "CAD", "A$": "AUD", "HK$": "HKD", "S$": "SGD"}
CURRENCIES = (
    "AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NGN NOK NZD PLN RUB "
    "SAR SEK SGD THB TRY TWD USD ZAR"
).split()
_SCALE_WORDS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALES = _SCALE_WORDS | {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9, "tn": 12}
# For each base unit: the spellings of a unit, and how many of the base it is, exactly.
_MEASURES = {
    "%": {"% percent": "1", "bp bps": "0.01"},
    "m": {
        "m metres meters": "1",
        "mm": "0.001",
        "cm": "0.01",
        "km kilometres kilometers": "1000",
        "in inches": "0.0254",
        "ft feet": "0.3048",
        "mi miles": "1609.344",
    },
    "kg": {
        "kg kilograms": "1",
        "mg": "0.000001",
        "g grams": "0.001",
        "t tonnes": "1000",
        "lb lbs": "0.45359237",
    },
    "l": {"l L litres liters": "1", "ml": "0.001"},
    "s": {"s seconds": "1", "ms": "0.001", "min minutes": "60", "h hours": "3600", "days": "86400"},
    "W": {"W": "1", "kW": "1000", "MW": "1e6", "GW": "1e9"},
    "kWh": {"kWh": "1", "MWh": "1000", "GWh": "1e6"},
    "kB": {"kB": "1", "MB": "1000", "GB": "1e6", "TB": "1e9"},
}
_UNITS = {
    spelling: (base, Decimal(factor))
    for base, units in _MEASURES.items()
    for spellings, factor in units.items()
    for spelling in spellings.split()
}

# No leading zeros: 007 and 02134 are codes, not numbers.
_AMOUNT = r"(?P<amount>-?(?:0|[1-9]\d{0,2}(?:,\d{3}){1,12}|[1-9]\d{0,39})(?:\.\d{1,40})?)"
_SCALE = rf"(?: ?(?P<scale>(?i:{'|'.join(_SCALES)})))?"
_CURRENCY = rf"(?P<currency>{'|'.join(map(re.escape, [*_SYMBOLS, *CURRENCIES]))})"
# "1990s" is a decade, so a bare "s" needs its space.
_UNIT = rf"(?: ?(?P<unit>(?!(?<=\d)s$)(?:{'|'.join(_UNITS)})))?"
_NUMBER = lazy.pattern(rf"{_AMOUNT}(?: (?P<scale>{'|'.join(_SCALE_WORDS)}))?{_UNIT}", re.ASCII)
_MONEY_FORMS = [
    lazy.pattern(f"(?P<sign>-?){_CURRENCY} ?{_AMOUNT}{_SCALE}", re.ASCII),
    lazy.pattern(f"(?P<sign>){_AMOUNT}{_SCALE} ?{_CURRENCY}", re.ASCII),
]
# The thread's own context would round long amounts, and a host program can change it.
EXACT = Context(prec=120)


class Quantity(NamedTuple):
    """An amount of a base unit or a currency. Currencies are never converted."""

    amount: Decimal
    unit: str

    @property
    def digits(self) -> str:
        """The amount as canonical text, with no exponent or trailing zeros."""
        return format(self.amount.normalize(EXACT), "f") if self.amount else "0"


def read_number(text: str) -> Quantity | None:
    """Parse the whole text as a number or measure, such as "1,200" or "12 kg", or return None."""
    found = _NUMBER.fullmatch(text)
    if found is None:
        return None
    base, factor = _UNITS.get(found["unit"], ("", Decimal(1)))
    return Quantity(EXACT.multiply(_amount(found), factor), base)


def read_money(text: str) -> Quantity | None:
    """Parse the whole text as a sum of money, such as "$5m" or "20 EUR", or return None."""
    for form in _MONEY_FORMS:
        if found := form.fullmatch(text):
            amount = _amount(found).copy_negate() if found["sign"] else _amount(found)
            return Quantity(amount, _SYMBOLS.get(found["currency"], found["currency"]))
    return None


def _amount(found: re.Match[str]) -> Decimal:
    exponent = _SCALES.get((found["scale"] or "").lower(), 0)
    return Decimal(found["amount"].replace(",", "")).scaleb(exponent, EXACT)
