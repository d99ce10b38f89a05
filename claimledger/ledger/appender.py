"""One write: entries that get their numbers, time and actor here, and become visible together."""

from datetime import tzinfo
from typing import NamedTuple

from sqlalchemy import Connection

from claimledger.algebra.time import format_instant, parse_moment
from claimledger.errors import InputError
from claimledger.ledger.bodies import Body, encode_body, kind_of
from claimledger.ledger.bodies.settings import ActorBody, SettingsBody
from claimledger.ledger.catalog import DEFAULT_SETTINGS, LedgerRow
from claimledger.ledger.definitions import in_force
from claimledger.ledger.entries import FORMAT_VERSION, Header, make_entry, store_entries
from claimledger.ledger.positions import now, read_head
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.projector import Projector

_BATCH = 2000


class _Pending(NamedTuple):
    body: Body
    parts: tuple[str, ...]


class Appender:
    """The caller holds the writer lock. A write that appends nothing leaves no trace.

    `before` is the log as the write found it: what it has appended is not to be read back.
    """

    def __init__(self, connection: Connection, ledger: LedgerRow, actor: str) -> None:
        self.zone: tzinfo = ledger.zone
        self._ledger = ledger
        self._head = read_head(connection, ledger.id)
        self.before = Prefix(connection, ledger.id, self._head.number)
        self.position = self._head.number
        self._recorded_at = now(self._head)
        self._imported_at: int | None = None
        self._actor_name = actor
        self._actor = 0
        self._pending: list[_Pending] = []
        self._projector = Projector(self.before)

    @property
    def is_importing(self) -> bool:
        if not self._ledger.settings.importing:
            return False
        logged = in_force(self.before, SettingsBody)
        return logged is None or logged.body.importing

    def date(self, recorded_at: object) -> None:
        """Take the caller's transaction time, which only an importing ledger wants."""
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
        """For a write that is not history, such as a receipt. It must not hold up the import."""
        if self.is_importing:
            self._imported_at, self._recorded_at = self._recorded_at, self._head.recorded_at

    def append(self, body: Body, *parts: str) -> int:
        """Returns the entry's number. Each of `parts` gets a commitment of its own."""
        if not self._actor:
            self._begin()
        if len(self._pending) >= _BATCH:
            self._flush(ends_write=False)
        self._pending.append(_Pending(body, parts))
        self.position += 1
        return self.position

    def finish(self) -> Prefix:
        if self._pending:
            self._flush(ends_write=True)
            self._projector.finish()
        return self.before.at(self.position)

    def _begin(self) -> None:
        if self._head.number and self._recorded_at < self._head.recorded_at:
            raise InputError(
                f"recorded_at {format_instant(self._recorded_at)} is before the last entry's, "
                f"{format_instant(self._head.recorded_at)}; import history oldest first"
            )
        known = in_force(self.before, ActorBody, self._actor_name)
        self._actor = known.number if known else self.position + 1
        if not known:
            self.append(ActorBody(self._actor_name))
        if not self._head.number and self._ledger.settings != DEFAULT_SETTINGS:
            self.append(self._ledger.settings)

    def _flush(self, *, ends_write: bool) -> None:
        batch = []
        for number, (body, parts) in enumerate(
            self._pending, self.position - len(self._pending) + 1
        ):
            header = Header(
                version=FORMAT_VERSION,
                number=number,
                kind=kind_of(body),
                recorded_at=self._recorded_at,
                imported_at=self._imported_at,
                ends_write=ends_write and number == self.position,
                actor=self._actor,
            )
            batch.append(make_entry(header, encode_body(body), parts))
        store_entries(self.before, batch)
        self._projector.apply([pending.body for pending in self._pending])
        self._pending = []
