"""What a search finds."""

from collections.abc import Mapping
from typing import Literal

from claimledger.results.answers import Citation, Unread, ViewedClaim
from claimledger.results.base import Result
from claimledger.results.doubts import ItemDiscrepancy
from claimledger.results.prompt import FORM, prompt_of

Route = Literal[
    "words",
    "neighbours",
    "thread",
    "dense",
    "time",
    "speaker",
    "preferences",
    "names",
    "recency",
    "hops",
    "claims",
    "feedback",
    "age",
    "variety",
    "versions",
]
Label = Literal[
    "contested",
    "overruled",
    "superseded",
    "ended",
    "upcoming",
    "hedged",
    "retracted",
    "model-made",
    "outdated",
]


class Repeat(Result, frozen=True):
    """A passage that says nothing that its item does not."""

    citation: Citation
    time: str | None


class Item(Result, frozen=True):
    """A passage with its claims, or a claim that quotes nothing.

    If `contested`, the rivals follow its own claims in `claims`, and `rivals` has their ids. It
    shows at most eight for each claim, and `omitted_rivals` counts the rest. `number` is its
    citation in the prompt. `score` is the sum of the shares in `routes`.
    `discrepancies` cite the passages that say nearly the same and differ. In a profile, `unread`
    has the later passages that may bear on the value.
    """

    number: int
    citation: Citation
    claims: tuple[ViewedClaim, ...]
    contested: bool
    rivals: tuple[str, ...]
    labels: tuple[Label, ...]
    duplicates: tuple[Repeat, ...]
    title: str | None
    speaker: str | None
    thread: str | None
    time: str | None
    origin: str
    kind: str
    trust: int
    score: int
    routes: Mapping[str, int]
    tokens: int
    imported: bool
    discrepancies: tuple[ItemDiscrepancy, ...] = ()
    unread: tuple[Unread, ...] = ()
    omitted_rivals: int = 0


class Evidence(Result, frozen=True):
    """What a search found, best first.

    `truncated` says that the limit or budget left more out, and `abstained` that nothing bears on
    the question. `searched_for` is the query with a misspelling mended, if it had one. `tokens` is
    the cost of the prompt. `unembedded` counts the passages that the dense route had no vector for.
    """

    query: str
    searched_for: str | None
    items: tuple[Item, ...]
    truncated: bool
    abstained: bool
    tokens: int
    valid_at: str | None
    known_at: str
    position: int
    imported: bool
    unembedded: int = 0
    prompt_form: int = FORM
    erased: bool = False
    receipt: int | None = None

    def to_prompt(self) -> str:
        """The items as numbered citations, oldest first. `Replay.to_prompt` gives it again."""
        return prompt_of(self.to_dict())
