"""Verifies only the entries after a checkpoint, in time that follows their number.

The checkpoint's root proves the stored peaks of its tree, and the new leaves are added to those. An
earlier entry is read only if a new one rests on it, and is then proved against that root.
"""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import select, text

from claimledger.errors import StorageError, VerificationError
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import Prefix, in_ledger_by_index
from claimledger.ledger.log import tree
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ActorBody, ScopeBody, SettingsBody
from claimledger.ledger.log.bodies.keys import KeyBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.checkpoints import Checkpoint, Note
from claimledger.ledger.log.entries import (
    StoredEntry,
    in_batches,
    leaf_of,
    read_entries,
    read_entry,
)
from claimledger.ledger.log.headers import Header
from claimledger.ledger.log.merkle import is_included
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.tables.scopes import numbers_of
from claimledger.ledger.verify.attestations import Opened
from claimledger.ledger.verify.columns import check_tables
from claimledger.ledger.verify.entries import Auditor
from claimledger.ledger.verify.rotations import Keys
from claimledger.ledger.verify.scopes import ScopeAuditor
from claimledger.ledger.verify.tables import check_guards
from claimledger.ledger.verify.vouching import open_against
from claimledger.results import Verification

_BATCH = 256
_FIRST_SCOPE = (
    select(schema.entries.c.scope)
    .where(in_ledger_by_index(schema.entries), text(schema.IN_A_SCOPE))
    .order_by(schema.entries.c.scope)
    .limit(1)
)


def verify(
    prefix: Prefix, ledger: LedgerRow, note: object, key: object, options: Mapping[str, Any]
) -> tuple[Verification, Opened, Keys]:
    """Check a checkpoint against the stored tree, and every entry after it. Raises at a fault."""
    check_tables(prefix, after=Checkpoint.read(Note.read(note).text).size)
    try:
        opened = open_against(prefix, ledger, Keys(prefix), note, key, options)
    except (StorageError, TypeError) as error:
        message = "the stored tree, or the index of keys, is damaged; run a full `verify`"
        raise VerificationError(message) from error
    since, rotations = opened.size, []
    frontier = tree.frontier_at(prefix.at(since))
    auditor = _RecentAuditor(prefix, ledger, opened) if since else Auditor(prefix, ledger)
    for batch in in_batches(read_entries(prefix, since), _BATCH):
        for entry in batch:
            if isinstance(body := auditor.check(entry), KeyBody):
                rotations.append((entry.header.number, body))
        if not tree.has_nodes(prefix, frontier, [entry.leaf for entry in batch]):
            message = f"table {schema.nodes.name} does not match the log; run a full `verify`"
            raise VerificationError(message, table=schema.nodes.name)
    auditor.finish()
    check_guards(prefix)
    earlier = f"the first {since:,} entries themselves"
    unchecked = (earlier,) * bool(since) + (
        "the tables that reads use, the search index and the database's pages",
    )
    result = Verification(prefix.position, frontier.root().hex(), since=since, unchecked=unchecked)
    return result, opened, Keys(prefix, rotations)


def _proved(prefix: Prefix, checkpoint: Opened, number: int) -> StoredEntry:
    """An entry under the checkpoint, once it is shown to be as it was then, but for any erasure."""
    then = prefix.at(checkpoint.size)
    entry = read_entry(then, number)
    try:
        proof = tree.prove_inclusion(then, number)
        if entry is not None:
            committed = (entry.body, *entry.parts)
            leaf = leaf_of(entry.header, committed)
            if is_included(leaf, number - 1, checkpoint.size, proof, checkpoint.root) and all(
                each.is_intact() or each.is_erased() for each in committed
            ):
                return entry
    except (StorageError, AttributeError, TypeError, ValueError):
        pass  # an altered row can hold anything at all
    message = f"entry {number}, or the tree above it, is not as the checkpoint has it"
    raise VerificationError(f"{message}; run a full `verify`", entry=number)


class _RecentScopes(ScopeAuditor):
    """Has the scope of whatever an entry speaks of recalled, since it may join others."""

    def __init__(self, prefix: Prefix, recall: Callable[[int | None], None]) -> None:
        super().__init__(prefix)
        self._recall = recall

    def _of(self, numbers: Collection[int]) -> set[int | None]:
        scopes = super()._of(numbers)
        for scope in sorted(filter(None, scopes)):
            self._recall(scope)
        return scopes


class _RecentAuditor(Auditor):
    """Starts after a checkpoint, and learns of earlier actors, scopes and sources as it must."""

    def __init__(self, prefix: Prefix, ledger: LedgerRow, checkpoint: Opened) -> None:
        self._proved = lru_cache(maxsize=64)(lambda number: _proved(prefix, checkpoint, number))
        super().__init__(prefix, ledger, self._proved(checkpoint.size).header)
        self._recalled: set[int] = set()
        self._scopes = _RecentScopes(prefix, self._recall)
        if settings := in_force(prefix.at(self._after), SettingsBody):
            self._proved(settings.number)
            self._settings = settings.body
        # The scopes' auditor takes a log in which it has met no scope for one that has none.
        self._recall(prefix.run(_FIRST_SCOPE).scalar())

    def check(self, entry: StoredEntry) -> Body | None:
        self._recall(entry.header.actor)
        self._recall(entry.header.scope)
        return super().check(entry)

    def finish(self) -> None:
        super().finish()
        for number, ordinal in sorted(self._erased):
            if 0 < number <= self._after:
                entry = self._proved(number)
                texts = (entry.body, *entry.parts)
                if 0 <= ordinal < len(texts) and not texts[ordinal].is_erased():
                    fault = f"has a {'part' if ordinal else 'body'} that is logged as erased"
                    raise VerificationError(
                        f"entry {number} {fault} but is still there", entry=number
                    )

    def _check_references(self, header: Header, body: Body | None) -> None:
        if isinstance(body, ClaimBody):
            self._recall(body.source)
        elif isinstance(body, ScopeBody):
            namesakes = numbers_of(self._prefix, [body.name]).values() if body.name else ()
            for number in (*body.joins, *namesakes):
                self._recall(number)
        super()._check_references(header, body)

    def _earlier(self, number: int) -> StoredEntry | None:
        return self._proved(number) if 0 < number <= self._after else super()._earlier(number)

    def _recall(self, number: int | None) -> None:
        """Prove an entry under the checkpoint, and note what a full audit would know of it."""
        if not number or not 0 < number <= self._after or number in self._recalled:
            return
        self._recalled.add(number)
        entry = self._proved(number)
        header, body = entry.header, entry.decoded()
        if isinstance(body, ActorBody) or (body is None and header.kind == "definition"):
            self._actors.add(number)
        if isinstance(body, SourceBody) and body.text is None:
            self._without_text.add(number)
        if header.scope == number:
            for joined in body.joins if isinstance(body, ScopeBody) else ():
                self._recall(joined)
            self._scopes.fault_in(header, body)
