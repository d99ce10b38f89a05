"""Finds the "chain" of auxiliaries and adverbs between a subject and its verb or role.

In "Ana has since been made CEO", the chain is "has since been made".
"""

from typing import Literal, NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import all_forms, is_participle
from claimledger.extract.grammar.syntax.clauses import Clause
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open
from claimledger.extract.grammar.syntax.units import DATE, NATIONALITY, Unit, Units

# What a pattern's first word is: an active verb, a passive or an adjective, or a noun.
Voice = Literal["active", "passive", "role"]

BE = words("be")
MODALS = words("modals", "hedges")
CHAIN = ADVERBS | BE | MODALS | words("auxiliaries", "negators", "formerly") | {DATE}
BEGINNING = all_forms(words("beginning") | {p.split()[0] for p in words("beginning_phrases")})
ENDING = all_forms(words("ending") | {p.split()[0] for p in words("ending_phrases")})
LINKING = BE | all_forms(words("holding")) | BEGINNING | ENDING
PARTICLES = frozenset(
    word for phrase in words("beginning_phrases", "ending_phrases") for word in phrase.split()[1:]
)
QUALIFYING = words("formerly", "not_yet", "hedges") | {
    "alleged",
    "suspected",
    "reputed",
    "supposed",
}
_HARMLESS = words("plain_modifiers", "praise") | QUALIFYING | {NATIONALITY}
RENOWNED = frozenset(["known", "noted", "remembered"])
_PLANS = (("thinking", "of"), ("thinking", "about"), ("planning", "on"))


class Link(NamedTuple):
    """The subjects of a verb or role, as unit indexes, and the `chain` of words that lead to it.

    The chain has auxiliaries, adverbs and dates.
    """

    subjects: tuple[int, ...]
    chain: list[Unit]
    # Where its own clause or phrase opens.
    start: int
    # Whether the verb has its own clause, as opposed to hanging from a noun.
    is_main: bool = True


def role_start(units: Units, at: int, *, is_strict: bool) -> int | None:
    """Where the noun phrase for the role at `at` starts, counting its adjectives and article.

    None if a modifier makes it a different role, as "deputy" does. `is_strict` is for a role that
    only one person can hold, where any unknown modifier may do that.
    """
    index, unknown = at, None
    while index and not units[index].has_article and at - index < 7:
        before = units[index - 1]
        if before.symbol == "/" and units.symbol(index - 2) in words("offices", "posts"):
            index -= 2  # "owner/CEO"
            continue
        if before.symbol in ("a", "an"):
            return None if unknown and is_strict else index - 1
        if before.symbol in words("stand_ins") or before.symbol == "'s":
            return None
        is_ordinal = before.symbol[:1].isdigit() and before.symbol[-1].isalpha()
        if before.symbol not in _HARMLESS and not is_ordinal:
            is_adjective = is_open(before) or is_participle(before.symbol) or before.text
            is_verb = before.symbol in LINKING and units.symbol(index - 2) not in ("a", "an")
            if not is_adjective or is_verb or before.symbol in ADVERBS:
                break
            if before.symbol in ("lieutenant", "prime") or (before.text and is_strict):
                return None
            unknown = unknown or index
        index -= 1
    if unknown and not units[index].has_article:
        return None if is_open(units[unknown - 1]) and is_strict else unknown
    if (units.symbol(index - 2), units.symbol(index - 1)) == ("one", "of"):
        index -= 2
    return None if unknown and is_strict else index


def chain_start(units: Units, index: int, voice: Voice) -> int:
    """Where the auxiliaries and adverbs before `index` start.

    Before a role, verbs such as "took over as" count too.
    """
    while index:
        before, symbol = units.symbol(index - 2), units.symbol(index - 1)
        is_particle = symbol in PARTICLES and (before in LINKING or before in PARTICLES)
        is_link = symbol in LINKING and (voice == "role" or symbol.startswith("remain"))
        if (
            symbol in CHAIN
            or (voice != "active" and (symbol == "as" or is_link or is_particle))
            or (voice == "role" and _is_renown(units, index - 1))
        ):
            index -= 1
        elif (before, symbol) in _PLANS:
            index -= 2
        elif symbol == "in" and units.symbol(index) == "talks":
            index -= 1
        else:
            break
    return index


def _is_renown(units: Units, index: int) -> bool:
    """Whether the word at `index` is part of a phrase like "best known as" or "noted for being"."""
    before, symbol, following = (units.symbol(index + step) for step in (-1, 0, 1))
    return (
        (symbol in RENOWNED and following in ("as", "for"))
        or (symbol in ("best", "better", "well") and following in RENOWNED)
        or (symbol == "for" and before in RENOWNED and following == "being")
    )


def chain_of(units: Units, clause: Clause) -> list[Unit]:
    """The auxiliaries and adverbs of a clause."""
    start = clause.verb
    while units.symbol(start - 1) in ADVERBS:
        start -= 1
    end = start
    while units.symbol(end) in CHAIN or units.symbol(end) in LINKING:
        end += 1
    return [unit for unit in units[start:end] if unit.symbol != DATE]
