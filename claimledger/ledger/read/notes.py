"""Reads the notes and assignments that people have logged on items of the queue."""

from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.traces import NOTE, traced_in
from claimledger.results.queue import QueueNote


class LoggedNote(NamedTuple):
    body: NoteBody
    record: QueueNote


def read_notes(prefix: Prefix) -> list[LoggedNote]:
    """Every note that has not been erased, oldest first."""
    found = traced_in(prefix, NOTE, prefix.sections if prefix.is_restricted else None)
    notes = []
    for stamp, encoded in stamped(prefix, (n for *_, n in found if n <= prefix.position)):
        body = decode_body(encoded, NoteBody, stamp["entry"])
        text = stamp["reason"] if body.assignee is None else None
        record = QueueNote(
            stamp["entry"], stamp["actor"], stamp["recorded_at"], text, body.assignee
        )
        notes.append(LoggedNote(body, record))
    return notes
