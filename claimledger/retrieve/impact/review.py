"""Decides which receipts have been undermined, by doing their reads again."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import RetractionBody
from claimledger.ledger.log.stamps import ERASED, stamped
from claimledger.ledger.read import impact, receipts
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.receipts import LoggedReceipt
from claimledger.ledger.tables import scopes
from claimledger.ledger.tables.claims import claims_identified, claims_numbered
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.results import Receipt
from claimledger.results.impact import Difference, Impact, ImpactChange
from claimledger.retrieve.impact import citations
from claimledger.retrieve.impact.causes import Causes
from claimledger.retrieve.impact.outlines import (
    ABOUT_THE_LEDGER,
    ANSWERING,
    Outline,
    Outliner,
    Point,
)
from claimledger.retrieve.impact.suspects import suspects
from claimledger.retrieve.impact.window import Window

# Makes the read of this name, with arguments as a receipt has them.
Rerun = Callable[[str, Reader, Mapping[str, Any]], object]


def undermined(
    reader: Reader, rerun: Rerun, since: int | None, reference: str | None
) -> Iterator[Impact]:
    """The undermined receipts, oldest first. With `since`, those that have come to be after it."""
    prefix = reader.prefix
    if since is not None and since > prefix.position:
        raise InputError(f"since is position {since}, after the view's {prefix.position}")
    start = max(since or 0, impact.earliest_read(prefix))
    found = suspects(Window(prefix, start))
    if start == since:
        found.update(impact.belated_reads(prefix, start))
    # The unrestricted ledger's receipts are indexed with the shared ones, and only their entries
    # are hidden.
    seen = [it["entry"] for it, _ in stamped(prefix, found)] if prefix.is_restricted else found
    return Review(reader, rerun).of(sorted(seen), since, reference)


def can_be_judged(receipt: Receipt) -> bool:
    """Whether finding nothing against a receipt shows that it stands."""
    return receipt.operation not in ABOUT_THE_LEDGER and not receipt.erased


class _Findings(NamedTuple):
    """How a read stands at a later position."""

    differences: dict[Hashable, tuple[Point | None, Point | None]]
    withdrawn: list[int]
    revisions: list[citations.Revision]

    def marks(self) -> set[Hashable]:
        """Something for each finding, which is the same at any position that has that finding."""
        now = ((key, after and after.meaning) for key, (_, after) in self.differences.items())
        sources = ((it.source.id, it.successor and it.successor.number) for it in self.revisions)
        return {*now, *self.withdrawn, *sources}


class Review:
    """Judges receipts by what a reader knows."""

    def __init__(self, reader: Reader, rerun: Rerun) -> None:
        self._reader, self._rerun = reader, rerun

        @cache
        def under(scope: int | None) -> tuple[Prefix, Outliner]:
            prefix = scopes.as_read(reader.prefix, scope)
            return prefix, Outliner(prefix)

        self._under = under

    def of(
        self, numbers: Iterable[int], since: int | None = None, reference: str | None = None
    ) -> Iterator[Impact]:
        """Those of these receipts that are undermined, but for any that were so at `since`."""
        whole = self._reader.prefix
        for number in numbers:
            if reference is not None and not _is_of(receipts.describe(whole, number), reference):
                continue
            logged = receipts.read_receipt(whole, number)
            if logged.body.operation in ABOUT_THE_LEDGER:
                continue
            read = _PastRead(self._reader, self._rerun, logged, *self._under(logged.scope))
            found = read.findings_at(whole.position)
            new = found.marks()
            if new and since is not None and number <= since:
                new -= read.findings_at(since).marks()
            if new:
                yield _impact(
                    receipts.describe(whole, number), read.differences(found), read.changes(found)
                )


def _is_of(receipt: Receipt, reference: str) -> bool:
    return reference in (receipt.reference, *(action.reference for action in receipt.actions))


class _PastRead:
    """One logged read, which can be done again at any position, under the scopes that it had.

    Both sides of a comparison are read afresh, so that an erasure takes the same from each.
    """

    def __init__(
        self,
        reader: Reader,
        rerun: Rerun,
        logged: LoggedReceipt,
        prefix: Prefix,
        outliner: Outliner,
    ) -> None:
        self._reader, self._rerun, self._logged = reader, rerun, logged
        self._prefix, self._outliner = prefix, outliner
        body, arguments = logged.body, logged.arguments
        # `why` of a claim's id, and closed conflicts, are about what was logged.
        self._is_answering = (
            body.operation in ANSWERING
            and arguments is not None
            and not arguments.get("closed")
            and not (body.operation == "why" and arguments.get("predicate") is None)
        )
        by_citations = not self._is_answering or body.operation == "show"
        self._claims = claims_numbered(prefix, body.claims) if by_citations else []
        self._sources = list(
            sources_numbered(prefix, body.sources if by_citations else ()).values()
        )
        self._then = self._at(body.position)
        self._before = self._outline(self._then)

    def findings_at(self, position: int) -> _Findings:
        now = self._at(position)
        before, after = self._before, self._outline(now)
        pairs = {key: (before.get(key), after.get(key)) for key in before | after}
        return _Findings(
            {
                key: pair
                for key, pair in pairs.items()
                if len({it and it.meaning for it in pair}) > 1
            },
            self._withdrawn(now.prefix),
            list(citations.revisions(self._then, now, self._logged, self._sources)),
        )

    def differences(self, found: _Findings) -> Iterator[Difference]:
        for before, after in found.differences.values():
            about = next(point.about for point in (after, before) if point)
            words = [point.words if point else "nothing" for point in (before, after)]
            is_lost = self._logged.erased and self._is_answering
            yield Difference(about, ERASED if is_lost else words[0], words[1])

    def changes(self, found: _Findings) -> list[ImpactChange]:
        causes = Causes(self._then, self._at(self._prefix.position))
        changes = [it for pair in found.differences.values() for it in causes.of(*pair)]
        changes += causes.of_withdrawn([*found.withdrawn, *self._retracted(found)])
        # A source's retraction is told once: by its claims, if the read had any.
        told = {change.entry for change in changes}
        for revision in found.revisions:
            changes += (it for it in causes.of_revision(revision) if it.entry not in told)
        if self._logged.body.operation == "procedure" and self._logged.arguments:
            changes += causes.of_procedure(self._logged.arguments["name"])
        return sorted(dict.fromkeys(changes), key=lambda change: change.entry)

    def _retracted(self, found: _Findings) -> Iterator[int]:
        for claim in self._claims:
            _, after = found.differences.get(claim.id, (None, None))
            if after and after.meaning == "retracted":
                yield claim.entry

    def _at(self, position: int) -> Reader:
        body, own = self._logged.body, self._reader
        # A read of all times is judged at the one when it was made. But to these two, the flag
        # says whether the valid time came from the clock.
        keeps_flag = body.operation == "require" or (
            body.operation == "procedure" and position == body.position
        )
        is_given = body.valid_at_given or not keeps_flag
        viewpoint = Viewpoint(position, body.known_at, body.valid_at, is_given, own.viewpoint.zone)
        # Voices keep the weights that they had, or a conflict on anything would move them all.
        then = self._prefix.at(body.position)
        return Reader(
            self._prefix.at(position), viewpoint, lambda _: own.arguments.reliability(then)
        )

    def _outline(self, reader: Reader) -> Outline:
        found = citations.standings(reader, self._claims)
        if self._is_answering:
            operation = self._logged.body.operation
            try:
                result = self._rerun(operation, reader, self._logged.arguments or {})
            except (InputError, NotFoundError):  # such as a path to a name that has no claims left
                return found
            found |= self._outliner.outline(result)
        return found

    def _withdrawn(self, prefix: Prefix) -> list[int]:
        """The claims behind the answer that someone has retracted, and has not made again."""
        cited = {claim.entry for point in self._before.values() for claim in point.claims}
        gone = {it: it.retraction for it in claims_numbered(prefix, sorted(cited)) if it.retraction}
        by_rules = {
            stamp["entry"]
            for stamp, body in stamped(prefix, [it.entry for it in gone.values()])
            if decode_body(body, RetractionBody, stamp["entry"]).reextracted
        }
        return [
            claim.entry
            for claim, retraction in gone.items()
            if retraction.entry not in by_rules
            and all(it.retraction for it in claims_identified(prefix, claim.id))
        ]


def _impact(
    receipt: Receipt, differences: Iterable[Difference], changes: Iterable[ImpactChange]
) -> Impact:
    return Impact(
        receipt=receipt.id,
        operation=receipt.operation,
        arguments=receipt.arguments,
        actor=receipt.actor,
        reference=receipt.reference,
        recorded_at=receipt.recorded_at,
        valid_at=receipt.valid_at,
        actions=receipt.actions,
        differences=tuple(differences),
        changes=tuple(changes),
        imported=receipt.imported,
        scopes=receipt.scopes,
    )
