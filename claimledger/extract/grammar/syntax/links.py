"""Finds the subject of a verb or a role, by working backwards through the sentence.

Every step accepts only words that it knows. An unknown word ends the search with no claim, which
is how "almost moved to" and "Ana's brother lives in" are kept out without rules of their own.
"""

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, is_finite, is_gerund, is_participle
from claimledger.extract.grammar.syntax.apposition import Apposition
from claimledger.extract.grammar.syntax.chains import (
    BE,
    BEGINNING,
    LINKING,
    MODALS,
    QUALIFYING,
    Link,
    Voice,
    chain_of,
    chain_start,
    role_start,
)
from claimledger.extract.grammar.syntax.clauses import Clause, Clauses
from claimledger.extract.grammar.syntax.phrases import ADVERBS
from claimledger.extract.grammar.syntax.units import DATE, Unit, Unlike
from claimledger.extract.kinds import Kinds

_NEGATORS = words("negators")
_SEEMING = ("seem", "seems", "appear", "appears", "looking")
_BEFORE_A_GERUND = frozenset(
    ["", ",", "and", "after", "before", "prior", "while", "upon", "on", "since", "until", "by"]
)


class Linker:
    """Finds the subject of one match.

    `kinds` only helps to choose which name a verbless phrase describes: the caller checks the
    subject's kind. `is_strict` is passed to `role_start`.
    """

    def __init__(self, clauses: Clauses, voice: Voice, kinds: Kinds, *, is_strict: bool) -> None:
        self._clauses, self._units = clauses, clauses.units
        self._voice: Voice = voice
        self._kinds, self._is_strict = kinds, is_strict

    @property
    def _apposition(self) -> Apposition:
        return Apposition(self._clauses, self._voice, self._kinds, self._finite)

    def link(self, at: int) -> Link | None:
        """The subject and auxiliaries of the match at `at`, or None if the subject is unclear.

        Raises `Unlike` if the match's first word is not used as the pattern's verb or role here, or
        is a gerund or a verbless phrase that belongs to no name.
        """
        units, voice = self._units, self._voice
        phrase = role_start(units, at, is_strict=self._is_strict) if voice == "role" else at
        if phrase is None:
            return None
        start = chain_start(units, phrase, voice)
        chain = [*units[start:phrase], *(u for u in units[phrase:at] if u.symbol in QUALIFYING)]
        symbols = [unit.symbol for unit in units[start:phrase]]
        word = units[at].symbol
        is_comparing = units.symbol(start - 1) == "," or (symbols and symbols[-1] in _SEEMING)
        if word == "like" and is_comparing:
            raise Unlike  # "seems like", and "tools, like these"
        has_be = not BE.isdisjoint(symbols[symbols.index("to") :] if "to" in symbols else symbols)
        following = units.at(at + 1)
        has_object = following.text or following.has_article or following.symbol in ("a", "an")
        has_object = has_object or following.word in ("its", "his", "her", "their", "our")
        if voice == "passive" and is_participle(word) and has_object and self._is_main_verb(at):
            raise Unlike  # "Tarn created the division" is active
        if voice != "active":
            is_hanging = LINKING.isdisjoint(symbols)
        elif has_be and not is_gerund(word):
            raise Unlike  # a passive, where the rule is about an active verb
        else:
            is_hanging = is_gerund(word) and not has_be and MODALS.isdisjoint(symbols)
        opening = [it for it in (*symbols, word) if it != DATE][:2]
        if opening[:1] == ["to"] and symbols and not (is_gerund(word) or is_gerund(opening[-1])):
            return self._infinitive(start, chain)
        verb = next((it for it in symbols if it in LINKING or it in AUXILIARIES), "")
        if is_gerund(verb) or (is_hanging and voice == "active"):
            link = self._gerund(start, chain)
        elif is_hanging:
            link = self._apposition.link(start, chain)
        else:
            # "Ana Roe, appointed CEO in 2020, said"
            is_reduced = voice == "role" and is_participle(verb) and verb in BEGINNING
            is_reduced &= units.symbol(start - 1) in ("", ",")
            link = self._finite(start, chain)
            return link or (self._apposition.link(start, chain) if is_reduced else None)
        if link is None:
            raise Unlike
        return link

    def _is_main_verb(self, at: int) -> bool:
        """Whether the word at `at` comes straight after a clause's subject and any adverbs."""
        return any(
            clause.verb == at and self._units.symbol(clause.end) != ","
            for clause in self._clauses.all
        )

    def _finite(self, start: int, chain: list[Unit]) -> Link | None:
        """Find a tensed verb's subject: in its own clause, before "who", or shared after "and"."""
        before = self._units.symbol(start - 1)
        for clause in self._clauses.all:
            is_next = start in (clause.end, clause.verb) or before in ("", ",", "–")
            if is_next and clause.end <= start <= clause.verb <= start + len(chain):
                return Link(clause.names, chain, clause.start) if clause.names else None
        if before in ("who", "which", "that"):
            return self._apposition.describing(start - 1, chain)
        if before in words("joiners") or before == ",":
            return self._coordinated(start, chain)
        return None

    def _coordinated(self, start: int, chain: list[Unit]) -> Link | None:
        """Find the subject that a second verb shares: Tor, in "Tor joined and later left"."""
        clause = self._clauses.before(start)
        relative = self._open_relative(clause, start)
        if relative is not None:
            described = self._apposition.describing(relative, chain)
            if not described or not clause or described.subjects != clause.names:
                # "Lev, who met Ana and moved to York" is sure; "Tor met Lev, who ... and" is not.
                return described if clause is None else None
        if clause is None or not clause.names:
            return None
        if not any(unit.symbol in AUXILIARIES for unit in chain):
            chain = self._carried(clause, start + len(chain)) + chain
        return Link(clause.names, chain, start)

    def _carried(self, clause: Clause, verb: int) -> list[Unit]:
        """The clause's hedges and denials that also cover a later verb.

        In "may move to York and work at Norvane", the hedge covers both.
        """
        shared = chain_of(self._units, clause)
        symbols = {unit.symbol for unit in shared}
        is_plain = not is_finite(self._units.symbol(verb)) or not BE.isdisjoint(symbols)
        is_perfect = not symbols.isdisjoint(["have", "has"])
        carried = MODALS | {"used"} | (_NEGATORS if is_plain and not is_perfect else set())
        carried = carried if is_plain or is_perfect else carried & ADVERBS
        return [unit for unit in shared if unit.symbol in carried]

    def _open_relative(self, clause: Clause | None, start: int) -> int | None:
        """The index of a "who" or "which" whose clause is still open at `start`, or None."""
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
        told = [unit for unit in self._units[clause.verb : start] if is_finite(unit.symbol)]
        if not told or told[-1].symbol not in words("going"):
            return None
        return Link(clause.names, [*chain_of(self._units, clause)[:-1], told[-1], *chain], start)

    def _gerund(self, start: int, chain: list[Unit]) -> Link | None:
        """Find a gerund's subject: "After leaving Norvane, Ana", "Ana taught, before joining"."""
        units, before = self._units, self._units.symbol(start - 1)
        is_apposed = before == "," and units.at(start - 2).referent is not None
        is_apposed &= units.symbol(start) == "residing"  # "and Ana Roe, residing at"
        if before not in _BEFORE_A_GERUND or is_apposed:
            return self._apposition.describing(start, chain)
        clause = self._clauses.before(start) or self._clauses.main
        if clause is None or not clause.names or self._open_relative(clause, start) is not None:
            return None
        if before == "," and clause.start < start < clause.verb:
            return self._apposition.describing(start, chain)
        if any(unit.symbol in MODALS | _NEGATORS for unit in chain_of(units, clause)):
            return None
        # It takes its tense from the clause, and with "after" or "before" it is over.
        return Link(clause.names, [units[clause.verb], *chain], start, is_main=False)
