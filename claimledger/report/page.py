"""Gathers everything that a report shows, within one read of the ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.identity import Node
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.receipts import read_receipt
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.erased import has_erasures
from claimledger.report import bounds, exhibits, graph, stops, topics
from claimledger.report.charts import Chart
from claimledger.report.doubts import doubts_of
from claimledger.report.frames import Frame, frame_of
from claimledger.report.receipts import read_of
from claimledger.report.versions import Versions
from claimledger.results import Answer, Entity, Replay, Verification, ViewedClaim


class Check(NamedTuple):
    """The outcome of `verify`: `passed`, or else a `fault`. If both are None, it was not run."""

    passed: Verification | None = None
    fault: str | None = None


class Page:
    """The content of a report, as the templates read it.

    It is about an entity, a receipt, or else the whole ledger, as known up to `last`.
    """

    def __init__(
        self,
        store: Store,
        prefix: Prefix,
        last: Viewpoint,
        about: Entity | Replay | None,
        check: Check,
    ) -> None:
        self.ledger, self.zone, self.check = store.ledger.name, store.ledger.settings.zone, check
        self.entity = about if isinstance(about, Entity) else None
        self.read = read_of(about) if isinstance(about, Replay) else None
        self.erased = has_erasures(prefix) or bool(self.read and self.read.replay.erased)
        chosen, read_at = _select(prefix, last, about)
        route = stops.plan(prefix, chosen.topics, last, read_at)
        self.stops = route.stops
        viewpoints = [stop.viewpoint for stop in self.stops]
        self.opening = viewpoints.index(read_at or last)

        frames = [list(_frames(store, prefix, it, chosen.topics)) for it in viewpoints]
        shown = [list(filter(None, each)) for each in frames]
        charts = [
            Chart(topic, own, viewpoints, self.opening)
            for topic, own in zip(chosen.topics, zip(*frames, strict=True), strict=True)
        ]
        self.subjects = _by_subject([it for it in charts if it.stops], self.entity)
        self.has_depth = any(chart.has_depth for chart in charts)
        conflicts = Versions(
            # A conflict over a unique value is in the timeline of each holder.
            {it.conflict.id: it for frame in each for it in frame.conflicts}.values()
            for each in shown
        )
        self.conflicts = sorted(conflicts, key=lambda pair: pair[0].order)
        self.tallies = Versions([_tally(each)] for each in shown)
        self.drawings = Versions([graph.draw(each, self.entity)] for each in shown)
        returned = {it.entry for it in self.read.returned if it.entry} if self.read else set()
        cited = Versions(returned.union(*(it.cited for it in each)) for each in shown)
        positions = [it.position for it in viewpoints]
        self.documents = list(exhibits.documents(prefix, cited.stops, positions))
        self.exhibited = {it.claim.entry for each in self.documents for it in each.exhibits}
        opening = viewpoints[self.opening]
        answers = [frame.answer for frame in shown[self.opening]]
        sources = {it.citation.source_id for each in answers for it in _claims_of(each)}
        sources.update(it.source_id for it in (self.read.returned if self.read else ()))
        reader = store.reader_of(prefix.at(opening.position), opening)
        self.doubts = doubts_of(reader, answers, sources if about else None, self.entity)
        self.imported = any(frame.answer.imported for frame in shown[-1])
        self.omissions = tuple(self._omissions(chosen, route.skipped, shown))

    def _omissions(
        self, chosen: topics.PageTopics, skipped: int, shown: list[list[Frame]]
    ) -> Iterator[str]:
        if chosen.beyond:
            in_conflict = f", {chosen.in_conflict:,} of them in conflict" * bool(chosen.in_conflict)
            yield (
                f"It has room for {bounds.TIMELINES} timelines, and leaves out "
                f"{chosen.beyond:,} more{in_conflict}. A report on one subject would show its own."
            )
        if skipped:
            yield (
                f"It stops at {len(self.stops)} positions, and passes over {skipped:,} other "
                "writes that bear on it. A report can be made to end at any of those."
            )
        frames = [frame for each in shown for frame in each]
        if (
            any(it.verdict.more_rows or it.more_conflicts for it in frames)
            or any(cell.status == "earlier" for it in frames for cell in it.cells)
            or any(it.more_sides or any(more for _, more in it.sides) for it, _ in self.conflicts)
            or self.doubts.more_discrepancies
            or any(drawing.more for drawing, _ in self.drawings)
            or (self.read and (self.read.more_returned or self.read.more_changes))
        ):
            yield "Long lists are cut, and each says by how much."


class Tally(NamedTuple):
    """The counts of values and conflicts at one stop."""

    holding: int
    contested: int
    decided: int
    more_conflicts: int


def _tally(frames: list[Frame]) -> Tally:
    conflicts = {it.conflict.id: it.conflict.status for each in frames for it in each.conflicts}
    statuses = list(conflicts.values())
    return Tally(
        holding=sum(len(frame.answer.values) for frame in frames),
        contested=statuses.count("contested"),
        decided=statuses.count("decided"),
        more_conflicts=sum(frame.more_conflicts for frame in frames),
    )


def _claims_of(answer: Answer) -> Iterator[ViewedClaim]:
    return (claim for side in answer.values for claim in side.claims)


def _select(
    prefix: Prefix, last: Viewpoint, about: Entity | Replay | None
) -> tuple[topics.PageTopics, Viewpoint | None]:
    """The topics and, for a receipt, the viewpoint of its read."""
    if not isinstance(about, Replay):
        return topics.of_entity(prefix, about) if about else topics.of_ledger(prefix), None
    logged = read_receipt(prefix, about.receipt.id)
    body, given = logged.body, logged.arguments or {}
    subject = given.get("subject") or given.get("entity")
    asked = []
    if subject:
        entity = Entity(**subject) if isinstance(subject, dict) else Entity(subject)
        asked = topics.asked_about(prefix, entity, given.get("predicate"))
    read_at = Viewpoint(body.position, body.known_at, body.valid_at, body.valid_at_given, last.zone)
    return topics.of_claims(prefix, claims_numbered(prefix, body.claims), asked), read_at


def _frames(
    store: Store, prefix: Prefix, viewpoint: Viewpoint, wanted: list[topics.Topic]
) -> Iterator[Frame | None]:
    reader, seen = store.reader_of(prefix.at(viewpoint.position), viewpoint), set()
    for topic in wanted:
        frame = frame_of(reader, topic)
        yield None if frame.entities and frame.entities in seen else frame
        seen.add(frame.entities)


def _by_subject(charts: list[Chart], centre: Entity | None) -> list[tuple[Entity, list[Chart]]]:
    """The charts, grouped by subject.

    Charts with a conflict come first, and then those whose answers changed. Subjects are ordered
    likewise unless there is a `centre`, when they keep the order given.
    """

    def interest(chart: Chart) -> tuple[bool, bool]:
        return not chart.has_conflict, not chart.has_depth

    groups: dict[Node, list[Chart]] = {}
    for chart in charts:
        groups.setdefault(Node.of(chart.subject), []).append(chart)
    ordered = [sorted(it, key=lambda c: (interest(c), c.predicate)) for it in groups.values()]
    if centre is None:
        ordered.sort(key=lambda group: interest(group[0]))
    return [(group[0].subject, group) for group in ordered]
