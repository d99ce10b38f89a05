"""What the queue knows of an open item before it shows it, and the forms of an item's id."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypedDict

from claimledger.algebra.letters import letter
from claimledger.errors import InputError
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.read.reader import Reader
from claimledger.model.checks import shown
from claimledger.model.doubts import read_doubt
from claimledger.results import Citation, Conflict, Discrepancy, LikelyDuplicate, Unread
from claimledger.results.answers import ViewedRuling
from claimledger.results.queue import QueueKind, QueueSide

# A sheet puts the kind first, so that no spreadsheet takes an id for a number or a time.
_ID = re.compile(
    r"(?:conflict[- ])?(?P<conflict>[0-9a-f]{6,32})|(?P<approval>ruling[- ][1-9][0-9]{0,17})"
    r"|(?P<duplicate>names-[0-9a-f]{12})|(?:unread-|discrepancy-)?(?P<doubt>[0-9]+:[0-9]+-.+)",
    re.IGNORECASE,
)


class Particulars(TypedDict, total=False):
    """The fields of a `QueueItem` that depend on its kind."""

    subject: str
    subject_id: str | None
    predicate: str
    summary: str
    sides: tuple[QueueSide, ...]
    lapsed: int | None
    conflict: Conflict
    ruling: ViewedRuling
    discrepancy: Discrepancy
    unread: Unread
    duplicate: LikelyDuplicate


class OpenItem(Protocol):
    """An item of any kind. Only `particulars` is costly, so it is called just for a page."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> QueueKind: ...
    @property
    def source_count(self) -> int: ...

    @property
    def basis(self) -> Iterable[int | str]:
        """What a receipt that relied on it showed: claims by entry, or sources by id."""

    @property
    def blank_note(self) -> NoteBody:
        """The body of a remark on it."""

    def opened(self, reader: Reader) -> int:
        """The entry since which it has waited."""

    def particulars(self, reader: Reader) -> Particulars: ...


class ItemId(NamedTuple):
    """An id as `OpenItem` has it, or for a conflict the start of one."""

    kind: QueueKind
    text: str


def read_id(given: object) -> ItemId:
    found = _ID.fullmatch(given.strip()) if isinstance(given, str) else None
    if found is None:
        raise InputError(f"{shown(given)} is not the id of an item; copy it from `queue`")
    if found["doubt"]:
        doubt = read_doubt(found["doubt"])
        return ItemId("unread" if doubt.predicate else "discrepancy", doubt.id)
    if found["approval"]:
        return ItemId("approval", found["approval"].lower().replace(" ", "-"))
    if found["duplicate"]:
        return ItemId("duplicate", found["duplicate"].lower())
    return ItemId("conflict", found["conflict"].lower())


def lettered(sides: Iterable[tuple[str, Iterable[Citation]]]) -> tuple[QueueSide, ...]:
    """Sides, each given as its value and what it cites, in the order given."""
    return tuple(
        QueueSide(letter(place), value, tuple(sorted(set(map(source_of, cited)))))
        for place, (value, cited) in enumerate(sides)
    )


def source_of(cited: Citation) -> str:
    """The same name in two scopes is two sources."""
    return cited.source + (f" in scope {cited.scope}" if cited.scope else "")
