"""What the dates beside a match say about when its claim held."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_gerund
from claimledger.extract.grammar.dates import Role, When
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.phrases import head_of
from claimledger.extract.grammar.syntax.units import DATE, DURATION, NAME, Dropped, Units
from claimledger.extract.kinds import PERSON
from claimledger.model.claims import is_within
from claimledger.model.time import Time
from claimledger.results import Modality

_REACH = 14
VAGUE = When(0, 0, "vague", None)
_BREAKS = (words("joiners", "subordinators", "relatives") | {";", ")", ":", "following"}) - {"as"}
_BEFORE_A_DATE = ("", ",", ";", ":", "and", "but", "that", "then", "later", "however", "finally")


class Timing(NamedTuple):
    """The fields of a claim that say whether and when it holds."""

    modality: Modality = "stated"
    valid_from: Time | None = None
    valid_to: Time | None = None
    seen_at: Time | None = None
    negated: bool = False


def dates_after(units: Units, start: int) -> list[When]:
    """The dates from unit `start` to the end of the clause, or to the next verb.

    For "in 1985 or 1986" or "for six months in 2019", it returns a single vague date.
    """
    found = []
    for index in range(start, min(start + _REACH, len(units))):
        unit = units[index]
        if (unit.when and units.symbol(index + 1) == "or") or _is_a_stay(units, index):
            return [VAGUE]  # "in 1985 or 1986"; "for six months in 2019"
        if unit.when:
            # Not "after the 1998 merger": that date belongs to the noun after it.
            is_of_noun = index > start and units.symbol(index - 1) in words("prepositions")
            if not (is_of_noun or unit.has_article):
                found.append(unit.when)
        elif _ends_clause(units, index, is_dated=bool(found)):
            break
        elif (
            unit.aside and all(each.when for each in unit.aside) and not found and index < start + 3
        ):
            found += [each.when for each in unit.aside if each.when]
    return found


def _is_a_stay(units: Units, index: int) -> bool:
    length = units.at(index + 1)
    noun = (length.text or "").split()[-1] if length.symbol == DURATION else units.symbol(index + 2)
    return units[index].symbol == "for" and noun in words("durations")


def _ends_clause(units: Units, index: int, *, is_dated: bool) -> bool:
    before, symbol, following = (units.symbol(index + offset) for offset in (-1, 0, 1))
    if symbol in (",", "and") and _joins_names(units, index):
        return is_dated
    if symbol == ",":
        is_detail = following in (NAME, DATE, "serving") or following in words("prepositions")
        return not is_detail or (is_dated and following != DATE)
    if symbol == "to":  # "to study", but not "to Norvane"
        return following != NAME and not units.at(index + 1).has_article
    if symbol == NAME:  # a pronoun that opens a clause
        return units[index].word in ("i", "he", "she", "it", "we", "they")
    if symbol == "and":  # "as a poet and critic from 1990"
        return is_dated or not (kinds_of_noun(before) and kinds_of_noun(following))
    is_verb = (is_finite(symbol) or is_gerund(symbol)) and symbol != "serving"
    is_verb &= before not in ("a", "an", "as", "in", "of") and not units[index].has_article
    return is_verb or symbol in _BREAKS


def _joins_names(units: Units, index: int) -> bool:
    """Whether the unit at `index` is the "and" of "born to Ana and Lev", or a comma before it."""
    joint = index + (units.symbol(index) == ",")
    last = joint - 1 - (units.symbol(joint - 1) == ",")
    head = head_of(units, joint + 1) if units.symbol(joint) == "and" else None
    if head is None or not (units.at(last).text and units[head].text):
        return False
    return all(it and it.may_be(PERSON) for it in (units[last].referent, units[head].referent))


def dates_before(clauses: Clauses, start: int, *, any_clause: bool) -> list[When]:
    """The date, if any, that leads into the clause at `start`, as a list of at most one.

    Examples are "On 3 May, Kelpworks ..." and "until 2019, when she ...". A date that opens the
    sentence applies to its main clause and, with `any_clause`, to the others too.
    """
    units, index = clauses.units, start - 1
    is_when = units.symbol(index) == "when"
    index -= is_when
    is_heading = units.symbol(index) in ("–", ":")  # "Note of 3 May 2019: ..."
    index -= is_heading or units.symbol(index) == ","
    when = units.at(index).when
    if when and is_when:
        return [when._replace(role="at", time=when.until or when.time, until=None)]
    if when and (is_heading or units.symbol(index - 1) in _BEFORE_A_DATE):
        return [when]
    opening = [
        unit.when
        for at, unit in enumerate(units[:start])
        if unit.when and units.symbol(at - 1) != "dated" and "dated" not in unit.when.preposition
    ]
    is_governed = any_clause or (clauses.main is not None and start == clauses.main.start)
    first = units.at(units.symbol(0) in words("sequence", "adverbs"))
    is_set_off = any(
        opening == [units[at].when] and units.symbol(at - 1) == "," == units.symbol(at + 1)
        for at in range(start)
    )
    is_set_off &= units.symbol(0) == "following"
    return opening if is_governed and (opening == [first.when] or is_set_off) else []


def timing(event: str, stance: Stance, dates: Sequence[When], written: Time | None) -> Timing:
    """When a claim holds, given its event, its stance, its dates and when it was `written`.

    `dates` come nearest first. Raises `Dropped` if the sentence gives no claim.
    """

    def first(*roles: Role) -> Time | None:
        when = next((w for role in roles for w in dates if w.role == role and w.time), None)
        return when and ((is_ahead and when.coming) or when.time)

    hedged = stance.hedged or event == "plan" or (stance.progressive and event != "state")
    is_ahead = stance.prospective and (event != "state" or any(w.role == "from" for w in dates))
    if event == "start":
        # "Engaged it for fiscal 2025" gives the period that is covered, and not the day.
        dates = [when for when in dates if when.preposition != "for" or when.role == "range"]
    start = first("range", "from")
    end = next((when.until for when in dates if when.until), None) or first("until")
    if event == "end":
        start, end = None, first("until", "from", "as_of", "at") or end
    elif event != "state" or stance.lapsed:
        start = start or first("as_of", "at")
    if start and end and end.latest <= start.earliest:
        raise Dropped("it ends before it starts")
    if stance.negated and event != "state":
        raise Dropped("that a change did not happen says nothing of how things stand")
    if hedged and event == "end":
        raise Dropped("the ending is only planned or rumoured")
    if hedged:
        return Timing("hedged", start, end)
    if event == "end":
        if end is None and stance.recent and written:
            # It gives no date, but the old claim is over by the time that this is written.
            return Timing(valid_from=written, negated=True)
        return Timing(valid_to=end) if end else Timing("past")
    is_remote = (stance.narrated and not stance.recent) or any(w.role == "vague" for w in dates)
    if event == "start":
        if start:
            return Timing(valid_from=start, valid_to=end)
        if is_remote or stance.former:
            return Timing("past")
        # Without a start, "I've just moved" would contest the old address for good.
        is_news = stance.recent and stance.firsthand and not (end or dates)
        return Timing(valid_from=written) if is_news else _sighted(None, end, written)
    moment = None if stance.lapsed else first("as_of", "at")
    is_over = stance.past_tense or stance.former
    if moment and not moment.is_window and is_within(moment, start, end):
        return Timing(valid_from=start, valid_to=end, seen_at=moment)
    if is_over and (start or end):
        # "Was CEO from 2015" is over, and must not be left to hold for good.
        return Timing(valid_from=start, valid_to=end) if end else Timing("past")
    if is_over or (moment and not (written and moment.earliest <= written.earliest < moment.end)):
        if stance.negated:
            raise Dropped("it is denied only of some time in the past")
        return Timing("past")
    if stance.lapsed and stance.negated and not (start or end):
        return Timing(valid_from=written)  # "no longer" reports a change, and contests nothing
    return _sighted(start, end, written)


def _sighted(start: Time | None, end: Time | None, written: Time | None) -> Timing:
    seen = written if written and is_within(written, start, end) else None
    return Timing(valid_from=start, valid_to=end, seen_at=seen)
