"""Checks a bundle with no database, and says what it holds.

report/case/scripts/ does the same in a browser. Keep the two in step.
"""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

from claimledger.errors import VerificationError
from claimledger.ledger.log.bodies.definitions import ActorBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import FRAME, ActionBody, ErasureBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry
from claimledger.ledger.log.merkle import is_consistent, is_included
from claimledger.ledger.log.passages import spans
from claimledger.ledger.log.stamps import ERASED
from claimledger.ledger.log.validation import check_form
from claimledger.ledger.read.receipts import assemble, objects_in
from claimledger.ledger.verify.bundles.file import BundleFile, check_keys
from claimledger.ledger.verify.bundles.quotes import BundledSource, agrees
from claimledger.ledger.verify.bundles.remainders import cells_of
from claimledger.model.formats import FIRST, SECOND
from claimledger.model.time import format_instant
from claimledger.results import FrozenMap
from claimledger.results.bundles import Bundle, BundledEntry, BundledReceipt
from claimledger.results.wording import count

_Shape = TypeVar("_Shape")
_WITHHELD = "(withheld)"
_KINDS = "definition source claim ruling retraction judgement receipt action erasure original"


class Contents:
    """The entries of a bundle, once they have been found to be under a root and to agree.

    Whose root it is, and the seal, are for the caller to check.
    """

    def __init__(self, file: BundleFile, size: int, root: bytes) -> None:
        self._file, self._size = file, size
        self.entries = {entry.header.number: entry for entry in _proved(file, size, root)}
        self._bodies = {number: entry.decoded() for number, entry in self.entries.items()}
        self._erased = {
            piece
            for erasure in self._all(ErasureBody).values()
            for piece in (*((number, None) for number in erasure.entries), *erasure.parts)
        }
        self._sources = {
            number: BundledSource(entry, self._body(number, "source", SourceBody))
            for number, entry in self.entries.items()
            if entry.header.kind == "source"
        }
        self._unproved: set[tuple[str, str]] = set()
        self._check_subject()
        for number, claim in self._all(ClaimBody).items():
            self._check_claim(number, claim)
        self._receipts = tuple(self._receipt(*each) for each in self._all(ReceiptBody).items())
        self._listed = tuple(map(self._listing, self.entries.values()))
        self.originals = {n: self._original(n, it) for n, it in self._all(OriginalBody).items()}

    def _all(self, shape: type[_Shape]) -> dict[int, _Shape]:
        return {number: it for number, it in self._bodies.items() if isinstance(it, shape)}

    def _body(self, number: int, kind: str, shape: type[_Shape]) -> _Shape | None:
        """The body of an entry that must be in the bundle. None if it is erased or withheld."""
        if number not in self.entries or self.entries[number].header.kind != kind:
            raise VerificationError(f"the {kind} at entry {number} is left out", entry=number)
        body = self._bodies[number]
        return body if isinstance(body, shape) else None

    def _check_subject(self) -> None:
        """Its receipts and actions must be those of the receipt or the case that it names."""
        receipt, reference = self._file.receipt, self._file.reference
        reads, actions = self._all(ReceiptBody), self._all(ActionBody)
        if receipt is not None:
            if self._body(receipt, "receipt", ReceiptBody) is None:
                raise VerificationError("the receipt has no content", entry=receipt)
            own = {receipt}
        else:
            own = {n for n, it in reads.items() if it.reference == reference}
            own |= {n for n, it in actions.items() if it.reference == reference}
            if not own:
                raise VerificationError("nothing in the bundle has its reference")
        relied_on = {
            number for action in own & actions.keys() for number in actions[action].receipts
        }
        for number in sorted(relied_on):
            self._body(number, "receipt", ReceiptBody)
        led_to = {number for number, action in actions.items() if own.intersection(action.receipts)}
        # The first format's readers took no notice of an entry to spare.
        strays = set() if self._file.is_first_format else {*reads, *actions}
        for number in sorted(strays - own - relied_on - led_to):
            raise VerificationError(f"entry {number} belongs to another case", entry=number)

    def _check_claim(self, number: int, claim: ClaimBody) -> None:
        self._body(claim.source, "source", SourceBody)
        if (claim.span, claim.quote) != (None, None):
            start, end = claim.span or (None, None)
            if self._sources[claim.source].says(claim.quote, start, end) is False:
                raise VerificationError(f"claim {number} misquotes its source", entry=number)

    def _receipt(self, number: int, body: ReceiptBody) -> BundledReceipt:
        for each in body.sources:
            self._body(each, "source", SourceBody)
        claims = {each: self._body(each, "claim", ClaimBody) for each in body.claims}
        logged = assemble(number, body, list(self._pieces(number, body)))
        unproved = []
        objects = objects_in(logged.result)
        own_source = {}
        for shown in (it for it in objects if "modality" in it and "entry" in it):
            if type(shown["entry"]) is not int or shown["entry"] not in claims:
                raise VerificationError(f"receipt {number} shows a claim it lacks", entry=number)
            if claim := claims[shown["entry"]]:
                source = self._sources[claim.source]
                if not agrees(shown, claim, source.body):
                    message = f"receipt {number} differs from the claim at entry {shown['entry']}"
                    raise VerificationError(message, entry=number)
                own_source[id(shown["citation"])] = [source]
        for cited in (it for it in objects if "source_id" in it and it.get("quote")):
            name = cited.get("source")
            # An id is a hash of the whole text, which may not be here, so it goes by the name.
            sources = own_source.get(id(cited)) or [
                it for it in self._sources.values() if it.body is None or it.body.name == name
            ]
            found = {
                it.says(cited["quote"], cited.get("start"), cited.get("end")) for it in sources
            }
            if found == {False} or not (isinstance(name, str) and isinstance(cited["quote"], str)):
                raise VerificationError(f"a quote is not in {name}", entry=number)
            if True not in found:
                unproved.append(cited["quote"])
                self._unproved.add((name, cited["quote"]))
        arguments = None if logged.arguments is None else FrozenMap(logged.arguments.items())
        return BundledReceipt(
            number, body.operation, arguments, logged.result, tuple(dict.fromkeys(unproved))
        )

    def _pieces(self, number: int, body: ReceiptBody) -> Iterator[str | None]:
        """A receipt's parts. One of its result that is withheld says so, and an erased is None."""
        for ordinal, part in enumerate(self.entries[number].parts, 1):
            if ordinal < FRAME or not self._is_withheld(number, ordinal):
                yield part.text
            elif ordinal == FRAME:
                yield json.dumps({"result": {"position": body.position, "withheld": True}})
            else:
                yield json.dumps({"withheld": True})

    def _is_missing(self, number: int, ordinal: int) -> bool:
        entry = self.entries[number]
        return (entry.parts[ordinal - 1] if ordinal else entry.body).text is None

    def _is_erased(self, number: int, ordinal: int) -> bool:
        """Whether a piece is missing, and an erasure in the bundle accounts for that."""
        is_listed = (number, None) in self._erased or (number, ordinal) in self._erased
        # The first format carries no erasures, and its writer withheld nothing.
        return self._is_missing(number, ordinal) and (is_listed or self._file.is_first_format)

    def _is_withheld(self, number: int, ordinal: int) -> bool:
        return self._is_missing(number, ordinal) and not self._is_erased(number, ordinal)

    def _listing(self, entry: StoredEntry) -> BundledEntry:
        header, ordinals = entry.header, range(len(entry.parts) + 1)
        actor = self._body(header.actor, "definition", ActorBody)
        absent = _WITHHELD if self._is_withheld(header.actor, 0) else ERASED
        body = entry.body.text and json.loads(entry.body.text)
        if body and header.kind == "source":
            body = {name: it for name, it in body.items() if name not in ("text", "passages")}
            body |= {"title": getattr(self._bodies[header.number], "title", None)}
        has_text = entry.parts and header.kind not in ("source", "receipt", "original")
        return BundledEntry(
            number=header.number,
            kind=header.kind,
            actor=actor.name if actor else absent,
            recorded_at=format_instant(header.recorded_at),
            imported=header.imported_at is not None,
            body=FrozenMap(body.items()) if body else None,
            text=entry.parts[0].text if has_text else None,
            withheld=any(self._is_withheld(header.number, each) for each in ordinals),
            erased=any(self._is_erased(header.number, each) for each in ordinals),
        )

    def _original(self, number: int, body: OriginalBody) -> tuple[OriginalBody, bytes]:
        sources = [self._body(each, "source", SourceBody) for each in body.sources]
        try:
            data = b"".join(body.chunks(part.text for part in self.entries[number].parts))
        except ValueError:
            data = None
        if data is None or not (
            body.split or any(it and it.sha256 == body.sha256 for it in sources)
        ):
            message = f"entry {number} is not the file that its source was read from"
            raise VerificationError(message, entry=number)
        return body, data

    def summary(self, origin: str, **attested: Any) -> Bundle:
        file, listed = self._file, self._listed
        one = next((it for it in self._receipts if it.id == file.receipt), None)
        whole = [
            source.name
            for number, source in self._all(SourceBody).items()
            if source.text
            and not any(self._is_withheld(number, n + 1) for n in range(len(source.passages)))
        ]
        returned = [it for it in listed if it.kind in ("receipt", "claim", "source")]
        return Bundle(
            origin=origin,
            position=self._size,
            receipt=file.receipt,
            operation=one.operation if one else None,
            arguments=one.arguments if one else None,
            result=one.result if one else {},
            actions=tuple(it.text or "" for it in listed if it.kind == "action"),
            discloses=tuple(whole),
            withheld=any(it.withheld or it.erased for it in returned),
            erased=not file.is_first_format and any(it.erased for it in listed),
            reference=file.reference,
            quotes_only=file.quotes_only,
            receipts=self._receipts,
            entries=listed,
            originals=tuple(body.name for body, _ in self.originals.values()),
            notes=tuple(self._notes()),
            **attested,
        )

    def _notes(self) -> Iterator[str]:
        def lacking(kind: str) -> list[BundledEntry]:
            return [it for it in self._listed if it.kind == kind and it.withheld]

        gone = [it for it in self._listed if it.erased]
        if self._file.is_first_format:
            yield "It is in the first format, with no seal: anyone could have taken an action out."
            if gone:
                yield "Some of what was returned is not in it: it was erased, or has been withheld."
        elif gone:
            entries = count(len(gone), "entry", "entries")
            yield f"All or part of {entries} was erased. The erasures are in the bundle."
        if late := [it for it in self._listed if it.kind == "erasure" and it.number > self._size]:
            yield (
                f"{count(len(late), 'erasure')} came after the checkpoint, in the same log. "
                "Only the key vouches for that, and no third party."
            )
        if self._file.quotes_only and (tables := sorted(set(self._shown_by_row()))):
            yield (
                "A cited cell is proved by its whole row or record, so the other cells of that are "
                f"disclosed too: {', '.join(tables)}."
            )
        if uncut := [it for it in lacking("source") if it.body is None]:
            yield (
                f"The whole of {count(len(uncut), 'source')} is withheld, having been logged in "
                "one piece, as every text was in format 1."
            )
        if self._unproved:
            names = ", ".join(sorted({name for name, _ in self._unproved}))
            yield (
                f"For {count(len(self._unproved), 'quote')} it proves that the read returned the "
                f"words, but not that the source has them, for that text is not in it: {names}."
            )
        if reads := lacking("receipt"):
            yield (
                f"Part of the result of {count(len(reads), 'read')} is withheld, since it has a "
                "whole text or the words around a quote."
            )
        if actions := lacking("action"):
            yield (
                f"The words of {count(len(actions), 'action')} are withheld, as they are when an "
                "action bears on another case too."
            )
        # Our own writer withholds nothing else, but whoever holds the key could.
        usual, unnamed = ("source", "receipt", "action", "erasure"), ("receipt", "erasure")
        for it in self._listed:
            if it.withheld and (it.kind not in usual or (it.body is None and it.kind in unnamed)):
                yield f"The {it.kind} at entry {it.number} is withheld, in whole or in part."

    def _shown_by_row(self) -> Iterator[str]:
        """The names of the sources of which a row is here, with a cell that no one quoted."""
        for number, source in self._all(SourceBody).items():
            quoted = self._sources[number].quoted
            for start, end in spans(source):
                cells = cells_of((source.text or "")[start:end])
                if len(cells) > 1 and any(
                    all(last <= start + a or start + b <= first for first, last in quoted)
                    for a, b in cells
                ):
                    yield source.name


