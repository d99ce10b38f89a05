"""From a verb, or a role, back to whom it is said of.

Every step accepts only words that it knows. An unknown word ends the search with no claim, which
is how "almost moved to" and "Ana's brother lives in" are kept out without rules of their own.
"""

from typing import Literal, NamedTuple

from claimledger.extract.kinds import ORG, PERSON, PLACE, Kinds
from claimledger.extract.language.clauses import Clause, Clauses
from claimledger.extract.language.naming import kinds_of_noun
from claimledger.extract.language.phrases import ADVERBS, PREPOSITIONS, is_open
from claimledger.extract.language.units import DATE, NAME, NATIONALITY, Unit, Unlike
from claimledger.extract.language.verbs import (
    AUXILIARIES,
    all_forms,
    is_finite,
    is_gerund,
    is_participle,
)
from claimledger.extract.lexicon import words

# What a pattern's first word is: an active verb, a passive or an adjective, or a noun.
Voice = Literal["active", "passive", "role"]

_BE = words("be")
_MODALS = words("modals", "hedges")
_CHAIN = ADVERBS | _BE | _MODALS | words("auxiliaries", "negators", "formerly") | {DATE}
HOLDING = all_forms(words("holding"))
BEGINNING = all_forms(words("beginning") | {p.split()[0] for p in words("beginning_phrases")})
ENDING = all_forms(words("ending") | {p.split()[0] for p in words("ending_phrases")})
LINKING = _BE | HOLDING | BEGINNING | ENDING
_PARTICLES = frozenset(
    word for p in words("beginning_phrases", "ending_phrases") for word in p.split()[1:]
)
_TELLING = words("formerly", "not_yet", "hedges") | {"alleged", "suspected", "reputed", "supposed"}
_PLAIN_MODIFIERS = words("plain_modifiers") | _TELLING | {NATIONALITY}
_GERUND_LEADS = frozenset(["after", "before", "while", "upon", "on", "since", "until", "by"])


class Link(NamedTuple):
    """Whom a verb is said of, and the words that stand between: auxiliaries, adverbs and dates."""

    subjects: tuple[int, ...]
    chain: list[Unit]
    # Where its own clause or phrase opens.
    start: int
    # Whether the verb has its own clause, as opposed to hanging from a noun.
    is_main: bool = True


