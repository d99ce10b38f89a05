"""What verifying and proving return."""

from claimledger.results.base import Result


class Verification(Result, frozen=True):
    """A ledger that passed every check, and the root of its tree.

    `checkpoint` is the position up to which a signed checkpoint vouched for it.
    """

    position: int
    root: str
    checkpoint: int | None = None


class Proof(Result, frozen=True):
    """That `start`, the leaf of entry `number` or the root at that position, is under `root`."""

    kind: str
    number: int
    start: str
    position: int
    root: str
    hashes: tuple[str, ...]
