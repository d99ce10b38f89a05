"""Bundles: some entries, with their proofs. docs/format.md specifies them.

This decides stored bytes: change it only as `model.formats` says.
"""

from typing import Any, Literal, TypeVar

import msgspec

from claimledger.errors import VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies.records import ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import (
    read_entry,
)
from claimledger.ledger.log.merkle import is_included
from claimledger.ledger.log.validation import check_form
from claimledger.ledger.read.receipts import actions_on, assemble, objects_in, read_receipt
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.verify.export import Hash, Line, Strict, read_json
from claimledger.results import Bundle, FrozenMap

_Shape = TypeVar("_Shape")


class _Proved(Strict):
    entry: Line
    proof: list[Hash]


class _Bundle(Strict):
    format: Literal["claimledger-bundle-1"]
    checkpoint: str
    receipt: int
    entries: list[_Proved]


def make_bundle(prefix: Prefix, receipt: int, checkpoint: str) -> bytes:
    """A bundle, as JSON: a signed checkpoint, and entries with their proofs of inclusion.

    They are the receipt, what it cited, the actions that relied on it, and who wrote each of those.
    """
    body = read_receipt(prefix, receipt).body
    cited = {claim.source_entry for claim in claims_numbered(prefix, body.claims)}
    numbers = {receipt, *body.claims, *body.sources, *cited, *actions_on(prefix, receipt)}
    found = list(filter(None, (read_entry(prefix, number) for number in numbers)))
    actors = {entry.header.actor for entry in found} - numbers
    found += filter(None, (read_entry(prefix, number) for number in actors))
    proved = [
        _Proved(
            Line.of(entry),
            [each.hex() for each in tree.prove_inclusion(prefix, entry.header.number)],
        )
        for entry in sorted(found, key=lambda entry: entry.header.number)
    ]
    bundle = _Bundle("claimledger-bundle-1", checkpoint, receipt, proved)
    return msgspec.json.format(msgspec.json.encode(bundle)) + b"\n"


def check_bundle(data: bytes, public_key: object) -> Bundle:
    """Check a bundle against a public key, with no database, and return what it proves."""
    from claimledger.ledger.log.checkpoints import Verifier  # cryptography is slow to load

    bundle = read_json(data, _Bundle, "a bundle")
    # 1. The key's holder vouched for this root.
    origin, size, root = Verifier(public_key).open(bundle.checkpoint)
    # 2. Each entry is under that root, and says what was committed to.
    entries = {each.entry.number: each.entry.entry() for each in bundle.entries}
    for each in bundle.entries:
        entry, number = each.entry.entry(), each.entry.number
        proof = [bytes.fromhex(node) for node in each.proof]
        if not is_included(entry.leaf, number - 1, size, proof, root):
            raise VerificationError(f"entry {number} is not in the signed log", entry=number)
        if not all(c.is_intact() or c.is_erased() for c in (entry.body, *entry.parts)):
            raise VerificationError(f"entry {number} does not match its commitments", entry=number)
        check_form(entry)

    def body_of(number: int, kind: str, shape: type[_Shape]) -> _Shape | None:
        if number not in entries or entries[number].header.kind != kind:
            raise VerificationError(f"the {kind} at entry {number} is left out", entry=number)
        body = entries[number].decoded()
        return body if isinstance(body, shape) else None

    # 3. The receipt is there, with every claim and source that it cited.
    body = body_of(bundle.receipt, "receipt", ReceiptBody)
    if body is None:
        raise VerificationError("the receipt has no content", entry=bundle.receipt)
    logged = assemble(bundle.receipt, body, [part.text for part in entries[bundle.receipt].parts])
    claims = [body_of(number, "claim", ClaimBody) for number in body.claims]
    numbers = sorted({*body.sources, *(claim.source for claim in claims if claim)})
    bodies = [body_of(number, "source", SourceBody) for number in numbers]
    texts = {each.source().id: each.text or "" for each in bodies if each}
    has_gaps = any(part.is_erased() for number in numbers for part in entries[number].parts)
    # 4. Each quote that was shown is its source's text.
    for cited in objects_in(logged.result):
        text = texts.get(str(cited.get("source_id"))) if cited.get("quote") else None
        if text is not None and _spanned(text, cited) != cited["quote"]:
            message = f"a quote is not in {cited.get('source')}"
            raise VerificationError(message, entry=bundle.receipt)
    return Bundle(
        origin=origin,
        position=size,
        receipt=bundle.receipt,
        operation=body.operation,
        arguments=None if logged.arguments is None else FrozenMap(logged.arguments.items()),
        result=logged.result,
        actions=tuple(e.parts[0].text or "" for e in entries.values() if e.header.kind == "action"),
        discloses=tuple(each.name for each in bodies if each and each.text),
        withheld=logged.erased or None in claims or None in bodies or has_gaps,
    )


def _spanned(text: str, cited: dict[str, Any]) -> str | None:
    start, end = cited.get("start"), cited.get("end")
    return text[start:end] if type(start) is type(end) is int and 0 <= start < end else None
