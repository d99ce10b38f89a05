"""The legal forms that end a firm's name: "Inc.", "GmbH & Co. KG", "S.A. de C.V."."""

from collections.abc import Sequence

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word

_CLOSING = words("closing_forms")
_DOTTED = words("dotted_forms")
_SHORT = _DOTTED | words("short_forms")
_FORMS = _CLOSING | _SHORT | words("open_forms")
_PREFIXES = frozenset(form[:end] for form in _FORMS for end in range(1, len(form) + 1))
# These are a form even in lower case with no stops: "Tarn plc".
_IN_ANY_CASE = frozenset("ltd inc plc llc llp gmbh".split())
_MOST_TOKENS = 7


@by_word
def _bare(text: str) -> str:
    return text.lower().replace(".", "")


def form_length(texts: Sequence[str]) -> int:
    """How many of the first tokens are a legal form, counting a comma before it. 0 if none."""
    has_comma = len(texts) > 0 and texts[0] == ","
    written, length = "", 0
    for index in range(has_comma, min(len(texts), _MOST_TOKENS)):
        written += texts[index]
        bare = _bare(written)
        if bare not in _PREFIXES:
            break
        if bare in _FORMS and texts[index] != "." and _is_written_as_form(written, has_comma):
            length = index + 1
    return length


def _is_written_as_form(written: str, has_comma: bool) -> bool:
    """Whether letters that spell a form are one, unlike those of "Reno, NV" and "Erie, Pa."."""
    bare = _bare(written)
    if bare in _SHORT:
        is_plain = written.isupper() or written in ("Oy", "Ab", "SpA")
        return "." in written[:-1] or (is_plain and not has_comma and bare not in _DOTTED)
    if bare == "co":
        return written.lower() == "co." or (written != bare and not has_comma)
    return "." in written or not written.islower() or bare in _IN_ANY_CASE


def is_form(text: str) -> bool:
    """Whether one token is a legal form."""
    return form_length([text]) == 1


def closes_name(texts: Sequence[str]) -> bool:
    """Whether a name ends in a form that no other word can follow, as "Ltd" and "N.A." are."""
    bare = _bare(texts[-1])
    return len(texts) > 1 and (bare in _CLOSING or (bare in _SHORT and "." in texts[-1]))


def ends_in_form(name: str) -> bool:
    """Whether a name has a legal form after at least one other word."""
    parts = name.replace(",", " ").split()
    starts = range(max(1, len(parts) - _MOST_TOKENS), len(parts))
    return any(form_length(parts[start:]) == len(parts) - start for start in starts)
