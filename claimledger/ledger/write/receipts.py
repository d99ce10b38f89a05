"""Logging a receipt, in the pieces that `read.receipts` describes, and logging an action.

This decides stored bytes: change it only as `model.formats` says.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.log.bodies.records import ActionBody, ReceiptBody
from claimledger.ledger.read.receipts import claims_in, digest_of, objects_in, read_receipt
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_whole

# The fields in which a result shows the words of a source.
_SHOWS = frozenset({"quote", "text"})


class Request(NamedTuple):
    """The read that a receipt records: its name, version, arguments and viewpoint."""

    operation: str
    arguments: Mapping[str, Any]
    viewpoint: Viewpoint
    reference: str | None
    version: int
    # What a caller's token counter answered.
    counts: Sequence[int] | None
    circumstances: Mapping[str, str]
    retention: str | None = None
    review: bool = False


def log_receipt(
    write: Appender, request: Request, result: dict[str, Any], outcome: str | None
) -> int:
    """Append the receipt as a whole write, and return its number."""
    lists = {name: field for name, field in result.items() if isinstance(field, list)}
    frame: dict[str, Any] = {"result": result | dict.fromkeys(lists), "digest": digest_of(result)}
    if request.counts is not None:
        frame["counts"] = request.counts
    if request.circumstances:
        frame["circumstances"] = request.circumstances
    if write.before.empty:  # the header has the others, by their numbers
        frame["empty_scopes"] = write.before.empty
    found, viewpoint = list(objects_in(result)), request.viewpoint
    cited = {each["source_id"] for each in found if "source_id" in each and _SHOWS & each.keys()}
    body = ReceiptBody(
        operation=request.operation,
        position=viewpoint.position,
        known_at=viewpoint.known_at,
        valid_at=viewpoint.valid_at,
        valid_at_given=viewpoint.valid_at_given,
        ranker=request.version,
        lists=tuple((name, len(items)) for name, items in lists.items()),
        claims=claims_in(found),
        sources=tuple(
            sorted(
                r.number for r in live_sources(write.before.at(viewpoint.position), cited).values()
            )
        ),
        outcome=outcome,
        reference=request.reference,
        retention=request.retention,
        review=request.review,
    )
    pieces = [request.arguments, frame, *(item for items in lists.values() for item in items)]
    number = write.append(body, *(_dumped(piece) for piece in pieces))
    write.finish()
    return number


def _dumped(piece: object) -> str:
    # Not canonical: the keys keep their order, so that replay gives the very same bytes.
    return json.dumps(piece, ensure_ascii=False, separators=(",", ":"))


def log_action(
    write: Appender, action: str, relied_on: Sequence[object], details: ActionBody
) -> None:
    """Append an action. `details` is its body, but for the receipts."""
    numbers = sorted({check_whole(each, "each receipt", 1, 2**62) for each in relied_on})
    for number in numbers:
        read_receipt(write.before, number)
    write.append(replace(details, receipts=tuple(numbers)), action)