class Linker:
    """For one match, whose first word is at `at` and whose subject has to be one of `kinds`."""

    def __init__(self, clauses: Clauses, voice: Voice, kinds: Kinds, *, is_strict: bool) -> None:
        self._clauses, self._units = clauses, clauses.units
        self._voice, self._kinds, self._is_strict = voice, kinds, is_strict

    def link(self, at: int) -> Link | None:
        units = self._units
        phrase = self._role_start(at) if self._voice == "role" else at
        if phrase is None:
            return None
        start = self._chain_start(phrase)
        chain = [*units[start:phrase], *(u for u in units[phrase:at] if u.symbol in _TELLING)]
        symbols = [unit.symbol for unit in units[start:phrase]]
        word = units[at].symbol
        has_be = not _BE.isdisjoint(symbols[symbols.index("to") :] if "to" in symbols else symbols)
        if self._voice == "active":
            if has_be and not is_gerund(word):
                raise Unlike  # a passive, where the rule is about an active verb
            is_hanging = is_gerund(word) and not has_be and not _MODALS.intersection(symbols)
        else:
            is_hanging = LINKING.isdisjoint(symbols)
        if symbols[:1] == ["to"] and not is_gerund(word):
            return self._infinitive(start, chain)
        verbs = [symbol for symbol in symbols if symbol in LINKING or symbol in AUXILIARIES]
        if (verbs and is_gerund(verbs[0])) or (is_hanging and self._voice == "active"):
            if link := self._gerund(start, chain):
                return link
            raise Unlike
        if is_hanging:
            if link := self._verbless(start, chain):
                return link
            raise Unlike
        return self._finite(start, chain) or (self._passive_role(start, chain, verbs))

    def _role_start(self, at: int) -> int | None:
        """Back over the words that qualify a role, to its article. None if they make it another."""
        units, index = self._units, at
        unknown = None
        while index and not units[index].has_article and at - index < 7:
            before = units[index - 1]
            if before.symbol in ("a", "an"):
                return None if unknown and self._is_strict else index - 1
            if before.symbol in words("stand_ins") or before.symbol == "'s":
                return None
            is_ordinal = before.symbol[:1].isdigit() and before.symbol[-1].isalpha()
            if before.symbol not in _PLAIN_MODIFIERS and not is_ordinal:
                is_adjective = is_open(before) or is_participle(before.symbol) or before.text
                if not is_adjective or before.symbol in LINKING or before.symbol in ADVERBS:
                    break
                if before.symbol in ("lieutenant", "prime") or (before.text and self._is_strict):
                    return None
                unknown = unknown or index
            index -= 1
        if unknown and not units[index].has_article:
            return None if is_open(units[unknown - 1]) and self._is_strict else unknown
        if units.symbol(index - 1) == "of" and units.symbol(index - 2) == "one":
            index -= 2
        return None if unknown and self._is_strict else index

    def _chain_start(self, index: int) -> int:
        units, is_role = self._units, self._voice != "active"
        while index:
            symbol, before = units.symbol(index - 1), units.symbol(index - 2)
            is_particle = symbol in _PARTICLES and (before in LINKING or before in _PARTICLES)
            is_link = symbol in LINKING and (self._voice == "role" or symbol.startswith("remain"))
            if symbol in _CHAIN or (is_role and (symbol == "as" or is_link or is_particle)):
                index -= 1
            elif (symbol, before) in (
                ("of", "thinking"),
                ("about", "thinking"),
                ("on", "planning"),
            ):
                index -= 2
            elif symbol == "in" and units.symbol(index) == "talks":
                index -= 1
            else:
                break
        return index

    def _finite(self, start: int, chain: list[Unit]) -> Link | None:
        units = self._units
        for clause in self._clauses.all:
            if clause.end <= start <= clause.verb and (
                start == clause.end or units.symbol(start - 1) in ",–"
            ):
                if clause.verb <= start + len(chain):
                    return Link(clause.names, chain, clause.start) if clause.names else None
        before = units.symbol(start - 1)
        if before in ("who", "which", "that"):
            return self._describing(start - 1, chain)
        if before in words("joiners") or before == ",":
            return self._coordinated(start, chain)
        return None

    def _passive_role(self, start: int, chain: list[Unit], verbs: list[str]) -> Link | None:
        """In "Ana Roe, appointed CEO in 2020, said"."""
        is_reduced = self._voice == "role" and is_participle(verbs[0]) and verbs[0] in BEGINNING
        return (
            self._verbless(start, chain)
            if is_reduced and self._units.symbol(start - 1) in ","
            else None
        )

    def _coordinated(self, start: int, chain: list[Unit]) -> Link | None:
        """In "Tor joined in 2021 and left in 2024", the second verb shares the first's subject."""
        units, clause = self._units, self._clauses.before(start)
        relative = self._open_relative(clause, start)
        if relative is not None:
            described = self._describing(relative, chain)
            if not described or not clause or described.subjects != clause.names:
                # "Lev, who met Ana and moved to York" is sure; "Tor met Lev, who ... and" is not.
                return described if clause is None else None
        if clause is None or not clause.names:
            return None
        # "may move to York and work at Norvane": the hedge covers both.
        if not any(unit.symbol in AUXILIARIES for unit in chain):
            shared = self._leading(clause)
            is_plain = not is_finite(units.symbol(start + len(chain))) or any(
                u.symbol in _BE for u in shared
            )
            is_perfect = any(unit.symbol in ("have", "has") for unit in shared)
            carried = (
                _MODALS | {"used"} | (words("negators") if is_plain and not is_perfect else set())
            )
            chain = [
                u
                for u in shared
                if u.symbol in carried and (is_plain or is_perfect or u.symbol in ADVERBS)
            ] + chain
        return Link(clause.names, chain, start)

    def _leading(self, clause: Clause) -> list[Unit]:
        """The auxiliaries and adverbs of a clause, or of the relative clause on its subject."""
        index = clause.verb
        while self._units.symbol(index - 1) in ADVERBS:
            index -= 1
        end = index
        while self._units.symbol(end) in _CHAIN or self._units.symbol(end) in LINKING:
            end += 1
        return [unit for unit in self._units[index:end] if unit.symbol != DATE]

    def _open_relative(self, clause: Clause | None, start: int) -> int | None:
        """A "who" or "which" since the clause's verb, unless a comma has closed its clause."""
        units = self._units
        for index in range(start - 1, clause.verb if clause else -1, -1):
            if units[index].symbol in ("who", "which"):
                is_closed = clause and units.symbol(start - 2) == "," == units.symbol(index - 1)
                return None if is_closed else index
        return None

    def _infinitive(self, start: int, chain: list[Unit]) -> Link | None:
        clause = self._clauses.before(start)
        if clause is None or not clause.names or self._open_relative(clause, start) is not None:
            return None
        told = [u for u in self._units[clause.verb : start] if is_finite(u.symbol)]
        if not told or told[-1].symbol not in words("going"):
            return None
        return Link(clause.names, [*self._leading(clause)[:-1], told[-1], *chain], start)

    def _gerund(self, start: int, chain: list[Unit]) -> Link | None:
        """In "After leaving Norvane, Ana ..." and "Ana taught, before joining Norvane"."""
        units, before = self._units, self._units.symbol(start - 1)
        is_prior = before == "prior"
        if before not in _GERUND_LEADS and before not in (",", "", "and") and not is_prior:
            return self._describing(start, chain)
        clause = self._clauses.before(start) or self._clauses.main
        if clause is None or not clause.names or self._open_relative(clause, start) is not None:
            return None
        if before == "," and clause.start < start < clause.verb:
            return self._describing(start, chain)
        leading = [
            u for u in self._leading(clause) if u.symbol in _MODALS or u.symbol in words("negators")
        ]
        if leading:
            return None
        # It takes its tense from the clause, and with "after" or "before" it is over.
        return Link(clause.names, [units[clause.verb], *chain], start, is_main=False)

    def _verbless(self, start: int, chain: list[Unit]) -> Link | None:
        """No verb: "Dana Royle, CEO of ...", "a firm based in ...", "Founded in 1998, ..."."""
        units, main = self._units, self._clauses.main
        before = units.symbol(start - 1)
        if main and start < main.start:
            is_fronted = start == 0 or (before in ("and", ",") and self._opens_verbless())
            is_set_off = units.symbol(main.start - 1) in (",", DATE)
            if is_fronted and is_set_off and main.names:
                return Link(main.names, self._copula(main)[:1] + chain, start, is_main=False)
        if chain and chain[0].symbol == "as":
            return None
        if before in ("and", "but", ",") and (listed := self._listed(start, chain)):
            return listed
        return self._describing(start, chain)

    def _opens_verbless(self) -> bool:
        first = self._units.symbol(self._units.symbol(0) in ADVERBS)
        return is_participle(first) or first in ("a", "an", "as")

    def _copula(self, clause: Clause) -> list[Unit]:
        leading = self._leading(clause)
        return leading if any(unit.symbol in LINKING for unit in leading) else []

    def _listed(self, start: int, chain: list[Unit]) -> Link | None:
        """One of several things that a clause says someone is: "was a poet and a member of"."""
        units = self._units
        joint = start - 1 - (units.symbol(start - 2) == ",")
        named = units.at(joint - 1)
        is_apposed = (
            units.symbol(start - 1) == "," and named.symbol == NAME and self._fits(joint - 1)
        )
        if is_apposed and units.symbol(named.lead - 1) not in ("of", "in", "at", "for", "from"):
            return None
        for index in range(joint - 1, max(-1, joint - 40), -1):
            symbol = units[index].symbol
            if symbol in LINKING and not units[index].has_article and not is_gerund(symbol):
                verb = index + 1
                while (
                    units.symbol(verb) in _CHAIN - {DATE}
                    or units.symbol(verb) in _PARTICLES
                    or units.symbol(verb) == "as"
                ):
                    verb += 1
                if (
                    self._voice == "role"
                    and is_participle(units.symbol(verb))
                    and not units.at(verb).has_article
                ):
                    return None
                first = self._chain_start(index + 1)
                found = self._finite(first, units[first:verb]) if first <= index else None
                if found is None:
                    return None
                shared = [unit for unit in found.chain if unit.symbol != DATE]
                if self._voice != "role":
                    shared = [unit for unit in shared if unit.symbol in _CHAIN]
                return Link(found.subjects, shared + chain, start, is_main=False)
            is_blocked = is_finite(symbol) and (self._voice == "role" or symbol in AUXILIARIES)
            if (is_blocked and symbol not in ("based", "located")) or symbol in (
                "who",
                "which",
                "that",
                ";",
                "including",
                "whose",
            ):
                return None
            if (
                symbol == ","
                and self._voice == "role"
                and units.at(index - 1).text
                and self._is_subject(index - 1)
            ):
                return Link((index - 1,), chain, start, is_main=False)
        return None

    def _is_subject(self, index: int) -> bool:
        return any(clause.names == (index,) for clause in self._clauses.all)

    def _fits(self, index: int) -> bool:
        referent = self._units.at(index).referent
        return self._units.symbol(index) == NAME and (
            referent is None or referent.may_be(self._kinds)
        )

    def _describing(self, at: int, chain: list[Unit]) -> Link | None:
        """A phrase at `at` describes the name just before it, or what the sentence is defining."""
        units = self._units
        is_relative = units.symbol(at) in ("who", "which", "that")
        has_comma = units.symbol(at - 1) in (",", "(", "–")
        head = at - 1 - has_comma
        defined = self._defined(at)
        if units.symbol(head) == NAME and units[head].text:
            if self._is_described(head, at, defined):
                is_apposed = has_comma or is_relative or self._voice == "passive"
                return Link((head,), chain, at, is_main=False) if is_apposed else None
        elif not (has_comma or is_relative):
            before = units.symbol(at - 1)
            is_degree = before == "<percent>" or (
                before.endswith("ly") and not kinds_of_noun(before)
            )
            if self._voice == "role" or is_degree:
                return None
        if defined is None:
            return None
        subject, copula = defined
        is_tensed = is_relative or any(unit.symbol in _BE for unit in chain)
        return Link((subject,), chain if is_tensed else copula + chain, at, is_main=False)

    def _is_described(self, head: int, at: int, defined: tuple[int, list[Unit]] | None) -> bool:
        """Whether the name before a phrase, and no earlier noun, is what the phrase is about."""
        units, referent = self._units, self._units[head].referent
        governor = units.symbol(units[head].lead - 1)
        if not self._fits(head) or (
            units.symbol(at) == "who" and referent and not referent.may_be(PERSON)
        ):
            return False
        if governor in ("in", "near", "at", "from") and referent and referent.may_be(PLACE):
            return governor == "at" and not referent.is_known_as(PLACE) and defined is None
        if (
            units.symbol(at) == "who"
            and referent
            and not referent.is_known_as(PERSON | ORG)
            and defined
        ):
            return False
        if governor == "of":
            # "The son of Lev Marsh, a founder of" is Lev; "the CEO of Norvane, a member of" is not.
            noun = kinds_of_noun(units.symbol(units[head].lead - 2))
            is_sure = bool(referent and referent.is_known_as(self._kinds))
            return (
                is_sure
                and (defined is None or not self._fits(defined[0]))
                and (not noun or units.symbol(at - 1) == ",")
            )
        return (
            governor not in PREPOSITIONS
            or defined is None
            or not self._fits(defined[0])
            or units.symbol(at - 1) == ","
        )

    def _defined(self, at: int) -> tuple[int, list[Unit]] | None:
        """The X of "X is a ..." or "X, a ...", if `at` is still within that description."""
        units = self._units
        for index in range(at - 1, max(-1, at - 40), -1):
            symbol = units[index].symbol
            following = units.at(index + 1)
            if symbol in _BE:
                first = self._chain_start(index)
                found = self._finite(first, units[first : index + 1])
                is_defined = following.symbol in ("a", "an", "one") or following.has_article
                if found and len(found.subjects) == 1 and is_defined:
                    return found.subjects[0], found.chain
                return None
            if symbol == "," and following.symbol in ("a", "an") and units.at(index - 1).text:
                return (index - 1, []) if units.symbol(index - 1) == NAME else None
            takes_a_noun = symbol in ("of", "by", "for", "with", "to") and not (
                following.symbol == NAME
                or units.symbol(index - 1) == "one"
                or self._leads_to_name(index + 1)
            )
            if takes_a_noun and units.symbol(at - 1) != ",":
                return None
            if (
                symbol in words("relatives", "subordinators") - {"as"}
                or symbol == ";"
                or symbol in AUXILIARIES
            ):
                return None
        return None

    def _leads_to_name(self, start: int) -> bool:
        return any(u.symbol == NAME and u.lead <= start for u in self._units[start : start + 6])
