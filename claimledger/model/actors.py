"""When two names are one actor, who may therefore not approve their own ruling.

This decides stored bytes: `verify` holds each approval to it.
"""

import unicodedata

from claimledger.model.characters import sparing_newer


def is_same_actor(one: str, other: str) -> bool:
    """Whether the names differ only in case, in spacing, or in characters that do not show."""
    return _key(one) == _key(other)


def _key(name: str) -> str:
    return sparing_newer(_folded, name)


def _folded(name: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(it for it in folded if unicodedata.category(it) != "Cf" and not it.isspace())
