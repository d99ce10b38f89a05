"""The checks that the log must pass on its own, before anything derived from it is believed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from typing import NoReturn

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Table, func, select

from claimledger.errors import InputError, StorageError, VerificationError
from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.schema import entries, ledgers, parcels, parts
from claimledger.ledger.log import originals
from claimledger.ledger.log.bodies import Body, decode_body, encode_body, shapes_in, version_needed
from claimledger.ledger.log.bodies.definitions import ActorBody, SettingsBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    DismissalBody,
    ErasureBody,
    FeedbackBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.catalog import DEFAULT_SETTINGS, LedgerRow
from claimledger.ledger.log.entries import StoredEntry, leaf_of, read_entries, read_entry
from claimledger.ledger.log.headers import Header, WriteStamp
from claimledger.ledger.log.passages import as_stored
from claimledger.ledger.log.validation import check_form, check_passages
from claimledger.ledger.tables.sources import read_source
from claimledger.ledger.verify.scopes import ScopeAuditor
from claimledger.model.actors import is_same_actor
from claimledger.model.formats import FIRST, LATEST
from claimledger.model.time import ALWAYS

_BEFORE_ALL = Header(FIRST, 0, "", ALWAYS, None, True, 0)
_STAMP = attrgetter(*WriteStamp._fields)


def audited_entries(prefix: Prefix, ledger: LedgerRow) -> Iterator[tuple[StoredEntry, Body | None]]:
    """Check each entry in order, and yield it with its decoded body (None if erased).

    Raises `VerificationError` at the first fault.
    """
    auditor = Auditor(prefix, ledger)
    for entry in read_entries(prefix):
        yield entry, auditor.check(entry)
    auditor.finish()


def _erasures(prefix: Prefix, after: int) -> dict[tuple[int, int], int]:
    """Map each erased (entry number, ordinal) to the number of the erasure that lists it.

    The erasures themselves are not checked here, but when the audit reaches them.
    """
    query = select(entries.c.number, entries.c.body).where(
        ours(entries), entries.c.kind == "erasure", entries.c.number > after
    )
    found: dict[tuple[int, int], int] = {}
    for row in prefix.run(query).all():
        with suppress(StorageError):
            body = decode_body(row.body, ErasureBody, row.number)
            found |= dict.fromkeys([*((n, 0) for n in body.entries), *body.parts], row.number)
    return found


class Auditor:
    """Checks a log's entries: `check` for each in order, and then `finish`.

    It starts after the entry with the header `last`, or else at the first.
    """

    def __init__(self, prefix: Prefix, ledger: LedgerRow, last: Header = _BEFORE_ALL) -> None:
        self._prefix = prefix
        self._created_with = ledger.settings
        self._row = (ledger.name, ledger.settings.zone, ledger.settings.importing)
        self._settings: SettingsBody | None = None
        self._last, self._after = last, last.number
        self._actors: set[int] = set()
        self._without_text: set[int] = set()
        self._scopes = ScopeAuditor(prefix)
        self._parts = self._parcels = 0
        self._erased = _erasures(prefix, self._after)
        self._source = lru_cache(maxsize=8)(lambda n: read_source(prefix, n).source)

    def check(self, entry: StoredEntry) -> Body | None:
        """Return the next entry's body, or None if it is erased. Raises at any fault."""
        header = entry.header
        # 1. Nothing is missing.
        if header.number != self._last.number + 1:
            self._fail("is missing")
        # 2. The content is what was committed to, or is gone by a logged erasure.
        for ordinal, committed in enumerate((entry.body, *entry.parts)):
            what = "part" if ordinal else "body"
            if self._erased.pop((header.number, ordinal), 0) > header.number:
                if not committed.is_erased():
                    self._fail(f"has a {what} that is logged as erased but is still there")
            elif committed.is_erased():
                self._fail(f"has lost a {what}, and no erasure accounts for it")
            elif not committed.is_intact():
                self._fail(f"has a {what} that does not match its commitment")
        # 3. The header and the commitments are what was hashed.
        if entry.leaf != leaf_of(header, [entry.body, *entry.parts]):
            self._fail("has a header or commitment that does not match its leaf")
        # 4. It is well formed, so that forging the hashes as well does not make nonsense pass.
        body = self._decoded(entry)
        self._check_times(header, body)
        self._check_references(header, body)
        if fault := self._scopes.fault_in(header, body):
            self._fail(fault)
        self._last = header
        if entry.is_packed:
            self._parcels += 1
        else:
            self._parts += len(entry.parts)
        return body

    def finish(self) -> None:
        """Raise if the log stops inside a write, or its tables have what the entries do not."""
        if not self._last.ends_write:
            self._fail("is missing: the log stops inside a write")
        for table, count, counted in (
            (entries, func.count(), self._last.number - self._after),
            (parts, func.count(), self._parts),
            (parcels, func.count(parcels.c.number.distinct()), self._parcels),
        ):
            if self._prefix.run(select(count).where(self._audited(table))).scalar() != counted:
                raise VerificationError(
                    f"table {table.name} has rows that are no part of the log", table=table.name
                )
        last_parts = select(func.max(parts.c.ordinal).label("last")).where(self._audited(parts))
        ordinals = select(func.sum(last_parts.group_by(parts.c.number).subquery().c.last))
        first = select(func.min(parts.c.ordinal)).where(self._audited(parts))
        if self._parts and [self._prefix.run(q).scalar() for q in (first, ordinals)] != [
            1,
            self._parts,
        ]:
            raise VerificationError(f"table {parts.name} is misnumbered", table=parts.name)
        if (
            self._prefix.run(
                select(*ledgers.c["name", "zone", "importing"]).where(ours(ledgers))
            ).first()
            != self._row
        ):
            self._fail_settings()
        if self._last.number and (self._settings is None) != (
            self._created_with == DEFAULT_SETTINGS
        ):
            self._fail_settings()

    def _audited(self, table: Table) -> ColumnElement[bool]:
        return ours(table) & (table.c.number > self._after) if self._after else ours(table)

    def _decoded(self, entry: StoredEntry) -> Body | None:
        version, last = entry.header.version, self._last
        if entry.header.kind not in shapes_in(version):
            self._fail("has a format version or kind that this claimledger does not know")
        if version < last.version or (version > last.version and not last.ends_write):
            self._fail(f"is in format {version}, which cannot follow the entry before it")
        try:
            if entry.header.kind == "source" and entry.body.text is not None:
                check_passages(entry)
            body = entry.decoded()
            if isinstance(body, ClaimBody):
                body.draft(version)
            elif isinstance(body, SourceBody):
                body.source()
        except (StorageError, InputError, ValueError):
            self._fail(f"is not a valid {entry.header.kind}")
        if version < LATEST and version < version_needed(body):
            self._fail(f"has a field or a type of value that format {version} lacks")
        if entry.header.kind not in ("claim", "source"):
            check_form(entry)
        stored = as_stored(body) if isinstance(body, SourceBody) else body
        if stored and encode_body(stored) != entry.body.text:
            self._fail("is not in canonical form")
        return body

    def _check_times(self, header: Header, body: Body | None) -> None:
        last = self._last
        if header.recorded_at < last.recorded_at:
            self._fail("is dated before the entry that precedes it")
        if not last.ends_write and _STAMP(header) != _STAMP(last):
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

    def _check_references(self, header: Header, body: Body | None) -> None:
        if isinstance(body, ActorBody) or (body is None and header.kind == "definition"):
            self._actors.add(header.number)
        if header.actor not in self._actors:
            self._fail("names no known actor")
        if isinstance(body, ClaimBody):
            self._check_citation(header, body)
            if body.corrects is not None and not self._are_claims({body.corrects}, header.number):
                self._fail("corrects an entry that is not an earlier claim")
            return
        if isinstance(body, RetractionBody) and not all(
            0 < n < header.number for n in body.entries
        ):
            self._fail("retracts an entry that does not precede it")
        if isinstance(body, OriginalBody) and (fault := originals.fault_in(self._prefix, body)):
            self._fail(fault)
        if isinstance(body, FeedbackBody) and not 0 < body.about < header.number:
            self._fail("is feedback on an entry that does not precede it")
        if isinstance(body, DismissalBody):
            is_whole = len(body.places) == (1 if body.predicate else 2)
            if not (is_whole and all(0 < n < header.number for n in body.sources)):
                self._fail("dismisses no passage or discrepancy that precedes it")
        if isinstance(body, RulingBody):
            saw = set(body.claims)
            if not saw or set(body.winners) - saw or not self._are_claims(saw, header.number):
                self._fail("rules on entries that are not earlier claims")
            if body.pending and (body.approves is not None or not body.winners):
                self._fail("awaits approval, though it is an approval or chooses no side")
            if body.approves is not None:
                self._check_approval(header, body, body.approves)
        if isinstance(body, SourceBody) and body.text is None:
            self._without_text.add(header.number)

    def _check_approval(self, header: Header, body: RulingBody, number: int) -> None:
        approved = self._earlier(number)
        if approved is None or approved.header.kind != "ruling":
            self._fail("approves an entry that is not an earlier ruling")
        makers = [self._actor_name(approved.header)]
        if isinstance(ruling := approved.decoded(), RulingBody):
            same = replace(ruling, judge=None, pending=False, approves=number)
            if not ruling.pending or body != same:
                self._fail("differs from the ruling that it approves, or that awaited no approval")
            makers.append(ruling.judge)
        approver = self._actor_name(header)
        if header.actor == approved.header.actor or any(
            approver and name and is_same_actor(approver, name) for name in makers
        ):
            self._fail("approves its own actor's ruling")

    def _actor_name(self, header: Header) -> str | None:
        actor = self._earlier(header.actor)
        body = actor.decoded() if actor else None
        return body.name if isinstance(body, ActorBody) else None

    def _earlier(self, number: int) -> StoredEntry | None:
        """An entry that precedes the one being checked, or None if there is no such entry."""
        return read_entry(self._prefix, number) if 0 < number <= self._last.number else None

    def _are_claims(self, numbers: set[int], before: int) -> bool:
        kinds = select(entries.c.kind).where(ours(entries), entries.c.number.in_(AMONG))
        found = [kind for (kind,) in self._prefix.among(kinds, numbers)]
        return max(numbers) < before and found == ["claim"] * len(numbers)

    def _check_citation(self, header: Header, body: ClaimBody) -> None:
        if not 0 < body.source < header.number:
            self._fail("cites a source that does not precede it")
        if body.source in self._without_text and (body.span, body.quote, body.page) == (None,) * 3:
            return
        try:
            source = self._source(body.source)
        except StorageError:
            self._fail("cites an entry that is not a source")
        text, (start, end) = source.text, body.span or (0, 0)
        quoted = text[start:end] if text and 0 <= start < end <= len(text) else None
        if body.quote != quoted or (body.span and not quoted):
            self._fail("has a quote that is not the source's text at its span")
        if body.page != (source.page_at(start) if body.span else None):
            self._fail("cites a page that its quote does not start on")

    def _fail(self, fault: str) -> NoReturn:
        number = self._last.number + 1
        raise VerificationError(f"entry {number} {fault}", entry=number)

    def _fail_settings(self) -> NoReturn:
        message = f"table {ledgers.name} has settings other than those in the log"
        raise VerificationError(message, table=ledgers.name)
