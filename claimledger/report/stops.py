"""The positions that the report's time control stops at, and the writes between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.read import report
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.report import bounds
from claimledger.report.topics import PageTopics, Topic
from claimledger.results import wording

# In claims read: what a conflict's line costs, and how many slots are counted as cheaply.
_LINE, _COUNTED = 3, 50


class Stop(NamedTuple):
    """One position of the log that the page's time control can show.

    `events` describe what was written since the stop before, as in ("Learned from", "call.txt").
    """

    viewpoint: Viewpoint
    root: str
    events: list[tuple[str, str]]


class Route(NamedTuple):
    """The stops of a page, in order.

    `skipped` counts the writes that affect the page but have no stop of their own.
    """

    stops: list[Stop]
    skipped: int


def plan(
    prefix: Prefix, chosen: PageTopics, last: Viewpoint, read: Viewpoint | None, extra: int
) -> Route:
    """Choose the stops. They end at `last`, and include the position of a receipt's `read`.

    All have one valid time: the read's, or else that of `last`. `extra` is the work, in claims
    read, that a stop takes besides its topics and conflicts.
    """
    topics, others = chosen.topics, _other_slots(prefix, chosen)
    events = dict(sorted(_events(prefix, topics)))
    claims = [claim for topic in topics for claim in topic.timeline.claims]
    sources = {claim.citation.source for claim in claims}
    keys = {*(topic.key for topic in topics), *others}
    numbers = {*events, *report.entries_bearing_on(prefix, keys, sources)}
    entries = [*(claim.entry for claim in claims), *(size.first for size in others.values())]
    first, asked = min(entries, default=0), read or last
    fixed = {it.position: it.known_at for it in (asked, last)}
    later = (number for number in numbers if number >= first)
    writes = [it for it in report.writes_of(prefix, later) if it.position not in fixed]
    cost = sum(map(_cost, topics)) + sum(_LINE + size.claims for size in others.values())
    if chosen.left_out is None:
        cost += chosen.beyond // _COUNTED
    affordable = bounds.WORK // (cost + extra or 1)
    kept = _thinned(writes, min(bounds.STOPS, max(bounds.FEWEST_STOPS, affordable)) - len(fixed))
    stops, before = [], 0
    for position, time in sorted([*kept, *fixed.items()]):
        viewpoint = asked._replace(position=position, known_at=time)
        since = [event for entry, event in events.items() if before < entry <= viewpoint.position]
        before = viewpoint.position
        stops.append(Stop(viewpoint, tree.root(prefix.at(before)).hex(), since))
    return Route(stops, len(writes) - len(kept))


def _cost(topic: Topic) -> int:
    """The work that a topic takes at one stop.

    Every claim is read, and those that are drawn take room in the file as well.
    """
    claims = len(topic.timeline.claims)
    return 10 + claims + 2 * min(claims, bounds.STRETCHES)


def _other_slots(prefix: Prefix, chosen: PageTopics) -> dict[SlotKey, report.SlotSize]:
    """The slots that have no topic, but may have a conflict on the page at some stop."""
    if not chosen.beyond:
        return {}
    keys = set(chosen.among(prefix, report.slots_ever_in_conflict(prefix)))
    return report.slot_sizes(prefix, keys - {topic.key for topic in chosen.topics})


def _thinned(writes: list[report.WriteEnd], room: int) -> list[report.WriteEnd]:
    """At most `room` of the writes: half are the latest, and half spread over the older ones."""
    if len(writes) <= room:
        return writes
    older, spread = len(writes) - room // 2, room - room // 2
    return [writes[index * older // spread] for index in range(spread)] + writes[older:]


def _events(prefix: Prefix, topics: Sequence[Topic]) -> Iterator[tuple[int, tuple[str, str]]]:
    names = {topic.key.subject_key for topic in topics}
    for timeline in dict.fromkeys(topic.timeline for topic in topics):
        for claim in timeline.claims:
            yield claim.entry, ("Learned from", claim.citation.source)
            if gone := claim.retraction:
                yield gone.entry, ("Retracted:", gone.reason)
        for logged in timeline.rulings:
            ruling = logged.record
            is_lost = logged.winners and ruling.winner is None
            verb = "Ruled, subject to approval, for" if ruling.four_eyes else "Ruled for"
            yield ruling.entry, (verb, "an erased side" if is_lost else wording.ruled_for(ruling))
            if ruling.approval:
                yield ruling.approval.entry, ("Approved", f"ruling {ruling.entry}")
            if ruling.revocation:
                yield ruling.revocation.entry, ("Revoked", f"ruling {ruling.entry}")
    for judgement in judgements_reaching(prefix, names)[0]:
        yield judgement.entry, ("Judged that", wording.judged(judgement))
