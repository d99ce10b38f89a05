"""The results of an agent's memory: sources, procedures, episodes, and a prompt's context."""

from collections.abc import Mapping

from msgspec import field

from claimledger.results.answers import Citation, Claim, Entity, Retraction, ViewedClaim
from claimledger.results.base import FrozenMap, Result
from claimledger.results.evidence import Item
from claimledger.results.memory_prompt import EXAMPLES_FORM, FORM, context_prompt, examples_prompt


class Source(Result, frozen=True):
    """One version of a named text."""

    name: str
    source_id: str
    text: str
    time: str | None
    title: str | None
    speaker: str | None
    thread: str | None
    origin: str
    kind: str
    trust: int
    entry: int
    actor: str
    recorded_at: str
    retraction: Retraction | None
    imported: bool
    about: str | None = None
    tags: Mapping[str, str] = field(default_factory=FrozenMap)
    scope: str | None = None


class ViewedSource(Source, frozen=True, kw_only=True):
    """A version of a source, with how many claims cite it and, if it was asked for by name, those.

    A source that is only a name, which claims made by a call cite, has an empty `text`.
    """

    live_claims: int
    retracted_claims: int
    claims: tuple[ViewedClaim, ...]


class Procedure(Result, frozen=True):
    """The version that was in force at `valid_at`. If none was, `source` and `text` are None."""

    name: str
    source: Source | None
    valid_at: str
    known_at: str
    position: int
    imported: bool
    erased: bool = False
    receipt: int | None = None

    @property
    def text(self) -> str | None:
        return self.source.text if self.source else None


class Remembered(Result, frozen=True):
    """`sources` names the turns that were new. The ledger already had `duplicate` others.

    `notes` say what was left out, such as an image.
    """

    thread: str
    sources: tuple[str, ...]
    duplicate: int
    claims: tuple[Claim, ...]
    notes: tuple[str, ...]
    position: int


class Context(Result, frozen=True):
    """What a model needs to answer: the user's `profile`, the evidence `items` and last `turns`.

    If the user's name fits several entities, the profile is empty and `candidates` has them.
    `tokens` is the cost of the prompt, and `truncated` says that something was left out. `notes`,
    which the prompt shows too, say if the user or the thread had to be guessed.
    """

    query: str
    user: str
    thread: str | None
    profile: tuple[Item, ...]
    items: tuple[Item, ...]
    turns: tuple[Item, ...]
    candidates: tuple[Entity, ...]
    truncated: bool
    tokens: int
    valid_at: str
    known_at: str
    position: int
    imported: bool
    prompt_form: int = FORM
    erased: bool = False
    receipt: int | None = None
    notes: tuple[str, ...] = ()

    def to_prompt(self) -> str:
        """One block with numbered citations. `Replay.to_prompt` gives it again."""
        return context_prompt(self.to_dict())


class Feedback(Result, frozen=True):
    entry: int
    helpful: bool | None
    comment: str | None
    actor: str
    recorded_at: str


class Episode(Result, frozen=True):
    """A task and what came of it, with the latest feedback."""

    task: str
    outcome: str
    feedback: tuple[Feedback, ...]
    citation: Citation
    time: str | None
    score: int
    imported: bool


class Examples(Result, frozen=True):
    """Episodes that went well, the most like the task first. `tokens` is the prompt's cost."""

    task: str
    items: tuple[Episode, ...]
    truncated: bool
    tokens: int
    valid_at: str
    known_at: str
    position: int
    imported: bool
    prompt_form: int = EXAMPLES_FORM
    erased: bool = False
    receipt: int | None = None

    def to_prompt(self) -> str:
        """Few-shot examples, or nothing if there are none. `Replay.to_prompt` gives it again."""
        return examples_prompt(self.to_dict())
