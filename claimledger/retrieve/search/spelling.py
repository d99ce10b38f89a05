"""Corrects a misspelt name or word in a question, by trying each spelling one edit away.

That needs no list of the ledger's words, so it costs a write nothing and is exact at any position.
A compound is respelt as the ledger has it: "checkout" as "check out", or the other way round.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from itertools import pairwise
from string import ascii_lowercase

import numpy as np

from claimledger.english.index_words import STOP_WORDS
from claimledger.english.lexicon import words as listed
from claimledger.ledger.textindex.lookups import has_parties, names_among
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.terms import word_term, words
from claimledger.ledger.textindex.topics import names_in
from claimledger.model.names import name_key
from claimledger.retrieve.search.query import Query

# Shorter words have too many neighbours that are other words.
_SHORTEST_NAME, _SHORTEST_WORD, _LONGEST = 5, 8, 30
# A word that is shorter still is mended only for the slips that seldom make another word, and
# only if so much of the question is unknown that it may find nothing as it is.
_SHORTEST_TYPO, _UNKNOWN_PERCENT = 5, 25
_MOST_MENDED, _MOST_TYPOS = 3, 8
# A compound's parts are looked for side by side in so many of the passages that have them.
_SHORTEST_COMPOUND, _MOST_READ = 4, 20
_VOWELS = "aeiou"
# No English word ends so, as "ordr" and "cancl" do.
_CLIPPED = re.compile(r"(?:[bcdfgkpstvz][lr]|[bcdfkpstv]n)s?$")
_LEGAL_FORMS = ("", " ltd", " inc", " plc", " llc", " corp", " co", " gmbh")


def mended(index: Index, query: Query, unknown: Collection[str]) -> str:
    """The question's text, with `unknown` words corrected where the ledger has a near spelling."""
    if not unknown:
        return query.text
    text, names = query.text, list(map(list, names_in(query.text)))
    # The first word has a capital anyway.
    names = [name for name in names if name != query.words[:1] or len(query.telling) == 1]
    plain = [word.removesuffix("'s") for word in query.telling if word in unknown]
    names = [[word.removesuffix("'s") for word in name] for name in names]
    doubtful = [word for word in plain if _can_slip(word, names)]
    for word in doubtful[:_MOST_MENDED]:
        around = next((name for name in names if word in name), None)
        right = _in_texts(index, _slips(word))
        if right is None and (around or not query.marks_names) and has_parties(index.memo):
            right = _in_claims(index, word, around or [word])
        if right:
            spelt = right.capitalize() if around else right
            text = re.sub(rf"\b{word}\b", spelt, text, flags=re.IGNORECASE)
    if 100 * len(unknown) < _UNKNOWN_PERCENT * len(query.telling):
        return text
    for wrong, right in _compounds(index, query, plain[:_MOST_TYPOS]):
        text = re.sub(rf"\b{wrong}\b", right, text, flags=re.IGNORECASE)
    short = [word for word in plain if word not in doubtful and _may_be_typo(word)]
    for word in short[:_MOST_TYPOS]:
        if right := _in_texts(index, _typos(word)):
            text = re.sub(rf"\b{word}\b", right, text, flags=re.IGNORECASE)
    return text


def _compounds(index: Index, query: Query, unknown: list[str]) -> Iterator[tuple[str, str]]:
    """A pattern for each compound that the passages spell otherwise, with their spelling."""
    unknown = [word for word in unknown if word.isascii() and word.isalpha()]
    pairs = [
        it for it in dict.fromkeys(pairwise(query.words)) if it[0] in unknown or it[1] in unknown
    ]
    pairs = [it for it in pairs if "".join(it).isalpha()][: 2 * _MOST_TYPOS]
    cuts = [
        (word[:cut], word[cut:])
        for word in unknown
        if _SHORTEST_COMPOUND <= len(word) <= _LONGEST
        for cut in range(1, len(word) - 1)
    ]
    wanted = [*map("".join, pairs), *(part for cut in cuts for part in cut)]
    hits = index.hits(set(map(word_term, wanted)))

    def is_written(*parts: str) -> bool:
        # The index leaves out the smallest words, such as the "in" of "log in".
        having = [hits[word_term(it)].ordinals for it in parts if it not in STOP_WORDS]
        if not having or not all(map(len, having)):
            return False
        some = reduce(np.intersect1d, having)[:_MOST_READ].tolist()
        spelling = re.compile(rf"\b{'[ -]'.join(parts)}s?\b", re.IGNORECASE)
        return any(map(spelling.search, index.texts(some)))

    yield from (("[ -]".join(it), "".join(it)) for it in pairs if is_written("".join(it)))
    yield from (("".join(it), " ".join(it)) for it in cuts if is_written(*it))


def _may_be_typo(word: str) -> bool:
    shortest = _SHORTEST_TYPO - bool(_CLIPPED.search(word))
    is_short = shortest <= len(word) < _SHORTEST_WORD
    return is_short and word.isascii() and word.isalpha() and word not in listed("common_words")


def _typos(word: str) -> Iterator[str]:
    """Each spelling with two letters swapped, one doubled or undoubled, or a vowel put back."""
    for cut in range(1, len(word)):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:2] + tail[0] + tail[2:]
        if len(word) > _SHORTEST_TYPO:
            yield head + tail[1:] if head[-1] == tail[0] else head + tail[0] + tail
        # In the shortest words, a vowel beside another too often makes a new word: "chose".
        if len(word) > _SHORTEST_TYPO or not (head[-1] in _VOWELS or tail[0] in _VOWELS):
            yield from (head + vowel + tail for vowel in _VOWELS)


def _can_slip(word: str, names: list[list[str]]) -> bool:
    shortest = _SHORTEST_NAME if any(word in name for name in names) else _SHORTEST_WORD
    return shortest <= len(word) <= _LONGEST and word.isascii() and word.isalpha()


def _slips(word: str) -> Iterator[str]:
    """Each spelling with a letter dropped, added, changed or swapped, anywhere but at the start."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:]))


def _in_texts(index: Index, slips: Iterable[str]) -> str | None:
    """The one of these spellings that is commonest in the passages, or None.

    The index has only stems, which many spellings share, so a candidate must be found in a text,
    or be a common word.
    """
    terms = {slip: word_term(slip) for slip in slips}
    hits = index.hits(index.filed(set(terms.values())))
    found = [term for term, (ordinals, _) in hits.items() if len(ordinals)]
    for term in sorted(found, key=lambda term: (-len(hits[term].ordinals), term)):
        some = hits[term].ordinals[:5].tolist()
        titles = [body.title or "" for body in index.bodies(index.source[some].tolist()).values()]
        said = words(" ".join([*index.texts(some), *titles]).replace("’", " ").replace("'", " "))
        if real := sorted(each for each in said if terms.get(each) == term):
            return real[0]
        if common := sorted(
            it for it in terms if terms[it] == term and it in listed("common_words")
        ):
            return common[0]
    return None


def _in_claims(index: Index, word: str, name: list[str]) -> str | None:
    """The spelling, one edit from `word`, that turns `name` into a name in a claim, or None."""
    keys: dict[str, str] = {}
    for slip in sorted(set(_slips(word)), reverse=True):
        spelt = " ".join(slip if each == word else each for each in name)
        key = name_key(spelt, index.prefix.version)
        keys |= {key + form: slip for form in _LEGAL_FORMS}
    known = names_among(index.memo, keys)
    return keys[min(known)] if known else None
