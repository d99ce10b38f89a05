"""A value that is typed again, mended: "07700 900124, sorry typo, it should be 07700 900125"."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from claimledger.extract.extraction import Span
from claimledger.extract.regexes import Hinted, regex

_OWNING_UP = (
    r"sorry|oops|whoops|typo|mis-?typed|correction|i\ meant?|my\ (?:bad|mistake)|wait"
    r"|(?:make|scratch)\ that|or\ rather|apologies"
)
_FILLER = (
    r"oh|ah|no|nope|actually|hang\ on|thanks|a|that(?:['’]?s)?|it(?:['’]?s)?|is|was|i|made|wrong"
    r"|should\ (?:be|read|say|have\ been)|to\ (?:say|type|write)|use|please|ignore|the|my|last"
    r"|correct|right|typed|one|digit|number|e-?mail|address|there"
)
_PAUSE = r"[\s,.!…:;()*–—-]{1,5}"
# A mere "no", "actually" or star is enough before a phone number or an e-mail address.
_CONTACT = r"(?:\+?\d[\d\ ]{8,16}\d|[\w.+-]{1,64}@[\w.-]{1,80})"
_HINT = Hinted(
    rf"""\b(?:{_OWNING_UP})\b|\b(?:no|actually)(?=,?\ (?:it['’]?s\ |it\ is\ )?{_CONTACT}\.?\ *$)
    |(?<=\ )(?=\*{_CONTACT}\ *$)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
    hints=(
        "sorry|oops|typo|typed|correction|i mean|my bad|my mistake|wait|make that|scratch that"
        "|or rather|apologies|no |no,|actually|*"
    ).split("|"),
)
_BEFORE = regex(rf"(?:{_PAUSE}(?:{_FILLER})\b){{0,5}}{_PAUSE}\Z", re.VERBOSE | re.IGNORECASE)
_AFTER = regex(
    rf"(?:{_PAUSE}(?:{_OWNING_UP}|{_FILLER})(?![\w@'’]|[.-]\w)){{0,12}}{_PAUSE}",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = r"[^\W\d_]{3,20}"
# The two values have the same one of these shapes. The first shape that the new one has decides.
_SHAPES = [
    (regex(rf"(?<![\w.+-])(?:{it})\Z", re.IGNORECASE), regex(it, re.IGNORECASE))
    for it in (
        r"[\w.+-]{1,64}@[\w.-]{1,80}\w",
        r"[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?\d{1,3})?",
        r"\+?\d[\d ()-]{7,18}\d",
        rf"\d{{1,5}}[a-z]? (?:{_WORD} ){{1,3}}(?:road|street|lane|avenue|close|drive|way|rd|st)\b"
        rf"(?:,? {_WORD}){{0,2}}?(?:,? [a-z]{{1,2}}\d[a-z\d]? ?\d[a-z]{{2}})?",
        rf"\d\d?(?:st|nd|rd|th)? {_WORD} \d{{4}}",
        r"[$£€]?(?:[a-z]{1,4}-?)?\d(?:[\w,./-]{0,20}\w)?(?: (?:a|per) (?:year|month|week))?",
        rf"{_WORD}(?= *(?:[.!\n]|\Z))",
    )
]
# "I gave you 07700 900124, sorry, it should be ..." corrects an earlier turn, and is read whole.
_RECALLED = regex(r"\b(?:gave you|typed|wrote|said|put|entered|sent you|not) \Z", re.IGNORECASE)
_REACH = 120


def retypings(text: str) -> Iterator[Span]:
    """Each mistyped value with the apology after it, so that the mended one takes its place."""
    done = 0
    for hint in _HINT.finditer(text):
        if hint.start() < done:
            continue
        before = _BEFORE.search(text, max(0, hint.start() - _REACH), hint.start())
        after = _AFTER.match(text, hint.end())
        if not (before and after) or "\n\n" in text[before.start() : after.end()]:
            continue
        floor = max(0, before.start() - _REACH)
        for ending, opening in _SHAPES:
            if not (new := opening.match(text, after.end())):
                continue
            old = ending.search(text, floor, before.start())
            if old and _is_mended(old[0], new) and not _RECALLED.search(text, floor, old.start()):
                done = new.start()
                yield old.start(), done
            break


def _is_mended(old: str, new: re.Match[str]) -> bool:
    """A word must look like the last, and a short figure end its clause: not "sorry, 2 things"."""
    if old.isalpha():
        ratio = SequenceMatcher(None, old.lower(), new[0].lower()).quick_ratio()
        return old[0].lower() == new[0][0].lower() and ratio > 0.7
    rest = new.string[new.end() : new.end() + 6]
    return len(new[0]) > 8 or bool(re.match(r" *(?:[,.!;*\n]|\Z|(?:and|not|now)\b)", rest))
