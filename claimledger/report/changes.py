"""What has changed since a read, in words: each change with its dates, actor and reason."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import ReceiptBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.read.sources import read_versions
from claimledger.ledger.read.versions import histories_of
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.results import Change, Conflict, Ruling, ViewedClaim, wording
from claimledger.results.impact import ImpactChange


class _Written(Protocol):
    @property
    def entry(self) -> int: ...
    @property
    def actor(self) -> str: ...
    @property
    def recorded_at(self) -> str: ...


class ShownChange(NamedTuple):
    """One change. `claims` are those that it is about, each with a word such as "was" or "now".

    `entry` is 0, and there is no actor or time, if no one entry made it.
    """

    kind: str
    back_dated: bool
    text: str
    claims: tuple[tuple[str, ViewedClaim], ...] = ()
    entry: int = 0
    actor: str = ""
    recorded_at: str = ""
    reason: str = ""
    undermines: bool = False

    def made_by(self, written: _Written | None) -> "ShownChange":
        if written is None:
            return self
        return self._replace(
            entry=written.entry,
            actor=written.actor,
            recorded_at=written.recorded_at,
            reason=getattr(written, "reason", None) or "",
        )


def changes_since(
    prefix: Prefix, read: ReceiptBody, changes: Iterable[Change], causes: Sequence[ImpactChange]
) -> list[ShownChange]:
    """A replay's `changes`, and those to the sources that its read quoted, in the log's order.

    Among them are the `causes` of its being undermined.
    """
    shown = [
        *(_with_author(prefix, it, read.position) for it in changes),
        *_of_sources(prefix, read),
    ]
    undermining = {cause.entry for cause in causes}
    shown = [it._replace(undermines=it.entry in undermining) for it in shown]
    told = {change.entry for change in shown}
    shown += [
        ShownChange(it.kind, it.back_dated, it.text, undermines=True).made_by(it)
        for it in causes
        if it.entry not in told
    ]
    return sorted(dict.fromkeys(shown), key=lambda change: (not change.entry, change.entry))


def _claims_of(
    kind: str, claim: ViewedClaim | None, cause: ViewedClaim | None
) -> tuple[tuple[str, ViewedClaim], ...]:
    """The claims of a change of this kind, each with the word for its part in it."""
    words = ("was", "now") if kind == "corrected" else ("ended", "by") if cause else ("", "")
    return tuple((word, it) for word, it in zip(words, (claim, cause), strict=True) if it)


def _with_author(prefix: Prefix, change: Change, position: int) -> ShownChange:
    """As `shown_change`, with who made the write that opened or closed a conflict."""
    shown = shown_change(change, position)
    if change.claim or not (conflict := change.conflict):
        return shown
    entry = conflict.closed_position or 0 if change.kind == "closed" else conflict.opened_position
    for stamp, _ in stamped(prefix, [entry]):
        shown = shown._replace(entry=entry, actor=stamp["actor"], recorded_at=stamp["recorded_at"])
    return shown


def shown_change(change: Change, position: int) -> ShownChange:
    """A change since a position, in words."""
    kind, claim, cause = change.kind, change.claim, change.cause
    shown = ShownChange(kind, change.back_dated, "")
    if claim:
        shown = shown._replace(text=wording.topic(claim), claims=_claims_of(kind, claim, cause))
        if kind in ("retracted", "corrected"):
            return shown.made_by(claim.retraction or cause)
        author = claim if kind == "learned" else cause
        # An old claim can come to succeed another, as when a third is retracted.
        return shown.made_by(author if author and author.entry > position else None)
    if change.conflict:
        return _of_conflict(shown, change.conflict)
    if change.ruling:
        return _of_ruling(shown, change.ruling)
    text = wording.judged(change.judgement) if change.judgement else ""
    return shown._replace(text=text).made_by(change.judgement)


def _of_conflict(shown: ShownChange, conflict: Conflict) -> ShownChange:
    sides = wording.some([wording.side_of(side) for side in conflict.values], 5)
    if conflict.kind == "unique":
        sides = wording.some([wording.statement(side.claims[0]) for side in conflict.values], 5)
    text = f"a conflict over {wording.topic(conflict)}, {wording.extent(conflict)}: {sides}"
    return shown._replace(text=text)


def _of_ruling(shown: ShownChange, ruling: Ruling) -> ShownChange:
    text = f"ruling {ruling.entry}, for {wording.ruled_for(ruling)}"
    text += " that remains" * (ruling.winner is None and ruling.state != "abstained")
    text += ", subject to approval" * (ruling.four_eyes and shown.kind == "ruled")
    authors: dict[str, _Written | None]
    authors = {"ruled": ruling, "approved": ruling.approval, "revoked": ruling.revocation}
    return shown._replace(text=text).made_by(authors.get(shown.kind))


def _of_sources(prefix: Prefix, read: ReceiptBody) -> Iterator[ShownChange]:
    names = {number: row.name for number, row in sources_numbered(prefix, read.sources).items()}
    for history in histories_of(prefix, names):
        later = [it for it in history if it.number > read.position]
        for source in read_versions(prefix, later):
            dated = f", dated {wording.minute(source.time)}" if source.time else ""
            text = f"the source {source.name} has another version{dated}"
            yield ShownChange("revised", False, text).made_by(source)
        gone = [it for it in history if it.number in names and (it.retracted or 0) > read.position]
        for source in read_versions(prefix, gone):
            text = f"the source {source.name}"
            yield ShownChange("retracted", False, text).made_by(source.retraction)
