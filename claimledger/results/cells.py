"""Users' text as one line of a terminal or one cell of a spreadsheet, where it must stay text."""

import re

# Controls, and the marks that reorder or break a line.
UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAKS = re.compile(r"[ \t]*[\r\n\t][ \r\n\t]*")
# With their full-width forms, which some spreadsheets take the same way.
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def safe(text: str) -> str:
    """The text on one line with control characters escaped, so that it cannot forge our output."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], _LINE_BREAKS.sub(" ", text))


def cell(value: object) -> str:
    """A value as the text of a cell, after an apostrophe if it would be taken for a formula."""
    text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    text = safe(text)
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text


def unguarded(text: str) -> str:
    """A cell's text without the apostrophe that keeps it from being a formula."""
    is_guarded = text.startswith("'") and text[1:].lstrip().startswith(_STARTS_A_FORMULA)
    return text[1:] if is_guarded else text
