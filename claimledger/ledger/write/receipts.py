"""Logging a receipt, in the pieces that `read.receipts` describes, and logging an action.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import ActionBody, ReceiptBody
from claimledger.ledger.log.entries import PackedParts
from claimledger.ledger.log.parcels import Quotable, packed
from claimledger.ledger.read.receipts import check_receipts, claims_in, digest_of, objects_in
from claimledger.ledger.tables.erased import erased_since
from claimledger.ledger.tables.quoted import quoted_sources
from claimledger.ledger.tables.traces import keys_of_receipt
from claimledger.ledger.textindex.memo import SOURCES, Memo
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH
from claimledger.ledger.write.appender import Appender
from claimledger.model import canonical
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
    uses_index: bool = False


class ReadyReceipt(NamedTuple):
    """A receipt that is encoded, hashed and traced, and has only to be appended.

    `head` is where the log ended as it was made, and `empty` its scopes that had no entry then.
    """

    body: ReceiptBody
    parts: PackedParts
    head: int
    empty: tuple[str, ...]


def ready_receipt(
    prefix: Prefix, head: int, request: Request, result: dict[str, Any], outcome: str | None
) -> ReadyReceipt:
    """The receipt of a read that was made on `prefix`, whose transaction is still open."""
    lists = {name: field for name, field in result.items() if isinstance(field, list)}
    frame: dict[str, Any] = {"result": result | dict.fromkeys(lists), "digest": digest_of(result)}
    if request.counts is not None:
        frame["counts"] = request.counts
    if request.circumstances:
        frame["circumstances"] = request.circumstances
    if prefix.empty:  # the header has the others, by their numbers
        frame["empty_scopes"] = prefix.empty
    found, viewpoint = objects_in(result), request.viewpoint
    cited = {each["source_id"] for each in found if "source_id" in each and _SHOWS & each.keys()}
    sources = _kept_sources(prefix, cited) if request.uses_index else quoted_sources(prefix, cited)
    body = ReceiptBody(
        operation=request.operation,
        position=viewpoint.position,
        known_at=viewpoint.known_at,
        valid_at=viewpoint.valid_at,
        valid_at_given=viewpoint.valid_at_given,
        ranker=request.version,
        lists=tuple((name, len(items)) for name, items in lists.items()),
        claims=claims_in(found),
        sources=tuple(sorted(it.number for it in sources.values())),
        outcome=outcome,
        reference=request.reference,
        retention=request.retention,
        review=request.review,
    )
    # But for those of the request, keys keep their order, so that replay gives the very same bytes.
    pieces = map(msgspec.json.encode, [frame, *chain.from_iterable(lists.values())])
    texts = [it.decode() for it in (canonical.encode(request.arguments), *pieces)]
    parts = PackedParts.of(texts, packed(texts, sources), keys_of_receipt(body, texts))
    return ReadyReceipt(body, parts, head, prefix.empty)


def _kept_sources(prefix: Prefix, ids: Collection[str]) -> dict[str, Quotable]:
    """As `quoted_sources`, from the memo that a search has just brought up to date."""
    return Memo(prefix).each(
        quoted_sources,
        ids,
        on=lambda _, source: [(SOURCES, source.name) if source.name else SOURCES],
        size=lambda source: len(source.text) // PASSAGE_LENGTH,
    )


def log_receipt(write: Appender, receipt: ReadyReceipt) -> int | None:
    """Append a receipt as a whole write, and return its number; or None, if it is out of date.

    It is so if an erasure came since, for it must not bring back what that took, or refer to it.
    It is so too if one of its empty scopes has been written in.
    """
    if erased_since(write.before, receipt.head) or write.before.empty != receipt.empty:
        return None
    number = write.append_packed(receipt.body, receipt.parts)
    write.finish()
    return number


def log_action(
    write: Appender, action: str, relied_on: Sequence[object], details: ActionBody
) -> None:
    """Append an action. `details` is its body, but for the receipts."""
    numbers = sorted({check_whole(each, "each receipt", 1, 2**62) for each in relied_on})
    check_receipts(write.before, numbers)
    write.append(replace(details, receipts=tuple(numbers)), action)
