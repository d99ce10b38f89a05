"""What the dates beside a match say about when its claim held."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.algebra.claims import is_within
from claimledger.algebra.time import Time
from claimledger.extract.clauses import main_subject, symbol_at
from claimledger.extract.dates import Role, When
from claimledger.extract.pack import words
from claimledger.extract.scope import Stance
from claimledger.extract.units import DATE, NAME, RANGE, Unit
from claimledger.results import Modality

_REACH = 12
_BEFORE_A_DATE = ("", ",", ";", ":", "and", "but", "that", "then", "later", "however", "finally")


class Timing(NamedTuple):
    modality: Modality = "stated"
    valid_from: Time | None = None
    valid_to: Time | None = None
    seen_at: Time | None = None
    negated: bool = False


def dates_after(units: Sequence[Unit], start: int) -> list[When]:
    """The dates from `start` to where the clause ends, or another verb could claim them."""
    found = []
    for index in range(start, min(start + _REACH, len(units))):
        if symbol_at(units, index + 1) == "or" or _is_a_stay(units, index):
            return [When(0, 0, "vague", None)]  # "in 1985 or 1986"; "for six months in 2019"
        if when := units[index].when:
            # Not "after the 1998 merger": that date belongs to the noun after it.
            if symbol_at(units, index - 1) not in words("prepositions"):
                found.append(when)
        elif _ends_clause(units, index):
            break
    return found


def _is_a_stay(units: Sequence[Unit], index: int) -> bool:
    return units[index].symbol == "for" and symbol_at(units, index + 2) in words("durations")


def _ends_clause(units: Sequence[Unit], index: int) -> bool:
    before, symbol, following = (symbol_at(units, index + offset) for offset in (-1, 0, 1))
    if symbol == ",":
        return following not in (NAME, DATE, RANGE) and following not in words("prepositions")
    if symbol == "(":
        return following != RANGE
    if symbol == "to":  # "to study", but not "to Norvane"
        return following != NAME
    if symbol == NAME:  # a pronoun that opens a clause
        return units[index].anaphor in ("i", "he", "she", "it", "unknown") and following != "'s"
    is_verb = symbol.endswith(("ed", "ing")) and before not in ("a", "an", "as")
    breaks = words("joiners", "subordinators", "relatives", "be", "past_forms") - {"as"}
    return is_verb or symbol in breaks or symbol in (";", ")", ":")


def dates_before(units: Sequence[Unit], subject: int, *, any_clause: bool) -> list[When]:
    """The date in "On 3 May, Kelpworks ..." or "until 2019, when she ...".

    One that opens the sentence dates its main clause and, with `any_clause`, the others too.
    """
    index = subject - 1
    is_when = symbol_at(units, index) == "when"
    index -= is_when
    is_heading = symbol_at(units, index) in ("-", "–", ":")  # "Note of 3 May 2019: ..."
    index -= is_heading or symbol_at(units, index) == ","
    when = units[index].when if index >= 0 else None
    if when and is_when:
        return [when._replace(role="at", time=when.until or when.time, until=None)]
    if when and (is_heading or symbol_at(units, index - 1) in _BEFORE_A_DATE):
        return [when]
    opening = [unit.when for unit in units[:subject] if unit.when]
    is_governed = any_clause or subject == main_subject(units)
    return opening if is_governed and opening == [units[0].when] else []


def timing(
    event: str, stance: Stance, dates: Sequence[When], written: Time | None
) -> Timing | None:
    """`dates` come nearest first. None if the sentence gives no claim."""

    def first(*roles: Role) -> Time | None:
        when = next((w for role in roles for w in dates if w.role == role and w.time), None)
        return when and ((is_ahead and when.coming) or when.time)

    hedged = stance.hedged or event == "plan"
    is_ahead = stance.prospective and (event != "state" or any(w.role == "from" for w in dates))
    start = first("range", "from")
    end = next((when.until for when in dates if when.until), None) or first("until")
    if event == "end":
        start, end = None, first("from", "as_of", "at")
    elif event != "state" or stance.lapsed:
        start = start or first("as_of", "at")
    if start and end and end.latest <= start.earliest:
        return None
    if stance.negated and event != "state":
        return None  # not joining or not leaving says nothing of where one works
    if hedged:
        return None if event == "end" else Timing("hedged", start, end)
    if event == "end":
        if end is None and stance.recent and written:
            # It gives no date to end the old claim at, but it must not leave that unchallenged.
            return Timing(seen_at=written, negated=True)
        return Timing(valid_to=end) if end else Timing("past")
    is_remote = (stance.narrated and not stance.recent) or any(w.role == "vague" for w in dates)
    if event == "start":
        if start:
            return Timing(valid_from=start, valid_to=end)
        return Timing("past") if is_remote or stance.former else _sighted(None, end, written)
    moment = None if stance.lapsed else first("as_of", "at")
    is_over = stance.past_tense or stance.former
    if moment and not moment.is_window and is_within(moment, start, end):
        return Timing(valid_from=start, valid_to=end, seen_at=moment)
    if is_over and (start or end):
        # "Was CEO from 2015" is over, and must not be left to hold for good.
        return Timing(valid_from=start, valid_to=end) if end else Timing("past")
    if is_over or (moment and not (written and moment.earliest <= written.earliest < moment.end)):
        return None if stance.negated else Timing("past")
    return _sighted(start, end, written)


def _sighted(start: Time | None, end: Time | None, written: Time | None) -> Timing:
    seen = written if written and is_within(written, start, end) else None
    return Timing(valid_from=start, valid_to=end, seen_at=seen)
