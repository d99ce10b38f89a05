"""Street addresses, with or without their capitals."""

import re
from collections.abc import Iterator
from functools import cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.syntax.addresses import addresses

POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_UNIT = r"(?:(?:flat|apartment|apt\.?|unit|suite) |#)(?:[a-z]{0,2}\d\w{0,3}|[a-z])"
_HINT = re.compile(r"\d[a-z]?,? [a-z\d]", re.IGNORECASE)


def street_addresses(text: str) -> Iterator[tuple[int, int]]:
    """The span of each address. Where capitals show one, that reading comes first."""
    if not _HINT.search(text):
        return
    spans = [(each.start, each.end) for each in addresses(text)]
    for found in _address().finditer(text):
        shown = next((it for it in spans if it[0] < found.end() and found.start() < it[1]), None)
        if shown and found["code"] and found.end() > shown[1]:
            spans.remove(shown)
        elif shown:
            continue
        spans.append(found.span())
    yield from spans


@cache
def _address() -> re.Pattern[str]:
    stops = "|".join(sorted(words("phrase_ends", "units_of_time") - {"the"} | {"bed", "mile"}))
    word = rf"(?!(?:{stops})\b)[^\W\d_][\w'-]*+"
    street = "|".join(sorted(words("street_words")))
    town = rf"{word}(?: {word}){{0,2}}?"
    return re.compile(
        rf"(?<![\w.,/$£€-])(?:{_UNIT},? )?\d{{1,5}}[a-z]?,? (?!the\b(?! \w+,))(?:"
        rf"(?:\d+\w\w )?{town}(?: {word})??(?:\.?,? {_UNIT})?(?:\.?, {town}){{0,2}},? "
        rf"(?P<code>{POSTCODE}|[a-z]{{2}} \d{{5}})\b"
        rf"|(?:(?:{word}|\d+(?:st|nd|rd|th)) ){{1,3}}(?:{street})\b(?:,? {_UNIT})?"
        rf"(?:, {town}(?= *(?:[.,;!]|$)| (?:{stops})\b))?)",
        re.IGNORECASE,
    )
