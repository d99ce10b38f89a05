"""When the things that a passage tells of happened."""

import re
from datetime import tzinfo

from claimledger.algebra.time import Time

_CUE = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|\d{4}"
    r"|(?:last|next|this) (?:\w+day|week\w*|month|year|night))\b",
    re.IGNORECASE,
)


def event_terms(text: str, said: Time | None, zone: tzinfo) -> list[int]:
    return [1] if _CUE.search(text) else []
