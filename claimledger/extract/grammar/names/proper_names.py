"""Where a proper name starts and ends. With no model, capitals and closed word lists decide."""

import re
from collections.abc import Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_participle
from claimledger.extract.grammar.names.name_kinds import GIVEN, PEOPLE, kinds_of_noun, read_name
from claimledger.extract.kinds import PERSON
from claimledger.model.names import HONORIFICS, LEGAL_FORMS
from claimledger.model.time import MONTHS

_LONGEST = 14
_INNER_CAPITAL = re.compile(r"(?:[a-z]{1,2}['-]?|\d+)[A-Z]")  # eBay, d'Arcy, al-Rashid, 3M
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|d)")
_ADVERB = re.compile(
    r"\w{3,}(?:ally|ully|ately|ively|tely|ntly|ngly|edly|usly|rily|ably|ibly|arly)"
)
_COMMON_ENDING = re.compile(r"\w{3,}(?:tions?|sions?|ments?|ness|ing|it(?:y|ies)|ism|ists|ed)")
_WEEKDAY = re.compile("(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_QUOTES = ('"', "“", "”")
_CLOSED = words("be", "auxiliaries", "modals", "hedges", "sequence", "prepositions", "conditions")
_CLOSED = _CLOSED.union(STOP_WORDS, words("formerly"), ["née", "dob"])
_MAY_OPEN_A_NAME = frozenset("will may mark first new one long well us all third next top".split())
_OFFICES = words("offices")
_TITLES = words("offices", "office_modifiers", "ranks")
_KNOWN = words(
    "male_names", "female_names", "given_names", "countries", "regions", "cities", "firms"
)
_ORG_WORDS = words("firm_words", "school_words", "party_words", "team_words", "body_words")
_HEADS = _ORG_WORDS | words("place_words", "work_words", "of_heads")
_HONOURS = words("honours")
_COUNTRIES = words("countries") - GIVEN
_NOBLES = words("ranks") & words("of_heads") | {"king", "queen", "lord", "earl", "elector"}
_PARTICLES = words("particles")
_DEMONYMS = words("demonyms")
_OWN_ADJECTIVES = frozenset(["us", "u.s.", "uk", "united states", "new zealand", "hong kong"])
# In capitals, but only the label of what follows.
_TAGS = frozenset(["ID", "DOB", "LEI", "IBAN", "VAT", "EX", "TODO", "NB"])
_CLOSING_FORMS = frozenset(["ltd", "limited", "inc", "plc", "llc", "llp", "gmbh"])


def may_start_name(text: str) -> bool:
    return not text.islower() and (text[0].isupper() or bool(_INNER_CAPITAL.match(text)))


def name_length(texts: Sequence[str], start: int, is_first: bool, lowered: frozenset[str]) -> int:
    """How many tokens the name at `start` has, or 0 if no name starts there.

    `lowered` has the words that the source also writes in lower case.
    """
    run = list(texts[start : start + _LONGEST])
    first = run[0].lower()
    if run[0] in _TAGS:
        return 0
    if first in _CLOSED and not (run[0].isupper() and len(first) > 1):
        is_initial = len(first) == 1 and run[1:2] == ["."]
        may_open = first in _MAY_OPEN_A_NAME and len(run) > 1 and _is_name_word(run[1])
        if not (may_open or is_initial):
            return 0
    length = 1
    while step := _continuation(run, length):
        length += step
    length = _before_title([text.lower() for text in run[:length]], is_first)
    if length and (run[length - 1] == "A" or (length == 1 and _is_common(first))):
        return length - 1
    if length and is_first and first not in _KNOWN:
        if _ADVERB.fullmatch(first) or first in words("openers"):
            return 0
        is_word = first in lowered or first in words("common_words") or kinds_of_noun(first)
        if length == 1 and run[0].istitle() and (is_word or _COMMON_ENDING.fullmatch(first)):
            return 0
        if length > 1 and run[1].lower() in GIVEN and (is_word or is_participle(first)):
            return 0
    return length


def opens_with_ordinal(texts: Sequence[str], start: int) -> bool:
    """Whether an ordinal starts a name: "the 62nd Fighter Squadron", not "the 40th Governor"."""
    following = [text.lower() for text in texts[start + 1 : start + 5] if text[0].isupper()]
    is_unit = not words("body_words").isdisjoint(following) and texts[start + 1][0].isupper()
    return is_unit and bool(_ORDINAL.fullmatch(texts[start]))


def demonym_length(texts: Sequence[str], start: int, name: int) -> int:
    """How many tokens at `start` are a nationality and not part of a name, or 0.

    It is 1 for "Dutch" in "Dutch Ana Roe". `name` is the length in tokens of the name found there.
    """
    lower = [text.lower() for text in texts[start : start + max(name, 2)]]
    following = " ".join(texts[start + name : start + name + 1]).lower()
    if " ".join(lower[:name]) in _OWN_ADJECTIVES and (following in PEOPLE or following in _TITLES):
        return name
    length = 2 if " ".join(lower[:2]) in _DEMONYMS and len(lower) > 1 else 0
    length = length or int(lower[0].rpartition("-")[2] in _DEMONYMS)
    rest = lower[length:name]
    if not length or not rest:
        return length
    after = " ".join(rest)
    is_apart = rest[0] in _DEMONYMS and len(rest) < 3 and _HEADS.isdisjoint(rest)
    is_apart |= after in words("party_names") or after in PEOPLE or after in words("persuasions")
    is_person = len(rest) > 1 and rest[0] in GIVEN and read_name(" ".join(lower))[0] >= PERSON
    return length if is_apart or is_person else 0


def _before_title(run: list[str], is_first: bool) -> int:
    """How many words at the start of a capitalised `run` are a name, stopping at any job title.

    It is 1 for "Norvane Chief Executive Ana Roe", and 0 if the run starts with the title.
    """
    is_institution = len(run) > 1 and (run[-1].rstrip(".") in LEGAL_FORMS or run[-1] in _HEADS)
    if not is_institution and len(run) > 2 and run[0] in _COUNTRIES and run[1] in GIVEN:
        return 1  # "President of Kenya Ana Roe"
    for index, word in enumerate(run):
        is_surname = index > 0 and run[index - 1] in GIVEN
        if (word in _OFFICES or (word == "member" and len(run) > 1)) and not (
            is_surname or (is_institution and "of" not in run)
        ):
            if word in GIVEN and index == 0 and len(run) == 2:
                break
            while index and (run[index - 1] in _TITLES or run[index - 1] in ("of", "for", "and")):
                index -= 1
            return index
    if is_institution or run[0] in HONORIFICS or (run[0] in GIVEN and run[0] not in _TITLES):
        return len(run)
    run = [word.rpartition("-")[2] if word.partition("-")[0] in _TITLES else word for word in run]
    titles = next((index for index, word in enumerate(run) if word not in _TITLES), len(run))
    if run[0] in words("jobs") and len(run) > 2 and (is_first or run[1] in GIVEN):
        return 0
    if titles == len(run) or not words("ranks").isdisjoint(run[:titles]):
        # "Queen" alone is a band, and "Duke of York" is all the name there is.
        is_whole = run[titles : titles + 1] == ["of"] and run[0] in words("of_heads")
        is_whole |= run == ["queen"] or (len(run) == 2 and run[0] in GIVEN)
        return len(run) if is_whole else 0
    if run[0] in _DEMONYMS and len(run) > 2 and run[1] in words("ranks"):
        return 1
    return len(run)


def _continuation(texts: list[str], length: int) -> int:
    """How many tokens to add next to a name that has `length` so far, or 0 if it ends there.

    It is 1 for another capitalised word, and more for a step such as "of England" or ", Inc".
    """
    last, *rest = texts[length - 1 :]
    if not rest or (length > 1 and last.lower().rstrip(".") in _CLOSING_FORMS):
        return 0
    ahead, bare = rest[0].lower(), last.lower()

    def proper(index: int) -> bool:
        return index < len(rest) and _is_name_word(rest[index])

    if proper(0) or ahead.rstrip(".") in _CLOSING_FORMS - {"limited"}:
        return 1
    if rest[0] == "I":  # a monarch's number, or the start of a clause
        return int(bare in GIVEN and not (len(rest) > 1 and rest[1][0].islower()))
    if ahead == ".":
        return 2 * ((len(last) == 1 or bare in HONORIFICS or bare == "st") and proper(1))
    if ahead == "," and len(rest) > 1:
        after = rest[1].lower()
        # "John, Count of Tain" is all one name, for John alone would be anyone.
        is_given = texts[0].lower() in GIVEN and all(map(str.isupper, texts[1:length]))
        if is_given and after in _NOBLES and rest[2:3] == ["of"] and proper(1) and proper(3):
            return 4
        is_form = after.replace(".", "") in LEGAL_FORMS and len(after) < 7 and rest[1] != "CO"
        return 2 * ((is_form or after in words("suffixes")) and proper(1))
    if ahead in _QUOTES and proper(1) and len(rest) > 3 and rest[2] in _QUOTES and proper(3):
        return 4  # a nickname
    if ahead == "(" and proper(1) and rest[2:3] == [")"] and proper(3):
        return 4  # "Norvane (UK) Ltd"
    if ahead == "'s":
        is_dedication = texts[0].rstrip(".") in ("St", "Saint", "King", "Queen", "People", "Women")
        return 2 * (proper(1) and (is_dedication or rest[1].lower() in _HEADS))
    if not ahead.isascii() and ahead.isalpha() and bare in _HEADS and not bare.isascii():
        return 1  # "Société générale": other languages capitalise only the first word
    links = 0
    while links < min(2, len(rest)) and rest[links].lower() in _PARTICLES:
        links += 1
    is_head = bare in _HEADS or (length == 1 and bare in GIVEN) or _is_legal_head(bare)
    if ahead == "&" or (ahead == "of" and is_head) or (ahead == "for" and bare in _ORG_WORDS):
        links = 2 if rest[1:2] == ["the"] else 1
    if ahead == "the" and last.istitle() and bare in words("prepositions"):
        links = 1
    if ahead == "and" and _and_is_inside(texts[:length], rest):
        links = 1
    return links + 1 if links and proper(links) else 0


def _is_legal_head(word: str) -> bool:
    return word in ("company", "corporation")


def _and_is_inside(before: list[str], rest: list[str]) -> bool:
    """Whether "and" is part of one name.

    It is in "Department of Health and Care" and "Marsh and Roe Ltd", but not in "Ana and Lev".
    """
    after = [text.lower().rstrip(".") for text in rest[1:5]]
    after = after[: next((i for i, text in enumerate(rest[1:5]) if not text[0].isupper()), 4)]
    if not after:
        return False
    if "of" in before or "for" in before:
        return before[-1].lower() not in _KNOWN and _HEADS.isdisjoint(after) and len(after) < 3
    if after[0] in ("sons", "co", "company", "partners"):
        return True
    is_bare = len(before) == 1 and before[0].lower() not in _KNOWN
    return is_bare and len(after) == 2 and after[1] in ("ltd", "llp", "plc", "railway", "railroad")


def _is_name_word(text: str) -> bool:
    is_pronoun = text.lower() in ("i", "the", "he", "she", "it", "my", "we", "dob")
    is_tag = text in _TAGS or (text.isupper() and text.lower() in _HONOURS)
    return may_start_name(text) and "@" not in text and not is_pronoun and not is_tag


def _is_common(word: str) -> bool:
    """Whether a word is capitalised in English, but is no name when it stands alone."""
    bare = word.rstrip(".")
    is_calendar = bare in MONTHS or bool(_WEEKDAY.fullmatch(word))
    is_adjective = "-" in word and (
        word.endswith("-born") or is_participle(word.rpartition("-")[2])
    )
    is_adjective |= word in words("peoples")
    return is_calendar or bare in HONORIFICS or len(bare) == 1 or is_adjective or word == "board"
