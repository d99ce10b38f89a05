"""Refuses a row that would undo what someone has done since its sheet was written.

A revocation or an unlinking leaves an item with the id that it had before, so only the row's
position tells a fresh decision from an old one that is loaded again. A row with no position is
taken to be older than everything.
"""

from collections.abc import Sequence

from claimledger.algebra.conflicts import HeldValue
from claimledger.algebra.identity import Identities
from claimledger.errors import ConflictChangedError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.judgements import judgements_reaching, read_marks
from claimledger.model.actors import is_same_actor
from claimledger.model.names import name_key
from claimledger.results import Entity, Verdict
from claimledger.results.queue import QueueNote
from claimledger.retrieve.queue.conflicts import ConflictItem
from claimledger.retrieve.queue.notes import assignee_in


def revoked(item: ConflictItem, side: HeldValue, position: int | None = None) -> str | None:
    """Words on the last ruling for this side, on these claims, to be revoked after `position`."""
    own, (interval, conflict) = {claim.id for claim in side.claims}, item.timed
    for ruling in reversed(item.timeline.rulings):
        record = ruling.record
        if not record.revocation or record.revocation.entry <= (position or 0):
            continue
        # By id, since a claim that is retracted and made again has another entry.
        winners = {claim.id for claim in ruling.claims if claim.entry in ruling.winners}
        is_alike = ruling.negated == side.negated and not own.isdisjoint(winners)
        saw_all = {claim.id for claim in conflict.claims} <= set(record.claims)
        if is_alike and saw_all and interval.overlaps(ruling.interval):
            return f"ruling {record.entry}, for this side, was revoked by {record.revocation.actor}"
    return None


def check_ruling(item: ConflictItem, side: HeldValue, position: int | None) -> None:
    if done := revoked(item, side, position):
        raise _overtaken(done, position)


def check_judgement(
    prefix: Prefix, verdict: Verdict, pair: Sequence[Entity], position: int | None
) -> None:
    """The names may have been one through others, so any judgement that reaches them is tried."""
    found, reached = judgements_reaching(prefix, [name_key(it.name, prefix.version) for it in pair])
    for undoing in found:
        if undoing.verdict != "unsure" or undoing.entry <= (position or 0):
            continue
        earlier = [judgement for judgement in found if judgement.entry < undoing.entry]
        before = Identities(read_marks(prefix, reached), earlier, prefix.version)
        were_one = len(set(map(before.entity_of, pair))) == 1
        if were_one if verdict == "same" else not were_one and before.judgements_on(*pair):
            raise _overtaken(f"this judgement was withdrawn by {undoing.actor}", position)


def check_assignment(
    notes: Sequence[QueueNote], assignee: str, actor: str, position: int | None
) -> None:
    """A row may follow its own actor's assignment, with a name that the item has not had since."""
    since = [it for it in notes if it.assignee is not None and it.entry > (position or 0)]
    if not since or is_same_actor((last := since[-1]).assignee or "", assignee):
        return
    had = [it.assignee or "" for it in since]
    if position is not None:
        had.append(assignee_in([it for it in notes if it.entry <= position]) or "")
    if not is_same_actor(last.actor, actor) or any(is_same_actor(it, assignee) for it in had):
        raise _overtaken(f"{last.actor} assigned it to {last.assignee or 'nobody'}", position)


def _overtaken(done: str, position: int | None) -> ConflictChangedError:
    if position is None:
        return ConflictChangedError(
            f"{done}, and the row has no position to show that it is later; "
            "to overrule that, use a new sheet, with its position column"
        )
    return ConflictChangedError(
        f"{done} after the sheet was written; to overrule that, use a new sheet"
    )
