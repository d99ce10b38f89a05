"""Reads that leave a receipt, the actions that rely on them, and their replay."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, NamedTuple

from claimledger import retrieve
from claimledger.algebra.answers import Viewpoint
from claimledger.errors import InputError, VersionError
from claimledger.ledger.read import diff, receipts
from claimledger.ledger.read.circumstances import circumstances
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.erased import erased_since
from claimledger.ledger.write import receipts as receipt_log
from claimledger.model import canonical
from claimledger.model.checks import check_text, shown
from claimledger.results import Change, Entity, Replay, Write
from claimledger.services import reads


class Audit(NamedTuple):
    reference: str | None


def check_reference(reference: object) -> str | None:
    return None if reference is None else check_text(reference, "reference", limit=500)


def read(
    store: Store,
    viewpoint: Viewpoint,
    audit: Audit | None,
    operation: str,
    arguments: reads.Arguments,
) -> Any:
    tally = arguments.get("count_tokens")
    while True:
        if tally:
            tally.counts.clear()
        with store.reader(viewpoint) as reader:
            result = reads.run(store, reader, operation, arguments)
            if audit is None:
                return result
            read_at = store.head_of(reader.prefix)
            under = circumstances(reader.prefix, viewpoint.zone, operation)
        plain = json.loads(
            canonical.encode({**arguments, **({"count_tokens": True} if tally else {})})
        )
        counts = tally and tally.counts
        request = receipt_log.Request(
            operation, plain, viewpoint, audit.reference, retrieve.RANKER, counts, under
        )
        outcome = getattr(result, "cause", None) or getattr(result, "status", None)
        with store.own_write() as write:
            # If an erasure came between, this result must not bring back what it took.
            if not erased_since(write.before, read_at):
                number = receipt_log.log_receipt(write, request, result.to_dict(), outcome)
                return reads.amended(result, receipt=number)


def record(
    store: Store, action: object, relied_on: object, reference: object, when: object
) -> Write:
    if isinstance(relied_on, str) or not isinstance(relied_on, Iterable):
        raise InputError(f"receipts is {shown(relied_on)}; give a list of their numbers")
    text, case = check_text(action, "the action"), check_reference(reference)
    numbers = list(relied_on)  # before the lock: a generator may be making the reads
    with store.own_write() if when is None else store.write(when) as write:
        receipt_log.log_action(write, text, numbers, case)
        return Write(write.finish().position, duplicate=False)


def replay(store: Store, number: Any) -> Replay:
    with store.reader() as now:
        logged = receipts.read_receipt(now.prefix, number)
        try:
            return _replayed(store, now, number, logged)
        except (LookupError, TypeError, OverflowError) as error:
            # The request is data from the log, so it can name anything and have any shape.
            raise VersionError(
                f"receipt {number} has a request that this claimledger cannot run "
                f"({shown(logged.body.operation)}); replay it with the version that logged it"
            ) from error


def _replayed(store: Store, now: Reader, number: int, logged: receipts.Logged) -> Replay:
    body = logged.body
    then = Viewpoint(
        body.position, body.known_at, body.valid_at, body.valid_at_given, store.ledger.zone
    )
    matches, erased = None, logged.erased
    if logged.arguments is not None and not erased and body.ranker == retrieve.RANKER:
        reader = store.reader_of(now.prefix.at(then.position), then)
        arguments = dict(logged.arguments)
        if logged.counts is not None:
            arguments["count_tokens"] = Tally.repeating(logged.counts)
        again = reads.run(store, reader, body.operation, arguments).to_dict()
        matches = receipts.digest_of(again) == logged.digest
        # A later erasure elsewhere can move a score, or only raise the flag.
        if not matches and any(each.get("erased") for each in receipts.objects_in(again)):
            matches, erased = None, True
        elif not matches and _may_have_drifted(reader, logged, again):
            matches = None
    return Replay(
        receipt=receipts.describe(now.prefix, number),
        result=logged.result,
        matches=matches,
        changes=_changes(now, then._replace(valid_at=body.known_at), logged),
        erased=erased,
    )


def _may_have_drifted(reader: Reader, logged: receipts.Logged, again: dict[str, Any]) -> bool:
    """Whether a change of circumstances can explain the other result.

    Outside search, that changes only how times are shown, never which claims are.
    """
    now = circumstances(reader.prefix, reader.viewpoint.zone, logged.body.operation)
    has_same_claims = receipts.claims_in(receipts.objects_in(again)) == logged.body.claims
    return logged.circumstances != now and (has_same_claims or "vocabulary" in now)


def _changes(now: Reader, then: Viewpoint, logged: receipts.Logged) -> tuple[Change, ...]:
    """About what was asked, if that was a subject; otherwise about the claims that were shown."""
    asked = logged.arguments or {}
    subject, predicate = asked.get("subject"), asked.get("predicate")
    selections = []
    is_about_one = subject and (predicate or logged.body.operation != "why")
    if is_about_one:
        selections.append((Entity(**subject) if isinstance(subject, dict) else subject, predicate))
    if not is_about_one or asked.get("infer"):
        seen = claims_numbered(now.prefix, logged.body.claims)
        selections += dict.fromkeys((claim.subject, claim.predicate) for claim in seen)
    found = (
        change
        for selection in selections
        for change in diff.diff(now, then, Selection(*selection)).changes
    )
    return tuple(dict.fromkeys(found))


class Tally:
    def __init__(self, count: Callable[[str], object]) -> None:
        if not callable(count):
            raise InputError(f"count_tokens is {shown(count)}; give a function of a text")
        self._count = count
        self.counts: list[int] = []

    @classmethod
    def repeating(cls, counts: Iterable[int]) -> Tally:
        """If a replay asks for more than was logged, it has gone astray and will not match."""
        logged = iter(counts)
        return cls(lambda _: next(logged, 0))

    def __call__(self, text: str) -> int:
        tokens = self._count(text)
        if (
            isinstance(tokens, bool)
            or not isinstance(tokens, Integral)
            or not 0 <= int(tokens) < 2**31
        ):
            raise InputError(f"count_tokens gave {shown(tokens)}; have it give a whole number")
        self.counts.append(int(tokens))
        return int(tokens)
