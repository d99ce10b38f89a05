"""What verifying, proving and rotating a key return."""

from claimledger.results.base import Result


class Verification(Result, frozen=True):
    """A ledger that passed every check, and the root of its tree.

    `checkpoint` is the position up to which a signed checkpoint vouched for it. Those entries
    `existed_by` a time, on the word of the `authority` or of the `witnesses`. With `since`, only
    the entries after that position were read. `unchecked` says what was passed over.
    """

    position: int
    root: str
    checkpoint: int | None = None
    since: int | None = None
    existed_by: str | None = None
    authority: str | None = None
    witnesses: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


class Proof(Result, frozen=True, omit_defaults=True):
    """That `start`, the leaf of entry `number` or the root at that position, is under `root`.

    An entry that was proved against a checkpoint also has the text of a C2SP `tlog_proof`.
    """

    kind: str
    number: int
    start: str
    position: int
    root: str
    hashes: tuple[str, ...]
    tlog_proof: str | None = None


class VerifiedProof(Result, frozen=True):
    """A `Proof` that holds, in the log named `origin`. The rest is as in a `Verification`."""

    kind: str
    number: int
    start: str
    position: int
    root: str
    origin: str
    existed_by: str | None
    authority: str | None
    witnesses: tuple[str, ...]
    unchecked: tuple[str, ...]


class Rotation(Result, frozen=True):
    """A change of signing key, logged as `entry`. It is `vouched` if the old key signed it."""

    entry: int
    origin: str
    public_key: str
    old_public_key: str
    vouched: bool
