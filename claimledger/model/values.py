"""Typed values, which compare by meaning and keep their spelling.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import get_args

import msgspec

from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown
from claimledger.model.formats import FIRST, LATEST, rule_for
from claimledger.model.names import NAME_LIMIT, check_entity, is_name, mark_of, name_key
from claimledger.model.quantities import Quantity, Tolerance, read_money, read_number
from claimledger.model.time import may_be_time, parse_time
from claimledger.results import Entity, ValueType

ValueLike = str | Entity | bool | int | float | Decimal | date | datetime
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)

_Key = tuple[str, ...]

_EXAMPLES = {
    "entity": "one short line of text",
    "number": "1200, 3.5 or 12 kg",
    "money": "$5m or EUR 1,200.50",
    "boolean": "true or false",
}


class Value(msgspec.Struct, frozen=True, gc=False):
    """A claim's value: its type, its spelling and its meaning.

    `key` is what the value means, and `broader` has the keys of vaguer values that include it.
    Compatible values have one `family`. `tolerance` and `exclusive` (the numbers of the exclusive
    sets that it is in) come from the predicate, as defined when the value is read.
    """

    type: ValueType
    text: str
    key: _Key
    family: _Key
    broader: tuple[_Key, ...] = ()
    id: str | None = None
    quantity: Quantity | None = None
    tolerance: Tolerance | None = None
    exclusive: frozenset[int] = frozenset()

    def includes(self, other: "Value") -> bool:
        """Whether `other` is this value, a more exact form of it, or within its tolerance.

        1984 includes itself and 1984-03-02.
        """
        if self.tolerance and self.quantity and other.quantity:
            return self.tolerance.allows(self.quantity, other.quantity)
        return self.key == other.key or self.key in other.broader

    def is_compatible(self, other: "Value") -> bool:
        return self.includes(other) or other.includes(self)


def read_value(given: object, zone: tzinfo, expected: ValueType | None = None) -> Value:
    """Type a caller's value: as `expected` if the predicate has a type, else by its form."""
    if type(given) is str and len(given) <= NAME_LIMIT:
        return _read_short(given, zone, expected)
    return _read(given, zone, expected)


def _read(given: object, zone: tzinfo, expected: ValueType | None) -> Value:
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


_read_short = lru_cache(maxsize=16_384)(_read)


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
    for read in _FORMS.values():
        if value := read(bare):
            return value
    if not bare.isdigit() and may_be_time(bare):  # 0042 is a code, not a year
        with suppress(InputError):
            return typed_value("date", parse_time(bare, zone).text)
    # With all four arguments, as filing the claim will give them, so that the cache has it then.
    return typed_value("entity", bare, None, LATEST)


@lru_cache(maxsize=16_384)
def typed_value(
    value_type: ValueType, text: str, identifier: str | None = None, version: int = FIRST
) -> Value:
    """Parse a text as a value of the given type. Raises `InputError` if it is not one."""
    return rule_for(RULES, version)(value_type, text, identifier, version)


def _typed_1(value_type: ValueType, text: str, identifier: str | None, version: int) -> Value:
    if value_type == "text":
        return Value("text", text, ("text", text), ("text", text))
    if value_type == "date":
        return _date(text)
    if value_type == "entity":
        if is_name(text, version):
            return _entity(Entity(text, identifier), version)
    elif value := _FORMS[value_type](text):
        return value
    raise InputError(f"value {shown(text)} is no {value_type}; write {_EXAMPLES[value_type]}")


# By the version of the format that brought each in.
RULES = {1: _typed_1}


def _entity(entity: Entity, version: int) -> Value:
    name, mark = name_key(entity.name, version), mark_of(entity, version)
    broader: list[_Key] = [("entity", name, "", "")] if any(mark) else []
    if mark.id:
        broader += [("entity", name, "", sex) for sex in mark.sex or "fm"]
    key = ("entity", name, mark.id, "" if mark.id else mark.sex)
    return Value("entity", entity.name, key, ("entity", name), tuple(broader), entity.id)


def _date(text: str) -> Value:
    # A year has a number's key, because a bare 1984 does not say which of the two it is.
    year = ("number", str(int(text[:4])), "")
    keys = [year, *(("date", text[:width]) for width in (7, 10) if width <= len(text))]
    if parse_time(text, UTC).precision == "instant":
        keys.append(("date", text))
    return Value("date", text, keys[-1], year, tuple(keys[:-1]))


def _measured(value_type: ValueType, text: str, quantity: Quantity | None) -> Value | None:
    if quantity is None:
        return None
    key = (value_type, quantity.digits, quantity.unit)
    return Value(value_type, text, key, key, quantity=quantity)


def _boolean(text: str) -> Value | None:
    key = ("boolean", text.lower())
    return Value("boolean", text, key, key) if text.lower() in ("true", "false") else None


_FORMS: dict[ValueType, Callable[[str], Value | None]] = {
    "boolean": _boolean,
    "number": lambda text: _measured("number", text, read_number(text)),
    "money": lambda text: _measured("money", text, read_money(text)),
}
