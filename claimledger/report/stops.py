"""The positions that the report's time control stops at, and the writes between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.read import report
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.report import bounds
from claimledger.report.topics import Topic
from claimledger.results import wording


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


def plan(prefix: Prefix, topics: Sequence[Topic], last: Viewpoint, read: Viewpoint | None) -> Route:
    """Choose the stops. They end at `last`, and include the viewpoint of a receipt's `read`."""
    events = dict(sorted(_events(prefix, topics)))
    claims = [claim for topic in topics for claim in topic.timeline.claims]
    sources = {claim.citation.source for claim in claims}
    numbers = {*events, *report.entries_bearing_on(prefix, [it.key for it in topics], sources)}
    first = min((claim.entry for claim in claims), default=0)
    fixed = [read, last] if read else [last]
    writes = [
        # As `as_of(position)` has it: unless one was chosen, the valid time is the write's own.
        last._replace(position=position, known_at=time, valid_at=_valid_at(fixed[0], time))
        for position, time in report.writes_of(prefix, (it for it in numbers if it >= first))
        if position not in [it.position for it in fixed]
    ]
    affordable = bounds.WORK // (sum(map(_cost, topics)) or 1)
    kept = _thinned(writes, min(bounds.STOPS, max(bounds.FEWEST_STOPS, affordable)) - len(fixed))
    stops, before = [], 0
    for viewpoint in sorted([*kept, *fixed], key=lambda it: it.position):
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


def _valid_at(chosen: Viewpoint, recorded_at: int) -> int:
    return chosen.valid_at if chosen.valid_at_given else recorded_at


def _thinned(writes: list[Viewpoint], room: int) -> list[Viewpoint]:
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
        for ruling in (each.record for each in timeline.rulings):
            yield ruling.entry, ("Ruled for", wording.ruled_for(ruling))
            if ruling.revocation:
                yield ruling.revocation.entry, ("Revoked", f"ruling {ruling.entry}")
    for judgement in judgements_reaching(prefix, names)[0]:
        yield judgement.entry, ("Judged that", wording.judged(judgement))
