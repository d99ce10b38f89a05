"""How alike two names are. Likeness only ever proposes a link; a judgement makes one.

Names are compared word by word, in any order. An extra word in only one name is taken for a middle
name. If each name has a word that the other lacks, they are different people.
"""

import re
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA

from claimledger.model.names import HONORIFICS, LEGAL_FORMS

LIKELY = 70

_OTHER_LEGAL_FORMS = """
aktiengesellschaft ao as bvba cjsc fze fzco jsc kg kk llp mbh oao ojsc ooo pao pjsc sal sarl sas se
sl zao
""".split()
_LEGAL = frozenset([*LEGAL_FORMS, *_OTHER_LEGAL_FORMS])
_LEGAL_PHRASE = re.compile(
    r"\b(?:(?:open|closed|public) )?(?:joint stock|limited liability|public limited) company\b"
)
_TITLES = "president sheikh shaikh haji general senator lord lady king queen prince".split()
_FILLERS = frozenset([*HONORIFICS, *_TITLES, *"the of and for de la al el van von der".split()])
_GENERATIONS = frozenset("jr sr ii iii iv vi vii viii ix".split())
_UNTELLING = _LEGAL | _GENERATIONS
_SILENT = re.compile(r"\.(?<=\b[a-z]\.)(?=[a-z]\b)|['`]")
_WORD = re.compile(r"[a-z]+|\d+")
_INITIAL_OF = itemgetter(0)
# Letters that transliterations use for one sound: runs of them, in this order, then single ones.
_RUNS = {"sch": "x", "sh": "x", "tch": "x", "ch": "x", "dj": "j", "dzh": "j", "zh": "j", "ph": "f"}
_LETTERS = str.maketrans("cqwzeiouy", "kkvsaaaaa")
_DOUBLED = re.compile(r"(.)(?=\1)")


class Parts(NamedTuple):
    """A name in lower-case ASCII, split up for comparison.

    `words` leaves out titles, particles and legal forms. Two names cannot be the same if their
    `numbers` differ, or if both have a `generation` ("Jr", "III") and those differ.
    """

    words: tuple[str, ...]
    numbers: tuple[str, ...]
    generation: frozenset[str]
    legal: bool
    # Its letters, if it is written like an acronym.
    acronym: str | None
    initials: frozenset[str]


class Likeness(NamedTuple):
    score: int
    reason: str


_UNLIKE, _SAME_WORDS = Likeness(0, ""), Likeness(98, "the same words")


@lru_cache(maxsize=4096)
def parts_of(name: str) -> Parts:
    every = _WORD.findall(_SILENT.sub("", anyascii(name).lower()))
    phrases = 0
    if "company" in every:
        plain, phrases = _LEGAL_PHRASE.subn("", " ".join(every))
        every = plain.split()
    spoken = [word for word in every if word not in _FILLERS]
    words = [word for word in spoken if word not in _UNTELLING and word.isalpha()] or every
    letters = name.replace(".", "")
    return Parts(
        tuple(filter(str.isalpha, words)),
        tuple(filter(str.isdigit, every)),
        _GENERATIONS.intersection(every),
        bool(phrases) or (len(every) > 1 and not _LEGAL.isdisjoint(every)),
        letters.lower() if letters.isalpha() and letters[:2].isupper() else None,
        frozenset(["".join(map(_INITIAL_OF, run)) for run in (every, spoken, words)]),
    )


@lru_cache(maxsize=262_144)
def sound_of(word: str) -> str:
    """A rough key for how a word sounds, which most of its transliterations share."""
    for spelling, sound in _RUNS.items() if "h" in word or "j" in word else ():
        word = word.replace(spelling, sound)
    word = (f"{word[:-2]}v" if word.endswith("ff") else word).translate(_LETTERS)
    word = _DOUBLED.sub("", word[:1] + word[1:].replace("h", ""))
    return word[:1] + word[1:].replace("a", "")


