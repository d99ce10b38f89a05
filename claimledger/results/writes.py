"""What a write reports."""

from collections.abc import Sequence

from claimledger.results.answers import Citation, Claim, Ruling
from claimledger.results.base import Result


class Note(Result, frozen=True):
    """What was left out of a file, or assumed in reading it."""

    place: str
    text: str


class Write(Result, frozen=True):
    """What a write did. `claims` has every claim that it concerned; `added` of them were new.

    `duplicate` says that the ledger already held what was given. `notes` has what `ingest`
    assumed, such as a time that it took from the text, and what to check of a retention class.
    """

    position: int
    duplicate: bool
    claims: Sequence[Claim] = ()
    added: int = 0
    source_id: str | None = None
    ruling: Ruling | None = None
    notes: tuple[Note, ...] = ()


class Refusal(Result, frozen=True):
    """A file or line that was not ingested, and why."""

    place: str
    reason: str


class IngestReport(Result, frozen=True):
    """`claims` and `retracted` count claims; the rest, sources. `no_claim` is part of `new`.

    `ignored_fields` names the fields of JSON lines or front matter that were not taken.
    `originals` counts the files whose bytes were newly kept.
    """

    new: int
    duplicate: int
    no_claim: int
    claims: int
    retracted: int
    refused: tuple[Refusal, ...]
    notes: tuple[Note, ...]
    ignored_fields: tuple[str, ...]
    position: int
    originals: int = 0


class ImportReport(Result, frozen=True):
    """`rows` were read and gave `claims`, of which `added` were new.

    `notes` names the file's encoding if it was inferred. `originals` is 1 if its bytes were
    newly kept.
    """

    rows: int
    claims: int
    added: int
    refused: tuple[Refusal, ...]
    position: int
    notes: tuple[Note, ...] = ()
    originals: int = 0


class Kept(Result, frozen=True):
    """An entry that an erasure may not take, or not all of. A source stands for its claims too.

    `blocked_by` are the holds and retention classes that keep it. `source` and `scope` are given
    for a source. For an original, `source` is the file's name.
    """

    entry: int
    kind: str
    blocked_by: tuple[str, ...]
    source: str | None = None
    scope: str | None = None


class Erasure(Result, frozen=True):
    """What goes: whole `entries`, the `sources` and `claims` among them, and `parts` of others.

    `definitions` are the rule packs and predicates that go too, as "pack NAME" or "predicate NAME".
    `passages` go from sources that stay. `notes` says what to check, such as why a source that was
    to be redacted goes whole. `kept` is what the holds and classes in `blocked_by` protect.
    `matched` is False if there was nothing to erase, or to keep. `originals` are the names of the
    kept files that go.
    """

    sources: tuple[str, ...]
    claims: tuple[Claim, ...]
    receipts: int
    entries: tuple[int, ...]
    parts: int
    blocked_by: tuple[str, ...]
    position: int
    definitions: tuple[str, ...]
    passages: tuple[Citation, ...] = ()
    notes: tuple[str, ...] = ()
    kept: tuple[Kept, ...] = ()
    matched: bool = True
    originals: tuple[str, ...] = ()
