"""Gathers everything that a report shows, within one read of the ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.algebra.identity import Node
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.read.receipts import LoggedReceipt, read_receipt
from claimledger.ledger.store import Store
from claimledger.ledger.tables import scopes
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.erased import has_erasures
from claimledger.report import bounds, exhibits, gaps, graph, stops, topics
from claimledger.report.charts import Chart
from claimledger.report.conflicts import register_of
from claimledger.report.doubts import doubts_of
from claimledger.report.eras import Allowance, Calendar, moment
from claimledger.report.frames import Frame, frame_of
from claimledger.report.receipts import read_of
from claimledger.report.summary import summary_of
from claimledger.report.versions import Versions
from claimledger.results import Answer, Entity, Replay, Verification, ViewedClaim, wording
from claimledger.retrieve.impact.retrials import Rerun


class Check(NamedTuple):
    """The outcome of `verify`: `passed`, or else a `fault`. If both are None, it was not run."""

    passed: Verification | None = None
    fault: str | None = None


class Page:
    """The content of a report, as the templates read it.

    It is about an entity, a receipt, or else the whole ledger, as known up to `last`. `rerun`
    makes a receipt's read again, to find whether it has been undermined.

    If it has `scopes`, it holds only what they may see. They are those that its receipt was read
    under, or else those that the store is restricted to.
    """

    def __init__(
        self,
        store: Store,
        prefix: Prefix,
        last: Viewpoint,
        about: Entity | Replay | None,
        check: Check,
        rerun: Rerun,
        has_doubts: bool = True,
    ) -> None:
        self.ledger, self.zone, self.check = store.ledger.name, store.ledger.settings.zone, check
        self.entity = about if isinstance(about, Entity) else None
        self.is_whole = about is None
        self.is_restricted = store.restriction is not None
        self.scopes = _scopes(store, about.receipt.scopes if isinstance(about, Replay) else ())
        logged = self.read = None
        if isinstance(about, Replay):
            logged = read_receipt(prefix, about.receipt.id)
            self.read = read_of(store.reader_of(prefix, last), about, logged, rerun)
            prefix = scopes.as_read(prefix, logged.scope, logged.empty_scopes)
        self.erased = has_erasures(prefix) or bool(self.read and self.read.replay.erased)
        chosen, read_at = _select(prefix, last, self.entity, logged)
        selections = gaps.selections_of(self.entity, chosen.topics) if about else [Selection()]
        route = stops.plan(prefix, chosen, last, read_at, gaps.cost_of(prefix, chosen, selections))
        self.stops = route.stops
        positions = [stop.viewpoint.position for stop in self.stops]
        self.opening = positions.index((read_at or last).position)
        opening = self.stops[self.opening].viewpoint
        self.valid_at, self.valid_words = opening.valid_at, moment(opening.valid_at, last.zone)

        allowance = Allowance.shared(len(chosen.topics), len(positions))
        frames, registers, found = [], [], []
        for stop in self.stops:
            reader = store.reader_of(prefix.at(stop.viewpoint.position), stop.viewpoint)
            frames.append(list(_frames(reader, chosen.topics, allowance)))
            readings = [it for frame in frames[-1] if frame for it in frame.readings]
            others = chosen.others_in_conflict(reader.prefix)
            registers.append(register_of(reader, readings, others))
            # Like the conflicts, the gaps are those of any valid time.
            any_time = stop.viewpoint._replace(valid_at_given=False)
            found.append(tuple(gaps.gaps_of(store.reader_of(reader.prefix, any_time), selections)))
        shown = [list(filter(None, each)) for each in frames]
        charts = [
            Chart(topic, own, self.opening, last.zone)
            for topic, own in zip(chosen.topics, zip(*frames, strict=True), strict=True)
        ]
        self.subjects = _by_subject([it for it in charts if it.stops], self.entity)
        self.timelines = sum(len(own) for _, own in self.subjects)
        self.more_timelines = chosen.beyond
        self.has_depth = any(chart.has_depth for chart in charts)
        self.conflicts = sorted(Versions(it.lines for it in registers), key=lambda it: it[0].order)
        self.tallies = Versions([it.tally] for it in registers)
        self.has_gaps_at = [stop for stop, each in enumerate(found) if each]
        self.most_conflicts = max(it.tally.total for it in registers)
        self.gaps = Versions([each] if each else () for each in found)
        self.summaries = Versions(
            [summary_of(prefix.at(position), register, own)] if self.is_whole else ()
            for position, register, own in zip(positions, registers, found, strict=True)
        )
        self.drawings = Versions(
            [graph.draw((it.edges for it in each), self.entity)] for each in shown
        )
        linked = (edge for each in shown for frame in each for edge in frame.edges)
        times = (it for edge in linked for _, intervals in edge.states for it in intervals)
        edges = {edge for chart in charts for edge in chart.edges}.union(*times)
        self.calendar = Calendar(edges, last.zone)

        returned = self.read.cited if self.read else set()
        cited = Versions(
            returned.union(
                *(it.cited for it in each),
                *(it.cited for it in register.lines),
                *(it.cited for it in own),
            )
            for each, register, own in zip(shown, registers, found, strict=True)
        )
        self.documents = list(exhibits.documents(prefix, cited.stops, positions))
        self.exhibited = {it.claim.entry for each in self.documents for it in each.exhibits}
        answers = [frame.answer for frame in shown[self.opening]]
        sources = {it.citation.source_id for each in answers for it in _claims_of(each)}
        sources.update(self.read.sources if self.read else ())
        reader = store.reader_of(prefix.at(opening.position), opening)
        touching = sources if about else None
        self.doubts = doubts_of(reader, answers, touching, self.entity) if has_doubts else None
        self.imported = any(frame.answer.imported for frame in shown[-1])
        self.omissions = tuple(
            self._omissions(route.skipped, [it for each in shown for it in each])
        )

    def _omissions(self, skipped: int, frames: list[Frame]) -> Iterator[str]:
        if self.doubts is None:
            yield "It did not look for unread passages or discrepancies."
        if unlisted := max(tally.unlisted for tally, _ in self.tallies):
            yield (
                f"It has room to list {bounds.CONFLICTS:,} conflicts, and leaves out as many as "
                f"{unlisted:,} more. Its totals count them all."
            )
        if self.more_timelines:
            yield (
                f"It draws {bounds.TIMELINES} timelines, and leaves out {self.more_timelines:,} "
                "more, though their conflicts are counted. A report on one subject draws its own."
            )
        if skipped:
            others = wording.count(skipped, "other write that bears", "other writes that bear")
            yield (
                f"It stops at {len(self.stops)} positions, and passes over {others} on it. "
                "A report can be made to end at any position."
            )
        if any(verdict is None for it in frames for verdict, _ in it.verdicts):
            yield (
                "It does not answer for the earliest dates of its longest timelines. A report can "
                "be made to open at any valid time."
            )
        if (
            any(it.remarks.more_claims for it in frames)
            or any(cell.status == "earlier" for it in frames for cell in it.cells)
            or any(row.claims > len(row.members) for it in frames for row in it.rows)
            or any(tally.undetailed for tally, _ in self.tallies)
            or any(it.all_sides > len(it.sides) for it, _ in self.conflicts)
            or any(it.more_claims or not it.label for each, _ in self.gaps for it in each)
            or (self.doubts and self.doubts.more_discrepancies)
            or any(drawing.more for drawing, _ in self.drawings)
            or (self.read and self.read.is_cut)
        ):
            yield "Long lists are cut, and each says by how much."


def _scopes(store: Store, read_under: tuple[str, ...]) -> tuple[str, ...]:
    if store.restriction is None:
        return read_under
    seen = store.restriction.names
    return tuple(name for name in read_under or seen if name in seen)


def _claims_of(answer: Answer) -> Iterator[ViewedClaim]:
    return (claim for side in answer.values for claim in side.claims)


def _select(
    prefix: Prefix, last: Viewpoint, about: Entity | None, logged: LoggedReceipt | None
) -> tuple[topics.PageTopics, Viewpoint | None]:
    """The topics and, for a receipt, the viewpoint of its read."""
    if logged is None:
        return topics.of_entity(prefix, about) if about else topics.of_ledger(prefix), None
    body, given = logged.body, logged.arguments or {}
    subject = given.get("subject") or given.get("entity")
    asked = []
    if subject:
        entity = Entity(**subject) if isinstance(subject, dict) else Entity(subject)
        asked = topics.asked_about(prefix, entity, given.get("predicate"))
    read_at = Viewpoint(body.position, body.known_at, body.valid_at, body.valid_at_given, last.zone)
    return topics.of_claims(prefix, claims_numbered(prefix, body.claims), asked), read_at


def _frames(
    reader: Reader, wanted: list[topics.Topic], allowance: Allowance
) -> Iterator[Frame | None]:
    seen = set()
    for topic in wanted:
        frame = frame_of(reader, topic, allowance)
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
