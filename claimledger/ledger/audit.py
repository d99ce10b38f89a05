"""The checks that the log must pass on its own, before anything derived from it is believed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NoReturn

from sqlalchemy import func, select

from claimledger.algebra.claims import Draft
from claimledger.algebra.time import ALWAYS
from claimledger.errors import InputError, StorageError, VerificationError
from claimledger.ledger.bodies import (
    SHAPES,
    ActorBody,
    Body,
    ClaimBody,
    RetractionBody,
    RulingBody,
    SettingsBody,
    SourceBody,
    encode_body,
)
from claimledger.ledger.catalog import DEFAULT_SETTINGS, LedgerRow
from claimledger.ledger.entries import FORMAT_VERSION, Header, StoredEntry, leaf_of, read_entries
from claimledger.ledger.prefix import AMONG, Prefix, ours
from claimledger.ledger.schema import entries, ledgers, parts
from claimledger.ledger.sources import read_source


def audited_entries(prefix: Prefix, ledger: LedgerRow) -> Iterator[tuple[StoredEntry, Body]]:
    """Each entry with its body, once it has passed. Raises at the first that does not."""
    auditor = _Auditor(prefix, ledger)
    for entry in read_entries(prefix):
        yield entry, auditor.check(entry)
    auditor.finish()


class _Auditor:
    def __init__(self, prefix: Prefix, ledger: LedgerRow) -> None:
        self._prefix = prefix
        self._created_with = ledger.settings
        self._settings: SettingsBody | None = None
        self._last = Header(FORMAT_VERSION, 0, "", ALWAYS, None, True, 0)
        self._actors: set[int] = set()
        self._parts = 0
        self._text_of = lru_cache(maxsize=8)(lambda n: read_source(prefix, n).source.text)

    def check(self, entry: StoredEntry) -> Body:
        header = entry.header
        # 1. Nothing is missing.
        if header.number != self._last.number + 1:
            self._fail("is missing")
        # 2. The content is what was committed to.
        if not entry.body.is_intact():
            self._fail("has a body that does not match its commitment")
        if not all(part.is_intact() for part in entry.parts):
            self._fail("has a reason that does not match its commitment")
        # 3. The header and the commitments are what was hashed.
        if entry.leaf != leaf_of(header, [entry.body, *entry.parts]):
            self._fail("has a header or commitment that does not match its leaf")
        # 4. It is well formed, so that forging the hashes as well does not make nonsense pass.
        body = self._decoded(entry)
        self._check_times(header, body)
        self._check_references(header, body)
        self._last = header
        self._parts += len(entry.parts)
        return body

    def finish(self) -> None:
        if not self._last.ends_write:
            self._fail("is missing: the log stops inside a write")
        for table, counted in ((entries, self._last.number), (parts, self._parts)):
            if self._prefix.run(select(func.count()).where(ours(table))).scalar() != counted:
                raise VerificationError(
                    f"table {table.name} has rows that are no part of the log", table=table.name
                )
        if self._last.number and (self._settings is None) != (
            self._created_with == DEFAULT_SETTINGS
        ):
            self._fail_settings()

    def _decoded(self, entry: StoredEntry) -> Body:
        if entry.header.version != FORMAT_VERSION or entry.header.kind not in SHAPES:
            self._fail("has a format version or kind that this claimledger does not know")
        try:
            body = entry.decoded()
            if isinstance(body, ClaimBody):
                Draft(**body.draft_fields())
            elif isinstance(body, SourceBody):
                body.source()
        except (StorageError, InputError, ValueError):
            self._fail(f"is not a valid {entry.header.kind}")
        if encode_body(body) != entry.body.text:
            self._fail("is not in canonical form")
        return body

    def _check_times(self, header: Header, body: Body) -> None:
        last = self._last
        if header.recorded_at < last.recorded_at:
            self._fail("is dated before the entry that precedes it")
        if not last.ends_write and header.stamp != last.stamp:
            self._fail("differs in time or actor from the rest of its write")
        if header.imported_at is not None:
            if not (self._settings or self._created_with).importing:
                self._fail("is marked as imported, but the ledger was not importing")
            if header.imported_at < header.recorded_at:
                self._fail("is dated after the time at which it was imported")
        if isinstance(body, SettingsBody):
            if self._settings is None and body != self._created_with:
                self._fail_settings()
            self._settings = body

    def _check_references(self, header: Header, body: Body) -> None:
        if isinstance(body, ActorBody):
            self._actors.add(header.number)
        if header.actor not in self._actors:
            self._fail("names no known actor")
        if isinstance(body, RetractionBody) and not all(
            0 < n < header.number for n in body.entries
        ):
            self._fail("retracts an entry that does not precede it")
        if isinstance(body, RulingBody):
            saw = set(body.claims)
            if not saw or set(body.winners) - saw or not self._are_claims(saw, header.number):
                self._fail("rules on entries that are not earlier claims")
        if isinstance(body, ClaimBody):
            self._check_citation(header, body)

    def _are_claims(self, numbers: set[int], before: int) -> bool:
        kinds = select(entries.c.kind).where(ours(entries), entries.c.number.in_(AMONG))
        found = [kind for (kind,) in self._prefix.among(kinds, numbers)]
        return max(numbers) < before and found == ["claim"] * len(numbers)

    def _check_citation(self, header: Header, body: ClaimBody) -> None:
        if not 0 < body.source < header.number:
            self._fail("cites a source that does not precede it")
        try:
            text = self._text_of(body.source)
        except StorageError:
            self._fail("cites an entry that is not a source")
        start, end = body.span or (0, 0)
        quoted = text[start:end] if text and 0 <= start < end <= len(text) else None
        if body.quote != quoted or (body.span and not quoted):
            self._fail("has a quote that is not the source's text at its span")

    def _fail(self, fault: str) -> NoReturn:
        number = self._last.number + 1
        raise VerificationError(f"entry {number} {fault}", entry=number)

    def _fail_settings(self) -> NoReturn:
        message = f"table {ledgers.name} has settings other than those in the log"
        raise VerificationError(message, table=ledgers.name)
