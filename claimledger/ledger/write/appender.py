"""One write: entries that get their numbers, time and actor here, and become visible together.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Sequence
from datetime import tzinfo

from msgspec.structs import replace

from claimledger.errors import InputError
from claimledger.ledger.db import locks
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.db.schema import NOWHERE, SHARED
from claimledger.ledger.log.bodies import Body, kind_of
from claimledger.ledger.log.bodies.definitions import ActorBody, ScopeBody, SettingsBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.catalog import DEFAULT_SETTINGS, LedgerRow
from claimledger.ledger.log.entries import PackedParts, append_entries
from claimledger.ledger.log.headers import WriteStamp
from claimledger.ledger.log.positions import head_of, now
from claimledger.ledger.tables.claims import live_claim_numbers
from claimledger.ledger.tables.definitions import in_force
from claimledger.ledger.tables.scopes import joints_among, restricted, unrestricted
from claimledger.ledger.tables.sources import SourceRow
from claimledger.ledger.write.audiences import Audiences, Joint
from claimledger.ledger.write.projector import Projector
from claimledger.model.formats import LATEST
from claimledger.model.scopes import Restriction
from claimledger.model.time import format_instant, parse_moment

_BATCH = 2000


class Appender:
    """One write: `append` its entries, and then `finish`.

    The caller holds the writer lock. A write that appends nothing leaves no trace.

    `before` is the log as the write found it: what it has appended is not to be read back. Under a
    `restriction` it has only what the writer may see.
    """

    def __init__(
        self, log: Prefix, ledger: LedgerRow, actor: str, restriction: Restriction | None
    ) -> None:
        """`log` is the `whole_log`, whose head this moves on as it stores entries."""
        self.zone: tzinfo = ledger.zone
        self._ledger = ledger
        self._head = head_of(log)
        self.before = restricted(log, restriction) if restriction else unrestricted(log)
        whole = log.with_scopes() if self.before.home > SHARED else unrestricted(log)
        # The name of the scope that its sources go in.
        self.scope = restriction.scope if restriction else None
        self._audiences = Audiences(self.before, restriction)
        self._joints: dict[Joint, int] = {}
        self.position = log.position
        self.now = now(log)
        self._recorded_at = self.now.stamp
        locks.note_stamp(log.connection, self._recorded_at)
        self._imported_at: int | None = None
        self.actor_name = actor
        self._actor = 0
        # The entries not yet stored, and by their numbers, their parts and scopes, and claims' ids.
        self._pending: list[Body] = []
        self._parts: dict[int, tuple[str, ...]] = {}
        self._ids: dict[int, bytes] = {}
        self._scopes: dict[int, int] = {}
        self._projector = Projector(whole)

    @property
    def is_importing(self) -> bool:
        if not self._ledger.settings.importing:
            return False
        logged = in_force(self.before, SettingsBody)
        return logged is None or logged.body.importing

    @property
    def has_stored(self) -> bool:
        """Whether some of its entries are in the tables already."""
        return self._head.number > self.before.position

    @property
    def stamp(self) -> WriteStamp:
        return WriteStamp(self._recorded_at, self._imported_at, self._actor)

    def date(self, recorded_at: object) -> None:
        """Date the write at the caller's `recorded_at`.

        An importing ledger requires one, and any other refuses it.
        """
        if not self.is_importing:
            if recorded_at is not None:
                raise InputError("recorded_at is only for a ledger that is importing; leave it out")
            return
        if recorded_at is None:
            raise InputError("this ledger is importing; give recorded_at, or seal the ledger")
        moment = parse_moment(recorded_at, self.zone, "recorded_at")
        if moment.earliest > self._recorded_at:
            raise InputError(f"recorded_at {moment.text} is in the future; give a time now past")
        self._imported_at, self._recorded_at = self._recorded_at, moment.earliest

    def date_itself(self) -> None:
        """Date a write that is not imported history, such as a receipt.

        While the ledger is importing, it takes the last entry's time, so that older history can
        still follow it. Otherwise this does nothing.
        """
        if self.is_importing:
            self._imported_at, self._recorded_at = self._recorded_at, self._head.recorded_at

    def append(self, body: Body, *parts: str) -> int:
        """Add an entry, and return its number. Each of `parts` gets a commitment of its own."""
        if not self._actor:
            self._begin()
        scope = self._audiences.of(body)
        return self._add(body, self._joint(scope) if isinstance(scope, Joint) else scope, parts)

    def append_claim(self, body: ClaimBody, claim_id: bytes) -> int:
        number = self.append(body)
        self._ids[number] = claim_id
        return number

    def note_source(self, row: SourceRow) -> None:
        """Spare the claims that will cite a logged source a query for its scope."""
        self._audiences.note(row.number, row.home or None)

    def append_packed(self, body: Body, parts: PackedParts) -> int:
        number = self.append(body)
        self._parts[number] = parts
        return number

    def live_claims(self, ids: Sequence[bytes]) -> dict[bytes, int]:
        """Map each of these ids to its claim's entry, if it was live or this write has added it.

        The result also has every claim that is still pending, whether or not it was asked for.
        """
        found = live_claim_numbers(self.before, ids)
        found.update(zip(self._ids.values(), self._ids, strict=True))
        return found

    def finish(self) -> Prefix:
        """Store what is pending, update the derived tables, and return the log after the write."""
        if self._pending:
            self._flush(ends_write=True)
            self._projector.finish()
        return self.before.at(self.position)

    def _add(self, body: Body, scope: int | None, parts: tuple[str, ...] = ()) -> int:
        if len(self._pending) >= _BATCH:
            self._flush(ends_write=False)
        self._pending.append(body)
        self.position += 1
        if parts:
            self._parts[self.position] = parts
        if scope is not None:
            self._scopes[self.position] = scope
        if isinstance(body, SourceBody):
            assert body.scope == self.scope, "a source's id depends on its scope"
            self._audiences.note(self.position, scope)
        return self.position

    def _joint(self, joint: Joint) -> int:
        """The number of a joint scope, which is defined now if it is new."""
        if joint not in self._joints:
            known = joints_among(self.before, joint.joins)
            number = next((it.number for it in known if it.joins == joint.joins), None)
            self._joints[joint] = number or self._add(
                ScopeBody(joins=joint.joins), self.position + 1
            )
            self._see(self._joints[joint])
        return self._joints[joint]

    def _see(self, scope: int) -> None:
        """Let `before`, and so the log after the write, have a scope that the write defines."""
        before = self.before
        if not before.is_restricted or scope in before.sections:
            return
        home = scope if before.home == NOWHERE else before.home
        self.before = replace(before, sections=(*before.sections, scope), home=home)
        self._audiences.before = self.before

    def _begin(self) -> None:
        """Check the write's date, and log the actor, scope and ledger's settings that are new."""
        if self._head.number and self._recorded_at < self._head.recorded_at:
            raise InputError(
                f"recorded_at {format_instant(self._recorded_at)} is before the last entry's, "
                f"{format_instant(self._head.recorded_at)}; import history oldest first"
            )
        # Each scope names its own actors, so that it shows none to another and takes its own along.
        known = in_force(self.before.local, ActorBody, self.actor_name)
        self._actor = known.number if known else self.position + 1
        is_new_scope = self.before.home == NOWHERE
        if is_new_scope:  # its entry comes second, since that needs an actor
            self._see(self.position + 2)
        if not known:
            self.append(ActorBody(self.actor_name))
        if is_new_scope:
            self.append(ScopeBody(self.scope))
        if not self._head.number and self._ledger.settings != DEFAULT_SETTINGS:
            self.append(self._ledger.settings)

    def _flush(self, *, ends_write: bool) -> None:
        stored = self.before.at(self.position - len(self._pending))
        stamp = self.stamp
        append_entries(
            stored, LATEST, stamp, self._pending, self._parts, self._scopes, ends_write=ends_write
        )
        self._head.extend(map(kind_of, self._pending), LATEST, stamp[:2])
        self._projector.apply(self._pending, self._scopes, self._parts, self._ids)
        self._pending, self._parts, self._scopes, self._ids = [], {}, {}, {}
