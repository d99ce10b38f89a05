"""Inflects verbs, and guesses whether a word is a verb without a part-of-speech tagger."""

import re
from collections.abc import Iterable
from functools import cache

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word

_IRREGULAR = {
    base: (past, participle[0] if participle else past)
    for base, past, *participle in map(
        str.split,
        """bear bore born, become became become, begin began begun, break broke broken,
        bring brought, build built, buy bought, catch caught, choose chose chosen, come came come,
        draw drew drawn, drive drove driven, fall fell fallen, feel felt, fight fought, find found,
        flee fled, fly flew flown, get got, give gave given, go went gone, grow grew grown,
        have had, hear heard, sit sat,
        hold held, keep kept, know knew known, lay laid, lead led, leave left, lend lent, lose lost,
        make made, meet met, pay paid, put put, quit quit, rise rose risen, run ran run, say said,
        see saw seen, seek sought, sell sold, send sent, set set, shut shut, sing sang sung,
        speak spoke spoken, spend spent, spin spun, split split, stand stood, swear swore sworn,
        take took taken, teach taught, tell told, think thought, undergo underwent undergone,
        wed wed, win won, wind wound, withdraw withdrew withdrawn, write wrote written,
        freeze froze frozen, strike struck, let let, oversee oversaw overseen""".split(","),
    )
}
_DOUBLES = re.compile(r"(?:^|-)[^aeiou]*[aeiou][bdgmnpt]$|(?:mit|fer|trol|rol|begin)$")
_NO_VERBS = frozenset(
    """united limited hundred red bed need speed seed feed indeed sacred succeed proceed exceed
    shed breed""".split()
)
_PASTS = frozenset(past for past, _ in _IRREGULAR.values()) | {"was", "were", "did"}
_PARTICIPLES = frozenset(participle for _, participle in _IRREGULAR.values())
AUXILIARIES = words("be") | frozenset(
    "has have had do does did may might could would will shall should must can".split()
)
# The commonest verbs of the present tense, which has no ending to know them by.
_PRESENT = frozenset(
    """lives works owns holds runs serves remains makes includes operates says plays teaches leads
    joins becomes provides offers sells employs resides likes loves wants thinks knows contains
    consists features lies covers produces publishes represents uses takes goes gets
    comes""".split()
)


@cache
def forms(verb: str) -> frozenset[str]:
    """Every form of a verb that is given in its plain form."""
    if _is_regular(verb) or is_gerund(verb):
        return frozenset([verb])  # written so, because its plain form is another word too
    stem = verb + verb[-1] if _DOUBLES.search(verb) else verb
    gerund = re.sub("ie$", "y", stem) if verb.endswith("ie") else re.sub("(?<!e)e$", "", stem)
    third = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh|o)$", r"\1e", verb)) + "s"
    past = _IRREGULAR[verb][0] if verb in _IRREGULAR else participle(verb)
    third = "has" if verb == "have" else third
    return frozenset([verb, third, gerund + "ing", past, participle(verb)])


def participle(verb: str) -> str:
    """The past participle of a verb that is given in its plain form."""
    if verb in _IRREGULAR:
        return _IRREGULAR[verb][1]
    if _is_regular(verb):
        return verb
    stem = verb + verb[-1] if _DOUBLES.search(verb) else re.sub("(?<=[^aeiou])y$", "i", verb)
    return stem.removesuffix("e") + "ed"


def all_forms(verbs: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(forms, verbs))


def is_past(word: str) -> bool:
    return word in _PASTS or _is_regular(word)


@by_word
def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or _is_regular(word)


@by_word
def is_gerund(word: str) -> bool:
    return (
        word.endswith("ing")
        and len(word) > 4
        and word not in _IRREGULAR
        and word not in words("prepositions")
    )


@by_word
def is_finite(word: str) -> bool:
    """Whether `word` looks like a tensed verb or an auxiliary: "joined", "lives", "has".

    Only the commonest verbs are recognised in the present tense.
    """
    return word in AUXILIARIES or word in _PRESENT or is_past(word)


def _is_regular(word: str) -> bool:
    # "Family-owned" is an adjective, but "co-founded" is a verb.
    is_compound = "-" in word and not word.startswith(("co-", "re-"))
    return word.endswith("ed") and not is_compound and word not in _NO_VERBS
