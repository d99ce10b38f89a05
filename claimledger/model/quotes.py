"""Where a quote may start and end."""

import re

# Not in the middle of a word or number: "$50" is no quote from "$500".
WORD_EDGE = r"(?!(?<=[A-Za-z0-9])[A-Za-z0-9]|(?<=\d)[.,]\d|(?<=\d[.,])\d)"
_EDGE = re.compile(WORD_EDGE)


def is_whole_words(text: str, start: int, end: int) -> bool:
    return bool(_EDGE.match(text, start) and _EDGE.match(text, end))
