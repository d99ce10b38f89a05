"""Policies mark a preferred side of a conflict, and say why. None removes a side.

Receipts hold what this gives, so a change to it needs a new version of each read that shows it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimledger.algebra.conflicts import HeldValue, InstantConflict
from claimledger.algebra.relations import agree
from claimledger.algebra.voices import Reliability, ballot
from claimledger.model.time import format_instant
from claimledger.results import Policy
from claimledger.results.wording import minute, named, spelt


class Preference(NamedTuple):
    """The side that is preferred, if any, and the reason to give the caller."""

    side: HeldValue | None
    reason: str


def prefer(
    conflict: InstantConflict,
    policy: Policy,
    precedence: Sequence[str],
    reliability: Callable[[], Reliability],
) -> Preference:
    """The side that a ruling or the policy prefers, and why.

    A ruling comes before any policy. A tie prefers no side.
    """
    if conflict.ruling and (winner := conflict.winner):
        ruling = conflict.ruling.record
        who = f"{ruling.judge}, asked by {ruling.actor}," if ruling.judge else ruling.actor
        second = f", and {ruling.approval.actor} approved" if ruling.approval else ""
        chosen = label(winner, conflict)
        return Preference(winner, f"{who} ruled for {chosen}{second}: {ruling.reason}")
    match policy:
        case "keep":
            return Preference(None, "every side is kept, and none is preferred")
        case "confirm":
            return Preference(None, "no side is preferred until there is a ruling")
        case "latest":
            return _latest(conflict)
        case "precedence":
            return _by_precedence(conflict, precedence)
        case "evidence":
            return _by_evidence(conflict, reliability())


def label(side: HeldValue, conflict: InstantConflict) -> str:
    """The text that names a side: its value, or its subject in a conflict over a unique value."""
    if conflict.kind == "unique":
        return spelt(side.claims[0].subject)
    return f"{'not ' * side.negated}{named(side.value.text, side.value.id)}"


def _latest(conflict: InstantConflict) -> Preference:
    side = _best(conflict, [max(claim.write for claim in side.claims) for side in conflict.sides])
    if side is None:
        return Preference(None, "the last claims of two sides were recorded in one write")
    last = max(side.claims, key=lambda claim: claim.entry)
    when = f"{minute(format_instant(last.recorded_at))}, from {last.citation.source}"
    return Preference(side, f"{label(side, conflict)} was recorded last ({when})")


def _by_precedence(conflict: InstantConflict, order: Sequence[str]) -> Preference:
    ranks = {name: rank for rank, name in reversed(list(enumerate(order)))}
    best = [
        min(ranks.get(claim.citation.source, len(order)) for claim in side.claims)
        for side in conflict.sides
    ]
    if min(best) == len(order):
        return Preference(None, "none of the sources is in the order of precedence")
    source = f"{order[min(best)]}, the first of these sources in the order of precedence,"
    side = _best(conflict, [-rank for rank in best])
    return Preference(side, f"{source} says {label(side, conflict) if side else 'both'}")


def _by_evidence(conflict: InstantConflict, reliability: Reliability) -> Preference:
    ballots = [ballot(conflict.supporters(side)) for side in conflict.sides]
    weights = [reliability.weight(reliability.shares(voices)) for voices in ballots]
    ranked = sorted(zip(weights, conflict.sides, ballots, strict=True), key=lambda row: -row[0])
    runner_up = next((row for row in ranked[1:] if not _are_close(row[1], ranked[0][1])), ranked[1])
    first, second = (
        f"{label(side, conflict)} has {count} independent voice{'s' * (count != 1)} "
        f"(weight {weight // 1000}.{weight % 1000 // 10:02})"
        for weight, side, voices in (ranked[0], runner_up)
        for count in [reliability.independent(voices)]
    )
    side = _best(conflict, weights)
    return Preference(side, f"{'' if side else 'a tie: '}{first}, and {second}")


def _best(conflict: InstantConflict, scores: list[int]) -> HeldValue | None:
    """The side with the highest score, or None if it ties with one that disagrees with it."""
    top = max(scores)
    first, *tied = (side for side, s in zip(conflict.sides, scores, strict=True) if s == top)
    return first if all(_are_close(first, other) for other in tied) else None


def _are_close(one: HeldValue, other: HeldValue) -> bool:
    return one.holder == other.holder and agree(one, other)
