"""What Word draws for a form's boxes and lists, and for symbols, with no text in the file."""

import re
from xml.etree.ElementTree import Element

from claimledger.extract.readers import symbols
from claimledger.extract.readers.docx.styles import is_on, value_of

_FRACTION = re.compile(r"\s*EQ\s+\\f\s*\(([^(),;]+)[,;]([^(),;]+)\)\s*", re.IGNORECASE)
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{2,3})\s+\\f\s+"([^"]+)".*', re.IGNORECASE)


def form_field(opening: Element) -> str | None:
    """What one of the older form fields shows, if it is a box or a drop-down list."""
    if (box := opening.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        return symbols.box(is_ticked=is_on(box.find("default") if state is None else state))
    if (choices := opening.find("ffData/ddList")) is not None:
        chosen = value_of(choices.find("result")) or value_of(choices.find("default")) or "0"
        entries = enumerate(choices.iter("listEntry"))
        return next((value_of(entry) for index, entry in entries if str(index) == chosen), "")
    return None


def instructed(instruction: str) -> str | None:
    """What a field draws by itself, if its instruction is for a fraction or a symbol."""
    if fraction := _FRACTION.fullmatch(instruction):
        return f" {fraction[1].strip()}/{fraction[2].strip()}"
    if named := _SYMBOL.fullmatch(instruction):
        return _drawn(int(named[1]), named[2])
    return None


def control_box(control: Element) -> str | None:
    """The box of a content control that is one, whichever characters it is drawn with."""
    box = control.find("sdtPr/checkbox")
    return None if box is None else symbols.box(is_ticked=is_on(box.find("checked")))


def symbol(inserted: Element) -> str:
    code = inserted.get("char", "")
    is_code = re.fullmatch("[0-9A-Fa-f]{2,4}", code)
    return _drawn(int(code, 16), inserted.get("font", "")) if is_code else ""


def _drawn(code: int, font: str) -> str:
    """A font's character. One whose meaning is not known is marked, so that it joins no words."""
    drawn = symbols.as_drawn(chr(code), font)
    is_known = drawn != chr(code) or (drawn.isprintable() and not symbols.is_symbol_font(font))
    return drawn if is_known else "\ufffd"
