"""Claims, conflicts, rulings and answers: the results of the basic reads."""

from collections.abc import Mapping
from typing import Any, Literal

from claimledger.results.base import (
    ConflictKind,
    Modality,
    Result,
    RulingState,
    State,
    Status,
    ValueType,
)


class Entity(Result, frozen=True, forbid_unknown_fields=True):
    """A name, with the identifier that tells it from others of the same name."""

    name: str
    id: str | None = None


class Citation(Result, frozen=True):
    """Where something was said: `text[start:end]` of the source is `quote`.

    A claim made by a call without a quote has no span. A table cell also has its row and column,
    and a quote from a PDF the page on which it starts. A shared source has no `scope`.
    """

    source: str
    source_id: str
    start: int | None
    end: int | None
    quote: str | None
    row: int | None = None
    column: str | None = None
    page: int | None = None
    scope: str | None = None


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


class Share(Result, frozen=True):
    """A percentage, such as "24%". The bounds differ where a holding is in doubt or not given."""

    least: str
    most: str


class Derivation(Result, frozen=True):
    """One way in which declared rules give a fact. It is worked out on reading, and never logged.

    Each of `premises` is one step, with the claims of which any would do. `rivals` dispute them.
    """

    subject: str
    subject_id: str | None
    predicate: str
    value: str
    value_id: str | None
    rules: tuple[str, ...]
    status: Status
    valid_from: str | None
    valid_to: str | None
    share: Share | None
    premises: tuple[tuple[ViewedClaim, ...], ...]
    rivals: tuple[ViewedClaim, ...]


class Side(Result, frozen=True):
    """One value or denial, with the claims that state it.

    A read that infers adds its `derivations` and their summed `share`; `claims` may then be empty.
    """

    value: str
    negated: bool
    certain: bool
    preferred: bool
    claims: tuple[ViewedClaim, ...]
    derivations: tuple[Derivation, ...] = ()
    share: Share | None = None


class Approval(Result, frozen=True):
    """A second actor's consent to a ruling."""

    entry: int
    actor: str
    recorded_at: str
    reason: str


# What is at its default is left out of the JSON, so that receipts from before it still replay.
class Ruling(Result, frozen=True, omit_defaults=True):
    """A choice of one side. `claims` has the ids of those it saw; `judge` is who was asked.

    One that was made under `four_eyes` counts only from its `approval`.
    """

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
    four_eyes: bool = False
    approval: Approval | None = None


class ViewedRuling(Ruling, frozen=True, kw_only=True):
    """A ruling, with the side that was `chosen`, those that it was chosen `over`, and its interval.

    `conflicts` has the ids of the open conflicts that it bears on. If it has lapsed, `lapsed_by`
    has the rivals that it did not see, or else its winner's claims, which are no longer a side.
    """

    subject: str
    subject_id: str | None
    chosen: str | None
    over: tuple[str, ...]
    valid_from: str | None
    valid_to: str | None
    conflicts: tuple[str, ...]
    lapsed_by: tuple[ViewedClaim, ...]
    imported: bool


class LikelyLink(Result, frozen=True):
    """Two names in a conflict that are likely to be one entity. `command` would link them."""

    names: tuple[Entity, Entity]
    reason: str
    command: str


# What is at its default is left out of the JSON, so that receipts from before it still replay.
class Conflict(Result, frozen=True, omit_defaults=True):
    """A longest interval over which the same rival values are all certain. None is unbounded.

    `id` changes when its claims or its interval do. It stays open, since `opened_at`, for as long
    as the same values are rivals. `possible` has further rivals that are not certain.
    `likely_links` has any sides that may be one entity under two names. While it is contested,
    `pending` has the rulings that await approval, and `lapsed` the last that no longer covers it.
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
    likely_links: tuple[LikelyLink, ...] = ()
    pending: tuple[ViewedRuling, ...] = ()
    lapsed: ViewedRuling | None = None


class Unread(Result, frozen=True):
    """A passage that may bear on a value, and from which the rules read no claim on it.

    `reason` says why it may. `dismiss` takes its `id`.
    """

    id: str
    predicate: str
    citation: Citation
    reason: str
    time: str | None
    speaker: str | None


class Answer(Result, frozen=True):
    """What held for one subject and predicate, at one valid time, as known at one position.

    `preferred` is the value that a ruling or the policy favours in a conflict, and `reason` says
    why. `unattributed` claims hold under a name that fits this entity and a namesake too. `unread`
    has the later passages that may bear on it, in a read about one subject.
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
    truncated: bool = False
    erased: bool = False
    receipt: int | None = None
    unread: tuple[Unread, ...] = ()


class Requisition(Result, frozen=True):
    """The outcome of `require`: the `value`, or else the `cause` and `reason` of its refusal.

    Its `answer` has only the last five `superseded` claims. `omitted` counts the earlier ones,
    which `get` lists.
    """

    value: str | None
    cause: str | None
    reason: str | None
    answer: Answer
    receipt: int | None = None
    omitted: int = 0


class Digest(Result, frozen=True):
    """The outcome of `digest`."""

    digest: str
    known_at: str
    position: int
    erased: bool = False
    receipt: int | None = None


class Receipted(str):
    """Text from a read, which still knows its receipt and the whole result."""

    _result: Requisition | Digest

    @classmethod
    def _of(cls, text: str, result: Requisition | Digest) -> "Receipted":
        receipted = cls(text)
        receipted._result = result
        return receipted

    @property
    def receipt(self) -> int | None:
        return self._result.receipt

    def to_dict(self) -> dict[str, Any]:
        return self._result.to_dict()
