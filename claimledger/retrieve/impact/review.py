"""Decides which receipts have been undermined, by doing their reads again."""

from collections.abc import Iterable, Iterator
from functools import cache

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.read import impact, receipts
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables import scopes
from claimledger.results import Receipt
from claimledger.results.impact import Difference, Impact, ImpactChange
from claimledger.retrieve.impact.outlines import (
    ABOUT_THE_LEDGER,
    Outliner,
)
from claimledger.retrieve.impact.retrials import Rerun, Retrial
from claimledger.retrieve.impact.suspects import suspects
from claimledger.retrieve.impact.window import Window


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
        found.update(impact.belated_reads(prefix, start), impact.newly_relied_on(prefix, start))
    # The unrestricted ledger's receipts are indexed with the shared ones, and only their entries
    # are hidden.
    seen = [it["entry"] for it, _ in stamped(prefix, found)] if prefix.is_restricted else found
    relied_on = set(seen) - receipts.idle_reviews(prefix, seen)
    return Review(reader, rerun).of(sorted(relied_on), since, reference)


def can_be_judged(receipt: Receipt) -> bool:
    """Whether finding nothing against a receipt shows that it stands."""
    return receipt.operation not in ABOUT_THE_LEDGER and not receipt.erased


class Review:
    """Judges receipts by what a reader knows."""

    def __init__(self, reader: Reader, rerun: Rerun) -> None:
        self._reader, self._rerun = reader, rerun

        @cache
        def under(scope: int | None, empty: tuple[str, ...]) -> tuple[Prefix, Outliner]:
            prefix = scopes.as_read(reader.prefix, scope, empty)
            return prefix, Outliner(prefix)

        self._under = under

    def of(
        self, numbers: Iterable[int], since: int | None = None, reference: str | None = None
    ) -> Iterator[Impact]:
        """Those of these receipts that are undermined, but for any that were so at `since`.

        One that has been acted on since then is given all the same.
        """
        whole = self._reader.prefix
        for number in numbers:
            if reference is not None and not _is_of(receipts.describe(whole, number), reference):
                continue
            logged = receipts.read_receipt(whole, number)
            if logged.body.operation in ABOUT_THE_LEDGER:
                continue
            read = Retrial(
                self._reader, self._rerun, logged, *self._under(logged.scope, logged.empty_scopes)
            )
            found = read.findings_at(whole.position)
            new = found.marks()
            if (
                new
                and since is not None
                and max([number, *receipts.actions_on(whole, number)]) <= since
            ):
                new -= read.findings_at(since).marks()
            if new:
                yield _impact(
                    receipts.describe(whole, number), read.differences(found), read.changes(found)
                )


def _is_of(receipt: Receipt, reference: str) -> bool:
    return reference in (receipt.reference, *(action.reference for action in receipt.actions))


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
