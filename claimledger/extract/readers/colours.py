"""Whether text can be told from its ground, by colours as CSS and Word write them."""

import re

WHITE, TRANSPARENT = "ffffff", "transparent"

_NAMES = {
    "white": WHITE,
    "snow": "fffafa",
    "black": "000000",
    "red": "ff0000",
    "blue": "0000ff",
    "yellow": "ffff00",
    "navy": "000080",
    "gray": "808080",
    "grey": "808080",
    "silver": "c0c0c0",
}
_HEXADECIMAL = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
_FUNCTION = re.compile(
    r"rgba?\( *(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3}) *(?:[,/] *(\d*\.?\d+) *)?\)"
)
# Of 255, in each of red, green and blue.
_LEAST_DIFFERENCE = 12


def colour_of(written: str) -> str | None:
    """A colour as six hexadecimal digits or as `TRANSPARENT`, or None if it is not plain."""
    written = written.strip().lower()
    if written in (TRANSPARENT, "none"):
        return TRANSPARENT
    if digits := _HEXADECIMAL.fullmatch(_NAMES.get(written, written)):
        return digits[1] if len(digits[1]) == 6 else "".join(2 * it for it in digits[1])
    if parts := _FUNCTION.fullmatch(written):
        solid = "".join(f"{min(255, int(part)):02x}" for part in parts.groups()[:3])
        return {0.0: TRANSPARENT, 1.0: solid}.get(float(parts[4] or 1))
    return None


def is_lost(ink: str | None, ground: str | None) -> bool:
    """Whether text in one colour cannot be seen on another. If either is unknown, it can."""
    if ink is None or ground is None:
        return False
    if ink == TRANSPARENT:
        return True
    pairs = zip(bytes.fromhex(ink), bytes.fromhex(ground), strict=True)
    return all(abs(one - other) < _LEAST_DIFFERENCE for one, other in pairs)
