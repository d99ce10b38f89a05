"""What has become of the claims and the sources that a read showed."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.receipts import LoggedReceipt
from claimledger.ledger.read.sources import Version
from claimledger.ledger.read.versions import histories_of, in_force
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.sources import SourceRow, live_sources, read_source
from claimledger.model.claims import CitedClaim
from claimledger.results import Entity, State, wording
from claimledger.results.returned import returned
from claimledger.retrieve.impact.outlines import Outline, Point


class Revision(NamedTuple):
    """That a cited source is withdrawn, or that its `successor` lacks words which were quoted."""

    source: SourceRow
    successor: Version | None = None


def standings(reader: Reader, claims: Sequence[CitedClaim]) -> Outline:
    """The state of each of these claims at the reader's viewpoint, by id."""
    states: dict[str, State] = {}
    for timeline in timelines_of(read_slots(reader.prefix, set(map(SlotKey.of, claims))).values()):
        reading = reader.reading(timeline)
        # One that was retracted and then made again is the same claim.
        for claim in sorted(timeline.claims, key=lambda it: it.retraction is None):
            states[claim.id] = reading.state(claim)
    found: Outline = {}
    for claim in claims:
        state, slot = states[claim.id], (claim.subject, claim.predicate)
        meaning = "ended" if state == "superseded" else state
        found[claim.id] = Point(_statement(claim, claim.subject), state, meaning, slot=slot)
    return found


def _statement(claim: CitedClaim, subject: Entity) -> str:
    return (
        f"{wording.spelt(subject)}, {claim.predicate}: {'not ' * claim.negated}{claim.value.text}"
    )


def revisions(
    then: Reader, now: Reader, logged: LoggedReceipt, sources: Collection[SourceRow]
) -> Iterator[Revision]:
    """The sources that are withdrawn, and those that a back-dated version has overtaken."""
    live = live_sources(now.prefix, [row.id for row in sources])
    yield from (Revision(row) for row in sources if row.id not in live)
    left = {row.number: row for row in sources if row.id in live}
    for history in histories_of(now.prefix, {number: row.name for number, row in left.items()}):
        was, is_ = (_in_force(reader, history) for reader in (then, now))
        if was and is_ and was.number in left and is_.number > then.prefix.position:
            row = left[was.number]
            text = _spaced(read_source(now.prefix, is_.number).source.text or "")
            quotes = (it.quote for it in returned(logged.result) if it.source_id == row.id)
            if any(_spaced(quote) not in text for quote in quotes):
                yield Revision(row, is_)


def _in_force(reader: Reader, history: Sequence[Version]) -> Version | None:
    position = reader.prefix.position
    live = [it for it in history if it.number <= position < (it.retracted or position + 1)]
    return in_force(reader.prefix, live, reader.viewpoint.valid_at) if live else None


def _spaced(text: str) -> str:
    return " ".join(text.split())
