"""The conflicts of one stop: a line for each, the sides and rulings of some, and their totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import TimedConflict
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.report import bounds
from claimledger.results import Conflict, Ruling, Side, ViewedClaim, wording


class ShownSide(NamedTuple):
    """One side, with the true counts of its `claims` and `sources`.

    `quoted` are its first claims, and `others` names some of the `further` sources that agree.
    """

    words: str
    preferred: bool
    negated: bool
    claims: int
    sources: int
    quoted: tuple[ViewedClaim, ...] = ()
    others: tuple[str, ...] = ()
    further: int = 0


class Detail(NamedTuple):
    """What a conflict's line unfolds to. `conflict.values` is emptied: the line has the sides.

    If it `is_exhibited`, the claims that it quotes are in the page's evidence.
    """

    conflict: Conflict
    more_possible: int
    # The rulings that weighed any of its claims, whether they still stand or not.
    rulings: tuple[Ruling, ...]
    more_rulings: int
    is_exhibited: bool


class ShownConflict(NamedTuple):
    """A conflict's line. `title` is its subject or, if several claim one value, that value.

    `standing` has its status, and then "pending" or "lapsed" if it has such a ruling.
    """

    id: str
    title: str
    predicate: str
    valid_from: str
    extent: str
    standing: tuple[str, ...]
    sides: tuple[ShownSide, ...]
    all_sides: int
    detail: Detail | None

    @property
    def order(self) -> tuple[str, str, str]:
        return self.title, self.predicate, self.valid_from

    @property
    def cited(self) -> set[int]:
        if not (self.detail and self.detail.is_exhibited):
            return set()
        claims = [claim for side in self.sides for claim in side.quoted]
        return {claim.entry for claim in (*claims, *self.detail.conflict.possible)}


class Tally(NamedTuple):
    """The true counts of a stop's conflicts, and of those that have no line or do not unfold.

    `pending` and `lapsed` count the contested ones that have such a ruling.
    """

    contested: int
    decided: int
    pending: int
    lapsed: int
    unlisted: int
    undetailed: int

    @property
    def total(self) -> int:
        return self.contested + self.decided


class Register(NamedTuple):
    """The conflicts of one stop. `by_predicate` counts them by predicate and status."""

    lines: list[ShownConflict]
    tally: Tally
    by_predicate: Counter[tuple[str, str]]


def register_of(reader: Reader, readings: Iterable[Reading], others: list[SlotKey]) -> Register:
    """The conflicts of the page's own `readings`, and then those of some `others` slots.

    Of the page's own, those that hold at the valid time are first in line for detail, and then the
    latest.
    """
    own = list(_conflicts(readings))
    own.sort(key=lambda it: (not it[1].interval.holds(it[0].instant), -it[1].interval.start))
    rest = _conflicts(map(reader.reading, Selection().timelines(reader.prefix, others)))
    exhibited = min(len(own), bounds.EXHIBITED)
    lines: list[ShownConflict] = []
    counts, by_predicate, seen = Counter[str](), Counter[tuple[str, str]](), set()
    for reading, timed in (pair for each in (own, rest) for pair in each):
        # A conflict over a unique value is in the timeline of each holder.
        if (identifier := timed.id) in seen:
            continue
        conflict = reader.presenter.conflict(reading, timed)
        standing = _standing(conflict)
        if len(lines) < bounds.CONFLICTS:
            is_detailed, is_exhibited = len(lines) < bounds.DETAILED, len(lines) < exhibited
            detail = _detail(reading, timed, conflict, is_exhibited) if is_detailed else None
            lines.append(_line(conflict, standing, detail))
        seen.add(identifier)
        counts.update(standing)
        by_predicate[conflict.predicate, conflict.status] += 1
    tally = Tally(
        contested=counts["contested"],
        decided=counts["decided"],
        pending=counts["pending"],
        lapsed=counts["lapsed"],
        unlisted=len(seen) - len(lines),
        undetailed=len(lines[bounds.DETAILED :]),
    )
    return Register(lines, tally, by_predicate)


def _conflicts(readings: Iterable[Reading]) -> Iterator[tuple[Reading, TimedConflict]]:
    return ((reading, timed) for reading in readings for timed in reading.timeline.conflicts)


def _standing(conflict: Conflict) -> tuple[str, ...]:
    # A ruling that holds for only a part of the conflict is given as `lapsed` too, but stands.
    has_lapsed = conflict.lapsed is not None and "lapsed" in conflict.lapsed.state
    return conflict.status, *["pending"] * bool(conflict.pending), *["lapsed"] * has_lapsed


def _line(conflict: Conflict, standing: tuple[str, ...], detail: Detail | None) -> ShownConflict:
    is_shared = conflict.kind == "unique"
    sides = [_side(side, is_shared, detail is not None) for side in conflict.values]
    sides.sort(key=lambda side: (not side.preferred, -side.sources))
    subject = wording.named(conflict.subject, conflict.subject_id)
    return ShownConflict(
        id=conflict.id,
        title=conflict.values[0].value if is_shared else subject,
        predicate=conflict.predicate,
        valid_from=conflict.valid_from or "",
        extent=wording.extent(conflict),
        standing=standing,
        sides=tuple(sides[: bounds.VALUES if detail else bounds.SIDES_A_LINE]),
        all_sides=len(sides),
        detail=detail,
    )


def _side(side: Side, is_shared: bool, is_detailed: bool) -> ShownSide:
    first, sources = side.claims[0], _sources(side.claims)
    words = wording.named(first.subject, first.subject_id) if is_shared else wording.side_of(side)
    shown = ShownSide(words, side.preferred, side.negated, len(side.claims), len(sources))
    if not is_detailed:
        return shown
    quoted = side.claims if len(side.claims) <= bounds.CLAIMS_A_SIDE else side.claims[:1]
    others = sorted(name for name, _ in sources[len(_sources(quoted)) :])
    named = tuple(others[: bounds.SOURCES_A_SIDE])
    return shown._replace(quoted=quoted, others=named, further=len(others))


def _sources(claims: Sequence[ViewedClaim]) -> list[tuple[str, str | None]]:
    return list(dict.fromkeys((it.citation.source, it.citation.scope) for it in claims))


def _detail(
    reading: Reading, timed: TimedConflict, conflict: Conflict, is_exhibited: bool
) -> Detail:
    timeline, entries = reading.timeline, {claim.entry for claim in timed.conflict.claims}
    bearing = [it for it in timeline.rulings if not entries.isdisjoint(it.seen)]
    bearing.sort(key=lambda ruling: ruling is timed.conflict.ruling)
    possible = conflict.possible[: bounds.CLAIMS_A_SIDE]
    return Detail(
        msgspec.structs.replace(conflict, values=(), possible=possible),
        len(conflict.possible) - len(possible),
        tuple(ruling_of(timeline, ruling) for ruling in bearing[-bounds.RULINGS :]),
        len(bearing[: -bounds.RULINGS]),
        is_exhibited,
    )
