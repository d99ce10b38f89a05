"""The subjects of a sentence's clauses, found in one pass from left to right."""

from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, is_finite, is_gerund, is_participle
from claimledger.extract.grammar.syntax.phrases import (
    ADVERBS,
    CLOSED,
    PREPOSITIONS,
    head_of,
    is_open,
)
from claimledger.extract.grammar.syntax.units import DATE, NAME, ROUGH, Units

_PUNCTUATION = frozenset(["", ",", ";", ":", '"', "(", "–", "-based", "|"])
_OPENERS = _PUNCTUATION | words(
    "joiners", "subordinators", "reporting", "doubting", "denying", "openers", "conditions"
).union(["which", "whom", DATE])
_OPENERS_BUT_AND = _OPENERS - {"and"}
_OPENERS_BUT_DATES = _OPENERS - {DATE}
_NO_SUBJECTS = ADVERBS - {"there"}
_BEFORE_A_CLAUSE = _OPENERS | ADVERBS | {"and"}
_SUBJECT_PRONOUNS = frozenset(["i", "he", "she", "we", "they"])
_AFTER_A_VERB = frozenset(["in", "at", "for", "a", "<percent>", NAME])
_FIGURES = frozenset(["<percent>", "<money>", "<quantity>", "shares", *ROUGH])
_FRONTING = PREPOSITIONS | words("subordinators", "conditions")


class Clause(NamedTuple):
    """Where a clause's subject and verb are, as indexes of units.

    The subject runs from `start` to `end`, and `verb` comes after. `names` is empty if the subject
    is not a name.
    """

    start: int
    names: tuple[int, ...]
    end: int
    verb: int
    is_subordinate: bool = False