def _proved(file: BundleFile, size: int, root: bytes) -> Iterator[StoredEntry]:
    """Each entry, once it is known to be under the root and to say what was committed to."""
    last, later = 0, file.later
    grown = (later.position, bytes.fromhex(later.root)) if later else (size, root)
    if later and not is_consistent(size, root, *grown, list(map(bytes.fromhex, later.proof))):
        raise VerificationError("its later entries are not of the log that was signed")
    for each in file.entries:
        entry, number = each.entry.entry(), each.entry.number
        proof = [bytes.fromhex(node) for node in each.proof]
        # Nothing of the case itself may borrow the checkpoint's date.
        is_later = number > size and entry.header.kind in ("erasure", "definition")
        leaves, top = grown if is_later else (size, root)
        if not is_included(entry.leaf, number - 1, leaves, proof, top):
            raise VerificationError(f"entry {number} is not in the signed log", entry=number)
        if file.is_first_format and entry.header.version > FIRST:
            raise VerificationError(
                f"entry {number} is too new for a bundle of the first format, so its seal has "
                "been removed",
                entry=number,
            )
        if number <= last:
            raise VerificationError(f"entry {number} is repeated, or out of order", entry=number)
        if not all(c.is_intact() or c.is_erased() for c in (entry.body, *entry.parts)):
            raise VerificationError(f"entry {number} does not match its commitments", entry=number)
        _check_form(entry)
        last = number
        yield entry


def _check_form(entry: StoredEntry) -> None:
    number, kind = entry.header.number, entry.header.kind
    check_form(entry)
    try:
        if kind not in _KINDS.split() or (kind == "original" and entry.header.version < SECOND):
            raise ValueError("no bundle holds it")
        for piece in (entry.body, *(entry.parts if kind == "receipt" else ())):
            check_keys("null" if piece.text is None else piece.text)
    except (ValueError, RecursionError):
        raise VerificationError(f"entry {number} is not a valid {kind}", entry=number) from None
