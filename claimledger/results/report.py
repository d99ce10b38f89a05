"""What a written report holds."""

from claimledger.results.base import Result


class Report(Result, frozen=True):
    """A page that was written. `omissions` says in words what its bounds left out.

    `verified` is None if the ledger was not checked, and `fault` is why it failed. `matches` is
    that of a receipt's replay. `stops` are the positions that its control moves through. If it has
    `scopes`, the page holds only what they may see.
    """

    position: int
    root: str
    verified: bool | None
    fault: str | None
    matches: bool | None
    timelines: int
    stops: tuple[int, ...]
    omissions: tuple[str, ...]
    erased: bool
    scopes: tuple[str, ...] = ()