class Clauses:
    """A sentence's units, `all` of its clauses, and the `main` one if it has any."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self.all: list[Clause] = []
        before, end = "", 0
        for index, unit in enumerate(units):
            # No other unit can open a clause.
            is_placed = before in _BEFORE_A_CLAUSE or unit.symbol == NAME
            if is_placed and index >= end and self._may_open(index) and (clause := self._at(index)):
                is_subordinate = before in _FRONTING or before in ("which", "whom")
                self.all.append(clause._replace(is_subordinate=True) if is_subordinate else clause)
                end = clause.end
            before = unit.symbol
        mains = [clause for clause in self.all if not clause.is_subordinate] or self.all
        self.main = mains[0] if mains else None

    @property
    def subject(self) -> int | None:
        """The index of the main clause's subject, if that is a single name or pronoun."""
        return self.main.names[0] if self.main and len(self.main.names) == 1 else None

    def before(self, index: int) -> Clause | None:
        """The clause still open at `index`, whose subject a verb there would share, or None."""
        open_clauses = [clause for clause in self.all if clause.verb < index]
        while len(open_clauses) > 1 and open_clauses[-1].is_subordinate:
            # A comma closes "where he studied law", and the clause before it goes on.
            if not any(unit.symbol == "," for unit in self.units[open_clauses[-1].verb : index]):
                break
            open_clauses.pop()
        return open_clauses[-1] if open_clauses else None

    def _may_open(self, index: int) -> bool:
        units, unit = self.units, self.units[index]
        if unit.word in _SUBJECT_PRONOUNS and unit.symbol == NAME:
            return True
        before = units[index - 1].symbol if index else ""
        if self.all and before not in _BEFORE_A_CLAUSE:
            return False
        while before in ADVERBS and before not in _OPENERS and index > 0:
            index -= 1
            before = units.symbol(index - 1)
        if before == "and":  # not the "and" of "the firm of Ana and Lev was"
            return bool(self.all) or index == 1
        if before in _OPENERS:
            # Not the second name of "Born in Tain, Ross, Ana Roe joined", which has a third.
            return not (
                before == ","
                and not self.all
                and units.symbol(0) != NAME
                and unit.text
                and units.symbol(index + 1) == ","
                and units.at(index + 2).text
                and units.at(index - 2).text
            )
        # "After leaving school Ana joined", with no comma.
        is_fronted = not self.all and units.symbol(0) in _FRONTING and before not in CLOSED
        return is_fronted and unit.symbol == NAME and is_finite(units.symbol(index + 1))

    def _at(self, start: int) -> Clause | None:
        units = self.units
        head = head_of(units, start)
        if head is None or units.symbol(head + 1) == "'s":
            return self._unnamed(start)
        names = self._coordinated(head)
        end = names[-1] + 1
        if (
            units.symbol(end) in ("of", "from")
            and (tail := head_of(units, end + 1))
            and units[tail].text
        ):
            end = tail + 1  # "Ana Roe of Norvane"
        elif units.symbol(end) == "or" and units.at(end + 1).text and start == 0:
            end += 2  # another name for the same
        elif len(names) == 1 and self._is_with_family(end):
            end += 4
        # "Ana and her husband, Lev Marsh, were married"
        is_set_off = len(names) > 1 and "," in (u.symbol for u in units[units[end - 1].lead : end])
        verb = self._verb_at(end + (is_set_off and units.symbol(end) == ","), after_name=True)
        if verb is not None:
            # In "owned by Norvane, Brine and Kelpworks based in", no clause has begun.
            word = units.symbol(verb)
            is_reduced = is_participle(word) and units.symbol(verb + 1) in ("by", "in", "at", "as")
            if is_reduced and self.all and units[head].text and word in _MOSTLY_PASSIVE:
                return None
            return Clause(start, names, end, verb)
        if units.symbol(end) in (",", "–") and not (self.all and units.symbol(start - 1) == ","):
            verb = self._past_apposition(end)
            if verb is not None:
                return Clause(start, names, end, verb)
        return self._unnamed(start)

    def _is_with_family(self, index: int) -> bool:
        """Whether "and her family" is at `index`, with no figure in the sentence to share."""
        units = self.units
        return (
            units.symbol(index) == "and"
            and units.at(index + 1).word in ("his", "her")
            and units.symbol(index + 3) in ("family", "wife", "husband")
            and units.lacks(_FIGURES)
        )

    def _coordinated(self, head: int) -> tuple[int, ...]:
        units, names = self.units, [head]
        while units.symbol(names[-1] + 1) in (",", "and"):
            start = names[-1] + 2 + (units.symbol(names[-1] + 2) == "and")
            following = head_of(units, start)
            if following is None or units.symbol(following + 1) == "'s":
                break
            names.append(following)
            if units.symbol(start - 1) == "and":
                # After a verb, a list may well be its object: "he met Ana and Lev left".
                is_object = self.all and units.symbol(units[head].lead - 1) == ","
                return (head,) if is_object else tuple(names)
        return (head,)

    def _verb_at(self, index: int, *, after_name: bool = False) -> int | None:
        units = self.units
        subject = index - 1 - (after_name and units.symbol(index - 1) == ",")
        while units.symbol(index) in ADVERBS or units.symbol(index) in (DATE, "never", "no"):
            index += 1
        word = units.symbol(index)
        if is_finite(word) or word in words("modals", "reporting"):
            return index
        # Straight after a name, a word that is not a noun's qualifier can only be its verb.
        is_plain = after_name and is_open(units.at(index)) and not is_gerund(word)
        is_pronoun = units.at(subject).anaphor
        is_plain |= bool(is_pronoun) and word == "like"
        following = units.at(index + 1)
        is_verb = is_pronoun or (word.endswith("s") and not is_finite(following.symbol))
        is_plural = following.symbol in _AFTER_A_VERB and self._is_plural(subject)
        return index if is_plain and word[0].isalpha() and (is_verb or is_plural) else None

    def _is_plural(self, last_name: int) -> bool:
        return self.units.symbol(self.units.at(last_name).lead - 1) == "and"

    def _past_apposition(self, comma: int) -> int | None:
        """The index of the verb after a description that starts at `comma`, or None.

        It is "lives" in "Ana Roe, a nurse who was born in York, lives in Leeds".
        """
        units = self.units
        candidates = []
        for index in range(comma, min(comma + 60, len(units))):
            if units[index].symbol == ";":
                break
            # In "Ana Roe, née Lund (1901-80) was", the brackets do for the closing comma.
            is_closed = units[index].aside and units.symbol(index + 1) in ("is", "was")
            if is_closed or units[index].symbol in (",", "–"):
                verb = self._verb_at(index + 1)
                if verb is not None:
                    word = units.symbol(verb)
                    if word in AUXILIARIES or word not in _MOSTLY_PASSIVE:
                        return verb
                    candidates.append(verb)
                elif units.at(index + 1).word in _SUBJECT_PRONOUNS:
                    break
        if candidates and candidates[-1] > comma + 1:
            return candidates[-1]
        return None if self.all else self._past_open_apposition(comma)

    def _past_open_apposition(self, comma: int) -> int | None:
        """The index of "was" in "Ana Roe, the founder of Tarn was born", which lacks a comma."""
        units, first = self.units, self.units.at(comma + 1)
        if not (first.has_article or first.symbol in ("a", "an")) or first.symbol == NAME:
            return None
        for index in range(comma + 2, min(comma + 16, len(units))):
            symbol = units[index].symbol
            if is_finite(symbol) or symbol in _OPENERS_BUT_AND or symbol in ("who", "whose"):
                is_next = symbol in ("is", "was") and units[index - 1].text is not None
                return index if is_next and units.at(comma - 1).lead == 0 else None
        return None

    def _unnamed(self, start: int) -> Clause | None:
        """The clause at `start` if its subject is no name: "her brother", "the wife of Lev"."""
        units, first = self.units, self.units[start]
        is_determined = (
            first.has_article or first.symbol in words("determiners") or first.symbol == NAME
        )
        if not (is_determined or first.symbol == "there" or (is_open(first) and not self.all)):
            return None
        if is_gerund(first.symbol) or first.symbol in _NO_SUBJECTS or first.symbol == "that":
            return None
        for index in range(start + 1, min(start + 12, len(units))):
            symbol = units[index].symbol
            if is_finite(symbol):
                is_described = units[index].has_article or units[index - 1].symbol in (
                    "a",
                    "an",
                    "'s",
                )
                if is_described:
                    continue
                is_reduced = symbol not in AUXILIARIES and (
                    symbol in _MOSTLY_PASSIVE or (self.all and first.symbol in ("a", "an"))
                )
                return None if is_reduced else Clause(start, (), index, index)
            if (
                symbol in _OPENERS_BUT_DATES
                or symbol in ("who", "to")
                or units[index].word in _SUBJECT_PRONOUNS
            ):
                return None
        return None


# After a noun, these are far more often passive ("a firm based in") than its main verb.
_MOSTLY_PASSIVE = frozenset(
    """based headquartered located situated known called named born educated owned founded formed
    established incorporated registered created built published produced released written directed
    operated led headed managed developed designed made held used listed styled
    abbreviated""".split()
)
