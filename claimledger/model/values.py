"""Typed values, which compare by meaning and keep their spelling.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import get_args

import msgspec

from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown
from claimledger.model.clocks import read_clock
from claimledger.model.durations import read_duration
from claimledger.model.formats import FIRST, LATEST, rule_for
from claimledger.model.names import NAME_LIMIT, check_entity, is_name, mark_of, name_key
from claimledger.model.quantities import EXACT, SECONDS, Quantity, read_money, read_number
from claimledger.model.time import may_be_time, parse_time
from claimledger.model.tolerances import CALENDAR_DAY, CLOCK, INSTANT, Tolerance
from claimledger.results import Entity, ValueType

ValueLike = str | Entity | bool | int | float | Decimal | date | datetime | time | timedelta
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)
# The types that the second format added. No value has one by its form alone, so that a caller's
# untyped "2 weeks" or "14:30" gives the claim that it always gave.
TEMPORAL_TYPES: tuple[ValueType, ...] = ("duration", "time")

_Key = tuple[str, ...]

_EXAMPLES = {
    "entity": "one short line of text",
    "number": "1200, 3.5 or 12 kg",
    "money": "$5m or EUR 1,200.50",
    "boolean": "true or false",
    "duration": "30 days, 1 year, 5 business days or P2W",
    "time": "14:30, 2:30 pm or 17:00 CET",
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
        if self.key == other.key or self.key in other.broader:
            return True
        if self.tolerance and self.quantity and other.quantity:
            return self.tolerance.allows(self.quantity, other.quantity)
        return False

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
        return typed_value("entity", entity.name, entity.id, LATEST)
    if expected == "date" or (expected is None and isinstance(given, date)):
        moment = given if isinstance(given, date) else _spelling(given)
        return typed_value("date", parse_time(moment, zone, "value").text)
    if expected == "duration" and isinstance(given, timedelta):
        seconds = Decimal(str(given.total_seconds())).normalize()
        given = f"{seconds:f} seconds" if given % timedelta(days=1) else f"{given.days} days"
    elif expected == "time" and isinstance(given, time):
        given = given.isoformat()
    text = _spelling(given)
    if expected == "text":
        return typed_value("text", text)
    if expected is not None:
        return typed_value(expected, text.strip(), None, LATEST)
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
    elif value := _READERS[value_type](text):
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


def _duration(text: str) -> Value | None:
    lengths = read_duration(text)
    if not lengths:
        return None
    # A fixed length has a number's key, because an untyped "30 days" is a number of seconds.
    is_fixed = [length.unit for length in lengths] == [SECONDS]
    amounts = (part for length in lengths for part in (length.digits, length.unit))
    key = ("number" if is_fixed else "duration", *amounts)
    return Value("duration", text, key, key, quantity=lengths[0] if len(lengths) == 1 else None)


def _time(text: str) -> Value | None:
    clock = read_clock(text)
    if clock is None:
        return None
    family = ("time", str(clock.seconds))
    quantity = Quantity(Decimal(clock.seconds), f"{CLOCK} {clock.zone}".strip())
    if clock.zone:
        return Value("time", text, (*family, clock.zone), family, (family,), quantity=quantity)
    return Value("time", text, family, family, quantity=quantity)


# The types that a value can have by its form alone, beside a date.
_FORMS: dict[ValueType, Callable[[str], Value | None]] = {
    "boolean": _boolean,
    "number": lambda text: _measured("number", text, read_number(text)),
    "money": lambda text: _measured("money", text, read_money(text)),
}
_READERS = _FORMS | {"duration": _duration, "time": _time}


def as_temporal(value: Value) -> Value:
    """A name or text such as "2 weeks" or "14:30", with the meaning of that duration or time.

    It keeps its type and spelling. Any other value is returned as it is.
    """
    if value.type not in ("entity", "text") or value.id:
        return value
    meant = _duration(value.text) or _time(value.text)
    return msgspec.structs.replace(meant, type=value.type) if meant else value


def with_moment(value: Value) -> Value:
    """A day or an instant with its place in time as its `quantity`, for a tolerance to measure."""
    time = parse_time(value.text, UTC)
    if time.is_window:
        return value
    unit = INSTANT if time.precision == "instant" else CALENDAR_DAY
    seconds = Decimal(time.earliest).scaleb(-6, EXACT)
    return msgspec.structs.replace(value, quantity=Quantity(seconds, unit))


def can_be_read_as(value: Value, value_type: ValueType | None) -> bool:
    """Whether a stored value will be compared rightly with new values of this type."""
    if value_type in TEMPORAL_TYPES and not value.id:
        return _READERS[value_type](value.text) is not None
    return value.type == value_type
