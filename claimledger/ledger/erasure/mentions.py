"""Finds a name in a text, however it is written, so that erasure can tell what to remove."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from claimledger.ledger.textindex.terms import UNSPACED
from claimledger.model.names import LEGAL_FORMS

Test = Callable[[str], bool]
_ESCAPE = re.compile(r"\\(?:[bfnrt]|u([0-9a-fA-F]{4}))")


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " "


def _plain(text: str) -> str:
    letters = re.sub("[\u0300-\u036f\u00ad\u200b]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"[\W_]+", " ", letters)


def mentions(keys: Iterable[str]) -> Test:
    """Build a test of whether a text contains any of these names.

    It ignores case, accents, spacing and punctuation. A company's name without its "Ltd" counts
    only if it is not all in lower case.
    """
    names, stems = set(), set()
    for words in (tuple(_plain(key).split()) for key in keys):
        if len(words) > 1 and words[-1] in LEGAL_FORMS:
            stems.add(words[:-1])
            names |= {(*words[:-1], it) for it, form in LEGAL_FORMS.items() if form == words[-1]}
        elif words:
            names |= {words, (words[-1], *words[:-1])}  # also "Doyle, Imara"
    whole, short = _pattern(names), _pattern(stems)

    def test(text: str) -> bool:
        # A text may hold JSON or a URL, where an escape runs into the next word or hides a letter.
        return any(map(has_name, {text, unquote(text), _ESCAPE.sub(_unescaped, text)}))

    def has_name(text: str) -> bool:
        plain = _plain(text)
        # Without its "Ltd" a name may be a common word, so then it needs a capital.
        is_short = any(not found[0].islower() for found in short.finditer(plain))
        return is_short or bool(whole.search(plain.casefold()))

    return test


def _pattern(spellings: set[tuple[str, ...]]) -> re.Pattern[str]:
    def edge(character: str) -> str:
        """A pattern for the characters that may not touch a name that starts or ends with this one.

        In a script without spaces any may, so the pattern matches nothing.
        """
        if character.isdigit():
            return r"\d"
        return (
            "(?!)" if re.match(f"[{UNSPACED}\u1100-\u11ff]", character) else rf"[^\W\d_{UNSPACED}]"
        )

    forms = [
        f"(?<!{edge(words[0][0])})"
        + " ?".join("(?:and)?" if word == "and" else re.escape(word) for word in words)
        + f"(?!{edge(words[-1][-1])})"
        for words in sorted(spellings)
    ]
    return re.compile("|".join(forms) or "(?!)", re.IGNORECASE)
