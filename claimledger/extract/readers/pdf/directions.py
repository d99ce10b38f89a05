"""Arabic and Hebrew, which a PDF holds as they are drawn and not as they are read."""

import re
import unicodedata

_LETTERS = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_LETTERS}]")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_NUMBER = r"[$€£+]?\d+(?:[.,:/\u066b\u066c-]\d+)*%?"
# What keeps its own order within a line from the right: a Latin phrase, or a number.
_LEFT_TO_RIGHT_RUN = re.compile(
    rf"(?:{_NUMBER})?{_OTHER_LETTER.pattern}(?:[^{_LETTERS}()\[\]]*[^\W_{_LETTERS}])?|{_NUMBER}"
)
# And within a line from the left: all from one such letter to the last before a Latin one.
_RIGHT_TO_LEFT_RUN = re.compile(rf"[{_LETTERS}](?:[\W\d]*+[{_LETTERS}]|[{_LETTERS}])*")
_OPENING = re.compile(r"(?<!\S)[)\]](?=\w)")
_CLOSING = re.compile(r"(?<=\S)[(\[](?!\w)")
_MIRRORED = {"(": ")", ")": "(", "[": "]", "]": "["}


def is_from_right(text: str) -> bool:
    """Whether most of a text's letters are of a script that is read from the right."""
    own = len(RIGHT_TO_LEFT.findall(text))
    return own > 0 and own >= len(_OTHER_LETTER.findall(text))


def logical(drawn: str) -> str:
    """A line in the order of reading, from its characters as they stand from left to right.

    The shapes that an Arabic letter takes within a word become the letter, as it is typed.
    """
    if not RIGHT_TO_LEFT.search(drawn):
        return drawn
    if is_from_right(drawn):
        text = _from_right(drawn)
    else:
        text = _RIGHT_TO_LEFT_RUN.sub(lambda run: _from_right(run[0]), drawn)
    # PDFium turns some brackets round and not others, so only their places say which they are.
    for bracket in (_OPENING, _CLOSING):
        text = bracket.sub(lambda found: _MIRRORED[found[0]], text)
    return _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)


def _from_right(drawn: str) -> str:
    parts = re.split(f"({_LEFT_TO_RIGHT_RUN.pattern})", drawn)
    parts[::2] = [part[::-1] for part in parts[::2]]
    return "".join(reversed(parts))
