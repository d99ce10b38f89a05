"""Named days. Those whose date depends on the country, such as Mother's Day, are left out.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from collections.abc import Callable
from datetime import date, timedelta

from claimledger.english.dates.spans import months, weekday_in

_Rule = Callable[[int], date]


def _fixed(month: int, day: int) -> _Rule:
    return lambda year: date(year, month, day)


def _floating(month: int, weekday: int, place: int, later: int = 0) -> _Rule:
    return lambda year: weekday_in(months(year, month, 1), weekday, place) + timedelta(later)


def _easter(later: int) -> _Rule:
    """The rule for the day that is `later` days after Easter.

    Western Easter is the Sunday after the church's first full moon of spring.
    """

    def rule(year: int) -> date:
        century, golden = year // 100, year % 19
        moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
        moon -= moon == 29 or (moon == 28 and golden > 10)
        full = date(year, 3, 21) + timedelta(moon)
        return full + timedelta(7 - full.isoweekday() % 7 + later)

    return rule


# Where the United States and another country share a name, the date is that of the United States.
_RULES = {
    "new year's day|new year's": _fixed(1, 1),
    "martin luther king day|mlk day": _floating(1, 0, 3),
    "groundhog day": _fixed(2, 2),
    "valentine's day|st valentine's day": _fixed(2, 14),
    "presidents day|president's day": _floating(2, 0, 3),
    "international women's day": _fixed(3, 8),
    "st patrick's day|saint patrick's day": _fixed(3, 17),
    "april fool's day": _fixed(4, 1),
    "shrove tuesday|mardi gras": _easter(-47),
    "ash wednesday": _easter(-46),
    "palm sunday": _easter(-7),
    "maundy thursday": _easter(-3),
    "good friday": _easter(-2),
    "easter|easter day|easter sunday": _easter(0),
    "easter monday": _easter(1),
    "pentecost|whit sunday": _easter(49),
    "earth day": _fixed(4, 22),
    "st george's day": _fixed(4, 23),
    "anzac day": _fixed(4, 25),
    "may day|international worker's day": _fixed(5, 1),
    "memorial day": _floating(5, 0, -1),
    "juneteenth": _fixed(6, 19),
    "canada day": _fixed(7, 1),
    "independence day": _fixed(7, 4),
    "bastille day": _fixed(7, 14),
    "labor day": _floating(9, 0, 1),
    "columbus day": _floating(10, 0, 2),
    "halloween": _fixed(10, 31),
    "all saint's day": _fixed(11, 1),
    "veteran's day|armistice day|remembrance day": _fixed(11, 11),
    "thanksgiving|thanksgiving day": _floating(11, 3, 4),
    "black friday": _floating(11, 3, 4, later=1),
    "cyber monday": _floating(11, 3, 4, later=4),
    "christmas eve": _fixed(12, 24),
    "christmas|christmas day|xmas": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new year's eve": _fixed(12, 31),
}
HOLIDAYS = {
    spelling.replace("st ", saint, spelling.startswith("st ")): rule
    for names, rule in _RULES.items()
    for name in names.split("|")
    for spelling in (name, name.replace("'s", "s"), name.replace("'s", "s'"))
    for saint in ("st ", "st. ")
    if spelling != "new years"
}
