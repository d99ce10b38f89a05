"""Names that are also ordinary words, and how to tell which a text means: "Will" or "will"."""

import re
from functools import cache

from claimledger.english.lexicon import split, words
from claimledger.english.verbs import AUXILIARIES, is_finite
from claimledger.model.names import HONORIFICS

# What a speaker is called who has given no name. In running text it means anyone.
ROLES = split("user human customer client caller guest visitor anonymous assistant agent me you")

_WORD_NAMES = split(
    """
    ace amber angel april archer art ash august autumn baker ball bank banks barber bay bear bell
    berry best bill bird bishop black blaze bliss block blossom blue bob bond book booth branch
    bridge bright brook brooks brown buck bud buddy burns bush butler camp can candy cannon card
    carol carpenter carter case cash chance chancellor charity chase cherry chip christian chuck
    church clay cliff close coach cole constant cook coral cotton crane cross crystal daisy dale
    dash dawn day dean destiny diamond do don dot drew duke dusty earl early earnest east ever
    faith farmer fern field fields finch fish fisher flint flower ford forest foster fox frank free
    frost gale gates gay gene ginger glass glen glory go gold golden good grace grant gray green
    grey gross guy hall hand hardy harmony harry hazel he heath heather hill holly honey honor hope
    house hunt hunter iris ivy jack jade jay jean jet jewel job joy judge june justice key king kit
    knight lake lamb lance lane law lee liberty light lily link little lock long love low lucky ma
    major man march mark marsh marshall mason max may mayor meadow melody mercy merit merry miles
    miller mills min money moon moss my nick noble north ocean olive page park parks pat patience
    pearl penny pepper pierce poppy porter post potter power powers precious price prince prudence
    queen rain ray read red reed rice rich river rob robin rock rocky rod rose ruby rush rusty sage
    sandy scout sharp shepherd short singer skip sky small smart smith snow so son song spring star
    steel sterling stone storm strong sue summer sun sunny swift tan taylor temple trace van victor
    violet wade walker wall ward warren waters way weeks wells west white wild will willow win
    winter wise wolf wood woods worth young
    """
)
# With a capital at the start of a sentence these are still no names, whatever follows.
_OF_GRAMMAR = split("he she it we they him us one all some or nor and but so yet as if then there")
_MONTHS = split("march april may june august")
# How far to look for the words on either side.
_REACH = 40
_BEFORE = re.compile(r"([^\W_]*)([\W_]*)\Z")
_AFTER = re.compile(r"([\W_]*)([^\W_]*)")
_SENTENCE_BREAK = re.compile(r"[.!?:;|\n\"“(\[*>•#-]")
_INTRODUCTION = re.compile(
    r"\b(?:name is|name['’]s|i['’]?m|call me|this is|dear|hi|hello|hey)[ ,]+\Z", re.IGNORECASE
)
_OF_TIME = split(
    "in of by for from since until till during through before after next early late mid"
)
_OF_THINGS = split("a an the this each every any no my your his her its our their last")
_OF_PEOPLE = split(
    """
    asks calls needs prefers pays owes agrees manages reports writes signs speaks leaves moves who
    from also still now never always already just himself herself here
    """
)
_CLOSING = split("and from here again")
# What makes the month after it a person, as in "a letter from May".
_FROM_A_PERSON = re.compile(
    r"""\b(?:(?:letter|e-?mail|message|note|call|text|reply|answer|complaint|request|gift|parcel
            |card|visit|word|hear|heard|regards)s?\ from
        |(?:signed|written|sent|approved|reviewed|told|asked|helped|seen|led|owned|managed)\ by
        |(?:message|gift|parcel|asked|asking|works|working)\ for
        |(?:behalf|friend|photo|mother|father|husband|wife|son|daughter|care)\ of)\ \Z""",
    re.IGNORECASE | re.VERBOSE,
)
_TO_A_PERSON = split("ask asked tell told thanks thank cc user customer client named called")
_BY_A_PERSON = split("said says asked asks called rang wrote told lives works wants owes")
_POINTING = split("a an the this your my our their")
_JOINED = re.compile(r"[_/\\@=.#-]")
# Many words of up to this length are in no list of ours.
_SHORT = 3


@cache
def is_word(word: str) -> bool:
    """Whether a name's word, given in lower case, is also an ordinary word or a role."""
    is_listed = word in _WORD_NAMES or word in words("common_words", "jobs")
    return is_listed or word in ROLES or word in AUXILIARIES or _is_of_grammar(word)


def _is_of_grammar(word: str) -> bool:
    return word in _OF_GRAMMAR or word in words("determiners", "prepositions")


def is_given_name(word: str) -> bool:
    return word in words("given_names", "male_names", "female_names")


def word_before(text: str, start: int) -> tuple[str, str]:
    """The word before an offset, if there is one, and what lies between them."""
    found = _BEFORE.search(text[max(start - _REACH, 0) : start])
    assert found
    return found[1], found[2]


