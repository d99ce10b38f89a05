"""Receipts of what a read returned, and the actions that relied on them.

This decides stored bytes: change it only as `model.formats` says.

A result is logged in pieces, each under its own commitment: the request, the frame (the result with
its lists taken out, and its digest), and every item of those lists. So one can be erased alone.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BigInteger, bindparam, select

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import NotFoundError
from claimledger.ledger.db.prefix import AMONG, Prefix, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, receipts, reliances
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ActionBody, ReceiptBody
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.scopes import names_in
from claimledger.ledger.tables.traces import Trace, traced
from claimledger.model import canonical
from claimledger.model.checks import check_whole
from claimledger.model.claims import CitedClaim
from claimledger.model.time import FOREVER, format_instant
from claimledger.results import Action, FrozenMap, Receipt


def digest_of(result: Mapping[str, Any]) -> str:
    """The hash of a result, without the number of its receipt."""
    return sha256(canonical.encode({**result, "receipt": None})).hexdigest()


def objects_in(data: object) -> list[dict[str, Any]]:
    """Every JSON object in the data, at any depth, in the order in which they start.

    It leaves out qualifiers and tags: their keys are the caller's, and can be any of ours.
    """
    found: list[dict[str, Any]] = []

    def gather(values: Iterable[Any]) -> None:
        for each in values:
            if (kind := type(each)) is dict:
                found.append(each)
                gather([it for key, it in each.items() if key not in ("qualifiers", "tags")])
            elif kind is list and each:
                gather(each)

    gather([data])
    return found


def claims_in(objects: Iterable[Mapping[str, Any]]) -> tuple[int, ...]:
    """The sorted entry numbers of the claims among a result's JSON objects."""
    return tuple(sorted({it["entry"] for it in objects if "modality" in it and "entry" in it}))


class LoggedReceipt(NamedTuple):
    """A receipt, put together from its pieces. `result` lacks whatever has been `erased`."""

    body: ReceiptBody
    arguments: dict[str, Any] | None
    result: dict[str, Any]
    digest: str | None
    erased: bool
    counts: list[int] | None
    circumstances: dict[str, str]
    imported: bool = False
    # As its header has it.
    scope: int | None = None
    empty_scopes: tuple[str, ...] = ()


def assemble(number: int, body: ReceiptBody, parts: Sequence[str | None]) -> LoggedReceipt:
    arguments, frame, *items = (None if part is None else json.loads(part) for part in parts)
    result = frame["result"] if frame else {"position": body.position, "erased": True}
    for name, count in body.lists:
        result[name] = [{"erased": True} if item is None else item for item in items[:count]]
        del items[:count]
    result["receipt"] = number
    digest, counts = (frame and frame.get(name) for name in ("digest", "counts"))
    circumstances = frame.get("circumstances", {}) if frame else {}
    logged = LoggedReceipt(body, arguments, result, digest, None in parts, counts, circumstances)
    return logged._replace(empty_scopes=tuple(frame.get("empty_scopes", ()))) if frame else logged


def read_receipt(prefix: Prefix, given: object) -> LoggedReceipt:
    number = check_whole(given, "the receipt", 1, 2**62)
    entry = read_entry(prefix, number)
    if entry is None or entry.header.kind != "receipt":
        raise NotFoundError(f"entry {number} is no receipt; `receipts` lists them")
    if entry.body.text is None:
        raise NotFoundError(f"receipt {number} has been erased; `log --kind erasure` says why")
    body = decode_body(entry.body.text, ReceiptBody, number)
    return assemble(number, body, [part.text for part in entry.parts])._replace(
        imported=entry.header.imported_at is not None, scope=entry.header.scope
    )


class ReceiptFilter(NamedTuple):
    """Which receipts to list. A field that is None matches any.

    With `claims` (entry numbers), a receipt must have shown at least one of those claims.
    """

    actor: str | None = None
    reference: str | None = None
    since: int | None = None
    claims: Sequence[int] | None = None
    case: str | None = None


_B = TypeVar("_B", ReceiptBody, ActionBody)
_BODIES = Prepared(
    select(*entries.c["number", "kind", "body"]).where(ours(entries), entries.c.number.in_(AMONG))
)
_NUMBERS = select(receipts.c.number).where(ours(receipts), written(receipts))
_RELYING = select(reliances.c.basis, reliances.c.number).where(
    ours(reliances), written(reliances), reliances.c.basis.in_(AMONG)
)


