"""A sentence as units: each name, pronoun and date is one, and so is every other word."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from claimledger.algebra.names import HONORIFICS, LEGAL_FORMS
from claimledger.extract.dates import When
from claimledger.extract.pack import Kind, words
from claimledger.extract.proper import name_length
from claimledger.extract.sentences import Sentence, Token

NAME = "<name>"
DATE = "<date>"
RANGE = "<range>"

_PRONOUNS = {
    **dict.fromkeys(["i", "me"], "i"),
    **dict.fromkeys(["he", "him"], "he"),
    "she": "she",
    "her": "she",
    "it": "it",
    **dict.fromkeys(["we", "you", "they", "us", "them"], "unknown"),
}
_POSSESSIVES = {"my": "i", "his": "he", "her": "she", "its": "it"}
_POSSESSIVES |= dict.fromkeys(["our", "your", "their"], "unknown")
_CONTRACTIONS = {"n't": "not", "nt": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_CONTRACTIONS |= {"'d": "would", "wo": "will", "ca": "can", "'": "'s", "“": '"', "”": '"'}
_CONTRACTIONS |= {"(:": "(", "(;": "("}  # an emoticon, to spaCy
_PERFECTS = ("been", "lived", "worked", "moved", "joined", "left", "relocated", "just", "never")


@dataclass(eq=False)
class Referent:
    """Someone or something that a source talks about. Its kind is learnt as the source goes on."""

    name: str
    kind: Kind | None = None
    sex: str = ""
    # An acronym, a code, or a name with "the": whatever it is, it is no person.
    is_impersonal: bool = False

    def may_be(self, *kinds: Kind) -> bool:
        if self.kind is None:
            return not (self.is_impersonal and kinds == ("person",))
        return self.kind in kinds


@dataclass
class Unit:
    """`symbol` is the word in lower case, or one of NAME, DATE and RANGE.

    A NAME has either `name`, as written, or `anaphor`: a pronoun, or the noun of "the company".
    """

    symbol: str
    start: int
    end: int
    name: str | None = None
    anaphor: str | None = None
    when: When | None = None
    referent: Referent | None = None
    has_article: bool = False


def units_of(sentence: Sentence, dates: Sequence[When], lowered: frozenset[str]) -> list[Unit]:
    """`lowered` has the words that the source also writes in lower case."""
    units: list[Unit] = []
    tokens = sentence.tokens
    index = 0
    for when in (*dates, None):
        start = sentence.start + when.start if when else tokens[-1].end
        stop = next((i for i in range(index, len(tokens)) if tokens[i].end > start), len(tokens))
        _add_words(units, tokens[index:stop], lowered, sentence)
        if when:
            end = sentence.start + when.end
            units.append(Unit(RANGE if when.role == "range" else DATE, start, end, when=when))
            index = next(
                (i for i in range(stop, len(tokens)) if tokens[i].start >= end), len(tokens)
            )
    return units


def _add_words(
    units: list[Unit], tokens: list[Token], lowered: frozenset[str], sentence: Sentence
) -> None:
    index = 0
    while index < len(tokens):
        token = tokens[index]
        word = token.text.lower()
        following = [later.text.lower() for later in tokens[index + 1 : index + 3]]
        is_first = all(unit.symbol in ('"', "(", ":") for unit in units[-1:])
        length = name_length(tokens, index, is_first, lowered)
        if length:
            end = tokens[index + length - 1].end
            written = sentence.text[token.start - sentence.start : end - sentence.start]
            name = _tidy(written, ends_sentence=end == sentence.tokens[-1].end)
            has_article = index > 0 and tokens[index - 1].text.lower() == "the"
            units.append(Unit(NAME, token.start, end, name=name, has_article=has_article))
        elif word in ("the", "this") and _is_anaphor(following):
            length = 2
            units.append(Unit(NAME, token.start, tokens[index + 1].end, anaphor=following[0]))
        elif word in _POSSESSIVES and not (word == "her" and _ends_phrase(following)):
            units += [_pronoun(token, _POSSESSIVES[word]), Unit("'s", token.end, token.end)]
        elif word in _PRONOUNS:
            units.append(_pronoun(token, _PRONOUNS[word]))
        elif word == "'s" and units and units[-1].anaphor in ("he", "she", "it"):
            verb = "has" if following and following[0] in _PERFECTS else "is"
            units.append(Unit(verb, token.start, token.end))
        elif unicodedata.category(word[0]) == "So":  # an emoji parts clauses as punctuation does
            units.append(Unit(";", token.start, token.end))
        elif word != "the":
            units.append(Unit(_CONTRACTIONS.get(word, word), token.start, token.end))
        index += length or 1


def _pronoun(token: Token, anaphor: str) -> Unit:
    is_someone_else = anaphor == "i" and token.quoted
    return Unit(NAME, token.start, token.end, anaphor="unknown" if is_someone_else else anaphor)


def _is_anaphor(following: list[str]) -> bool:
    """Whether "the" starts a phrase like "the company", and not "the company car"."""
    if not following or following[0] not in words("org_nouns", "place_nouns"):
        return False
    after = following[1] if len(following) > 1 else "."
    is_verb = after.endswith(("ed", "s")) or after in words("past_forms", "modals", "adverbs")
    return after != "of" and (is_verb or _ends_phrase([after]) or after in words("be"))


def _ends_phrase(following: list[str]) -> bool:
    closed = words("prepositions", "joiners", "subordinators", "determiners")
    return not following or not following[0][0].isalpha() or following[0] in closed


def _tidy(written: str, *, ends_sentence: bool) -> str:
    parts = written.split()
    if ends_sentence and re.fullmatch(r"[^.]{2,}\.", parts[-1]):
        parts[-1] = parts[-1][:-1]
    return " ".join(parts)


def referent_named(name: str) -> Referent:
    """What the form of a name says about it."""
    parts = [part.strip(".,").lower() for part in name.split()]
    head = parts[parts.index("of") - 1] if "of" in parts[1:] else parts[-1]
    if " ".join(parts).replace(".", "") in words("places"):
        return Referent(name, "place")
    if len(parts) > 1 and parts[-1].replace(".", "") in LEGAL_FORMS:
        return Referent(name, "org")
    if parts[0] in HONORIFICS and len(parts) > 1:
        return Referent(name, "person", HONORIFICS[parts[0]])
    if head in words("other_words") or words("departments").issuperset(parts):
        return Referent(name, "other")
    if head in words("place_words") and not (len(parts) == 2 and _sex_of(parts[0])):
        return Referent(name, "place")
    if not words("org_words", "membership_words").isdisjoint(parts) or "&" in parts:
        return Referent(name, "org")
    if _sex_of(parts[0]) or re.search(r"(?<!\S)[A-Z]\. |\w [\"“]", name):
        return Referent(name, "person", _sex_of(parts[0]))
    is_code = any(map(str.isdigit, name)) or (len(parts) == 1 and name.isupper())
    return Referent(name, is_impersonal=is_code)


def _sex_of(given_name: str) -> str:
    return "m" if given_name in words("male_names") else "f" * (given_name in words("female_names"))
