"""Checks that a checkpoint vouches for a log: for this one, by its own key, as it now is."""

from collections.abc import Mapping
from typing import Any

from claimledger.errors import VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.checkpoints import Note, Verifier
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.verify.attestations import Opened, open_checkpoint
from claimledger.ledger.verify.rotations import Keys, origin_of


def open_against(
    prefix: Prefix,
    ledger: LedgerRow,
    keys: Keys,
    note: object,
    key: object,
    options: Mapping[str, Any],
) -> Opened:
    """As `open_checkpoint`, following the log's rotations from `key`, and comparing the roots."""
    signer = keys.signer_of(Note.read(note), Verifier(key))
    opened = open_checkpoint(note, signer.public, options)
    size, then = opened.size, prefix.at(min(opened.size, prefix.position))
    if opened.origin not in (
        origin_of(then, signer.name, ledger.name),
        keys.origin(signer.name, ledger.name),
    ):
        raise VerificationError(
            f"the checkpoint is of {opened.origin}, which is not this ledger, "
            "unless the log has been rewritten or cut short from its first entry"
        )
    if size > prefix.position:
        cut = f"the log has been cut short: it had {size} entries and has {prefix.position}"
        raise VerificationError(cut, entry=prefix.position + 1)
    if not tree.frontier_at(then).is_of(size, opened.root):
        raise VerificationError(f"the log has been rewritten within its first {size} entries")
    keys.check_tenure(signer.public, size)
    # Times never go backwards, so the last entry's stands for all.
    if size and (last := read_entry(then, size)):
        opened.check_time(last.header)
    return opened
