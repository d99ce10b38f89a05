"""One topic at one stop: what `get` answers there at every valid time, cut down to what is drawn.

No time rule is applied here. Every status, state and interval is read from the ledger's own answer
and timelines. The pieces of a frame are hashable, so what several stops share is put on the page
once.
"""

from typing import NamedTuple

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.ledger.read.reader import Reader
from claimledger.report import bounds
from claimledger.report.bars import Row, groups_of, row_of
from claimledger.report.cells import Cell, cells_of
from claimledger.report.eras import Allowance, Course, course_of, eras_of
from claimledger.report.graph import Edge, edges_in
from claimledger.report.topics import Topic
from claimledger.report.verdicts import Verdict, verdict_of
from claimledger.results import Answer, Ruling, wording


class Remarks(NamedTuple):
    """What is to be said of a topic's answer at any valid time, such as the claims left out."""

    claims: int
    more_claims: int
    candidates: tuple[str, ...]
    erased: bool


class Frame(NamedTuple):
    """What the page shows of one topic at one stop.

    `answer` and `readings` are at the valid time that the page opens with. A verdict is None in the
    eras that there was no room for.
    """

    answer: Answer
    readings: list[Reading]
    verdicts: Course[Verdict | None]
    remarks: Remarks
    rows: list[Row]
    cells: tuple[Cell, ...]
    edges: list[Edge]
    # The rulings that weighed no claim of an open conflict, and so are not shown with one.
    rulings: list[Ruling]
    # The entities whose timelines were read, each with the predicate. Linked names give the same.
    entities: frozenset[object]
    # The entries of the claims that it shows.
    cited: set[int]


def frame_of(reader: Reader, topic: Topic, allowance: Allowance) -> Frame:
    answer, readings, _ = reader.get(topic.subject, topic.predicate)
    groups = groups_of(readings, allowance.members)
    drawn = groups[: bounds.ROWS]
    named = {claim.entry for group in drawn for claim in group.named}
    cited = named | {
        side.claims[0].entry
        for side in answer.values[: bounds.VALUES]
        if named.isdisjoint(claim.entry for claim in side.claims)
    }
    eras = eras_of(readings, named, allowance)
    return Frame(
        answer=answer,
        readings=readings,
        verdicts=course_of(
            (interval, None if then is None else verdict_of(reader.presenter, answer, then, cited))
            for interval, then in eras
        ),
        remarks=Remarks(
            sum(len(group.claims) for group in groups),
            sum(len(group.claims) for group in groups[bounds.ROWS :]),
            tuple(wording.named(it.name, it.id) for it in answer.candidates[: bounds.VALUES]),
            answer.erased,
        ),
        rows=[row_of(group, eras) for group in drawn],
        cells=cells_of(answer, readings),
        edges=edges_in(answer, eras, reader.viewpoint.valid_at),
        rulings=[ruling for reading in readings for ruling in _spent_rulings(reading)],
        entities=frozenset((reading.timeline.entity, topic.predicate) for reading in readings),
        cited=cited,
    )


def _spent_rulings(reading: Reading) -> list[Ruling]:
    timeline = reading.timeline
    disputed = {claim.entry for timed in timeline.conflicts for claim in timed.conflict.claims}
    spent = [ruling for ruling in timeline.rulings if disputed.isdisjoint(ruling.seen)]
    return [ruling_of(timeline, ruling) for ruling in spent[-bounds.RULINGS :]]
