"""What the list of conflicts cannot show at one stop: the `gaps` that `conflicts` gives.

They are the undefined predicates with rival values, and the shares that add up to over 100%.
"""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.graph import usage
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.report import bounds
from claimledger.report.topics import PageTopics, Topic
from claimledger.results import Entity, wording
from claimledger.results.surveys import Gap, PredicateGap, ShareGap
from claimledger.retrieve.graph.cautions import cautions
from claimledger.retrieve.graph.undefined import is_undefined

# In claims read: what a selection's queries cost, and how many slots naming it cost as much as one.
_SELECTION, _NAMED = 20, 10


class GapClaim(NamedTuple):
    """A claim that a gap cites, in words that are the same at every valid time."""

    entry: int
    statement: str
    place: str


class ShownGap(NamedTuple):
    """One gap. `label` is its predicate, or its company and total.

    With no label, it only says that a bound has left others out, and how to list them.
    """

    kind: str
    label: str
    reason: str
    command: str
    claims: tuple[GapClaim, ...]
    more_claims: int

    @property
    def cited(self) -> set[int]:
        return {claim.entry for claim in self.claims}


def selections_of(entity: Entity | None, topics: Sequence[Topic]) -> list[Selection]:
    """Where to look for the gaps of a page that is not of the whole ledger.

    That is all of its `entity`, and each other topic that has ever had several claims.
    """
    own = [Selection(entity)] if entity else []
    several = (it for it in topics if len(it.timeline.claims) > 1 and it.subject != entity)
    return own + [Selection(it.subject, it.predicate) for it in several]


def cost_of(prefix: Prefix, chosen: PageTopics, selections: Sequence[Selection]) -> int:
    """About how much work the gaps take at one stop, in claims read."""
    if chosen.left_out is not None:
        return _SELECTION * len(selections) + chosen.beyond // _NAMED
    defined = read_predicates(prefix).items()
    single = [name for name, it in defined if it.cardinality == "one" and not is_undefined(it)]
    repeated = usage.repeated_slots(prefix, usage.counts_but(prefix, single, None))
    # The average stop has half of them.
    return sum(it.claims for slots in repeated.values() for it in slots if it.may_differ) // 2


def gaps_of(reader: Reader, selections: Sequence[Selection]) -> list[ShownGap]:
    """The gaps of these selections, with those of shares first."""
    found: dict[object, ShownGap] = {}
    for selection in selections:
        for gap in cautions(reader, selection, any_format=True):
            shown = _shown(gap, selection.subject)
            # Two spellings of one name give the same gap, in other words.
            found.setdefault(shown.claims if isinstance(gap, PredicateGap) else shown, shown)
    return sorted(found.values(), key=lambda gap: (gap.kind, not gap.label))


def _shown(gap: Gap, subject: Entity | None) -> ShownGap:
    label, reason, command = "", gap.reason, ""
    if isinstance(gap, ShareGap):
        label = f"{wording.named(gap.subject, gap.subject_id)} ({gap.total})"
        reason = reason[0].upper() + reason[1:]
    elif isinstance(gap, PredicateGap):
        label, command = gap.predicate, gap.command
        if subject:
            reason = f"sources differ about {wording.spelt(subject)}"
    claims = tuple(
        GapClaim(it.entry, wording.statement(it), wording.place_of(it.citation))
        for it in gap.claims[: bounds.CLAIMS_A_GAP]
    )
    return ShownGap(gap.kind, label, reason, command, claims, len(gap.claims) - len(claims))
