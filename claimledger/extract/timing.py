"""What the dates beside a match say about when its claim held."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.algebra.claims import is_within
from claimledger.algebra.time import Time
from claimledger.extract.clauses import symbol_at
from claimledger.extract.dates import Role, When
from claimledger.extract.pack import words
from claimledger.extract.scope import Stance
from claimledger.extract.units import NAME, RANGE, Unit
from claimledger.results import Modality

_REACH = 12


class Timing(NamedTuple):
    modality: Modality = "stated"
    valid_from: Time | None = None
    valid_to: Time | None = None
    seen_at: Time | None = None


def dates_after(units: Sequence[Unit], start: int) -> list[When]:
    """The dates from `start` to where the clause ends, or another verb could claim them."""
    found = []
    breaks = words("joiners", "subordinators", "relatives", "be", "past_forms") - {"as"}
    for index in range(start, min(start + _REACH, len(units))):
        unit, following = units[index], symbol_at(units, index + 1)
        if unit.when:
            # Not "in the 1998 merger": that date belongs to the noun after it.
            if symbol_at(units, index - 1) not in words("prepositions"):
                found.append(unit.when)
            continue
        is_verb = unit.symbol.endswith(("ed", "ing")) and symbol_at(units, index - 1) not in (
            "a",
            "an",
            "as",
        )
        is_purpose = unit.symbol == "to" and following != NAME
        is_aside = unit.symbol == "(" and following != RANGE
        is_subject = unit.anaphor in ("i", "he", "she", "it", "unknown") and following != "'s"
        is_apposition = unit.symbol == "," and following in ("a", "an")
        if unit.symbol in breaks or unit.symbol in (";", ")", ":"):
            break
        if is_verb or is_purpose or is_aside or is_subject or is_apposition:
            break
    return found


def dates_before(units: Sequence[Unit], subject: int) -> list[When]:
    """A date that opens the clause, as in "On 3 May, Kelpworks ..."."""
    index = subject - 1 - (symbol_at(units, subject - 1) == ",")
    when = units[index].when if index >= 0 else None
    opens = ("", ",", ";", ":", "and", "but", "that", "then", "later", "however", "finally")
    return [when] if when and symbol_at(units, index - 1) in opens else []


def timing(
    event: str, stance: Stance, dates: Sequence[When], written: Time | None
) -> Timing | None:
    """`dates` come nearest first. None if the sentence gives no claim."""

    def first(*roles: Role) -> Time | None:
        return next((w.time for role in roles for w in dates if w.role == role and w.time), None)

    hedged = stance.hedged or event == "plan"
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
        return Timing(valid_to=end) if end else Timing("past")
    is_remote = any(when.role == "vague" for when in dates)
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
