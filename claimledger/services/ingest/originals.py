"""Keeps the bytes of a file whose sources have been logged, and gives them back."""

from collections.abc import Collection, Mapping

from claimledger.extract.readers.records import hash_of
from claimledger.ledger.db.new_files import new_file
from claimledger.ledger.erasure import protection
from claimledger.ledger.erasure.pieces import read_logged
from claimledger.ledger.erasure.retention import Classes
from claimledger.ledger.log.bodies.originals import OriginalBody, parts_of
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.originals import logged_hashes
from claimledger.ledger.read.originals import original_named, originals_of
from claimledger.ledger.store import Store
from claimledger.ledger.tables.erased import erased_passages
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_text
from claimledger.results import Note
from claimledger.results.originals import OriginalFile
from claimledger.services.files import FileBytes, check_path

_ERASED = "its original was not kept, since that would bring back what has been erased from it"
_OVERDUE = (
    "its original was not kept, since that would keep {}, which is due to expire, for another "
    "term; give the newer records in a file of their own"
)
_OTHER_BYTES = (
    "its original was not kept, since the same text was logged from other bytes; "
    "to keep this file, retract the source and give it again"
)


class Keeper:
    """Is told of each source of a file as it is logged, and then keeps the file.

    `kept` counts the files that it has added. `notes` gets a line for each that it could not.
    """

    def __init__(self, notes: list[Note]) -> None:
        self.kept = 0
        self._notes = notes
        # By a source's entry, the hash that the file gives it.
        self._hashes: dict[int, str | None] = {}
        self._is_redacted = False

    def add(self, write: Appender, hashes: Mapping[str, str | None]) -> None:
        """Note the sources with these ids, once `write` has logged them or found them there."""
        live = live_sources(write.before.at(write.position), hashes)
        self._is_redacted |= len(live) < len(hashes)  # redaction gives a source another id
        self._hashes |= {row.number: hashes[source_id] for source_id, row in live.items()}

    def keep(self, write: Appender, file: FileBytes) -> None:
        """Log the file as the whole of `write`, unless it is there or gave no source."""
        given, is_redacted = self._hashes, self._is_redacted
        self._hashes, self._is_redacted = {}, False
        if not (given or is_redacted):
            return
        # An erasure may have come between the commits of a long file.
        logged, sha256 = logged_hashes(write.before, given), hash_of(file.data)
        if is_redacted or len(logged) < len(given) or erased_passages(write.before, given):
            self._notes.append(Note(file.place, _ERASED))
        elif not any(logged[number] in (own, sha256) for number, own in given.items()):
            self._notes.append(Note(file.place, _OTHER_BYTES))
        elif not any(
            it.sha256 == sha256 and given.keys() <= set(it.sources)
            for it in originals_of(write.before, min(given)).values()
        ):
            if overdue := _overdue(write, given):
                self._notes.append(Note(file.place, _OVERDUE.format(overdue)))
                return
            is_split = sha256 not in logged.values()
            body = OriginalBody(file.name, sha256, len(file.data), tuple(sorted(given)), is_split)
            write.date_itself()
            write.append(body, *parts_of(file.data))
            write.finish()
            self.kept += 1


def _overdue(write: Appender, sources: Collection[int]) -> str | None:
    """The name of one of a file's sources that a further copy would keep past its `at_most`.

    A class keeps a file for its newest source, and the file keeps the rest. So the oldest record of
    a file that grows, and is kept each night, would never go.
    """
    prefix, classes = write.before, Classes(write.before, write.now.time)
    logged = read_logged(prefix, sources) if classes and len(sources) > 1 else {}
    due = {number: entry for number, entry in logged.items() if classes.is_due(entry)}
    if not due or not any(any(classes.keeping(logged[it])) for it in logged.keys() - due):
        return None
    for number in sorted(due.keys() - protection.Protection(prefix, classes).held(due)):
        if isinstance(body := due[number].body, SourceBody) and originals_of(prefix, number):
            return body.name
    return None


def original(store: Store, source: object, path: object) -> OriginalFile:
    name = check_text(source, "the source")
    with store.reading() as prefix:
        file = original_named(prefix, name)
    if path is not None:
        with new_file(check_path(path)) as partial:
            partial.write_bytes(file.data)
    return file
