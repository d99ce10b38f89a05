"""Tick boxes and bullets that are typed in a symbol font, where "o" draws ☐ and "ý" draws ☒."""

import re

UNTICKED, TICKED = "☐", "☒"

# Word, and PDFs made from it, move a symbol font's characters up by this much.
_PRIVATE = 0xF000
_WINGDINGS = {
    UNTICKED: "opqr¨",
    TICKED: "xýþ",
    "✓": "ü",
    "✗": "û",
    "•": "ln§Øv\x9f\u0178·",
}
_DRAWN_BY = {
    "wingdings": _WINGDINGS,
    "wingdings2": {UNTICKED: "£*\x99", TICKED: "QRSTUV", "✓": "P", "✗": "O", "•": "\x97¡"},
    "wingdings3": {},
    "webdings": {UNTICKED: "c", "✓": "a", "✗": "r", "•": "=<"},
    "symbol": {"•": "·"},
}
_FONT = re.compile(r"wingdings[23]?|webdings|^symbol(?:mt)?\b")
_MEANINGS = {
    font: {
        code + shift: meaning
        for meaning, letters in drawn.items()
        for code in map(ord, letters)
        for shift in (0, _PRIVATE)
    }
    for font, drawn in _DRAWN_BY.items()
}
# A font may be lost on the way. These private characters are then still Wingdings' boxes.
_IN_ANY_FONT = {
    **{_PRIVATE + ord(letter): box for box in (UNTICKED, TICKED) for letter in _WINGDINGS[box]},
    **dict.fromkeys(map(ord, "☑🗹🗷⊠"), TICKED),
    **dict.fromkeys(map(ord, "❏❐❑❒◻⬜"), UNTICKED),
}


def as_drawn(text: str, font: str = "") -> str:
    """The text with each box or bullet of its font as the Unicode character for it."""
    named = _FONT.search(font.lower().replace(" ", "")) if font else None
    if named:
        return text.translate(_MEANINGS[named[0].removesuffix("mt")])
    return text if text.isascii() else text.translate(_IN_ANY_FONT)


def box(*, is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED
