"""Whom a phrase with no verb of its own describes: "Dana Royle, CEO of", "a firm based in"."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, is_finite, is_gerund, is_participle
from claimledger.extract.grammar.names.legal_forms import ends_in_form
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax.chains import (
    BE,
    CHAIN,
    LINKING,
    PARTICLES,
    RENOWNED,
    Link,
    Voice,
    chain_of,
    chain_start,
)
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import ADVERBS, PREPOSITIONS
from claimledger.extract.grammar.syntax.units import DATE, NAME, Unit, Units
from claimledger.extract.kinds import ORG, PERSON, PLACE, Kinds

_REACH = 40
_RELATIVES = ("who", "which", "that")
_ENDS_A_LIST = frozenset([*_RELATIVES, ";", "including", "whose"])
_ENDS_A_DEFINITION = (words("relatives", "subordinators") - {"as"}) | AUXILIARIES | {";"}
_CONCEDING = ("while", "whilst", "although", "though")
_SEATED = ("based", "headquartered", "founded", "established")
_BEFORE_A_ROLE = (CHAIN - {DATE}) | PARTICLES | {"as"}


class _Defined(NamedTuple):
    """The index of X in "X is a ..." or "X, a ...", and the verb with its auxiliaries, if any."""

    name: int
    copula: list[Unit]


def _is_adjective(units: Units, index: int) -> bool:
    """Whether the participle at `index` qualifies a noun: "a privately held company"."""
    start = index - (units.symbol(index - 1) in ADVERBS)
    return units.at(start).has_article or units.symbol(start - 1) in ("a", "an")


def _is_person(unit: Unit) -> bool:
    return unit.referent is not None and unit.referent.kinds == PERSON


def _is_firm(unit: Unit) -> bool:
    return ends_in_form(unit.text or "")


class Apposition:
    """Links a phrase that has no verb of its own to the name that it describes.

    `kinds` are those that the name may be. `subject_of` is a callback that finds the subject of an
    ordinary verb, given where its auxiliaries start and what they are.
    """

    def __init__(
        self,
        clauses: Clauses,
        voice: Voice,
        kinds: Kinds,
        subject_of: Callable[[int, list[Unit]], Link | None],
    ) -> None:
        self._clauses, self._units = clauses, clauses.units
        self._voice: Voice = voice
        self._kinds, self._subject_of = kinds, subject_of

    def link(self, start: int, chain: list[Unit]) -> Link | None:
        """Find the name that the phrase at `start` describes, or return None.

        The phrase may open the sentence ("Founded in 1998, Norvane ..."), continue a list ("was a
        poet and a member of") or follow its name ("Dana Royle, CEO of").
        """
        units, main = self._units, self._clauses.main
        before = units.symbol(start - 1)
        if main and main.names and start < main.start:  # "Founded in 1998, Norvane ..."
            opening = int(units.symbol(0) in _CONCEDING)
            first = units.symbol(opening + (units.symbol(opening) in ADVERBS))
            opens_so = is_participle(first) or first in ("a", "an", "as")
            opens_so |= kinds_of_noun(first) == PERSON
            is_fronted = start == opening or (before in ("and", ",") and opens_so)
            is_parted = units.symbol(main.start - 1) in (",", DATE)
            if is_fronted and (is_parted or units[main.start].word in ("he", "she", "i")):
                verbs = chain_of(units, main)
                copula = verbs[:1] if any(unit.symbol in LINKING for unit in verbs) else []
                return Link(main.names, copula + chain, start, is_main=False)
        listed = self._listed(start, chain) if before in ("and", "but", ",") else None
        if chain and chain[0].symbol == "as":  # only in "served as mayor and as governor"
            is_parallel = listed and [unit.symbol for unit in listed.chain].count("as") == 2
            return listed if is_parallel else None
        if listed and all(map(self._fits, listed.subjects)):
            return listed
        return self.describing(start, chain) or listed

    def _listed(self, start: int, chain: list[Unit]) -> Link | None:
        """Find the subject of a later item in a list of roles: "was a poet and a member of"."""
        units, is_role = self._units, self._voice == "role"
        joint = start - 1 - (units.symbol(start - 2) == ",")
        governor = units.symbol(units.at(joint - 1).lead - 1)
        is_apposed = units.symbol(start - 1) == "," and self._fits(joint - 1)
        is_of_someone = is_role and _is_person(units.at(joint - 1))
        is_of_someone |= self._is_kin(start)
        is_of_firm = units.symbol(start) in ("a", "an") and _is_firm(units.at(joint - 1))
        is_of_firm &= self._kinds <= ORG
        if is_apposed and (
            is_of_someone or is_of_firm or governor not in ("of", "in", "at", "for", "from")
        ):
            return None
        if is_role and self._continues_an_object(start):
            return None
        for index in range(joint - 1, max(-1, joint - _REACH), -1):
            symbol = units[index].symbol
            if symbol in LINKING and not units[index].has_article and not is_gerund(symbol):
                return self._sharing(index, start, chain)
            is_verb = is_finite(symbol) and (is_role or symbol in AUXILIARIES)
            is_verb &= not _is_adjective(units, index)
            if (is_verb and symbol not in ("based", "located")) or symbol in _ENDS_A_LIST:
                return None
            is_set_off = symbol == "," and is_role and units.at(index - 1).text
            if is_set_off and any(each.names == (index - 1,) for each in self._clauses.all):
                return Link((index - 1,), chain, start, is_main=False)
        return None

    def _continues_an_object(self, start: int) -> bool:
        """Whether the phrase at `start` may be like the nurse in "son of a teacher and a nurse"."""
        units = self._units
        if kinds_of_noun(units.symbol(start - 2)) != PERSON or units.symbol(start - 1) != "and":
            return False
        before = [unit.symbol for unit in units[max(0, start - 6) : start - 2]]
        return not {("of", "a"), ("of", "an"), ("to", "a"), ("to", "an")}.isdisjoint(
            pairwise(before)
        )

    def _sharing(self, copula: int, start: int, chain: list[Unit]) -> Link | None:
        """Link a later item in a list to the subject and auxiliaries of the verb at `copula`.

        In "Ana was a poet and a member of", "a member of" gets "Ana" and "was".
        """
        units, end = self._units, copula + 1
        while units.symbol(end) in _BEFORE_A_ROLE:
            end += 1
        is_passive = is_participle(units.symbol(end)) and not units.at(end).has_article
        first = chain_start(units, copula + 1, self._voice)
        if first > copula or (is_passive and self._voice == "role"):
            return None
        found = self._subject_of(first, units[first:end])
        if found is None:
            return None
        shared = [unit for unit in found.chain if unit.symbol != DATE]
        if self._voice != "role":
            shared = [unit for unit in shared if unit.symbol in CHAIN]
        return Link(found.subjects, shared + chain, start, is_main=False)

    def _is_kin(self, start: int) -> bool:
        """Whether the phrase at `start` is a role such as "the first wife"."""
        nouns = (unit.symbol for unit in self._units[start : start + 2])
        return self._voice == "role" and any(noun in ("wife", "husband") for noun in nouns)

    def _fits(self, index: int) -> bool:
        unit = self._units.at(index)
        return unit.symbol == NAME and (unit.referent is None or unit.referent.may_be(self._kinds))

    def describing(self, at: int, chain: list[Unit]) -> Link | None:
        """Link the phrase at `at` to the name just before it, or else to X in "X is a ..."."""
        units, before = self._units, self._units.symbol(at - 1)
        is_relative, has_comma = units.symbol(at) in _RELATIVES, before in (",", "(", "–")
        head = at - 1 - has_comma
        defined = self._defined(at)
        if units.symbol(head) == NAME and units[head].text:
            if self._is_described(head, at, defined):
                is_apposed = has_comma or is_relative or self._voice == "passive"
                return Link((head,), chain, at, is_main=False) if is_apposed else None
            if has_comma and self._is_kin(at) and self._fits(head):
                return None  # "born of Zunti, the wife of" may be either
        elif not (has_comma or is_relative):
            is_degree = before == "<percent>" or (before[-2:] == "ly" and not kinds_of_noun(before))
            is_bare = self._voice == "role" and RENOWNED.isdisjoint(it.symbol for it in chain)
            is_bare &= not any(it.symbol in ("serving", "working") for it in chain)
            if is_bare or is_degree:
                return None
        if defined is None:
            return None
        is_tensed = is_relative or any(unit.symbol in BE for unit in chain)
        chain = chain if is_tensed else defined.copula + chain
        return Link((defined.name,), chain, at, is_main=False)

    def _is_described(self, head: int, at: int, defined: _Defined | None) -> bool:
        """Whether the name before a phrase, and no earlier noun, is what the phrase is about."""
        units, referent = self._units, self._units[head].referent
        governor, has_comma = units.symbol(units[head].lead - 1), units.symbol(at - 1) == ","
        is_who = referent is not None and units.symbol(at) == "who"
        if not self._fits(head) or (is_who and referent and not referent.may_be(PERSON)):
            return False
        if governor in ("in", "near", "at", "from") and referent and referent.may_be(PLACE):
            return governor == "at" and not referent.is_known_as(PLACE) and defined is None
        if is_who and referent and defined and not referent.is_known_as(PERSON | ORG):
            return False
        has_rival = defined is not None and self._fits(defined.name)
        if governor != "of":
            return governor not in PREPOSITIONS or not has_rival or has_comma
        # "The son of Lev Marsh, a founder of" is Lev; "the CEO of Norvane, a member of" is not.
        is_sure = referent is not None and referent.is_known_as(self._kinds)
        noun = kinds_of_noun(units.symbol(units[head].lead - 2))
        # Of the thing being defined, one would write "and is", and not ", which is".
        is_plain = not has_rival or (has_comma and units.symbol(at) == "which")
        # "A subsidiary of Tarn, Inc., a Florida corporation"
        is_plain |= has_comma and units.symbol(at) in ("a", "an") and _is_firm(units[head])
        is_plain |= has_comma and _is_person(units[head]) and (is_who or self._voice == "role")
        return is_sure and is_plain and (has_comma or not noun)

    def _defined(self, at: int) -> _Defined | None:
        """The X of "X is a ..." or "X, a ...", if `at` is still within that description."""
        units = self._units
        for index in range(at - 1, max(-1, at - _REACH), -1):
            symbol, following = units[index].symbol, units.at(index + 1)
            if symbol in BE:
                first = chain_start(units, index, self._voice)
                found = self._subject_of(first, units[first : index + 1])
                is_defined = following.symbol in ("a", "an", "one") or following.has_article
                if found and len(found.subjects) == 1 and is_defined:
                    return _Defined(found.subjects[0], found.chain)
                return None
            if symbol == "," and following.symbol in ("a", "an") and units.at(index - 1).text:
                return _Defined(index - 1, []) if units.symbol(index - 1) == NAME else None
            is_nearer = self._takes_a_noun(index, at) and units.symbol(at - 1) != ","
            if is_nearer or symbol in _ENDS_A_DEFINITION:
                return None
        return None

    def _takes_a_noun(self, index: int, at: int) -> bool:
        """Whether a preposition brings in a common noun, which the phrase at `at` may describe.

        In "a lender to small firms based in Wales", it is the small firms that are based there.
        Goods are based nowhere, so in "a maker of pumps based in Wales" it is the maker.
        """
        units = self._units
        if units[index].symbol not in ("of", "by", "for", "with", "to"):
            return False
        is_maker = units[index].symbol == "of" and units.symbol(index - 1) in words("makers_of")
        is_maker &= not any(unit.symbol in ("for", "to") for unit in units[index:at])
        if is_maker and any(unit.symbol in _SEATED for unit in units[at : at + 3]):
            return False
        ahead = units[index + 1 : index + 7]
        is_named = any(unit.symbol == NAME and unit.lead <= index + 1 for unit in ahead)
        return not is_named and units.symbol(index - 1) != "one"
