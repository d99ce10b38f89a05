"""Turns a match into bindings. Any step raises `Dropped` if whom or what it is about is unclear."""

from itertools import product

from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import AnchoredMatch, Context, anchor
from claimledger.extract.grammar.binding.appointments import (
    day_announced,
    is_foretold,
    is_post,
    staying_on,
    taking_effect,
)
from claimledger.extract.grammar.binding.careers import check_workplace
from claimledger.extract.grammar.binding.events import date_value, event_and_dates, stance
from claimledger.extract.grammar.binding.implied import implied_pairs
from claimledger.extract.grammar.binding.senses import check_sense
from claimledger.extract.grammar.binding.slots import Filler, Pair, Slots
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.patterns.matcher import Match
from claimledger.extract.grammar.patterns.parser import ROLES
from claimledger.extract.grammar.syntax.titles import workplace_end
from claimledger.extract.grammar.syntax.units import Dropped, Referent, Unlike
from claimledger.extract.grammar.values import written_value


def bind(match: Match, context: Context) -> list[Binding]:
    """One binding for each pair of a subject and a value that the match is about."""
    found, shape = anchor(match, context), match.shape
    check_sense(found)
    slots = Slots(found)
    subjects, values = slots.fillers("subject"), slots.fillers("value")
    units, end = found.units, slots.end
    is_title = shape.packed.value_kinds == {"title"}
    end = workplace_end(units, end) if is_title and values else end
    told = stance(found, end)
    if told.negated and end > slots.end:
        raise Dropped("the title is denied of one organisation only")
    if told.negated and shape.is_instance:
        raise Unlike
    if shape.packed.flag and not values:
        values = [Filler(shape.packed.flag)]
    event, dates = event_and_dates(found, end)
    if is_post(found) and (event in ("start", "end") or is_foretold(found, end)):
        told, dates = taking_effect(found, end, told, dates)
    elif is_post(found):
        told = staying_on(found, told)
    if event == "start" and told.recent and not (dates or told.hedged):
        dates = day_announced(found)
    if event == "end" and told.recent and shape.packed.timeless and not dates:
        event = "state"  # "has a degree from" is no news of today
    if shape.packed.value_type == "date":
        values = [Filler(date_value(found, dates))]
        event, dates = None, []
    is_implied = not (subjects and values)
    pairs = (
        implied_pairs(found, end, subjects, values)
        if is_implied
        else list(product(subjects, values))
    )
    if is_implied and is_post(found):
        check_workplace(found, pairs, event, told, dates)
    qualifiers = _qualifiers(found)
    # A title, or a noun such as "founder", adds to what its words say: no rule gives way to it.
    is_extra = is_title or (shape.is_noun and shape.packed.timeless)
    bindings = []
    for (subject, value), own in zip(pairs, _dates_of_each(pairs, dates), strict=True):
        if shape.rule.needs_date and not any(each.time for each in own):
            raise Dropped("these words need a date beside them")
        if isinstance(subject.value, Referent) and not _is_same(subject.value, value.value):
            share = subject.share or value.share
            binding = Binding(
                predicate=shape.predicate,
                packed=shape.packed,
                rule=shape.rule_name,
                event=event,
                subject=subject.value,
                value=value.value,
                span=(units[min([match.start, *found.link.subjects])].start, units[end - 1].end),
                stance=told,
                dates=own,
                qualifiers=qualifiers | ({"share": share} if share else {}),
                words=(units[match.start].start, units[match.end - 1].end),
                confidence=shape.rule.confidence,
                within=value.within,
                is_fallback=shape.rule.fallback or is_extra,
                is_recalled=is_implied and not shape.is_about_topic and not shape.packed.period,
            )
            bindings.append(binding)
    if not bindings:
        raise Dropped("its subject and its value are the same")
    return bindings


def _is_same(subject: Referent, value: Referent | str) -> bool:
    return isinstance(value, Referent) and subject.name == value.name


def _dates_of_each(pairs: list[Pair], shared: list[When]) -> list[list[When]]:
    """The dates for each (subject, value) pair, from its own dates and the match's `shared` ones.

    A date after a list applies to every item, unless the earlier items have dates of their own.
    """
    *earlier, last = [subject.dates or value.dates for subject, value in pairs]
    if not earlier:
        return [[*last, *shared]]
    if any(earlier):
        return [list(own) for own in earlier] + [list(last) or shared]
    return [[*shared, *last] for _ in earlier] + [list(last) or shared]


def _qualifiers(found: AnchoredMatch) -> dict[str, str]:
    sentence, units = found.context.sentence, found.units
    written = {
        each.slot.name: written_value(sentence, units[each.start : each.end], None)
        for each in found.match.filled
        if each.slot and each.slot.name and each.slot.name not in ROLES
    }
    is_each = any(unit.symbol == "each" for unit in found.link.chain)
    is_sum = found.shape.packed.value_type == "money"
    if (written or is_sum) and len(found.link.subjects) > 1 and not is_each:
        raise Dropped("it does not say whether that is for each of them or for all together")
    return found.shape.rule.qualifiers | written
