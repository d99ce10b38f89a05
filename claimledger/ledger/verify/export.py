"""Entries outside a database: exports and bundles. docs/format.md specifies both.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, BinaryIO, Literal, TypeVar

import msgspec

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies.records import ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.entries import (
    CommittedText,
    Header,
    StoredEntry,
    leaf_of,
    read_entries,
    read_entry,
    store_entries,
)
from claimledger.ledger.log.merkle import is_included
from claimledger.ledger.log.validation import check_form
from claimledger.ledger.read.receipts import actions_on, assemble, objects_in, read_receipt
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.verify.tables import rebuild
from claimledger.model.formats import FIRST, LATEST
from claimledger.results import Bundle, FrozenMap, Verification

_LONGEST_HEAD = 10_000
_Shape = TypeVar("_Shape")
_Hash = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
_Whole = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]


class _Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Text(_Strict):
    text: Annotated[str, msgspec.Meta(pattern="^[^\\x00]*$")] | None
    salt: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")] | None
    commitment: _Hash


class _Line(_Strict, omit_defaults=True):
    """An entry as JSON: a line of an export, or an item of a bundle."""

    version: Annotated[int, msgspec.Meta(ge=FIRST, le=LATEST)]
    number: _Whole
    kind: Annotated[str, msgspec.Meta(pattern="^[a-z]+$")]
    recorded_at: _Whole
    imported_at: _Whole | None
    ends_write: bool
    actor: _Whole
    body: _Text
    parts: list[_Text]
    scope: _Whole | None = None

    @classmethod
    def of(cls, entry: StoredEntry) -> "_Line":
        body, *parts = (
            _Text(text, salt.hex() if salt else None, commitment.hex())
            for text, salt, commitment in (entry.body, *entry.parts)
        )
        header: dict[str, Any] = entry.header._asdict()
        return cls(**header, body=body, parts=parts)

    def entry(self) -> StoredEntry:
        header = Header._make(getattr(self, name) for name in Header._fields)
        committed = [
            CommittedText(
                each.text,
                bytes.fromhex(each.salt) if each.salt else None,
                bytes.fromhex(each.commitment),
            )
            for each in (self.body, *self.parts)
        ]
        return StoredEntry(header, committed[0], tuple(committed[1:]), leaf_of(header, committed))


class ExportHead(_Strict):
    """The first line of an export: the ledger's settings, and the root that its entries give."""

    format: Literal["claimledger-export-1"]
    ledger: str
    zone: str
    importing: bool
    position: int
    root: _Hash


class _Proved(_Strict):
    entry: _Line
    proof: list[_Hash]


class _Bundle(_Strict):
    format: Literal["claimledger-bundle-1"]
    checkpoint: str
    receipt: int
    entries: list[_Proved]


def _read(data: bytes, shape: type[_Shape], what: str) -> _Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"this is not {what} ({error}); use the file as it was written") from None


def export_lines(prefix: Prefix, ledger: LedgerRow) -> Iterator[bytes]:
    """The lines of an export: its head, and then each entry."""
    zone, importing, root = ledger.settings.zone, ledger.settings.importing, tree.root(prefix).hex()
    head = ExportHead("claimledger-export-1", ledger.name, zone, importing, prefix.position, root)
    yield msgspec.json.encode(head) + b"\n"
    for entry in read_entries(prefix):
        yield msgspec.json.encode(_Line.of(entry)) + b"\n"


def read_export_head(file: BinaryIO) -> ExportHead:
    return _read(file.readline(_LONGEST_HEAD), ExportHead, "the first line of an export")


def restore(
    empty: Prefix, ledger: LedgerRow, head: ExportHead, lines: Iterable[bytes]
) -> Verification:
    """Fill an empty ledger from an export's entries, and check that they give the head's root."""
    count = 0
    for batch in batched(lines, 1000):
        stored = []
        for count, line in enumerate(batch, count + 1):  # noqa: B020 - it counts across batches
            stored.append(_read(line, _Line, f"an entry, at line {count + 1}").entry())
            if stored[-1].header.number != count:
                raise VerificationError(f"entry {count} is missing from the export", entry=count)
            check_form(stored[-1])
        store_entries(empty, stored)
    restored = rebuild(empty.at(count), ledger)
    if restored != Verification(head.position, head.root):
        raise VerificationError("the entries do not give the root in the export's first line")
    return restored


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
            _Line.of(entry),
            [each.hex() for each in tree.prove_inclusion(prefix, entry.header.number)],
        )
        for entry in sorted(found, key=lambda entry: entry.header.number)
    ]
    bundle = _Bundle("claimledger-bundle-1", checkpoint, receipt, proved)
    return msgspec.json.format(msgspec.json.encode(bundle)) + b"\n"


def check_bundle(data: bytes, public_key: object) -> Bundle:
    """Check a bundle against a public key, with no database, and return what it proves."""
    from claimledger.ledger.log.checkpoints import Verifier  # cryptography is slow to load

    bundle = _read(data, _Bundle, "a bundle")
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
