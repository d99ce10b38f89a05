"""What `get` answers in one era, cut down to what is shown."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from claimledger.algebra.answers import Presenter, Reading
from claimledger.algebra.conflicts import HeldValue
from claimledger.algebra.policies import prefer
from claimledger.report import bounds
from claimledger.results import Answer, wording


class ShownValue(NamedTuple):
    """One value of an answer, and who says so: a source's name, or how many there are.

    `entry` is that of one of its claims, if the page has the evidence of any.
    """

    words: str
    preferred: bool
    overruled: bool
    entry: int | None
    sources: str


class Verdict(NamedTuple):
    """An answer's status and values, with a count of the values that are left out."""

    status: str
    values: tuple[ShownValue, ...]
    more_values: int


def verdict_of(
    presenter: Presenter, answer: Answer, readings: Sequence[Reading], cited: Set[int]
) -> Verdict:
    """The verdict at the readings' valid time. `answer` may be of any other valid time.

    `cited` has the entries of the claims whose evidence the page has.
    """
    preferences = (
        prefer(conflict, predicate.policy, predicate.precedence, presenter.reliability)
        for reading in readings
        for predicate in [reading.timeline.predicate]
        for conflict in reading.standing.conflicts
    )
    chosen = {preference.side.key for preference in preferences if preference.side}
    conflicts = (it for reading in readings for it in reading.standing.conflicts)
    overruled = {side.key for it in conflicts if it.ruling for side in it.sides} - chosen
    values = [(reading, held) for reading in readings for held in reading.standing.values]
    values.sort(key=lambda pair: pair[1].key in overruled)
    shown = (
        _shown(reading, held, held.key in chosen, held.key in overruled, cited)
        for reading, held in values[: bounds.VALUES]
    )
    status = readings[0].status if readings else "unknown"
    return Verdict(
        "ambiguous" if answer.candidates else status,
        tuple(shown),
        len(values[bounds.VALUES :]),
    )


def _shown(
    reading: Reading, held: HeldValue, preferred: bool, overruled: bool, cited: Set[int]
) -> ShownValue:
    first = reading.side(held._replace(claims=held.claims[:1]), preferred)
    sources = len({claim.source_key for claim in held.claims})
    return ShownValue(
        wording.side_of(first),
        preferred,
        overruled,
        next((claim.entry for claim in held.claims if claim.entry in cited), None),
        wording.count(sources, "source") if sources > 1 else held.claims[0].citation.source,
    )
