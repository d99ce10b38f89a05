"""Keeps the steps of someone's earlier career from being taken for posts in the firm at hand.

A notice of an appointment goes on to a biography, in which "She was CFO" names no firm either.
"""

from claimledger.extract.grammar.binding.anchors import AnchoredMatch
from claimledger.extract.grammar.binding.slots import Pair
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import ORG
from claimledger.extract.rules.pack import Event
from claimledger.model.time import DAY

# What a notice reports happened within so long before it.
_NEWS = 200 * DAY


def check_workplace(
    found: AnchoredMatch, pairs: list[Pair], event: Event | None, told: Stance, dates: list[When]
) -> None:
    """Raise `Dropped` if a post whose firm was only implied may have been held in another."""
    ends = {filler.value for pair in pairs for filler in pair}
    referents = found.context.referents
    if not found.shape.is_about_topic:
        _check_recalled(found, ends, event, dates)
    elif referents.principal in ends and referents.principal is not referents.topic:
        is_named = any(unit.referent is referents.principal for unit in found.units)
        is_story = told.past_tense and (told.narrated or not found.link.is_main)
        is_step = _is_old(found, dates) if dates else is_story
        is_history = is_step if event in ("start", "end") else _is_over(found, told)
        if is_history and not is_named and not _is_on_staff(found, ends):
            raise Dropped("it tells of the past, which may have been at another firm")


def _is_over(found: AnchoredMatch, told: Stance) -> bool:
    """Whether a post is told of as past. In "said Ida Lund, CFO", only the saying is."""
    return told.former or (told.past_tense and found.shape.leading is not None)


def _is_old(found: AnchoredMatch, dates: list[When]) -> bool:
    written, times = found.context.written, [when.until or when.time for when in dates]
    latest = max((time.latest for time in times if time), default=None)
    return written is not None and latest is not None and latest < written.earliest - _NEWS


def _is_on_staff(found: AnchoredMatch, ends: set[Referent | str]) -> bool:
    """Whether the last few sentences tell of someone's earlier days at this firm, and no other."""
    own = [it for it in found.context.earlier if not ends.isdisjoint([it.subject, it.value])]
    here = [it for it in own if {it.subject, it.value} == ends]
    is_elsewhere = any(
        not isinstance(end, str) and end not in ends and end.is_known_as(ORG)
        for it in own
        for end in (it.subject, it.value)
    )
    is_old = any(it.event == "end" or _is_old(found, it.dates) for it in here)
    return is_old and not is_elsewhere


def _check_recalled(
    found: AnchoredMatch, ends: set[Referent | str], event: Event | None, dates: list[When]
) -> None:
    """Check that "She left in 2021" can be the end of the post that was last told of."""
    named = (found.units[each.end - 1].referent for each in found.match.filled if each.slot)
    if any(it and it.is_known_as(ORG) and it not in ends for it in named):
        raise Dropped("it is said of another firm")
    starts = [
        each
        for each in found.context.earlier
        if each.event == "start" and {each.subject, each.value} == ends
    ]
    is_new = any(it.dates and not _is_old(found, it.dates) for it in starts)
    is_new |= any(it.stance.prospective and not it.dates for it in starts)
    if event == "end" and is_new and _is_old(found, dates):
        raise Dropped("it ends before the post that was just taken up")
