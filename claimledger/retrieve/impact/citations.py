"""What has become of the claims and the sources that a read showed."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.receipts import LoggedReceipt
from claimledger.ledger.read.sources import Version
from claimledger.ledger.read.versions import histories_of, in_force
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.sources import SourceRow, live_sources, read_source
from claimledger.model.claims import CitedClaim
from claimledger.results import State, wording
from claimledger.results.returned import returned
from claimledger.retrieve.impact.outlines import Outline, Point


class Revision(NamedTuple):
    """That a cited source is withdrawn, or that its `successor` lacks words which were quoted."""

    source: SourceRow
    successor: Version | None = None


def standings(reader: Reader, claims: Sequence[CitedClaim]) -> Outline:
    """The state of each of these claims at the reader's viewpoint, by entry."""
    states = _states(reader, claims)
    found: Outline = {}
    for claim in claims:
        state, slot = states[claim.entry], (claim.subject, claim.predicate)
        meaning = "ended" if state == "superseded" else state
        found[claim.entry] = Point(_statement(claim), state, meaning, slot=slot)
    return found


def withdrawn(reader: Reader, entries: Collection[int]) -> list[int]:
    """Those of these claims that have been retracted, and that their source does not make again."""
    gone = [it for it in claims_numbered(reader.prefix, sorted(entries)) if it.retraction]
    return [entry for entry, state in _states(reader, gone).items() if state == "retracted"]


def restatement(timeline: Timeline, old: CitedClaim) -> CitedClaim | None:
    """The live claim in which a retracted one's source says the same, as its next version may."""
    return next(
        (it for it in timeline.claims if not it.retraction and _gist(it) == _gist(old)), None
    )


def _gist(claim: CitedClaim) -> tuple[object, ...]:
    said = claim.value.key, claim.negated, claim.modality, claim.valid_from, claim.valid_to
    return claim.source_key, *said, dict(claim.qualifiers)


def _states(reader: Reader, claims: Sequence[CitedClaim]) -> dict[int, State]:
    wanted, found = {claim.entry for claim in claims}, dict[int, State]()
    for timeline in timelines_of(read_slots(reader.prefix, set(map(SlotKey.of, claims))).values()):
        reading = reader.reading(timeline)
        for claim in (it for it in timeline.claims if it.entry in wanted):
            again = restatement(timeline, claim) if claim.retraction else None
            found[claim.entry] = reading.state(again or claim)
    return found


def _statement(claim: CitedClaim) -> str:
    value = f"{'not ' * claim.negated}{claim.value.text}"
    return f"{wording.spelt(claim.subject)}, {claim.predicate}: {value}"


def revisions(
    then: Reader, now: Reader, logged: LoggedReceipt, sources: Collection[SourceRow]
) -> Iterator[Revision]:
    """The sources that are withdrawn, or overtaken by a back-dated version, with quoted words."""
    live, rows = (
        live_sources(now.prefix, [row.id for row in sources]),
        {it.number: it for it in sources},
    )

    def is_kept_in(version: Version, row: SourceRow) -> bool:
        text = _spaced(read_source(now.prefix, version.number).source.text or "")
        quotes = (it.quote for it in returned(logged.result) if it.source_id == row.id)
        return all(_spaced(quote) in text for quote in quotes)

    for history in histories_of(now.prefix, {number: row.name for number, row in rows.items()}):
        was, is_ = (_in_force(reader, history) for reader in (then, now))
        new = [it for it in history if it.number > then.prefix.position and not it.retracted]
        for row in (rows[it.number] for it in history if it.number in rows):
            if row.id not in live:
                if not any(is_kept_in(version, row) for version in new):
                    yield Revision(row)
            elif was and was.number == row.number and is_ in new and not is_kept_in(is_, row):
                yield Revision(row, is_)


def _in_force(reader: Reader, history: Sequence[Version]) -> Version | None:
    position = reader.prefix.position
    live = [it for it in history if it.number <= position < (it.retracted or position + 1)]
    return in_force(reader.prefix, live, reader.viewpoint.valid_at) if live else None


def _spaced(text: str) -> str:
    return " ".join(text.split())
