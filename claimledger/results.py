"""What the library returns: frozen, plain data. Times are ISO 8601, at the precision stated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, overload

import msgspec

Status = Literal[
    "ambiguous", "decided", "contested", "uncertain", "supported", "refuted", "unknown"
]
Policy = Literal["keep", "latest", "evidence", "precedence", "confirm"]
ConflictKind = Literal["values", "denial", "unique", "exclusive"]
RulingState = Literal["standing", "partly lapsed", "lapsed", "moot", "revoked", "abstained"]
Verdict = Literal["same", "different", "unsure"]
ChangeKind = Literal[
    "learned",
    "corrected",
    "retracted",
    "superseded",
    "restored",
    "opened",
    "closed",
    "ruled",
    "revoked",
    "judged",
]
Modality = Literal["stated", "hedged", "past"]
ValueType = Literal["entity", "text", "number", "money", "date", "boolean"]
State = Literal[
    "current",
    "contested",
    "upheld",
    "overruled",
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

    A claim made by a call without a quote has no span. A table cell also has its row and column.
    """

    source: str
    source_id: str
    start: int | None
    end: int | None
    quote: str | None
    row: int | None = None
    column: str | None = None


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
    preferred: bool
    claims: tuple[ViewedClaim, ...]


class Ruling(Result, frozen=True):
    """A choice of one side. `claims` has the ids of those it saw; `judge` is who was asked."""

    entry: int
    predicate: str
    winner: str | None
    winner_subject: str | None
    negated: bool
    claims: tuple[str, ...]
    actor: str
    judge: str | None
    reason: str
    recorded_at: str
    state: RulingState
    revocation: Retraction | None


class Conflict(Result, frozen=True):
    """A longest interval over which the same rival values are all certain. None is unbounded.

    `id` changes when its claims or its interval do. It stays open, since `opened_at`, for as long
    as the same values are rivals. `possible` has further rivals that are not certain.
    """

    id: str
    kind: ConflictKind
    subject: str
    subject_id: str | None
    predicate: str
    status: Literal["contested", "decided"]
    valid_from: str | None
    valid_to: str | None
    values: tuple[Side, ...]
    possible: tuple[ViewedClaim, ...]
    preferred: str | None
    reason: str
    ruling: Ruling | None
    opened_at: str
    opened_position: int
    closed_at: str | None
    closed_position: int | None
    imported: bool


class Answer(Result, frozen=True):
    """What held for one subject and predicate, at one valid time, as known at one position.

    `preferred` is the value that a ruling or the policy favours in a conflict, and `reason` says
    why. `unattributed` claims hold under a name that fits this entity and a namesake too.
    """

    subject: str
    subject_id: str | None
    predicate: str
    status: Status
    values: tuple[Side, ...]
    preferred: str | None
    reason: str | None
    conflicts: tuple[Conflict, ...]
    superseded: tuple[ViewedClaim, ...]
    unconfirmed: tuple[ViewedClaim, ...]
    unattributed: tuple[ViewedClaim, ...]
    candidates: tuple[Entity, ...]
    valid_at: str
    known_at: str
    position: int
    imported: bool


class Judgement(Result, frozen=True):
    """That two names are one entity, or two. "unsure" withdraws an earlier judgement."""

    entry: int
    verdict: Verdict
    names: tuple[Entity, Entity]
    actor: str
    reason: str
    recorded_at: str


class Identity(Result, frozen=True):
    """An entity, with every spelling and identifier that live claims give it."""

    name: str
    aliases: tuple[str, ...]
    ids: tuple[str, ...]
    claims: int
    imported: bool


class Proposal(Result, frozen=True):
    """Two entities whose names are alike, scored from 0 to 100. Only `link` makes them one."""

    names: tuple[Entity, Entity]
    score: int
    reason: str
    imported: bool


class Testimony(Result, frozen=True):
    """A claim, with the text on either side of its quote."""

    claim: ViewedClaim
    before: str
    after: str
    source_time: str | None
    speaker: str | None


class Account(Result, frozen=True):
    """Why an answer is what it is. If `claim` is set, the account is of the claim with that id."""

    claim: str | None
    answer: Answer
    definition: Mapping[str, Any]
    testimony: tuple[Testimony, ...]
    rulings: tuple[Ruling, ...]
    judgements: tuple[Judgement, ...]


class Change(Result, frozen=True):
    """One difference between two positions. `cause` is the claim that corrected or succeeded.

    It is `back_dated` if it alters what the earlier view held about its own past.
    """

    kind: ChangeKind
    back_dated: bool = False
    claim: ViewedClaim | None = None
    cause: ViewedClaim | None = None
    conflict: Conflict | None = None
    ruling: Ruling | None = None
    judgement: Judgement | None = None


class Diff(Result, frozen=True):
    changes: tuple[Change, ...]
    since: str
    since_position: int
    valid_at: str
    known_at: str
    position: int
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
    ruling: Ruling | None = None


class Refusal(Result, frozen=True):
    """A file or line that was not ingested, and why."""

    place: str
    reason: str


class IngestReport(Result, frozen=True):
    """`claims` and `retracted` count claims; the rest, sources. `no_claim` is part of `new`.

    `ignored_fields` names the fields of JSON lines or front matter that were not taken.
    """

    new: int
    duplicate: int
    no_claim: int
    claims: int
    retracted: int
    refused: tuple[Refusal, ...]
    ignored_fields: tuple[str, ...]
    position: int


class ImportReport(Result, frozen=True):
    """`rows` were read and gave `claims`, of which `added` were new."""

    rows: int
    claims: int
    added: int
    refused: tuple[Refusal, ...]
    position: int


class Verification(Result, frozen=True):
    """A ledger that passed every check, and the root of its tree."""

    position: int
    root: str


Row = TypeVar("Row", Answer, Conflict, Entry, Identity, Proposal, ViewedClaim)


@dataclass(frozen=True)
class Listing(Sequence[Row]):
    """A sequence of results, with the position and the valid time that they were read at."""

    items: tuple[Row, ...]
    valid_at: str | None
    known_at: str
    position: int

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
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
