"""Gives words that are written in capitals the case that they would have in ordinary prose.

Contracts and headlines shout, and a whole clause would otherwise be taken for one name.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_participle
from claimledger.extract.grammar.names.legal_forms import closes_name, is_form
from claimledger.extract.grammar.names.name_kinds import GIVEN
from claimledger.model.names import HONORIFICS, LEGAL_FORMS

_VERBS = words("shouted_verbs", "headline_verbs")
# The rest are as often nouns in a name: "Tarn Works", "Consumer Reports".
_HEADLINE_VERBS = frozenset(
    map(
        str.title,
        words("headline_verbs") - {"works", "reports", "files", "signs", "lives", "prices"},
    )
)
_LINKS = frozenset("of for and the to on in at or".split())
_PLAIN = _VERBS | _LINKS | words("prepositions", "subordinators", "relatives", "negators")
_PLAIN |= frozenset("a an this these such any its his her their our he she it we as no".split())
_KNOWN = words("countries", "regions", "cities", "firms") - words("common_words")
_HEADS = words("firm_words", "school_words")
_SHORTEST_PROSE = 4
_LONGEST_FIRM = 6


def recased(texts: list[str], proper: Callable[[], frozenset[str]]) -> list[str]:
    """A sentence's tokens, with those in capitals that are no part of a name put in lower case.

    `proper` gives, in lower case, the words that the source elsewhere writes only with a capital.
    """
    texts = _headline(texts)
    if sum(map(str.isupper, texts)) < 2:
        return texts
    found: list[str] = []
    for is_shouted, group in groupby(texts, lambda text: text == text.upper()):
        run = list(group)
        found += (
            (_in_prose(run, proper()) if _is_prose(run) else _linked(run)) if is_shouted else run
        )
    return found


def _headline(texts: list[str]) -> list[str]:
    """A line in title case, put in lower case from its verb on: "Tarn Hires Top Lawyer".

    Nothing there tells a name from plain words.
    """
    if _HEADLINE_VERBS.isdisjoint(texts[1:-1]):
        return texts
    if any(text.islower() and text not in _PLAIN and text != "'s" for text in texts):
        return texts
    verb = next(index for index in range(1, len(texts)) if texts[index] in _HEADLINE_VERBS)
    return [*texts[:verb], *map(str.lower, texts[verb:])]


def _is_prose(run: list[str]) -> bool:
    spelt = [text.lower() for text in run if text[0].isalpha()]
    if len(spelt) < _SHORTEST_PROSE:
        return False
    if len(spelt) <= _LONGEST_FIRM and closes_name(spelt):  # "UNDER TARN, INC."
        return not _VERBS.isdisjoint(spelt[1:])
    return not _VERBS.isdisjoint(spelt) or sum(word in _LINKS for word in spelt[1:]) > 2


def _linked(run: list[str]) -> Iterator[str]:
    """A run of names, with the words that open it or join two of them in lower case."""
    for index, text in enumerate(run):
        word, before = text.lower(), run[index - 1] if index else ""
        has_more = index + 1 < len(run) and run[index + 1][0].isalpha()
        is_first = not before[:1].isalnum()
        is_article = word in ("the", "this") and has_more
        is_joint = word == "and" and (is_first or _is_legal(before) or not has_more)
        yield word if is_article or is_joint else text


def _is_legal(text: str) -> bool:
    return text.lower() in LEGAL_FORMS or is_form(text)


def _in_prose(run: list[str], proper: frozenset[str]) -> Iterator[str]:
    """Prose in capitals, in which only what is plainly a name keeps them."""
    stretch: list[str] = []
    for index, text in enumerate(run):
        word, following = text.lower(), "".join(run[index + 1 : index + 2]).lower()
        is_verb = is_participle(word) and (following in _PLAIN or not following[:1].isalpha())
        is_inside = (text == "," and is_form(following.upper())) or (text == "&" and stretch)
        is_inside = is_inside or (word == "of" and stretch and stretch[-1].lower() in _HEADS)
        is_inside = is_inside or (text == "." and stretch and stretch[-1].lower() in HONORIFICS)
        if is_inside or (text[0].isalnum() and word not in _PLAIN and not is_verb):
            stretch.append(text)
        else:
            yield from _stretch(stretch, proper)
            yield word
            stretch = []
    yield from _stretch(stretch, proper)


def _stretch(texts: Sequence[str], proper: frozenset[str]) -> list[str]:
    """Words that stand between plain ones: all a name, or else lower case but for known names."""
    lower = [text.lower() for text in texts]
    is_firm = len(texts) > 1 and lower[-1] != "company" and _is_legal(texts[-1])
    is_person = len(texts) in (2, 3, 4) and (lower[0] in GIVEN or lower[0] in HONORIFICS)
    is_own = any(word in proper and word not in _KNOWN for word in lower[:1])
    if is_firm or is_person or is_own or "&" in texts or "of" in lower:
        return list(texts)
    kept = {
        index
        for start in range(len(lower))
        for end in range(start + 1, start + 4)
        if " ".join(lower[start:end]) in _KNOWN
        for index in range(start, end)
    }
    return [text if index in kept else lower[index] for index, text in enumerate(texts)]
