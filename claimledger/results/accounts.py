"""The results of `entities`, `duplicates`, `why` and `diff`."""

from collections.abc import Mapping
from typing import Any

from claimledger.results.answers import Answer, Conflict, Entity, Ruling, ViewedClaim
from claimledger.results.base import ChangeKind, Result, Verdict
from claimledger.results.versions import SourceVersion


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


class LikelyDuplicate(Result, frozen=True):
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
    erased: bool = False
    receipt: int | None = None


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
    """What changed between two positions. `versions` has those that sources gained."""

    changes: tuple[Change, ...]
    since: str
    since_position: int
    valid_at: str
    known_at: str
    position: int
    imported: bool
    erased: bool = False
    receipt: int | None = None
    versions: tuple[SourceVersion, ...] = ()
    truncated: bool = False
