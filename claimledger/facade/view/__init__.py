"""A ledger as it was known at one position, about one valid time."""

from datetime import timedelta
from typing import Unpack

from claimledger.errors import RefusedError
from claimledger.facade.view.graph import Navigating, inferring
from claimledger.facade.view.memory import Recalling
from claimledger.facade.view.surveys import Surveying, age_of
from claimledger.model.checks import check_text
from claimledger.model.time import TimeLike, parse_moment
from claimledger.results import (
    Account,
    Answer,
    Conflict,
    Diff,
    Entry,
    Hold,
    Identity,
    LikelyDuplicate,
    Listing,
    Receipt,
    Receipted,
    RulePack,
    ViewedClaim,
)
from claimledger.services.arguments import Name, Weighing


class View(Recalling, Navigating, Surveying):
    """Immutable: only an erasure changes what it returns. Get one from `Ledger.as_of`.

    An audited view logs a receipt of each read before returning it, or raises.
    """

    __slots__ = ()

    def get(
        self, subject: Name, predicate: str, *, infer: bool = False, **weighing: Unpack[Weighing]
    ) -> Answer:
        """Every value that holds, with its claims. In a conflict, that is every side.

        With `infer`, here and in other reads, so are the values that the declared rules derive.
        """
        found: Answer = self._read("get", weighing, **_about(subject, predicate, infer))
        return found

    def require(
        self,
        subject: Name,
        predicate: str,
        *,
        max_age: timedelta | str | None = None,
        min_trust: int | None = None,
        infer: bool = False,
    ) -> Receipted:
        """The one value fit to act on. Otherwise raises `RefusedError`, with the evidence."""
        limits = {"max_age": age_of(max_age), "min_trust": min_trust}
        found = self._read("require", None, **_about(subject, predicate, infer), **limits)
        if found.value is None:
            raise RefusedError(found.reason, found.cause, found.answer, found)
        return Receipted._of(found.value, found)

    def facts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        infer: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Listing[Answer]:
        """An answer for each subject and predicate about which something holds."""
        return self._list("facts", weighing, **_about(subject, predicate, infer))

    def history(
        self,
        subject: Name,
        predicate: str | None = None,
        *,
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing[ViewedClaim]:
        """Every claim made so far, in order of valid time, retracted ones included."""
        page = _page(limit, offset)
        return self._list("history", None, subject=subject, predicate=predicate, **page)

    def conflicts(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        closed: bool = False,
        infer: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **weighing: Unpack[Weighing],
    ) -> Listing[Conflict]:
        """The open conflicts, decided ones included, or else the `closed` ones.

        They are those of every valid time, or of `valid_at` if the view was given one.
        """
        selection = _about(subject, predicate, infer) | _page(limit, offset)
        return self._list("conflicts", weighing, closed=bool(closed), **selection)

    def why(
        self,
        subject: Name,
        predicate: str | None = None,
        *,
        infer: bool = False,
        **weighing: Unpack[Weighing],
    ) -> Account:
        """The full account of an answer or, given only a claim's id, of that claim."""
        found: Account = self._read("why", weighing, **_about(subject, predicate, infer))
        return found

    def diff(
        self, since: TimeLike | int, subject: Name | None = None, predicate: str | None = None
    ) -> Diff:
        """What changed between an earlier time or position and this view's."""
        earlier = list(self._store.locate(since, None)[:3])
        found: Diff = self._read("diff", since=earlier, subject=subject, predicate=predicate)
        return found

    def entities(self, like: Name | None = None) -> Listing[Identity]:
        """Every entity that a live claim names, or the few with a name most `like` this one."""
        return self._list("entities", like=like)

    def duplicates(self) -> Listing[LikelyDuplicate]:
        """Pairs of entities that are likely to be one, best first. Nothing is linked."""
        return self._list("duplicates")

    def log(self, *, limit: int | None = None, kind: str | None = None) -> Listing[Entry]:
        """The entries up to the position, or the last `limit` of them, oldest first."""
        return self._list("log", limit=limit, kind=kind)

    def receipts(
        self,
        *,
        actor: str | None = None,
        reference: str | None = None,
        since: TimeLike | None = None,
        claim: str | None = None,
    ) -> Listing[Receipt]:
        """The receipts so far, each with the actions that relied on it. `claim` is an id."""
        named = {"actor": actor, "reference": reference}
        texts = {key: None if it is None else check_text(it, key) for key, it in named.items()}
        start = (
            None if since is None else parse_moment(since, self._viewpoint.zone, "since").earliest
        )
        return self._list("receipts", None, since=start, claim=claim, **texts)

    def holds(self) -> Listing[Hold]:
        """The legal holds in force."""
        return self._list("holds")

    def rules(self) -> Listing[RulePack]:
        """The adopted rule packs. The built-in ones are always in use, and are not listed."""
        return self._list("rules")

    def digest(self) -> Receipted:
        """A hash of the live sources, live claims and definitions, however they were written."""
        found = self._read("digest")
        return Receipted._of(found.digest, found)

    def __repr__(self) -> str:
        return f"<View at position {self.position}, valid at {self.valid_at}>"


def _page(limit: int | None, offset: int) -> dict[str, object]:
    return {} if limit is None and offset == 0 else {"limit": limit, "offset": offset}


def _about(subject: Name | None, predicate: str | None, infer: bool) -> dict[str, object]:
    return {"subject": subject, "predicate": predicate, **inferring(infer)}
