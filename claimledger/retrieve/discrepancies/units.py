"""The units of measure that a figure may have, each as so many of a base unit.

`model.quantities` has fewer, since its list decides stored bytes and cannot grow.
"""

from fractions import Fraction
from typing import NamedTuple

# For each base unit: the spellings of a unit, and how many of the base it is. A spelling is in the
# singular, and in lower case unless its case tells it from another unit or from a word.
_MEASURES = {
    "%": {"%, percent, per cent, pct": "1", "bp, basis point": "0.01"},
    "kg": {
        "ng, nanogram": "1e-12",
        "mcg, ug, µg, μg, microgram, microgramme": "1e-9",
        "mg, milligram, milligramme": "1e-6",
        "g, gm, gram, gramme": "0.001",
        "kg, kilo, kilogram, kilogramme": "1",
        "tonne, metric ton": "1000",
        "oz, ounce": "0.028349523125",
        "lb": "0.45359237",
    },
    "l": {
        "ul, µl, μl, mcl, microlitre, microliter": "1e-6",
        "ml, cc, millilitre, milliliter": "0.001",
        "tsp, teaspoon": "0.005",
        "cl, centilitre, centiliter": "0.01",
        "tbsp, tablespoon": "0.015",
        "dl, decilitre, deciliter": "0.1",
        "l, ltr, litre, liter": "1",
        "m3, m³, cubic metre, cubic meter": "1000",
    },
    "m": {
        "nm, nanometre, nanometer": "1e-9",
        "µm, μm, micron, micrometre, micrometer": "1e-6",
        "mm, millimetre, millimeter": "0.001",
        "cm, centimetre, centimeter": "0.01",
        "m, metre, meter": "1",
        "km, kilometre, kilometer": "1000",
        "inch, inches": "0.0254",
        "ft, foot, feet": "0.3048",
        "yd, yard": "0.9144",
        "mi, mile": "1609.344",
    },
    "m2": {
        "sq ft, sqft, square foot, square feet": "0.09290304",
        "m2, m², sq m, sqm, square metre, square meter": "1",
        "acre": "4046.8564224",
        "ha, hectare": "1e4",
        "km2, km², sq km, square kilometre, square kilometer": "1e6",
        "sq mi, square mile": "2589988.110336",
    },
    "km/h": {
        "km/h, kph, kmh, kilometres per hour, kilometers per hour": "1",
        "mph, miles per hour, miles an hour": "1.609344",
    },
    "s": {"ns, nanosecond": "1e-9", "µs, μs, microsecond": "1e-6", "ms, millisecond": "0.001"},
    "kB": {
        "byte": "0.001",
        "kb, kib, kilobyte": "1",
        "mb, mib, megabyte": "1e3",
        "gb, gib, gigabyte": "1e6",
        "tb, tib, terabyte": "1e9",
        "pb, pib, petabyte": "1e12",
    },
    "kbit/s": {
        "kbps, kbit/s, kbit, kilobit": "1",
        "mbps, mbit/s, mbit, megabit": "1e3",
        "gbps, gbit/s, gbit, gigabit": "1e6",
    },
    "W": {
        "mW, milliwatt": "0.001",
        "W, watt": "1",
        "kw, kilowatt": "1e3",
        "mw, megawatt": "1e6",
        "gw, gigawatt": "1e9",
    },
    "kWh": {
        "wh, watt hour": "0.001",
        "kwh, kilowatt hour": "1",
        "mwh, megawatt hour": "1e3",
        "gwh, gigawatt hour": "1e6",
        "twh, terawatt hour": "1e9",
    },
    "J": {"joule": "1", "kj, kilojoule": "1e3", "kcal, calorie, kilocalorie": "4184"},
    "V": {"mv, millivolt": "0.001", "V, volt": "1", "kv, kilovolt": "1e3"},
    "A": {"mA, milliamp, milliampere": "0.001", "amp, ampere": "1"},
    "Ah": {"mah": "0.001", "Ah": "1"},
    "Hz": {
        "hz, hertz": "1",
        "khz, kilohertz": "1e3",
        "mhz, megahertz": "1e6",
        "ghz, gigahertz": "1e9",
    },
    "Pa": {"hpa, mbar, millibar": "100", "kpa": "1e3", "psi": "6894.757", "mpa": "1e6"},
    "mol": {"µmol, μmol, umol, micromole": "1e-6", "mmol, millimole": "0.001", "mol": "1"},
}


class Unit(NamedTuple):
    """A unit of measure, which is `size` of its `base`."""

    base: str
    size: Fraction


_UNITS = {
    spelling: Unit(base, Fraction(size))
    for base, units in _MEASURES.items()
    for spellings, size in units.items()
    for spelling in spellings.split(", ")
}
# A pattern for the spellings that are more than a run of ASCII letters, in lower case.
COMPOUND = "|".join(
    it.replace(" ", "[ -]") + "s?"
    for it in sorted(_UNITS, key=len, reverse=True)
    if not (it.isascii() and it.isalpha()) and it != "%"
)


def unit_of(written: str) -> Unit | None:
    """The unit that is written so, in the singular or the plural, or None."""
    word = written.lower().replace("-", " ")
    return _UNITS.get(written) or _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))
