"""Reads that leave a receipt, the actions that rely on them, and their replay."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import InputError, RefusedError, VersionError
from claimledger.ledger import commits
from claimledger.ledger.log.bodies.records import ActionBody
from claimledger.ledger.read import circumstances, diff, receipts
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.store import Store
from claimledger.ledger.tables import erasable, scopes
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.write import receipts as receipt_log
from claimledger.model.checks import check_text, shown
from claimledger.results import Change, Entity, Receipted, Replay, Requisition, Write
from claimledger.services.reads import READS, Read, amended
from claimledger.services.requests import TokenCounter


class ReadResult(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


_R = TypeVar("_R", bound=ReadResult)
Auditing = bool | Literal["review"] | None
# What any erasure can change in a result: the flag, and the scores, which weigh all the text.
_MOVED_BY_ERASURE = frozenset(["erased", "score", "routes"])


class Audit(NamedTuple):
    """Marks a view as one that logs receipts, each of which carries this `reference`.

    `retention` is the class that each names, and `review` marks each as one.
    """

    reference: str | None
    retention: str | None = None
    review: bool = False


def audit(wanted: Auditing, reference: object, retention: object) -> Audit | None:
    """The `Audit` for a view, or None if it is to log no receipts.

    If `wanted` is None, giving a reference or a class turns receipts on.
    """
    is_audited = (reference, retention) != (None, None) if wanted is None else wanted
    if not is_audited:
        return None
    return Audit(check_reference(reference), erasable.check_class(retention), wanted == "review")


def check_reference(reference: object) -> str | None:
    return None if reference is None else check_text(reference, "reference", limit=500)


def read(
    store: Store,
    viewpoint: Viewpoint,
    audit: Audit | None,
    asked: Read[..., _R],
    arguments: Mapping[str, Any],
) -> _R:
    """Make a read and, if the view is audited, log its receipt before returning it."""
    if audit is None:
        with store.reader(viewpoint) as reader:
            return asked.run(reader, arguments)
    with store.database.staying():
        return _audited(store, viewpoint, audit, asked, arguments)


def _audited(
    store: Store,
    viewpoint: Viewpoint,
    audit: Audit,
    asked: Read[..., _R],
    arguments: Mapping[str, Any],
) -> _R:
    counter = arguments.get("count_tokens")
    while True:
        if counter:
            counter.counts.clear()
        with store.reader(viewpoint) as reader:
            prefix = reader.prefix
            under = circumstances.ask(prefix, viewpoint.zone, uses_index=asked.uses_index)
            result = asked.run(reader, arguments)
            request = receipt_log.Request(
                operation=asked.name,
                arguments=asked.request(arguments) | ({"count_tokens": True} if counter else {}),
                viewpoint=viewpoint,
                reference=audit.reference,
                version=asked.version,
                counts=counter and counter.counts,
                circumstances=under(),
                retention=audit.retention,
                review=audit.review,
                uses_index=asked.uses_index,
            )
            outcome = getattr(result, "cause", None) or getattr(result, "status", None)
            receipt = receipt_log.ready_receipt(
                prefix, store.head_of(prefix), request, result.to_dict(), outcome
            )
        number = commits.shared_write(store, partial(receipt_log.log_receipt, receipt=receipt))
        if number is not None:
            return amended(result, receipt=number)


def required(found: Requisition) -> Receipted:
    """The value that `require` found, or else raise `RefusedError`.

    A refusal is raised here, after the read, so that it has its receipt.
    """
    if found.value is None:
        raise RefusedError(found.reason or "", found.cause or "", found.answer, found)
    return Receipted._of(found.value, found)


def record(
    store: Store,
    action: object,
    relied_on: object,
    reference: object,
    retention: object,
    when: object,
) -> Write:
    if isinstance(relied_on, str) or not isinstance(relied_on, Iterable):
        raise InputError(f"receipts is {shown(relied_on)}; give a list of their numbers")
    text, case = check_text(action, "the action"), check_reference(reference)
    kept = erasable.check_class(retention)
    numbers = list(relied_on)  # before the lock: a generator may be making the reads
    with store.own_write() if when is None else store.write(when) as write:
        details = ActionBody((), case, kept, undated=when is None and write.is_importing)
        receipt_log.log_action(write, text, numbers, details)
        return Write(write.finish().position, duplicate=False)


def replay(store: Store, number: Any) -> Replay:
    """A receipt's logged result, compared with what its read gives now at the same position."""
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


def _replayed(store: Store, now: Reader, number: int, logged: receipts.LoggedReceipt) -> Replay:
    body = logged.body
    then = Viewpoint(
        body.position, body.known_at, body.valid_at, body.valid_at_given, store.ledger.zone
    )
    matches, erased = None, logged.erased
    asked = READS.get(body.operation)
    if asked is None and not erased:
        raise LookupError(body.operation)
    # `ranker` is the stored name of the read's version.
    newer = asked.fields_since(body.ranker) if asked else None
    if asked and logged.arguments is not None and not erased and newer is not None:
        reader = store.reader_of(scopes.as_read(now.prefix, logged.scope).at(then.position), then)
        arguments = dict(logged.arguments)
        if logged.counts is not None:
            arguments["count_tokens"] = TokenCounter.repeating(logged.counts)
        again = _without(newer, asked.run(reader, arguments).to_dict())
        wanted = receipts.digest_of(_without(newer, logged.result)) if newer else logged.digest
        matches = receipts.digest_of(again) == wanted
        if not matches and (
            any(each.get("erased") for each in receipts.objects_in(again))
            or erasable.is_deferred(now.prefix, number)
        ):
            now_given, then_given = (
                receipts.digest_of(_without(newer | _MOVED_BY_ERASURE, it))
                for it in (again, logged.result)
            )
            matches, erased = (True, False) if now_given == then_given else (None, True)
        elif not matches and _may_have_drifted(reader, asked, logged, again):
            matches = None
    in_scope = scopes.as_read(now.prefix, logged.scope, logged.empty_scopes)
    since = then._replace(valid_at=body.known_at)
    return Replay(
        receipt=receipts.describe(now.prefix, number, logged),
        result=logged.result,
        matches=matches,
        changes=_changes(store.reader_of(in_scope, now.viewpoint), since, logged),
        erased=erased,
    )


def _without(fields: set[str], data: Any) -> Any:
    """A result without these fields, at any depth. A claim's qualifiers are no fields."""
    if isinstance(data, list):
        return [_without(fields, each) for each in data]
    if not (fields and isinstance(data, dict)):
        return data
    kept = ((key, it) for key, it in data.items() if key not in fields)
    return {key: it if key == "qualifiers" else _without(fields, it) for key, it in kept}


def _may_have_drifted(
    reader: Reader, asked: Read[..., Any], logged: receipts.LoggedReceipt, again: dict[str, Any]
) -> bool:
    """Whether changed zone rules or index vocabulary can explain why a replay's result differs.

    Outside search, they change only how times are shown, so the claims must still be the same.
    """
    now = circumstances.ask(reader.prefix, reader.viewpoint.zone, uses_index=asked.uses_index)()
    has_same_claims = receipts.claims_in(receipts.objects_in(again)) == logged.body.claims
    return logged.circumstances != now and (has_same_claims or asked.uses_index)


def _changes(now: Reader, then: Viewpoint, logged: receipts.LoggedReceipt) -> tuple[Change, ...]:
    """What has changed since a read: about the subject asked for, or else about those shown."""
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
