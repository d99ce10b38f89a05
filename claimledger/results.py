"""What the library returns: frozen, plain data. Times are ISO 8601, at the precision stated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, overload

import msgspec

Status = Literal["ambiguous", "contested", "uncertain", "supported", "refuted", "unknown"]
Modality = Literal["stated", "hedged", "past"]
ValueType = Literal["entity", "text", "number", "money", "date", "boolean"]
State = Literal[
    "current",
    "contested",
    "possible",
    "upcoming",
    "superseded",
    "ended",
    "unconfirmed",
    "retracted",
]


class FrozenMap(Mapping[str, Any]):
    """A read-only mapping that, unlike a mapping proxy, can be hashed and pickled."""

    def __init__(self, pairs: Iterable[tuple[str, Any]] = ()) -> None:
        self._pairs = dict(pairs)

    def __getitem__(self, key: str) -> Any:
        return self._pairs[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs))

    def __repr__(self) -> str:
        return repr(self._pairs)


class Result(msgspec.Struct, frozen=True):
    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data. This is what `--json` prints."""
        return msgspec.json.decode(msgspec.json.encode(self, enc_hook=dict), type=dict)


class Entity(Result, frozen=True):
    """A name, with the identifier that tells it from others of the same name."""

    name: str
    id: str | None = None


class Citation(Result, frozen=True):
    """Where something was said: `text[start:end]` of the source is `quote`.

    A claim made by a call without a quote has no span.
    """

    source: str
    source_id: str
    start: int | None
    end: int | None
    quote: str | None


class Claim(Result, frozen=True):
    """One thing that one source says."""

    id: str
    subject: str
    subject_id: str | None
    predicate: str
    value: str
    value_id: str | None
    value_type: ValueType
    negated: bool
    modality: Modality
    valid_from: str | None
    valid_to: str | None
    seen_at: str | None
    qualifiers: Mapping[str, str]
    confidence: int
    rule: str | None
    citation: Citation
    origin: str
    trust: int
    actor: str
    entry: int
    recorded_at: str
    imported: bool


class Retraction(Result, frozen=True):
    entry: int
    actor: str
    recorded_at: str
    reason: str


class ViewedClaim(Claim, frozen=True):
    """A claim, with how it stands among the others in one view.

    After a succession, `succeeded_by` is the id of the claim that ended this one, and
    `succeeded_at` is the time that it stated.
    """

    state: State
    succeeded_by: str | None
    succeeded_at: str | None
    retraction: Retraction | None


class Side(Result, frozen=True):
    """One value or denial, with the claims behind it."""

    value: str
    negated: bool
    certain: bool
    claims: tuple[ViewedClaim, ...]


class Answer(Result, frozen=True):
    """What held for one subject and predicate, at one valid time, as known at one position."""

    subject: str
    subject_id: str | None
    predicate: str
    status: Status
    values: tuple[Side, ...]
    preferred: str | None
    superseded: tuple[ViewedClaim, ...]
    unconfirmed: tuple[ViewedClaim, ...]
    candidates: tuple[Entity, ...]
    valid_at: str
    known_at: str
    position: int
    imported: bool


class Conflict(Result, frozen=True):
    """A longest interval over which the same rival values are all certain. None is unbounded."""

    subject: str
    subject_id: str | None
    predicate: str
    valid_from: str | None
    valid_to: str | None
    values: tuple[Side, ...]
    imported: bool


class Item(Result, frozen=True):
    """A passage with its claims. If `contested`, their rivals follow them in `claims`."""

    citation: Citation
    claims: tuple[ViewedClaim, ...]
    contested: bool
    title: str | None
    speaker: str | None
    time: str | None
    origin: str
    score: int
    tokens: int
    imported: bool


class Evidence(Result, frozen=True):
    """What a search found, best first. `truncated` says that the limit or budget left more out."""

    query: str
    items: tuple[Item, ...]
    truncated: bool
    tokens: int
    valid_at: str | None
    known_at: str
    position: int
    receipt: str | None
    imported: bool


class Entry(Result, frozen=True):
    """One entry of the log. `imported_at` is when an imported entry was really written."""

    number: int
    kind: str
    actor: str
    recorded_at: str
    imported_at: str | None
    ends_write: bool
    id: str | None
    body: Mapping[str, Any]
    reason: str | None
    leaf: str

    @property
    def imported(self) -> bool:
        return self.imported_at is not None


class Write(Result, frozen=True):
    """What a write did. `claims` has every claim that it concerned; `added` of them were new.

    `duplicate` says that the ledger already held what was given.
    """

    position: int
    duplicate: bool
    claims: Sequence[Claim] = ()
    added: int = 0
    source_id: str | None = None


class Refusal(Result, frozen=True):
    """A file or line that was not ingested, and why."""

    place: str
    reason: str


class IngestReport(Result, frozen=True):
    """Counts of sources, but for `claims`. Those with `no_claim` are among the `new`.

    `ignored_fields` names the JSON fields that the files had and a source has not.
    """

    new: int
    duplicate: int
    no_claim: int
    claims: int
    refused: tuple[Refusal, ...]
    ignored_fields: tuple[str, ...]
    position: int


class Verification(Result, frozen=True):
    """A ledger that passed every check, and the root of its tree."""

    position: int
    root: str


_Row = TypeVar("_Row", Answer, Conflict, Entry, ViewedClaim)


@dataclass(frozen=True)
class Listing(Sequence[_Row]):
    """A sequence of results, with the position and the valid time that they were read at."""

    items: tuple[_Row, ...]
    valid_at: str | None
    known_at: str
    position: int

    @overload
    def __getitem__(self, index: int) -> _Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_Row]: ...
    def __getitem__(self, index: int | slice) -> _Row | Sequence[_Row]:
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    @property
    def imported(self) -> bool:
        return any(item.imported for item in self.items)

    def to_dict(self) -> dict[str, Any]:
        """The listing as JSON data. This is what `--json` prints."""
        items = [item.to_dict() for item in self.items]
        return {**vars(self), "items": items, "imported": self.imported}
