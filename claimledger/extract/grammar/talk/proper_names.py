"""The names of places and firms, whether or not they have capitals."""

from functools import lru_cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.phrases import GIVEN, Phrase, is_job, phrase
from claimledger.extract.grammar.talk.utterances import Utterance

_BEFORE_ANY_TOWN = (
    "(live|living|reside|based|settled|house|flat|place) [now] in"
    "|(relocated|relocating|emigrated) to"
    "|(home|town|city) (is|'s|to) [now]"
)
_BEFORE_A_FIRM = "at|with|for|to|by|from|is|'s|be|now|meant|put|joined|left|quit|not|:|,|!|-"
_PLACES = words("cities", "towns", "regions", "countries")
_OPENING_A_PLACE = {"the", *(name.split()[0] for name in _PLACES)} - {"a", "an"}
COMPANY = ("legal_endings", "closing_forms")


def place(said: Utterance, at: int, *, is_expected: bool = False) -> Phrase:
    """The place at `at`. Unless one `is_expected`, it has to be a known one."""
    name = phrase(said, at)
    for end in range(name.end, name.start, -1):
        is_whole = end == name.end or not (name.is_named or said.word(end) in words("common_words"))
        is_whole |= said.word(end) in ("home", "resident") or said.word(end) in words(
            "light_adverbs"
        )
        is_word = said.plain(name.start, end) in words("common_words") and not name.is_named
        if said.plain(name.start, end) in _PLACES and is_whole and (is_expected or not is_word):
            return name._replace(end=end)
    is_name = is_expected and name.start == at and len(name.words) < 3 and _is_name(name)
    return name if is_name else Phrase(said, at, at)


def firm(said: Utterance, at: int, *, is_expected: bool = False) -> Phrase:
    """The name of an employer at `at`."""
    at = said.skip(at, "$light_adverbs")
    name = phrase(said, at)
    if name and (family := said.after(name.end, "and (sons|son|co|partners|daughters) [ltd]")):
        name = name._replace(end=family)
    elif name and said.has_capital(name.start):
        rest = (i for i in range(name.start, name.end) if not said.has_capital(i))
        name = name._replace(end=next((i for i in rest if said.word(i).isalpha()), name.end))
    elif said.word(at) in ("a", "an") or (name.start > at and not name.ends_in("firms")):
        return Phrase(said, at, at)
    is_trading = is_expected and len(name.words) > 1 and name.ends_in("firm_words", *COMPANY)
    is_place = said.plain(name.start, name.end) in words("cities", "towns", "countries")
    return name if (_is_name(name) or is_trading) and not is_place else Phrase(said, at, at)


def _is_name(name: Phrase) -> bool:
    if not name or not name.words[0][0].isalpha():
        return False
    first = name.words[0]
    if first in words("no_names", "months", "talk_verbs", "no_answers", "plan_names"):
        return False
    if first in words("employment_states", "interjections", "other_people", "judging_words"):
        return False
    if name.said.has_capital(name.start) and name.start:
        return True
    is_word = first in words("common_words") or first.endswith(("ing", "ed", "ly"))
    return (
        first in words("firms") or not is_word or (len(name.words) > 1 and name.said.has_capital(1))
    )


@lru_cache(maxsize=16)
def places(said: Utterance) -> list[Phrase]:
    """The places in a sentence. Cached, as each sentence near it asks too."""
    found: list[Phrase] = []
    for at, word in enumerate(said.words):
        may_open = word in _OPENING_A_PLACE or (said.has_capital(at) and word not in ("a", "an"))
        if may_open and not (found and at < found[-1].end):
            is_expected = said.has_capital(at) and said.follows(at, _BEFORE_ANY_TOWN)
            found += filter(None, [place(said, at, is_expected=is_expected)])
    return found


@lru_cache(maxsize=16)
def firms(said: Utterance) -> list[Phrase]:
    """The names in a sentence that may be those of employers."""
    names = (firm(said, at, is_expected=True) for _, at in said.find(_BEFORE_A_FIRM))
    return [it for it in names if it and may_employ(it)]


def may_employ(name: Phrase) -> bool:
    """Whether a name is no person, job or department. A supplier has to be worked for outright."""
    if name.ends_in(*COMPANY):
        return True
    if name.text.lower() in words("suppliers") and not name.said.has(
        "$employer_nouns", max(0, name.start - 3), name.start
    ):
        return False
    is_other = name.ends_in(*GIVEN, "jobs", "fields", "departments") and (
        len(name.words) == 1 or is_job(name)
    )
    return not is_other and name.words[0] not in words(
        "neutral_words", "employer_nouns", "employer_words"
    )
