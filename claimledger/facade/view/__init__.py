"""A ledger as it was known at one position, about one valid time."""

from datetime import timedelta
from typing import Literal, Unpack

from claimledger.facade.observation import observed
from claimledger.facade.view.graph import GraphReads
from claimledger.facade.view.queue import QueueReads
from claimledger.facade.view.receipts import ReceiptReads
from claimledger.facade.view.search import SearchReads
from claimledger.model.time import TimeLike
from claimledger.results import (
    Account,
    Answer,
    Diff,
    Discrepancy,
    Entry,
    Hold,
    Identity,
    LikelyDuplicate,
    Listing,
    Receipted,
    RulePack,
    RulingState,
    ViewedClaim,
)
from claimledger.results.answers import ViewedRuling
from claimledger.results.surveys import Conflicts
from claimledger.services import reads, receipts, requests
from claimledger.services.arguments import Name, Weighing


@observed
class View(SearchReads, GraphReads, QueueReads, ReceiptReads):
    """The ledger at one position, about one valid time. Get one from `Ledger.as_of`.

    Only an erasure changes what it returns.
    An audited view logs a receipt of each read before returning it, or raises.
    """

    __slots__ = ()

    def get(
        self, subject: Name, predicate: str, *, infer: bool = False, **weighing: Unpack[Weighing]
    ) -> Answer:
        """Every value that holds, with its claims. In a conflict, that is every side.

        With `infer`, here and in other reads, so are the values that the declared rules derive.
        """
        return self._read(
            reads.GET,
            subject=subject,
            predicate=predicate,
            infer=infer,
            **requests.weighing(weighing),
        )

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
        strict: bool = False,
        infer: bool = False,
    ) -> Receipted:
        """The one value fit to act on. Otherwise raises `RefusedError`, with the evidence.

        If `strict`, it also refuses a value on which a later, unread passage may bear. Of the
        claims that no longer hold, the evidence has the last five.
        """
        found = self._read(
            reads.REQUIRE,
            subject=subject,
            predicate=predicate,
            max_age=requests.age(max_age),
            min_trust=min_trust,
            strict=strict,
            infer=infer,
        )
        return receipts.required(found)

    def facts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        infer: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **weighing: Unpack[Weighing],
    ) -> Listing[Answer]:
        """An answer for each subject and predicate about which something holds."""
        return self._read(
            reads.FACTS,
            subject=subject,
            predicate=predicate,
            infer=infer,
            **requests.page(limit, offset),
            **requests.weighing(weighing),
        )

    def history(
        self,
        subject: Name,
        predicate: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[ViewedClaim]:
        """Every claim made so far, in order of valid time, retracted ones included."""
        return self._read(
            reads.HISTORY, subject=subject, predicate=predicate, **requests.page(limit, offset)
        )

    def conflicts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        closed: bool = False,
        status: Literal["contested", "decided"] | None = None,
        infer: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **weighing: Unpack[Weighing],
    ) -> Conflicts:
        """The open conflicts, decided ones included, or else the `closed` ones.

        They are those of every valid time, or of `valid_at` if the view was given one.
        `status="contested"` leaves out the decided. The result's `gaps` warn of what it cannot
        list: undefined predicates with rival values, and shares that add up to over 100%.
        """
        return self._read(
            reads.CONFLICTS,
            subject=subject,
            predicate=predicate,
            closed=bool(closed),
            status=status,
            infer=infer,
            **requests.page(limit, offset),
            **requests.weighing(weighing),
        )

    def rulings(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        state: RulingState | None = None,
        actor: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[ViewedRuling]:
        """The rulings, oldest first: what each chose over what, who made it, why, and its state.

        `actor` keeps those that someone made, judged, approved or revoked. They are those of every
        valid time, or of `valid_at` if the view was given one.
        """
        return self._read(
            reads.RULINGS,
            subject=subject,
            predicate=predicate,
            state=state,
            actor=actor,
            **requests.page(limit, offset),
        )

    def discrepancies(self, *, limit: int | None = None, offset: int = 0) -> Listing[Discrepancy]:
        """Pairs of sentences that say nearly the same, but for a figure, date, name or denial.

        It reads every live text. They are hints: no claim need be involved, and no status changes.
        """
        return self._read(reads.DISCREPANCIES, **requests.page(limit, offset))

    def why(
        self,
        subject: Name,
        predicate: str | None = None,
        *,
        infer: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Account:
        """The full account of an answer or, given only a claim's id, of that claim."""
        return self._read(
            reads.WHY,
            subject=subject,
            predicate=predicate,
            infer=infer,
            **requests.weighing(weighing),
        )

    def diff(
        self,
        since: TimeLike | int,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
    ) -> Diff:
        """What changed between an earlier time or position and this view's.

        `limit` and `offset` give a page of its `changes`.
        """
        earlier = requests.viewpoint(self._store, since)
        return self._read(
            reads.DIFF,
            since=earlier,
            subject=subject,
            predicate=predicate,
            **requests.page(limit, offset),
        )

    def entities(
        self, like: Name | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Listing[Identity]:
        """Every entity that a live claim names, or the few with a name most `like` this one."""
        return self._read(reads.ENTITIES, like=like, **requests.page(limit, offset))

    def duplicates(self, *, limit: int | None = None, offset: int = 0) -> Listing[LikelyDuplicate]:
        """Pairs of entities that are likely to be one, best first. Nothing is linked."""
        return self._read(reads.DUPLICATES, **requests.page(limit, offset))

    def log(
        self, *, limit: int | None = None, kind: str | None = None, offset: int = 0
    ) -> Listing[Entry]:
        """The entries up to the position, oldest first.

        `limit` keeps the last, of all but the last `offset`.
        """
        return self._read(reads.LOG, limit=limit, kind=kind, offset=offset)

    def holds(self) -> Listing[Hold]:
        """The legal holds in force."""
        return self._read(reads.HOLDS)

    def rules(self) -> Listing[RulePack]:
        """The adopted rule packs. The built-in ones are always in use, and are not listed."""
        return self._read(reads.RULES)

    def digest(self) -> Receipted:
        """A hash of the live sources, live claims and definitions, however they were written."""
        found = self._read(reads.DIGEST)
        return Receipted._of(found.digest, found)

    def __repr__(self) -> str:
        return f"<View at position {self.position}, valid at {self.valid_at}>"
