"""Typed values, which compare by meaning and keep their spelling."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from decimal import Context, Decimal
from functools import lru_cache
from typing import get_args

import msgspec

from claimledger.algebra.checks import check_text, shown
from claimledger.algebra.names import check_entity, is_name, mark_of, name_key
from claimledger.algebra.time import parse_time
from claimledger.errors import InputError
from claimledger.results import Entity, ValueType

ValueLike = str | Entity | bool | int | float | Decimal | date | datetime
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)

_Key = tuple[str, ...]

_SYMBOLS = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "₹": "INR", "¥": "¥"}
_CURRENCIES = (
    "AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NGN NOK NZD PLN RUB "
    "SAR SEK SGD THB TRY TWD USD ZAR"
).split()
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_UNITS = "% mm cm m km mg g kg t ml l s ms min h W kW MW kWh MWh kB MB GB TB".split()

# No leading zeros: 007 and 02134 are codes, not numbers.
_AMOUNT = r"(?P<amount>-?(?:0|[1-9]\d{0,2}(?:,\d{3}){1,12}|[1-9]\d{0,39})(?:\.\d{1,40})?)"
_SCALE = rf"(?: ?(?P<scale>(?i:{'|'.join(_SCALES)})))?"
_CURRENCY = rf"(?P<currency>{'|'.join(map(re.escape, [*_SYMBOLS, *_CURRENCIES]))})"
_NUMBER = re.compile(rf"{_AMOUNT}(?: ?(?P<unit>{'|'.join(_UNITS)}))?", re.ASCII)
_MONEY_FORMS = [
    re.compile(f"{_CURRENCY} ?{_AMOUNT}{_SCALE}", re.ASCII),
    re.compile(f"{_AMOUNT}{_SCALE} ?{_CURRENCY}", re.ASCII),
]
# The thread's own context would round long amounts, and a host program can change it.
_EXACT = Context(prec=100)

_EXAMPLES = {
    "entity": "one short line of text",
    "number": "1200, 3.5 or 12 kg",
    "money": "$5m or EUR 1,200.50",
    "boolean": "true or false",
}


class Value(msgspec.Struct, frozen=True):
    """`key` is what the value means. `broader` has the keys of the vaguer values that include it,
    vaguest first.
    """

    type: ValueType
    text: str
    key: _Key
    broader: tuple[_Key, ...] = ()
    id: str | None = None

    @property
    def family(self) -> _Key:
        """The broadest key. Compatible values share it."""
        return self.broader[0] if self.broader else self.key

    def includes(self, other: "Value") -> bool:
        """1984 includes itself and 1984-03-02."""
        return self.key == other.key or self.key in other.broader

    def is_compatible(self, other: "Value") -> bool:
        return self.includes(other) or other.includes(self)


def read_value(given: object, zone: tzinfo, expected: ValueType | None = None) -> Value:
    """Type a caller's value: as `expected` if the predicate has a type, else by its form."""
    if isinstance(given, Entity):
        entity = check_entity(given, "value")
        if expected not in (None, "entity"):
            raise InputError(f"value {shown(entity.name)} is an entity; give a {expected}")
        return typed_value("entity", entity.name, entity.id)
    if expected == "date" or (expected is None and isinstance(given, date)):
        moment = given if isinstance(given, date) else _spelling(given)
        return typed_value("date", parse_time(moment, zone, "value").text)
    text = _spelling(given)
    if expected == "text":
        return typed_value("text", text)
    if expected is not None:
        return typed_value(expected, text.strip())
    return _by_form(text, zone)


def _spelling(given: object) -> str:
    if isinstance(given, bool):
        return str(given).lower()
    if isinstance(given, date):
        return given.isoformat()
    if isinstance(given, int | float | Decimal):
        number = Decimal(str(given) if isinstance(given, float) else given)
        if not number.is_finite() or abs(number.adjusted()) >= 40:
            raise InputError(f"value {number:.3g} is out of range; give it as text")
        return format(number, "f")
    return check_text(given, "value")


def _by_form(text: str, zone: tzinfo) -> Value:
    bare = text.strip()
    if not is_name(bare):
        return typed_value("text", text)
    for value_type, read in _FORMS.items():
        if read(bare):
            return typed_value(value_type, bare)
    if not bare.isdigit():  # 0042 is a code, not a year
        with suppress(InputError):
            return typed_value("date", parse_time(bare, zone).text)
    return typed_value("entity", bare)


@lru_cache(maxsize=16_384)
def typed_value(value_type: ValueType, text: str, identifier: str | None = None) -> Value:
    if value_type == "text":
        return Value("text", text, ("text", text))
    if value_type == "date":
        return _date(text)
    if value_type == "entity":
        if is_name(text):
            return _entity(Entity(text, identifier))
    elif key := _FORMS[value_type](text):
        return Value(value_type, text, key)
    raise InputError(f"value {shown(text)} is no {value_type}; write {_EXAMPLES[value_type]}")


def _entity(entity: Entity) -> Value:
    name, mark = name_key(entity.name), mark_of(entity)
    broader: list[_Key] = [("entity", name, "", "")] if any(mark) else []
    if mark.id:
        broader += [("entity", name, "", sex) for sex in mark.sex or "fm"]
    key = ("entity", name, mark.id, "" if mark.id else mark.sex)
    return Value("entity", entity.name, key, tuple(broader), entity.id)


def _date(text: str) -> Value:
    # A year has a number's key, because a bare 1984 does not say which of the two it is.
    year = ("number", str(int(text[:4])), "")
    keys = [year, *(("date", text[:width]) for width in (7, 10) if width <= len(text))]
    if parse_time(text, UTC).precision == "instant":
        keys.append(("date", text))
    return Value("date", text, keys[-1], tuple(keys[:-1]))


def _amount(digits: str, exponent: int = 0) -> str:
    amount = Decimal(digits.replace(",", "")).scaleb(exponent, _EXACT)
    return format(amount.normalize(_EXACT), "f") if amount else "0"


def _number_key(text: str) -> _Key | None:
    found = _NUMBER.fullmatch(text)
    return ("number", _amount(found["amount"]), found["unit"] or "") if found else None


def _money_key(text: str) -> _Key | None:
    for form in _MONEY_FORMS:
        if found := form.fullmatch(text):
            amount = _amount(found["amount"], _SCALES.get((found["scale"] or "").lower(), 0))
            return ("money", amount, _SYMBOLS.get(found["currency"], found["currency"]))
    return None


def _boolean_key(text: str) -> _Key | None:
    return ("boolean", text.lower()) if text.lower() in ("true", "false") else None


_FORMS: dict[ValueType, Callable[[str], _Key | None]] = {
    "boolean": _boolean_key,
    "number": _number_key,
    "money": _money_key,
}
