"""Where a proper name starts and ends. With no model, capitals and closed word lists decide."""

from collections.abc import Sequence
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.english.verbs import is_finite, is_participle
from claimledger.extract.grammar.names.legal_forms import closes_name, form_length
from claimledger.extract.grammar.names.name_kinds import (
    ABSTRACT,
    GIVEN,
    PEOPLE,
    kinds_of_noun,
    plain_title,
    read_name,
)
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex
from claimledger.model.names import HONORIFICS, LEGAL_FORMS
from claimledger.model.time import MONTHS

_LONGEST = 18
_INNER_CAPITAL = regex(  # eBay, d'Arcy, al-Rashid, 3M, 23andMe, 1-800-Ropes
    r"(?:[a-z]{1,2}['-]?|\d+[a-z]{0,3})[A-Z]|\d+-\d[\d-]*-[A-Z]"
)
_ORDINAL = regex(r"\d+(?:st|nd|rd|th|d)")
_ADVERB = regex(r"\w{3,}(?:ally|ully|ately|ively|tely|ntly|ngly|edly|usly|rily|ably|ibly|arly)")
_COMMON_ENDING = regex(r"\w{3,}(?:tions?|sions?|ments?|ness|ing|it(?:y|ies)|ism|ists|ed)")
_WEEKDAY = regex("(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_REVERED = ("Rev", "Reverend", "Hon", "Honourable", "Honorable")
_SAID_OF_A_FIRM = ("headquartered", "founded", "incorporated")
_BRAND_PREPOSITIONS = ("Beyond", "Under", "Above", "Over", "Up")
_CLASSES = frozenset("class series i ii iii a b c nominee alternate".split())
_QUOTES = ('"', "“", "”", "'")
_CLOSED = words("be", "auxiliaries", "modals", "hedges", "sequence", "prepositions", "conditions")
_CLOSED = _CLOSED.union(STOP_WORDS, words("formerly"), ["née", "dob"])
_MAY_OPEN_A_NAME = frozenset("will may mark first new one long well us all third next top".split())
_OFFICES = words("offices")
_TITLES = words("offices", "office_modifiers", "ranks", "styles")
_BEFORE_AN_OFFICE = _TITLES.union("lead independent presiding outside non-employee".split())
_IN_A_TITLE = _BEFORE_AN_OFFICE | words("grades", "fields", "departments")
_TOPICS = words("title_topics") - (_IN_A_TITLE - words("paper_words"))
_POSTS = PEOPLE | words("posts", "styles")
_KNOWN = words(
    "male_names", "female_names", "given_names", "countries", "regions", "cities", "firms"
)
_PLACES = words("countries", "regions", "cities")
_KNOWN_BUT_GIVEN = _KNOWN - GIVEN
_PLACES_AND_SCHOOLS = _PLACES | words("schools")
_ORG_WORDS = words("firm_words", "school_words", "party_words", "team_words", "body_words")
_HEADS = _ORG_WORDS | words("place_words", "work_words", "of_heads")
_CALLINGS = frozenset(it for it in words("firm_nouns") if it.endswith(("er", "or", "giant")))
_FIELDS = words("departments", "fields") - set("agency bank fund laboratory office school".split())
_HONOURS = words("honours")
_COUNTRIES = words("countries") - GIVEN
_NOBLES = words("ranks") & words("of_heads") | {"king", "queen", "lord", "earl", "elector"}
_PARTICLES = words("particles")
# Every word in lower case by which `_continuation` goes on.
_LINKS = _PARTICLES | {"of", "for", "the", "and", "at"}
_DEMONYMS = words("demonyms")
_OWN_ADJECTIVES = frozenset(["us", "u.s.", "uk", "united states", "new zealand", "hong kong"])
_OPENING_A_DEMONYM = frozenset(it.split()[0] for it in _DEMONYMS | _OWN_ADJECTIVES)
# In capitals, but only the label of what follows.
_TAGS = frozenset(["ID", "DOB", "LEI", "IBAN", "VAT", "EX", "TODO", "NB"])


@by_word
def may_start_name(text: str) -> bool:
    return not text.islower() and (text[0].isupper() or bool(_INNER_CAPITAL.match(text)))


def name_length(texts: Sequence[str], start: int, is_first: bool, lowered: frozenset[str]) -> int:
    """How many tokens the name at `start` has, or 0 if no name starts there.

    `lowered` has the words that the source also writes in lower case.
    """
    run = list(texts[start : start + _LONGEST])
    first = run[0].lower()
    is_of_board = first in words("board_members") and texts[max(0, start - 1)].lower() == "of"
    if run[0] in _TAGS or is_of_board:
        return 0
    if is_first and _is_calling(run):
        return 0
    if first in _CLOSED and not (run[0].isupper() and len(first) > 1):
        is_initial = len(first) == 1 and run[1:2] == ["."]
        may_open = first in _MAY_OPEN_A_NAME and len(run) > 1 and _is_name_word(run[1])
        may_open |= run[0].istitle() and _opens_a_firm(run, texts[start - 1] if start else "")
        if not (may_open or is_initial):
            return 0
    length = _partners_length(run, is_first, lowered) or 1
    while step := _continuation(run, length):
        length += step
    while length > 1 and run[length - 1] in ("OF", "FOR", "TO"):
        length -= 1
    length = _before_post(" ".join(run[:length]).lower(), is_first)
    if length == 1 and first in words("bare_roles"):
        return 0
    if length and (run[length - 1] == "A" or (length == 1 and _is_common(first))):
        return length - 1
    if length and is_first and first not in _KNOWN:
        if _ADVERB.fullmatch(first) or first in words("openers"):
            return 0
        is_word = first in lowered or first in words("common_words") or kinds_of_noun(first)
        is_firm = run[1:2] in (["is"], ["was"]) and "".join(run[2:3]) in _SAID_OF_A_FIRM
        ends_as_a_word = not is_firm and _COMMON_ENDING.fullmatch(first)
        if length == 1 and run[0].istitle() and (is_word or ends_as_a_word):
            return 0
        if length > 1 and run[1].lower() in GIVEN and (is_word or is_participle(first)):
            return 0
    return length


def opens_with_figure(texts: Sequence[str], start: int) -> bool:
    """Whether an ordinal starts a name: "the 62nd Fighter Squadron", "21st Century Rope, Inc.".

    It does not in "the 40th Governor".
    """
    following = [text.lower() for text in texts[start + 1 : start + 5] if text[0].isupper()]
    is_whole = not words("body_words").isdisjoint(following) or _leads_to_form(texts[start + 1 :])
    return is_whole and texts[start + 1][0].isupper() and bool(_ORDINAL.fullmatch(texts[start]))


def opens_with_heading(texts: Sequence[str]) -> bool:
    """Whether a heading has run into its sentence: "History Tarn was", "History In 2008"."""
    if len(texts) < 4 or not texts[0].istitle() or texts[0].lower() not in words("run_in_headings"):
        return False
    word = texts[1].lower()
    is_name = not (_is_a_field(word) or word in _HEADS or word in _POSTS or form_length(texts[1:8]))
    is_opening = texts[1] in ("In", "On", "The", "It", "He", "She")
    return texts[1].istitle() and (is_opening or is_name) and any(map(is_finite, texts))


@by_word
def is_honour(text: str) -> bool:
    """Whether a token is letters after a name, such as "OBE" or "Ph.D."."""
    word = text.lower()
    return (text.isupper() and word in _HONOURS) or (text != word and word in words("degrees"))


def style_length(texts: Sequence[str], start: int) -> int:
    """How many tokens at `start` are a shortened style before a name, as "Lt." is. 0 if none."""
    if texts[start] in ("Right", "Very", "Most"):
        return int("".join(texts[start + 1 : start + 2]).rstrip(".") in _REVERED)
    if not (texts[start].istitle() and texts[start].lower().rstrip(".") in words("short_styles")):
        return 0
    length = 1 + (texts[start + 1 : start + 2] == ["."])
    following = texts[start + length : start + length + _LONGEST]
    is_short = length == 2 or texts[start][-1] == "."
    return length * (is_short and bool(following) and _is_name_word(following[0]))


def _leads_to_form(texts: Sequence[str], most: int = 4) -> bool:
    """Whether up to `most` capitalised words, and then a legal form, start `texts`."""
    for index in range(min(most + 1, len(texts))):
        if form_length(texts[index : index + 8]) or texts[index] == "Corporation":
            return True
        if not _is_name_word(texts[index]):
            break
    return False


def _is_calling(run: list[str]) -> bool:
    """Whether the first word only describes the firm named after it: "Insurer Wexo AG"."""
    if run[0].lower() not in _CALLINGS or len(run) < 3 or not _is_name_word(run[1]):
        return False
    return run[1].lower() not in _HEADS and not form_length(run[1:]) and _leads_to_form(run[2:])


def _opens_a_firm(run: list[str], before: str) -> bool:
    """Whether a word such as "Beyond" is the first of a firm's name: "Beyond Rope, Ltd.".

    It is if it opens no sentence, or if the name is its sentence's subject.
    """
    if len(run) < 3 or not _is_name_word(run[1]) or not _leads_to_form(run[2:], 2):
        return False
    if before.islower():
        return run[0].lower() not in ("the", "this", "a", "an")
    after = [text for text in run[2:] if text[0].islower() or text == "("]
    is_subject = bool(after) and (is_finite(after[0]) or after[0] in ("(", "a", "an", "today"))
    return is_subject and run[0] in _BRAND_PREPOSITIONS


def _is_of_a_place(texts: list[str], rest: list[str]) -> bool:
    """Whether "of", a place and a legal form end a firm's name: "Tarn Rope of Ohio, Inc."."""
    lower = [text.lower() for text in rest[1:5]]
    start = int("".join(lower[:1]).startswith(("north", "south", "east", "west", "central")))
    is_place = any(
        " ".join(lower[start:end]) in _PLACES and form_length(rest[end + 1 : end + 9])
        for end in range(start + 1, len(lower) + 1)
    )
    return is_place and texts[-1].lower() not in _POSTS and texts[0].lower() not in GIVEN


def _partners_length(run: list[str], is_first: bool, lowered: frozenset[str]) -> int:
    """How many tokens of "Marsh, Roe & Lund LLP" come before its legal form. 0 for any other run.

    A known name before a comma is more likely an item of a list, or the end of another phrase.
    """
    if "," not in run[1:3]:
        return 0
    index = first = 1 + (len(run) > 1 and _is_name_word(run[1]))
    while run[index : index + 1] == [","] and "".join(run[index + 1 : index + 2]).istitle():
        index += 2
    commas = (index - first) // 2
    index += run[index : index + 1] == [","]
    joint, last, *rest = [*run[index:], "", ""]
    if commas < first or joint not in ("&", "and") or not last[:1].isupper():
        return 0
    is_firm = form_length(rest) if joint == "&" else "LLP" in rest[:2]
    is_firm = is_firm or (joint == "&" and commas > 1)  # a list would have "and"
    opening = " ".join(run[:first]).lower()
    is_word = is_first and (opening in lowered or _ADVERB.fullmatch(opening))
    is_known = opening in _KNOWN_BUT_GIVEN or (first == 2 and run[0].lower() in GIVEN)
    is_known |= _is_common(opening) or opening in words("openers")
    return (index + 2) * bool((is_firm or last == "Co.") and not (is_known or is_word))


@lru_cache(maxsize=65_536)
def _before_post(written: str, is_first: bool) -> int:
    """How many words of a run, which is `written` in lower case, come before a board or title."""
    run = written.split(" ")
    run = [plain_title(word) for word in run[: _before_board(run)]]
    return _before_title(run, is_first) if run else 0


def _before_board(run: list[str]) -> int:
    """How many words come before a firm's board: none in "Board of Tarn", 1 in "Tarn's Board".

    "Board of Trade" and "Tain Harbour Board" are whole names.
    """
    if "board" not in run:
        return len(run)
    index = run.index("board")
    link, following = [*run[index + 1 : index + 3], "", ""][:2]
    is_owned = run[index - 1 : index] == ["'s"] or following in words("board_members")
    is_organ = index == 0 or (index == 1 and run[0] in words("kinds_of_board"))
    is_owned |= is_organ and link == "of" and (len(run) > index + 3 or not _is_a_field(following))
    if not is_owned:
        return len(run)
    while index and run[index - 1] in {"'s", "of", "the", "to", "its", *words("kinds_of_board")}:
        index -= 1
    return index


def _is_plain(word: str) -> bool:
    return word in words("common_words") and word not in _KNOWN and word not in _HEADS


def _is_topic(run: list[str]) -> bool:
    """Whether a run has a title in it and names a subject or a paper: "CEO Succession Process"."""
    if _OFFICES.isdisjoint(run):
        return False
    office = max((index for index, word in enumerate(run) if word in _OFFICES))
    after = run[office + 1 :]
    if not after or "of" in run or not GIVEN.isdisjoint(after[:-1]):
        return False
    is_abstract = any(ABSTRACT.fullmatch(word) and word not in _IN_A_TITLE for word in after)
    return is_abstract or after[-1] in _TOPICS


def _is_no_surname(word: str) -> bool:
    is_plain = _is_a_field(word) or word.endswith(("ic", "ics")) or word in _HEADS
    return is_plain and word not in GIVEN and word not in _POSTS and word not in words("surnames")


@by_word
def _is_a_field(word: str) -> bool:
    return word in words("common_words", "fields", "more_fields") or bool(
        _COMMON_ENDING.fullmatch(word)
    )


def demonym_length(texts: Sequence[str], start: int, name: int) -> int:
    """How many tokens at `start` are a nationality and not part of a name, or 0.

    It is 1 for "Dutch" in "Dutch Ana Roe". `name` is the length in tokens of the name found there.
    """
    if not _may_open_demonym(texts[start]):
        return 0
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
    is_apart |= after.removesuffix(" party") in words("party_names") and following in PEOPLE
    is_apart |= after in words("party_names") or after in PEOPLE or after in words("persuasions")
    is_person = len(rest) > 1 and rest[0] in GIVEN and read_name(" ".join(lower))[0] >= PERSON
    return length if is_apart or is_person else 0


@by_word
def _may_open_demonym(text: str) -> bool:
    word = text.lower()
    return word in _OPENING_A_DEMONYM or word.rpartition("-")[2] in _DEMONYMS


def _before_title(run: list[str], is_first: bool) -> int:
    """How many words at the start of a capitalised `run` are a name, stopping at any job title.

    It is 1 for "Norvane Chief Executive Ana Roe", and 0 if the run starts with the title.
    """
    is_institution = len(run) > 1 and (
        run[-1].rstrip(".") in LEGAL_FORMS or run[-1] in _HEADS or closes_name(run)
    )
    if run[0] == "professor" and run[1:2] in (["emeritus"], ["emerita"]):
        return 0
    if _is_topic(run):
        return len(run)
    if not is_institution and len(run) > 2 and run[0] in _COUNTRIES and run[1] in GIVEN:
        return 1  # "President of Kenya Ana Roe"
    for index, word in enumerate(run):
        is_surname = index > 0 and run[index - 1] in GIVEN
        if (word in _OFFICES or (word == "member" and len(run) > 1)) and not (
            is_surname or (is_institution and "of" not in run)
        ):
            if word in GIVEN and index == 0 and len(run) == 2:
                break
            return _title_start(run, index)
        if not (is_institution or is_surname) and _is_post_before_a_name(run, index):
            return _title_start(run, index)
    if is_institution or run[0] in HONORIFICS or (run[0] in GIVEN and run[0] not in _TITLES):
        return len(run)
    run = [word.rpartition("-")[2] if word.partition("-")[0] in _TITLES else word for word in run]
    titles = next((index for index, word in enumerate(run) if word not in _TITLES), len(run))
    if run[0] in words("jobs") and len(run) > 2 and (is_first or run[1] in GIVEN):
        return 0
    if titles == len(run) or not words("ranks").isdisjoint(run[:titles]):
        # "Queen" alone is a band, and "Duke of York" is all the name there is.
        is_whole = run[titles : titles + 1] == ["of"] and run[0] in words("of_heads")
        # "General Dynamics": no surname is a plain word or a sea's.
        is_whole |= run[0] == "general" and titles == 1 < len(run) and _is_no_surname(run[1])
        is_whole |= run[:2] == ["major", "league"]
        is_whole |= run == ["queen"] or (len(run) == 2 and run[0] in GIVEN)
        return len(run) if is_whole else 0
    if run[0] in _DEMONYMS and len(run) > 2 and run[1] in words("ranks"):
        return 1
    return len(run)


def _title_start(run: list[str], index: int) -> int:
    """Where the title starts whose noun is at `index`: at "Lead" in "Tarn Lead Director"."""
    is_director = run[index] == "director"  # of which there are many kinds
    if all(
        word in _IN_A_TITLE or (is_director and (word in _CLASSES or _is_plain(word)))
        for word in run[:index]
    ):
        return 0
    while index and (run[index - 1] in _BEFORE_AN_OFFICE or run[index - 1] in ("of", "for", "and")):
        index -= 1
    return index


def _is_post_before_a_name(run: list[str], index: int) -> bool:
    """Whether a person's whole name follows a job: "Head Chef Lev Marsh", not "Baker Roe"."""
    word, name = run[index], run[index + 1 :]
    if word not in _POSTS or word in GIVEN or word in HONORIFICS or word in words("ranks"):
        return False
    if len(name) < 2 or "of" in run or (index and run[0] in GIVEN):
        return False
    is_plain = word not in words("roles") and not any(map(_is_a_field, name))
    is_plain = is_plain and _HEADS.isdisjoint(name) and _CLOSED.isdisjoint(name)
    return name[0] in GIVEN or (is_plain and len(name) == 2 and name[0] not in _POSTS)


def _continuation(texts: list[str], length: int) -> int:
    """How many tokens to add next to a name that has `length` so far, or 0 if it ends there.

    It is 1 for another capitalised word, and more for a step such as "of England" or ", Inc".
    """
    last, *rest = texts[length - 1 :]
    if form := form_length(rest):
        return form
    if not rest or closes_name(texts[:length]) or last.endswith("-born"):
        return 0
    ahead, bare = rest[0].lower(), last.lower()
    if rest[0].islower() and ahead.isascii() and ahead.isalpha() and ahead not in _LINKS:
        return 0

    def proper(index: int) -> bool:
        return index < len(rest) and _is_name_word(rest[index])

    if step := _within_a_firm(last, rest) or _campus_length(texts[:length], rest):
        return step
    if proper(0):
        return 1
    if rest[0] == "I":  # a monarch's number, or the start of a clause
        is_clause = len(rest) > 1 and rest[1][0].islower() and rest[1] not in ("and", "of")
        return int((bare in GIVEN or rest[1:2] == ["of"]) and not is_clause)
    if ahead == ".":
        return 2 * ((len(last) == 1 or bare in HONORIFICS or bare == "st") and proper(1))
    if ahead == "," and len(rest) > 1:
        after = rest[1].lower()
        # "John, Count of Tain" is all one name, for John alone would be anyone.
        is_given = texts[0].lower() in GIVEN and all(map(str.isupper, texts[1:length]))
        if is_given and after in _NOBLES and rest[2:3] == ["of"] and proper(1) and proper(3):
            return 4
        return 2 * (after in words("suffixes") and proper(1))
    if ahead in _QUOTES and proper(1) and len(rest) > 3 and rest[2] in _QUOTES and proper(3):
        return 4  # a nickname
    if ahead == "(" and proper(2) and proper(5) and {rest[1], rest[3]} <= set(_QUOTES):
        return 6 * (rest[4] == ")" and texts[0].lower() in GIVEN and length == 1)
    if ahead == "'" and last[-1] == "s" and proper(1) and rest[1].lower() in _ORG_WORDS:
        return 2  # "Queens' College"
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
    is_head &= not (length == 1 and bare in words("departments"))
    is_head = is_head or (ahead == "of" and _is_of_a_place(texts[:length], rest))
    is_for = bare in _ORG_WORDS and bare not in _FIELDS
    if ahead == "&" or (ahead == "of" and is_head) or (ahead == "for" and is_for):
        links = 2 if rest[1:2] == ["the"] else 1
    if ahead == "the" and not last.islower() and bare in words("prepositions"):
        links = 1
    if ahead == "and" and _and_is_inside(texts[:length], rest):
        links = 1
    return links + 1 if links and proper(links) else 0


def _campus_length(name: list[str], rest: list[str]) -> int:
    """How many tokens name a campus: "at Tain" after "University of Ohio", or ", Davis"."""
    if rest[0] not in ("at", ",") or "University" not in name or len(rest) < 2:
        return 0
    if rest[0] == ",":
        lengths = (n for n in (2, 3) if " ".join(rest[1:n]).lower() in words("campuses"))
        return next(lengths, 0) if "California" in name else 0
    state = " ".join(name[name.index("University") + 2 :]).lower()
    return 2 * (state in words("regions") and _is_name_word(rest[1]))


def _within_a_firm(last: str, rest: list[str]) -> int:
    """How many tokens of a number or a bracket are inside a firm's name, or 0.

    Its legal form has to follow: "Tarn No. 2 Limited", "Tarn Fund I, L.P.", "Tarn (Hong Kong) Ltd".
    """
    if rest[0] == "(" and ")" in rest[2:6]:
        length = rest.index(")") + 1
        is_plain = all(
            text[0].isupper() or text.isdigit() or text == "." for text in rest[1 : length - 1]
        )
        return length * (is_plain and _leads_to_form(rest[length:]))
    length = 1 + (rest[0] == "." and last.lower() == "no")
    number = "".join(rest[length - 1 : length])
    if number[:1].isdigit() or number == "I":
        return length * _leads_to_form(rest[length:], 1 if length == 1 else 3)
    return int(rest[0] == "!" and bool(form_length(rest[1:])))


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
        is_adjective = before[-2] in ("of", "for") and before[-1].endswith(("ic", "al"))
        has_head = not _HEADS.isdisjoint(after[is_adjective:])
        return before[-1].lower() not in _KNOWN and not has_head and len(after) < 3
    if after[0] in ("sons", "co", "company", "partners"):
        return True
    is_bare = len(before) == 1 and before[0].lower() not in _KNOWN
    # "Securities and Exchange Commission": a plain word alone is the name of nothing.
    if is_bare and _is_a_field(before[0].lower()) and len(after) > 1 and after[-1] in _ORG_WORDS:
        return _is_a_field(after[0]) or after[0] in words("firm_words")
    is_college = len(after) == 2 and after[1] == "university" and after[0] not in words("schools")
    if is_college and len(before) == 1 and before[0].lower() not in _PLACES_AND_SCHOOLS:
        return True  # "Marsh and Roe University"
    # "Tain Gas and Electric Company", "Tain Song and Dance Ensemble"
    last = before[-1].lower()
    is_open = _is_plain(last) and last not in _POSTS and before[0].lower() not in GIVEN
    if is_open and _HEADS.isdisjoint(map(str.lower, before)) and len(after) == 2:
        is_field = _is_plain(after[0]) or after[0] in words("firm_words")
        return is_field and (after[1] in _ORG_WORDS or _is_legal_head(after[1]))
    return is_bare and len(after) == 2 and after[1] in ("ltd", "llp", "plc", "railway", "railroad")


@by_word
def _is_name_word(text: str) -> bool:
    is_pronoun = text.lower() in ("i", "the", "he", "she", "it", "my", "we", "dob")
    is_tag = text in _TAGS or is_honour(text)
    return may_start_name(text) and "@" not in text and not is_pronoun and not is_tag


@by_word
def _is_common(word: str) -> bool:
    """Whether a word is capitalised in English, but is no name when it stands alone."""
    bare = word.rstrip(".")
    is_calendar = bare in MONTHS or bool(_WEEKDAY.fullmatch(word))
    is_adjective = "-" in word and (
        word.endswith("-born") or is_participle(word.rpartition("-")[2])
    )
    is_adjective |= word in words("peoples")
    is_board = word == "board" or word in words("board_members")
    return is_calendar or bare in HONORIFICS or len(bare) == 1 or is_adjective or is_board
