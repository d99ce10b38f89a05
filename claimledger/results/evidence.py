"""What a search finds."""

from claimledger.results.answers import Citation, ViewedClaim
from claimledger.results.base import Result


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
    imported: bool
    erased: bool = False
    receipt: int | None = None
