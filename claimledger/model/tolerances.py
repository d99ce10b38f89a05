"""Tolerances: how far two amounts or times may differ and still agree.

This decides stored bytes: change it only as `model.formats` says.
"""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.model.checks import shown
from claimledger.model.durations import read_duration
from claimledger.model.quantities import EXACT, SECONDS, Quantity, read_money, read_number

# The units of quantities that are points in time. Each is counted in seconds, from midnight or from
# 1970. A time of day with a zone has the unit "clock ZONE".
CLOCK, CALENDAR_DAY, INSTANT = "clock", "calendar day", "instant"
_DAY = Decimal(86_400)


class Tolerance(NamedTuple):
    """How far two amounts may differ and still agree.

    A `margin` in "%" is a share of the larger amount; any other is an absolute difference. Only a
    margin in seconds applies to points in time.
    """

    margin: Quantity

    def allows(self, one: Quantity, other: Quantity) -> bool:
        gap = EXACT.subtract(one.amount, other.amount).copy_abs()
        if one.unit.startswith(CLOCK) and other.unit.startswith(CLOCK):
            zones = {one.unit, other.unit} - {CLOCK}
            # The shorter way round: 23:58 is four minutes from 00:02.
            return len(zones) < 2 and min(gap, EXACT.subtract(_DAY, gap)) <= self._limit_in(SECONDS)
        if one.unit in (CALENDAR_DAY, INSTANT):
            limit = self._limit_in(SECONDS)
        elif self.margin.unit == "%":
            larger = max(one.amount.copy_abs(), other.amount.copy_abs())
            limit = EXACT.multiply(larger, self.margin.amount).scaleb(-2, EXACT)
        else:
            limit = self._limit_in("", one.unit)
        return one.unit == other.unit and gap <= limit

    def _limit_in(self, *units: str) -> Decimal:
        return self.margin.amount if self.margin.unit in units else Decimal(0)


@lru_cache(maxsize=256)
def read_tolerance(text: str) -> Tolerance:
    margin = read_number(text) or read_money(text)
    if margin is None and len(lengths := read_duration(text)) == 1:
        [margin] = lengths
    if margin is None or margin.amount < 0:
        raise InputError(f"tolerance is {shown(text)}; write it like 0.5, 2 kg, $100, 5 min or 1%")
    return Tolerance(margin)
