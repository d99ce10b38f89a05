"""Binds the terms of an agreement, such as its governing law, from the matches in one sentence.

A contract lays things down with "shall" and "unless", which elsewhere hedge a claim or withhold it.
So these matches skip the grammar of prose, and their rules say what must not stand around them.
"""

import re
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
from claimledger.extract.regexes import regex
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
_AT_MOST = frozenset(["more", "earlier", "sooner", "greater"])
_PROVISO = regex(r"[,;]\s+provided(?:,|\s+(?:that|however|further|such)\b)", re.IGNORECASE)
_WHOLE_PERIODS = words("whole_periods", "determiners", "prepositions", "be", "joiners")
_PAST = frozenset(["was", "were", "closed"])
_NEAR = 3
# "Thirty (30) days" is kept as written, but "one hundred and eighty (180) days" is shortened.
_LONGEST_SPELLING = 3


def terms(
    sentence: Sentence,
    units: Units,
    rules: CompiledRules,
    agreements: Agreements,
    written: Time | None,
) -> Iterator[Binding | Miss]:
    plain = plain_units(sentence, units, agreements.dated)
    proviso = _PROVISO.search(sentence.text)
    main = sentence._replace(text=sentence.text[: proviso.start()]) if proviso else sentence
    for ways in matches(rules.terms, plain, False):
        # A proviso makes an exception. It has no bearing on the rule, and its own values give way.
        is_exception = plain[ways[0].start].start >= sentence.start + len(main.text)
        around = sentence if is_exception else main
        match = next((way for way in ways if suits(way, around, plain, rules.settings)), None)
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
            is_fallback=shape.rule.fallback or is_exception,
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
        _check_period(units, filled.start)
        return _date(unit, match.shape.rule.event, is_past=is_past)
    if unit.symbol == DURATION:
        if units.symbol(filled.start - 1) == "than" and units.symbol(filled.start - 2) in _AT_MOST:
            raise Dropped("it is only the longest that is allowed")
        spelt = " ".join(sentence.between(unit.start, unit.end).rstrip("'").split())
        is_short = len(re.findall(r"[\w.]+", spelt)) <= _LONGEST_SPELLING
        is_same = read_duration(spelt) == read_duration(unit.text or "")
        return spelt if is_short and is_same else unit.text or ""
    value = unit.referent or written_value(sentence, units[filled.start : filled.end], packed)
    # "Net 30" counts days.
    return f"{value} days" if packed.value_type == "duration" else value


def _check_period(units: Units, end: int) -> None:
    """Raise `Dropped` if the date at unit `end` is that of some lesser period: "trial period"."""
    symbols = [unit.symbol for unit in units[:end]]
    kinds = [kind for kind, noun in pairwise(symbols) if noun == "period"]
    if kinds and kinds[-1].isalpha() and kinds[-1] not in _WHOLE_PERIODS:
        raise Dropped(f"it is the date of the {kinds[-1]} period")


def _date(unit: Unit, event: str | None, *, is_past: bool) -> str:
    """A term's date. Of a range, it is the end under a rule for an ending, and otherwise the start.

    One with no year lies ahead, unless its sentence `is_past`.
    """
    when, is_end, is_moved = unit.when, event == "end", event == "start"
    is_ahead = is_moved or not is_past
    time = when and (
        when.until if is_end and when.role == "range" else (is_ahead and when.coming) or when.time
    )
    if when is None or time is None or when.role == "vague" or time.precision == "year":
        raise Dropped("its date is too vague")
    is_as_of = when.preposition.startswith("effective")
    if when.role == ("from" if is_end else "until") and not (is_as_of or is_moved):
        raise Dropped("the date is of something else")
    return time.text
