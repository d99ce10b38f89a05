"""Where a proper name starts and ends. With no model, capitals and closed word lists decide."""

import re
from collections.abc import Sequence
from functools import cache

from spacy.lang.en.stop_words import STOP_WORDS

from claimledger.algebra.names import HONORIFICS, LEGAL_FORMS
from claimledger.algebra.time import MONTHS
from claimledger.extract.pack import english, words
from claimledger.extract.sentences import Token

_LONGEST = 12
_PROPER = re.compile(r"(?:[a-z]{1,2}['-]?|\d+)?[^\W\d_]")
_ADVERB = re.compile(
    r"\w{3,}(?:ally|ully|ately|ively|tely|ntly|ngly|edly|usly|rily|ably|ibly|arly)"
)
_COMMON_ENDING = re.compile(r"\w{3,}(?:tions?|sions?|ments?|ness|ing|it(?:y|ies)|ism|ists|ed)")
_WEEKDAY = re.compile("(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_QUOTES = ('"', "“", "”")


def name_length(
    tokens: Sequence[Token], start: int, is_first: bool, lowered: frozenset[str]
) -> int:
    """How many tokens the name at `start` has, or 0 if no name starts there."""
    if not _is_proper(tokens[start].text):
        return 0
    texts = [token.text for token in tokens[start : start + _LONGEST]]
    first = texts[0].lower()
    if first in _closed() and not (texts[0].isupper() and len(first) > 1):
        may_be_name = first in ("will", "may", "mark", "first", "new", "one", "long", "well")
        if not (may_be_name and len(texts) > 1 and _is_name_word(texts[1])):
            return 0
    length = 1
    while step := _continuation(texts, length):
        length += step
    if texts[length - 1].lower() in ("a", "i") or (length == 1 and _is_common(first)):
        return length - 1
    if is_first and first not in words("male_names", "female_names", "places"):
        if _ADVERB.fullmatch(first) or first in words("openers"):
            return 0
        is_noun = first in lowered or first in words(
            "common_nouns", "org_nouns", "jobs", "kin", "male_kin", "female_kin"
        )
        if length == 1 and texts[0].istitle() and (is_noun or _COMMON_ENDING.fullmatch(first)):
            return 0
    return length


def _continuation(texts: list[str], length: int) -> int:
    """How many more tokens belong to the name."""
    last, *rest = texts[length - 1 :]
    ahead = [text.lower() for text in rest]
    if not rest:
        return 0

    def proper(index: int) -> bool:
        return index < len(rest) and _is_name_word(rest[index])

    is_legal = [word.replace(".", "") in LEGAL_FORMS for word in ahead]
    if length > 1 and last.lower().rstrip(".") in ("ltd", "limited", "inc", "plc", "llc", "gmbh"):
        return 0
    if proper(0) or ahead[0] in ("plc", "ltd", "ltd.", "inc", "inc.", "llc"):
        return 1
    if ahead[0] == "." and (len(last) == 1 or last.lower() in HONORIFICS) and proper(1):
        return 2
    if ahead[0] == "," and len(rest) > 1:
        is_suffix = (is_legal[1] and len(ahead[1]) < 6 and rest[1] != "CO") or ahead[1] in words(
            "suffixes"
        )
        return 2 if is_suffix and proper(1) else 0
    if ahead[0] in _QUOTES and proper(1) and len(rest) > 3 and ahead[2] in _QUOTES and proper(3):
        return 4  # a nickname
    if ahead[0] == "'s":
        return 2 if proper(1) and ahead[1] in words("org_words", "place_words") else 0
    links = 0
    while links < 2 and links < len(rest) and ahead[links] in words("particles"):
        links += 1
    if ahead[0] == "&" or (ahead[0] in ("of", "for") and last.lower() in words("of_heads")):
        links = 2 if ahead[1:2] == ["the"] else 1
    if ahead[0] == "and" and _and_is_inside(texts[:length], rest):
        links = 1
    return links + 1 if links and proper(links) else 0


def _and_is_inside(before: list[str], rest: list[str]) -> bool:
    """As in "Department of Health and Care" and "Marsh and Roe Ltd", but not "Ana and Lev"."""
    after = [text.lower().rstrip(".") for text in rest[1:4]]
    if "of" in before or "for" in before:
        return before[-1].lower() not in words("places") and words("of_heads").isdisjoint(after)
    ends_like_a_firm = after[:1] in (["sons"], ["co"], ["company"], ["partners"])
    return ends_like_a_firm or (
        len(before) == 1 and after[1:2] != [] and after[1] in ("ltd", "llp", "plc")
    )


def _is_proper(text: str) -> bool:
    if text[0].isupper():
        return text.lower() not in words("titles") and "@" not in text
    found = _PROPER.match(text)  # eBay, d'Arcy, al-Rashid, 3M
    return bool(found) and not text.islower() and any(c.isupper() for c in text[1:4])


def _is_name_word(text: str) -> bool:
    return _is_proper(text) and text.lower() not in ("i", "the", "he", "she", "it", "my", "we")


def _is_common(word: str) -> bool:
    """Capitalised in English, but no name when it stands alone."""
    bare = word.rstrip(".")
    is_calendar = bare in MONTHS or bool(_WEEKDAY.fullmatch(word))
    is_adjective = words("demonyms").issuperset(word.split("-"))
    return is_calendar or is_adjective or bare in HONORIFICS or len(bare) == 1


@cache
def _closed() -> frozenset[str]:
    grammar = ["be", "auxiliaries", "modals", "hedges", "sequence", "prepositions", "conditions"]
    rules = " ".join(
        pattern
        for predicate in english().predicates.values()
        for rule in predicate.rules.values()
        for pattern in rule.clauses
    )
    participles = re.findall(r"\b[a-z-]+ed\b", rules)
    return words(*grammar).union(STOP_WORDS, participles) - {"united"}