def likeness(one: Parts, other: Parts) -> Likeness:
    """How alike two names are, from 0 to 100, and why. `LIKELY` or more is worth a look."""
    if one.numbers != other.numbers or not (one.words and other.words):
        return _UNLIKE  # HX-7731 is not a typing slip for HX-7732
    if one.generation and other.generation and one.generation != other.generation:
        return _UNLIKE
    if one.acronym in other.initials or other.acronym in one.initials:
        return Likeness(75, "acronym")
    if "".join(one.words) == "".join(other.words):
        return _SAME_WORDS
    if _differ_in_a_word(one.words, other.words):
        return _UNLIKE
    if sorted(one.words) == sorted(other.words):
        return _SAME_WORDS
    short, long = sorted(
        (_joined(one.words, other.words), _joined(other.words, one.words)), key=len
    )
    costs, spare = _aligned(short, long)
    if costs is None:
        return _UNLIKE
    is_firm = one.legal or other.legal
    # A company with one more word is usually its subsidiary. A person has middle names.
    omission = (35 if is_firm else 12) * spare + 12 * (bool(spare) and len(short) == 1)
    has_initials = any(len(word) == 1 for word in (*short, *long))
    reason = "a shorter form" if spare else "initials" if has_initials else "spelling"
    return Likeness(max(0, 97 - sum(costs) - omission), reason)


def _differ_in_a_word(words: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether two names are the same but for one word each, and those two cannot be one word.

    It is the quick way to turn down most pairs, which share only a given name or a trade.
    """
    own, theirs = [], list(others)
    for word in words:
        if word in theirs:
            theirs.remove(word)
        else:
            own.append(word)
    return len(own) == len(theirs) == 1 and _cost(own[0], theirs[0]) is None


def is_short_for(short: Parts, firm: Parts) -> bool:
    """Whether a name with no legal form is the first words of a firm's: Tarn, of Tarn Foods Ltd."""
    is_opening = bool(short.words) and firm.words[: len(short.words)] == short.words
    return is_opening and firm.legal and not short.legal and short.numbers == firm.numbers


def _joined(words: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    """`words`, with two run together wherever `others` has them as one.

    "Abdul Rahman" becomes one word if the other name has "Abdulrahman".
    """
    joined: list[str] = []
    for word in words:
        pair = (
            joined[-1] + word if joined and word not in others and joined[-1] not in others else ""
        )
        if pair and any(
            OSA.distance(pair, each, score_cutoff=1) <= (len(word) > 2) for each in others
        ):
            joined[-1] = pair
        else:
            joined.append(word)
    return joined


def _aligned(short: list[str], long: list[str]) -> tuple[list[int] | None, int]:
    """Pair each word of the shorter name with one of the longer, cheapest first.

    Returns the cost of each pair and the number of words left over. The costs are None if a word
    has no partner, or if only initials match.
    """
    pairs = []
    for i, word in enumerate(short):
        partners = [
            (cost, i, j) for j, it in enumerate(long) if (cost := _cost(word, it)) is not None
        ]
        if not partners:
            return None, len(long) - len(short)
        pairs += partners
    costs: dict[int, int] = {}
    taken = set()
    for cost, i, j in sorted(pairs):
        if i not in costs and j not in taken:
            costs[i] = cost
            taken.add(j)
    has_a_word = any(len(short[i]) > 1 and cost != _INITIAL for i, cost in costs.items())
    paired = len(costs) == len(short) and has_a_word
    return list(costs.values()) if paired else None, len(long) - len(short)


_INITIAL = 9


def _cost(word: str, other: str) -> int | None:
    """The points lost by pairing two words, or None if they cannot be the same word."""
    if word == other:
        return 0
    shorter, longer = (word, other) if len(word) <= len(other) else (other, word)
    if len(shorter) == 1:
        return _INITIAL if longer.startswith(shorter) else None
    edits = OSA.distance(word, other, score_cutoff=3)
    if len(longer) > 3 and 2 * edits <= len(longer) and sound_of(word) == sound_of(other):
        return 4 + 3 * edits
    if edits == 1 and len(longer) > 3:
        return 10 if len(longer) > 4 else 14
    if edits == 2 and len(longer) > 6:
        return 20
    return 16 if len(shorter) > 2 and longer.startswith(shorter) else None
