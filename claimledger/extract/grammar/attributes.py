"""Claims under an attribute's own name, which no pack need define: "Ana's income is £48,000".

The value has to be typed: an amount, a percentage, a number, a date, a duration or a clock time.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from claimledger.english import lexicon
from claimledger.english.lexicon import words
from claimledger.english.verbs import is_participle
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import Context
from claimledger.extract.grammar.binding.binder import bind
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.patterns.matcher import Match, matches
from claimledger.extract.grammar.patterns.parser import Names, PatternSlot
from claimledger.extract.grammar.patterns.shapes import shapes_of
from claimledger.extract.grammar.patterns.sieve import Sieve
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.spans import number
from claimledger.extract.grammar.syntax.units import DATE, Dropped, Referent, Units, Unlike
from claimledger.extract.grammar.values import written_value
from claimledger.extract.kinds import AGREEMENT, PERSON
from claimledger.extract.regexes import regex
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.rules.pack import Pack, PackedPredicate, load
from claimledger.model.reserved import ATTRIBUTE

_KINDS = ("money", "percent", "date", "duration", "time", "number")
_TYPED = frozenset(f"<{kind}>" for kind in (*_KINDS, "quantity"))
_WORDING = """
[predicates.KIND]
subject = ["name", "account"]
value = "KIND"
rules.is.phrases = ["$attribute (be [at]|stands at|amounts to) {value}"]
rules.has.clauses = ["{subject} have (a|an) $name of {value}"]
rules.changed.event = "start"
rules.changed.phrases = ["$attribute [be|has|have] $changed [from {KIND}] to {value}"]
"""
_MACROS = {
    "attribute": "({subject} 's $name [of $field]|$name (of|for|on) {subject})",
    "changed": "(changed|increased|raised|reduced|lowered|cut|moved|extended|rose|fell)",
}
_AFTER_A_VALUE = frozenset(["", ".", ",", ";", "!", ")", "and", "but", "now", DATE])
_DIGIT = regex(r"\d")
_RATE = regex(r"(?:a|an|per|each) (year|annum|month|week|day|hour|quarter)\b")
_PERIODS = {"year": "annual", "annum": "annual", "day": "daily"}
_YEARLY = regex(r"year|annual|anniversary|birthday|reference date", re.IGNORECASE)
_NAME = regex(r"[a-z]{2,}(?:_[a-z]+){0,5}")
_TELLS_NOTHING = ("current", "new", "present", "latest")


def in_prose(context: Context, book: Rulebook, others: Sequence[Binding]) -> Iterator[Binding]:
    """The attributes that a sentence states, but for those in the words of `others`."""
    units = context.clauses.units
    if units.lacks(_TYPED) and not _DIGIT.search(context.sentence.text):
        return
    for match, *_ in matches(_sieve(), units, False):
        start, end = units[match.start].start, units[match.end - 1].end
        if any(each.words[0] < end and start < each.words[1] for each in others):
            continue
        try:
            for binding in bind(match, context):
                said = binding.qualifiers
                name = f"{said['name']} of {said['field']}" if "field" in said else said["name"]
                name = _with_period(name, match, context)
                _check_year(name, match, context)
                yield _named(replace(binding, qualifiers={}), name, book)
        except (Dropped, Unlike):
            continue


def in_field(
    subject: Referent,
    label: str,
    sentence: Sentence,
    given: Units,
    span: Span,
    stance: Stance,
    book: Rulebook,
) -> Binding:
    """The attribute of a form's line or a table's cell. Raises `Dropped` if it has no one value."""
    units = Units(given[:-1] if given.symbol(len(given) - 1) == "." else given)
    kind = "number" if number(units, 0) else units.symbol(0)[1:-1]
    if len(units) != 1 or kind not in _KINDS or units[0].aside:
        raise Dropped("it has no one typed value")
    packed = packed_for(kind)
    value = written_value(sentence, units, packed)
    return _named(
        Binding("attribute", packed, "label", None, subject, value, span, stance), label, book
    )


def packed_for(kind: str) -> PackedPredicate:
    """What stands for the definition of an attribute with a value of some kind, such as "money"."""
    return _pack().predicates[kind]


def _with_period(name: str, match: Match, context: Context) -> str:
    """An attribute's name, made "monthly rent" if "a month" follows its value.

    Raises `Dropped` if anything else follows that may change the value.
    """
    units = context.clauses.units
    rate = _RATE.match(" ".join(unit.word for unit in units[match.end : match.end + 2]))
    if units.symbol(match.end + 2 * bool(rate)) not in _AFTER_A_VALUE:
        raise Dropped("its value is only part of what is meant")
    if rate is None:
        return name
    period = _PERIODS.get(rate[1], f"{rate[1]}ly")
    return name if period in name.lower() or "rate" in name.lower() else f"{period} {name}"


def _check_year(name: str, match: Match, context: Context) -> None:
    """Raise `Dropped` for a date with no year that comes round every year, as a birthday does."""
    when = context.clauses.units[match.end - 1].when
    if when and when.coming and _YEARLY.search(name):
        raise Dropped("its date is of every year")


def _named(binding: Binding, written: str, book: Rulebook) -> Binding:
    """A binding under the predicate that these words spell. Raises `Dropped` if they spell none."""
    parts = re.split(r"[\s/-]+", written.lower().replace("'s", "").strip())
    is_former = parts[0] in words("bygone_headings")
    parts = parts[is_former or parts[0] in _TELLS_NOTHING :]
    name = "_".join(parts)
    is_vague = name in words("no_attributes") or is_participle(name)
    # "Ana's sister is 42" gives an age.
    is_vague |= kinds_of_noun(parts[-1]) == PERSON and not name.endswith("s")
    if not _NAME.fullmatch(name) or is_vague or parts[-1] in words("opinions"):
        raise Dropped("its words name no attribute")
    # A predicate of the profile has values of any form: "income" may well be money.
    if (packed := book.predicates.get(name)) and packed.value != "phrase":
        # The "expiry date" of a person's form may be that of a passport or of a card.
        is_of_another = packed.subject_kinds == AGREEMENT and packed.value_type == "date"
        is_unlike = packed.value_type != binding.packed.value_type or packed.period
        if is_of_another or is_unlike or not book.binds_only_extracted(name):
            raise Dropped("its predicate has rules of its own")
    stance = binding.stance._replace(former=binding.stance.former or is_former)
    return replace(binding, predicate=name, stance=stance, rule=ATTRIBUTE + binding.rule)


@cache
def _pack() -> Pack:
    """A predicate for each kind of value. It is in no rulebook, since its claims are renamed."""
    tables = (_WORDING.replace("KIND", kind) for kind in _KINDS)
    return load('name = "attributes"' + "".join(tables), "attributes")


@cache
def _sieve() -> Sieve:
    slots = {name: PatternSlot(name, "words") for name in ("name", "field")}
    names = Names({**lexicon.classes(), **slots, **_MACROS})
    each = (shapes_of(_pack(), name, it, names) for name, it in _pack().predicates.items())
    return Sieve([shape for shapes in each for shape in shapes])
