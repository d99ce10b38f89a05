"""An entry's header: all of it but its content.

This decides stored bytes: change it only as `model.formats` says.
"""

from typing import NamedTuple

from claimledger.ledger.db.schema import entries


class WriteStamp(NamedTuple):
    """The times and the actor that all the entries of one write have in common."""

    recorded_at: int
    imported_at: int | None
    actor: int


class Header(NamedTuple):
    """All of an entry but its content. `actor` is the number of the entry that names the actor.

    `scope` is that of the entry that defines its scope, None if it is shared, or `PRIVATE`.
    """

    version: int
    number: int
    kind: str
    recorded_at: int
    imported_at: int | None
    ends_write: bool
    actor: int
    scope: int | None = None

    @property
    def stamp(self) -> WriteStamp:
        return WriteStamp(self.recorded_at, self.imported_at, self.actor)


HEADER_COLUMNS = [entries.c[name] for name in Header._fields]
