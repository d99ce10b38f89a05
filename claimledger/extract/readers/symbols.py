"""The signs that stored text has for boxes, and how symbol fonts spell them: "o" draws ☐."""

import re

UNTICKED, TICKED = "☐", "☒"
# Stands for words that cannot be seen, so that those around them make no new sentence.
GAP = "[…]"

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
_FONT = re.compile(r"(?i)\b(wingdings(?: ?[23])?|webdings)|^\W*(symbol)(?:mt)?\b")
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
    if named := _FONT.search(font):
        return text.translate(_MEANINGS[(named[1] or named[2]).lower().replace(" ", "")])
    return text if text.isascii() else text.translate(_IN_ANY_FONT)


def is_symbol_font(font: str) -> bool:
    return bool(_FONT.search(font))


def box(*, is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED
