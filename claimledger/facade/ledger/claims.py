"""The calls that state, define and judge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

from claimledger.facade.ledger.base import Base
from claimledger.model.time import TimeLike
from claimledger.model.values import ValueLike
from claimledger.results import Conflict, Discrepancy, ItemDiscrepancy, Ruling, Side, Unread, Write
from claimledger.services import claims, doubts, identity, rulings
from claimledger.services.arguments import ClaimDetails, Name, RuledDefinition


class Claims(Base):
    def claim(
        self,
        subject: Name,
        predicate: str,
        value: ValueLike,
        *,
        source: str,
        retention: str | None = None,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log one claim on the word of `source`. A `quote` must be in that source's text.

        `retention` is its class: see `retain`.
        """
        row = {"subject": subject, "predicate": predicate, "value": value, "source": source}
        return claims.claim(self._store, row | details, retention, recorded_at)

    def claim_many(
        self,
        rows: Iterable[Mapping[str, object]],
        *,
        source: str | None = None,
        retention: str | None = None,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ClaimDetails],
    ) -> Write:
        """Log rows of `claim`'s arguments as one write. The other arguments fill in their gaps.

        `retention` is the class of them all.
        """
        return claims.claim_many(
            self._store, rows, {"source": source, **details}, retention, recorded_at
        )

    def retract(
        self,
        claim_id: str | None = None,
        *,
        reason: str,
        source: str | None = None,
        rule: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Withdraw a claim, or a `source` and all its claims. Earlier positions still show them.

        With a `rule`, the source stays, and only the claims which that rule made in it go.
        """
        return claims.retract(self._store, claim_id, source, rule, reason, recorded_at)

    def correct(
        self,
        claim_id: str,
        *,
        reason: str,
        recorded_at: TimeLike | None = None,
        **changes: Unpack[claims.Correction],
    ) -> Write:
        """Retract a claim and log its replacement, in one write. It keeps its source and quote.

        What is left out stays as it was, and a date or a qualifier given as None is removed. The
        new claim's `rule` is "correction", and its `actor` is who made it.
        """
        return claims.correct(self._store, claim_id, changes, reason, recorded_at)

    def define(
        self,
        predicate: str,
        *,
        recorded_at: TimeLike | None = None,
        **changes: Unpack[RuledDefinition],
    ) -> Write:
        """Say, from this position on, how the claims under a predicate bear on each other.

        What is left out stays as it was. A predicate that is new has cardinality "one", unless it
        is given a rule of inference. If it is `sampled`, each claim is a reading, such as a
        balance, and one voice's next reading ends its last: see docs/time-rules.md.
        Under `four_eyes`, a new ruling counts only once another actor has called `approve`.
        """
        return claims.define(self._whole("define"), predicate, changes, recorded_at)

    def decide(
        self,
        conflict: str | Conflict,
        winner: str | Side | None = None,
        *,
        reason: str | None = None,
        judge: rulings.Judge | None = None,
        judge_id: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Rule for the `winner`, for a `reason`; or ask a `judge`, known as `judge_id`, just once.

        No side is removed. Raises `ConflictChangedError` if the conflict is no longer as it was.
        If the predicate has `four_eyes`, the ruling is "pending" until another actor approves it.
        """
        return rulings.decide(self._store, conflict, winner, reason, judge, judge_id, recorded_at)

    def approve(
        self, ruling: int | Ruling, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Make another actor's pending ruling count, from this position on.

        Raises `ConflictChangedError` if it has since lapsed, been revoked, or become moot.
        """
        return rulings.approve(self._store, ruling, reason, recorded_at)

    def revoke(
        self, ruling: int | Ruling, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Withdraw a ruling, or reject a pending one, given as itself or as its entry's number."""
        return rulings.revoke(self._store, ruling, reason, recorded_at)

    def dismiss(
        self,
        doubt: str | Unread | Discrepancy | ItemDiscrepancy,
        *,
        reason: str,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Judge that an unread passage or a discrepancy, given as itself or by id, changes nothing.

        No later read lists it. Its text stays, and is still found by a search.
        """
        return doubts.dismiss(self._store, doubt, reason, recorded_at)

    def contest(
        self,
        discrepancy: str | Discrepancy | ItemDiscrepancy,
        subject: Name,
        predicate: str,
        values: Sequence[str] | None = None,
        *,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Turn a discrepancy into two claims, each quoting its side, and dismiss it.

        The two `values` are words of the sides, by default those that differ.
        An id has no words, so it needs them.
        """
        return doubts.contest(self._store, discrepancy, subject, predicate, values, recorded_at)

    def link(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Judge that two names are one entity. No claim changes."""
        return identity.judge(self._store, "same", (one, other), reason, recorded_at)

    def distinguish(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Judge that two names differ, so that they are neither proposed nor linked."""
        return identity.judge(self._store, "different", (one, other), reason, recorded_at)

    def unlink(
        self, one: Name, other: Name, *, reason: str, recorded_at: TimeLike | None = None
    ) -> Write:
        """Withdraw the judgement on two names, whichever it was."""
        return identity.judge(self._store, "unsure", (one, other), reason, recorded_at)
