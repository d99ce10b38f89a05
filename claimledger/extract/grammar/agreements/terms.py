"""Binds the terms of an agreement, such as its governing law, from the matches in one sentence.

A contract lays things down with "shall" and "unless", which elsewhere hedge a claim or withhold it.
So these matches skip the grammar of prose, and their rules say what must not stand around them.
"""

from collections.abc import Iterator
from itertools import pairwise

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss
from claimledger.extract.grammar.agreements.register import Agreement, Agreements
from claimledger.extract.grammar.agreements.wording import plain_units
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.patterns.compiler import CompiledRules
from claimledger.extract.grammar.patterns.cues import suits
from claimledger.extract.grammar.patterns.matcher import Match, matches
from claimledger.extract.grammar.syntax.hedges import HEDGES, NEGATORS, Stance
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import DURATION, Dropped, Referent, Unit, Units
from claimledger.extract.grammar.values import written_value
from claimledger.model.durations import read_duration
from claimledger.model.time import Time

_DOUBTS = (HEDGES | words("doubting")) - {
    "will",
    "shall",
    "due",
    "set",
    "agreed",
    "about",
    "scheduled",
}
_ASKING = frozenset(["ask", "asked", "asks", "request", "requested", "requests"])
_SUPPOSING = frozenset(["if", "suppose", "assuming"])
_NEGATORS = NEGATORS | {"n't"}
_EXCEEDING = frozenset(["not", "exceed", "exceeds", "exceeding", "in", "more"])
_PAST = frozenset(["was", "were", "closed"])
_NEAR = 3


def terms(
    sentence: Sentence,
    units: Units,
    rules: CompiledRules,
    agreements: Agreements,
    written: Time | None,
) -> Iterator[Binding | Miss]:
    plain = plain_units(sentence, units)
    for ways in matches(rules.terms, plain, False):
        match = next((way for way in ways if suits(way, sentence, plain, rules.settings)), None)
        if match is None:
            continue
        shape, span = match.shape, (plain[match.start].start, plain[match.end - 1].end)
        try:
            stance = _stance(match, plain, agreements.is_contract)
            agreement = agreements.meant(span[1])
            value = _value(match, sentence, plain)
            if agreements.is_amended(agreement) and plain.symbol(0) == "whereas":
                raise Dropped("an amendment's recital may give the term as it was before")
        except Dropped as why:
            yield Miss(f"{shape.predicate}.{shape.rule_name}", span, str(why))
            continue
        is_change = shape.rule.event == "start" or agreements.is_amended(agreement)
        yield Binding(
            shape.predicate,
            shape.packed,
            shape.rule_name,
            "start" if is_change else "state",
            agreement.referent,
            value,
            span,
            stance,
            _since(agreements.own, written) if is_change else [],
            dict(shape.rule.qualifiers),
            words=span,
            confidence=shape.rule.confidence,
            is_fallback=shape.rule.fallback,
        )


def _since(own: Agreement | None, written: Time | None) -> list[When]:
    """When a change took effect: at its amendment's date, or else when the source was written."""
    time = own.dated.time if own and own.amends and own.dated else written
    return [When(0, 0, "from", time)] if time else []


def _stance(match: Match, units: Units, is_contract: bool) -> Stance:
    """Whether a term is only proposed. Raises `Dropped` if it is denied, asked or supposed."""
    before = [unit.symbol for unit in units[: match.start]]
    near = before[-_NEAR:]
    is_bound = near[-1:] == ["than"] or units.symbol(match.start) in _EXCEEDING
    if not (is_bound or _NEGATORS.isdisjoint(near)):
        raise Dropped("it is denied")
    if units[-1].symbol == "?":
        raise Dropped("it is a question")
    # Most of a contract holds only under some condition, but such a date may never come.
    is_supposed = not _SUPPOSING.isdisjoint(before) or ("in", "event") in pairwise(before)
    if is_supposed and (match.shape.packed.value_type == "date" or not is_contract):
        raise Dropped("it is under a condition")
    if is_contract:
        return Stance()
    if not (_SUPPOSING | _ASKING).isdisjoint(unit.symbol for unit in units):
        raise Dropped("it is under a condition, or only asked for")
    # "Either party may terminate" states a right.
    doubts = _DOUBTS - {"may"} if match.shape.packed.value_type == "duration" else _DOUBTS
    return Stance(hedged=not doubts.isdisjoint(before) or near[-1:] == ["to"])


def _value(match: Match, sentence: Sentence, units: Units) -> Referent | str:
    filled = next((it for it in match.filled if it.slot and it.slot.name == "value"), None)
    if filled is None:
        raise Dropped("the pattern has no value")
    unit, packed = units[filled.end - 1], match.shape.packed
    if units.symbol(filled.end) == "or" and units.symbol(filled.end + 1) == unit.symbol:
        raise Dropped("it gives a choice of values")
    if unit.when:
        is_past = not _PAST.isdisjoint(it.symbol for it in units[match.start : match.end])
        is_ahead = match.shape.rule.event == "start" or not is_past
        return _date(unit, is_end=match.shape.rule.event == "end", is_ahead=is_ahead)
    if unit.symbol == DURATION:
        spelt = " ".join(sentence.between(unit.start, unit.end).rstrip("'").split())
        return spelt if read_duration(spelt) == read_duration(unit.text or "") else unit.text or ""
    value = unit.referent or written_value(sentence, units[filled.start : filled.end], packed)
    # "Net 30" counts days.
    return f"{value} days" if packed.value_type == "duration" else value


def _date(unit: Unit, *, is_end: bool, is_ahead: bool) -> str:
    """A term's date. Of a range, it is the start or the end. `is_ahead` says which way one with no
    year lies.
    """
    when = unit.when
    time = when and (
        when.until if is_end and when.role == "range" else (is_ahead and when.coming) or when.time
    )
    if when is None or time is None or when.role == "vague" or time.precision == "year":
        raise Dropped("its date is too vague")
    if is_end and when.role == "from":
        raise Dropped("the date is of something else")
    return time.text