def list_receipts(prefix: Prefix, wanted: ReceiptFilter) -> Iterator[Receipt]:
    query = _NUMBERS
    if wanted.since is not None:
        query = query.where(
            lookup(entries.c.recorded_at, entries, receipts.c.number) >= wanted.since
        )
    if wanted.reference is not None:
        query = query.where(receipts.c.reference == wanted.reference)
    if wanted.case is not None:
        relied_on = receipts.c.number.in_(sorted(_relied_on_in(prefix, wanted.case)))
        query = query.where((receipts.c.reference == wanted.case) | relied_on)
    if wanted.claims is None:
        numbers = list(prefix.run(query).scalars())
    else:
        relying = {number for _, number in prefix.among(_RELYING, wanted.claims)}
        numbers = [n for (n,) in prefix.among(query.where(receipts.c.number.in_(AMONG)), relying)]
    for stamp, _ in stamped(prefix, numbers):
        if wanted.actor in (None, stamp["actor"]):
            yield describe(prefix, stamp["entry"])


_NEXT = Prepared(
    select(
        receipts.c.number,
        *(
            lookup(column, entries, receipts.c.number)
            for column in entries.c["body", "recorded_at"]
        ),
    )
    .where(ours(receipts), receipts.c.number > bindparam("after", type_=BigInteger))
    .where(lookup(entries.c.number, entries, receipts.c.number).is_not(None))
    .order_by(receipts.c.number)
    .limit(1)
)


def written_by(prefix: Prefix, viewpoint: Viewpoint, claim: CitedClaim) -> int:
    """The earliest time by which a claim is known to have been written.

    That is its transaction time, unless the log was ahead of the clock. Then the receipt of the
    first read after it shows what the clock said.
    """
    if claim.imported:
        return claim.recorded_at
    number = claim.write
    while (rows := prefix.fetch(_NEXT, after=number)) and rows[0][0] <= prefix.position:
        [(number, encoded, recorded_at)] = rows
        body = decode_body(encoded, ReceiptBody, number)
        has_seen_it = body.position > claim.write
        if has_seen_it and not body.valid_at_given and body.valid_at < claim.recorded_at:
            return body.valid_at
        if recorded_at > claim.recorded_at:  # the log's time is moving, as it does by a good clock
            break
    return min(claim.recorded_at, FOREVER if viewpoint.valid_at_given else viewpoint.valid_at)


def check_receipts(prefix: Prefix, numbers: Collection[int]) -> None:
    """Raise as `read_receipt` would for any of these. It opens none that is there."""
    present = {number for number, _ in _bodies(prefix, numbers, "receipt", ReceiptBody)}
    for number in sorted(set(numbers) - present):
        read_receipt(prefix, number)


def actions_on(prefix: Prefix, number: int) -> list[int]:
    return sorted(action for _, action in prefix.among(_RELYING, [number]))


def idle_reviews(prefix: Prefix, numbers: Collection[int]) -> set[int]:
    """Those of these receipts that are marked as reviews, and on which no action has relied."""
    return {
        number
        for number, body in _bodies(prefix, numbers, "receipt", ReceiptBody)
        if body.review and not any(stamped(prefix, actions_on(prefix, number)))
    }


def _relied_on_in(prefix: Prefix, case: str) -> set[int]:
    """The receipts on which the actions with this reference relied."""
    # Every reference is traced, for it may be the name of a scope.
    likely = {it.number for it in traced(prefix, [Trace("scope", case)])}
    actions = (body for _, body in _bodies(prefix, likely, "action", ActionBody))
    return {number for it in actions if it.reference == case for number in it.receipts}


def _bodies(
    prefix: Prefix, numbers: Collection[int], kind: str, shape: type[_B]
) -> Iterator[tuple[int, _B]]:
    """The bodies of those of these entries that are of this kind, and that the prefix may see."""
    for number, own, body in prefix.fetch_among(_BODIES, numbers):
        if own == kind and body is not None and number <= prefix.position:
            yield number, decode_body(body, shape, number)


def describe(prefix: Prefix, number: int, logged: LoggedReceipt | None = None) -> Receipt:
    """A receipt as it is listed. Give `logged` if it has been read already."""
    logged = logged or read_receipt(prefix, number)
    [(stamp, _)] = stamped(prefix, [number])
    actions = [
        Action(each["entry"], each["reason"], each["actor"], each["recorded_at"], body.reference)
        for each, encoded in stamped(prefix, actions_on(prefix, number))
        for body in [decode_body(encoded, ActionBody, each["entry"])]
    ]
    body = logged.body
    return Receipt(
        id=number,
        actor=stamp["actor"],
        reference=body.reference,
        recorded_at=stamp["recorded_at"],
        operation=body.operation,
        arguments=None if logged.arguments is None else FrozenMap(logged.arguments.items()),
        position=body.position,
        valid_at=format_instant(body.valid_at),
        ranker=body.ranker,
        outcome=body.outcome,
        digest=logged.digest,
        actions=tuple(actions),
        erased=logged.erased,
        imported=logged.imported,
        scopes=names_in(prefix, logged.scope) + logged.empty_scopes,
    )
