"""Tells a stop that ends a sentence from one that belongs to an abbreviation or a name."""

from collections.abc import Sequence

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.names.legal_forms import form_length, is_form
from claimledger.extract.grammar.syntax.wrapping import STARTERS
from claimledger.extract.regexes import regex

_ABBREVIATIONS = words("short_styles") | frozenset(
    "mr mrs ms dr prof rev st mt no nos vs c ca b d approx dept tel apt reg".split()
)
_DOTTED = words("dotted_words")
_DOTTED_LETTERS = regex(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]\.?")
_TITLES = words("offices", "office_modifiers")
_GOES_ON = words("after_a_firm")
_OPEN_SHOUTED = frozenset(["THE", "THIS", "IT", "WE"])


def keeps_stop(word: str) -> bool:
    """Whether a stop straight after `word` is part of it: "INC.", "S.p.A."."""
    return word[-1] != "." and (word.lower() in _DOTTED or bool(_DOTTED_LETTERS.fullmatch(word)))


def ends_sentence(texts: Sequence[str], first: int, index: int) -> bool:
    """Whether the token at `index`, which ends in a stop or the like, ends the sentence.

    That began at the token `first`, and there is a token after `index`.
    """
    text, following = texts[index], texts[index + 1]
    before = texts[index - 1] if index else ""
    opens = following[0].isupper() and following.lower() in STARTERS
    if text == ".":
        is_initial = len(before) == 1 and before.isupper()
        is_of_form = is_form(before) and (following == "(" or following[0].islower())
        is_short = before.lower() in _ABBREVIATIONS or is_initial or is_of_form
        return following != "," and (opens or not is_short)
    if not text[0].isalpha():
        return not (text == "!" and form_length(texts[index + 1 : index + 3]))  # "Wexo! Inc."
    # "Ltd." and "U.S." keep their stop, and may end the sentence with it.
    if text[:-1].lower() in _ABBREVIATIONS:
        return False
    if text.lower() in ("jr.", "sr.") and (before[:1].isupper() or before == ","):
        is_name = following.istitle() and following.lower() not in _TITLES
        return opens or (is_name and any(map(is_finite, texts[first:index])))
    if not (is_form(text) and (before[:1].isupper() or before in (",", "&", ")", "de"))):
        return opens and following != "I."
    if following in ('"', "“") and index + 2 < len(texts):
        return texts[index + 2].istitle() and texts[index + 2].lower() in STARTERS
    if following.isupper() and text.isupper() and len(following) > 1:
        return following in _OPEN_SHOUTED
    if not following[0].isupper() or form_length(texts[index + 1 : index + 4]):
        return False
    if following.lower() in _GOES_ON or text[:-1].lower() in ("pte", "pty", "sdn", "pvt"):
        return False
    # "Tarn, Inc. Chief Executive Ana Roe said" has had no verb yet.
    has_verb = any(map(is_finite, texts[first:index]))
    is_plain = following.istitle() and following.lower() not in _TITLES and text.lower() != "co."
    return (opens and following != "I.") or has_verb or is_plain