def word_after(text: str, end: int) -> tuple[str, str]:
    """The word after an offset, if there is one, and what lies between them."""
    found = _AFTER.match(text, end, end + _REACH)
    assert found
    return found[2], found[1]


def is_used_as_word(text: str, start: int, end: int) -> bool:
    """Whether the name at this span, which no list has as a word, is shown to be one there.

    It is in "Your pin is sent" and "Pin the note", but not in "Ask Pin", "pin@" or "Thanks pin".
    """
    word = text[start:end]
    (before, left), (after, right) = word_before(text, start), word_after(text, end)
    is_spaced = (bool(before) and left.endswith(" ")) or (bool(after) and right.startswith(" "))
    is_joined = left.endswith("@") or (before and _JOINED.fullmatch(left))
    if not is_spaced or is_joined or (after and _JOINED.fullmatch(right)):
        return False  # it stands alone, or is part of an address, a path or a key
    if word.istitle():
        opens = not before or _SENTENCE_BREAK.search(left)
        return bool(opens) and right == " " and after in _POINTING
    if not word.islower() or is_used_as_name(text, start, end):
        return False
    if left == " " and before.lower() in _POINTING:
        return True
    is_value = left.strip(" \"'") in (":", "=") and right != " "
    if is_value or before.lower() in _TO_A_PERSON or (right == " " and after in _BY_A_PERSON):
        return False
    # Where nothing has a capital, as in a query, the lack of one shows nothing.
    return len(word) <= _SHORT or not text[max(start - 5 * _REACH, 0) : end + _REACH].islower()


def is_used_as_abbreviation(text: str, start: int, end: int) -> bool:
    """Whether the word at this span is in capitals and follows "your" or the like: "your PIN"."""
    before, left = word_before(text, start)
    return text[start:end].isupper() and left == " " and before.lower() in _POINTING


def is_used_as_name(text: str, start: int, end: int) -> bool:
    """Whether the ordinary word at this span is someone's whole name there.

    It is in "ask Will" and "Will called", but not in "Will you call?", "the Bill" or "in May".
    """
    word = text[start:end]
    (before, left), (after, right) = word_before(text, start), word_after(text, end)
    if word.lower() in ROLES:
        return False
    if right == "@" or (left.endswith("@") and left != "@") or (left == "@" and not before):
        return True  # an address or a handle
    is_last = right != " " or not after
    if _INTRODUCTION.search(text[max(start - _REACH, 0) : start]) and not word.istitle():
        return is_last or after.lower() in _CLOSING
    if word.islower():
        return False
    if before.lower() in HONORIFICS and left.strip() in ("", "."):
        return True
    if before.islower() and not left:
        return word.istitle() and (bool(right) or not after) and before.endswith(tuple(ROLES))
    opens = not before or _SENTENCE_BREAK.search(left)
    if opens and _is_of_grammar(word.lower()):
        return not (before or after) or right.startswith(":")
    if word.lower() in _MONTHS and _is_date(text, start, end):
        return False
    if left == " " and before.lower() in _OF_THINGS:
        return False
    if right in ("'", "’") and after.lower() == "s":
        return True
    if after and (not right or (right == " " and after[0].isupper() and after != "I")):
        return False  # part of a heading, or of someone else's name
    if word.isupper():
        return not (before and left == " ") and right.startswith(":")
    if opens:
        return is_last or _opens_as_subject(text, end)
    return not (left == " " and before.istitle() and _ends_a_name(text, start - 1 - len(before)))


def _ends_a_name(text: str, start: int) -> bool:
    """Whether the capitalised word at `start` makes the next one the end of some other name.

    It does in "Theresa May" and "the Purchase Price", but not in "Ask Will" or "Chairman Price".
    """
    word, (before, left) = word_after(text, start)[0].lower(), word_before(text, start)
    opens = not before or _SENTENCE_BREAK.search(left)
    return is_given_name(word) or not (opens or word in words("jobs"))


def _is_date(text: str, start: int, end: int) -> bool:
    (before, left), (after, right) = word_before(text, start), word_after(text, end)
    if (after[:1].isdigit() and len(right) <= 2) or (before[:1].isdigit() and len(left) < 2):
        return True
    near = re.findall("[A-Z][a-z]+", f"{text[max(start - 15, 0) : start]} {text[end : end + 15]}")
    if any(word.lower() in words("months") for word in near):
        return True
    is_person = _FROM_A_PERSON.search(text, max(start - _REACH, 0), start)
    return before.lower() in _OF_TIME and not is_person


def _opens_as_subject(text: str, end: int) -> bool:
    """Whether the words after a sentence's first word make that its subject."""
    first, *rest = text[end : end + _REACH].split()
    verb, following = first.strip(".,;:!?"), rest[0] if rest else ""
    if verb in ("and", "&", "or"):
        return following[:1].isupper()
    # "Will do" and "May be late" leave their subject out.
    return verb in _OF_PEOPLE or (is_finite(verb) and verb not in ("be", "do", "have", "need"))
