"""Puts a bundle together: its entries, less what is withheld of them, and their proofs."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.schema import erased
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies.records import ActionBody, ReceiptBody
from claimledger.ledger.log.entries import CommittedText, StoredEntry
from claimledger.ledger.verify.bundles import selection
from claimledger.ledger.verify.bundles.excerpts import uncited_parts
from claimledger.ledger.verify.bundles.file import BundleFile, Later, Proved
from claimledger.ledger.verify.bundles.selection import Entries, entries_at
from claimledger.ledger.verify.export import Line
from claimledger.model.scopes import PRIVATE


class Wanted(NamedTuple):
    """What a bundle is to be of: one `receipt`, or the case that has a `reference`."""

    receipt: int | None
    reference: str | None
    quotes_only: bool

    def asked(self, prefix: Prefix) -> Entries:
        """Its receipts and actions. Raises `NotFoundError` if there are none."""
        if self.reference is None:
            return selection.of_receipt(prefix, self.receipt or 0)
        return selection.of_case(prefix, self.reference)


def assemble_bundle(prefix: Prefix, wanted: Wanted, checkpoint: str, size: int) -> BundleFile:
    """A bundle with no seal yet, whose proofs lead to a checkpoint of the first `size` entries."""
    entries, quoted = wanted.asked(prefix), defaultdict[str, set[int]](set)
    for number, entry in list(entries.items()):
        if entry.header.kind == "receipt" and entry.body.text is not None:
            grounds, sources = selection.grounds_of(prefix, number)
            entries |= entries_at(prefix, grounds - entries.keys())
            for source_id, numbers in sources.items():
                quoted[source_id] |= numbers
    if not wanted.quotes_only:
        cited = {number for number, entry in entries.items() if entry.header.kind == "source"}
        entries |= entries_at(prefix, selection.originals_of(prefix.at(size), cited))
    if (last := max(entries)) > size:
        raise InputError(
            f"the checkpoint covers {size} entries, and the bundle needs the "
            f"{entries[last].header.kind} at entry {last}; give a later checkpoint, or none"
        )
    # An erasure has an actor, who may have been erased in turn.
    fresh = entries
    while fresh:
        needed = {entry.header.actor for entry in fresh.values()} | _erasures_of(prefix, fresh)
        fresh = entries_at(prefix, needed - entries.keys())
        entries = entries | fresh
    withheld = uncited_parts(entries, quoted) if wanted.quotes_only else {}
    withheld |= {n: {1} for n, it in entries.items() if it.header.kind == "erasure"}
    withheld |= _of_others(prefix, entries, wanted)
    signed, grown = prefix.at(size), prefix.at(max(entries))
    proved = [
        Proved(
            Line.of(_without(entries[number], withheld.get(number, ()))),
            [it.hex() for it in tree.prove_inclusion(grown if number > size else signed, number)],
        )
        for number in sorted(entries)
    ]
    file = BundleFile(
        format="claimledger-bundle-2", checkpoint=checkpoint, entries=proved, **wanted._asdict()
    )
    if grown.position > size:
        proof = [node.hex() for node in tree.prove_consistency(grown, size)]
        file.later = Later(grown.position, tree.root(grown).hex(), proof)
    return file


def _erasures_of(prefix: Prefix, entries: Entries) -> set[int]:
    """The erasures that took anything of these entries. They tell erased from withheld."""
    lacking = [
        number
        for number, entry in entries.items()
        if any(each.is_erased() for each in (entry.body, *entry.parts))
    ]
    kinds = sorted({"part", *(entries[number].header.kind for number in lacking)})
    query = select(erased.c.erasure).where(
        ours(erased), erased.c.kind.in_(kinds), erased.c.number.in_(AMONG)
    )
    found = {number for (number,) in prefix.among(query, lacking)}
    if max(found, default=0) > prefix.position:
        raise InputError("part of it was erased while the bundle was being made; make it again")
    return found


def _of_others(prefix: Prefix, entries: Entries, wanted: Wanted) -> dict[int, set[int]]:
    """By action, the ordinals that may tell of another case or customer.

    Of one that has another reference, that is all of it, for even a reference can tip someone off.
    Of one that also relied on a read which is not of this case, it is the words.
    """
    asked = entries.get(wanted.receipt or 0)
    case, found = _reference_of(asked) if asked else wanted.reference, {}
    home = asked and asked.header.scope

    def is_foreign(read: StoredEntry) -> bool:
        if case is not None:
            return _reference_of(read) != case
        # A receipt of no case has only its scope to say whose it is.
        return wanted.quotes_only or bool(home and read.header.scope not in (None, PRIVATE, home))

    for number, entry in entries.items():
        if entry.header.kind == "action" and isinstance(body := entry.decoded(), ActionBody):
            if case is not None and body.reference is not None:
                found[number] = set() if body.reference == case else {0, 1}
            elif any(map(is_foreign, entries_at(prefix, {*body.receipts} - {*entries}).values())):
                found[number] = {1}
    return found


def _reference_of(receipt: StoredEntry) -> str | None:
    return body.reference if isinstance(body := receipt.decoded(), ReceiptBody) else None


def _without(entry: StoredEntry, ordinals: Collection[int]) -> StoredEntry:
    body, *parts = (
        CommittedText(None, None, each.commitment) if ordinal in ordinals else each
        for ordinal, each in enumerate((entry.body, *entry.parts))
    )
    return entry._replace(body=body, parts=tuple(parts))
