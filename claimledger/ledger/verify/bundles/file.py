"""A bundle as JSON, and what its seal signs.

This decides stored bytes: change it only as `model.formats` says.
"""

import json
from hashlib import sha256
from typing import Any, Literal

import msgspec

from claimledger.errors import InputError
from claimledger.ledger.verify.export import Hash, Line, Strict, read_json
from claimledger.model import canonical

# In place of a log's origin, which has no space. So a seal never passes for a checkpoint.
SEAL_ORIGIN = "claimledger bundle"


class Proved(Strict):
    entry: Line
    proof: list[Hash]


class Later(Strict):
    """The log at a later `position`, for the erasures that came after the bundle's checkpoint.

    The `proof` shows that its `root` extends the checkpoint's. Only the seal vouches for it.
    """

    position: int
    root: Hash
    proof: list[Hash]


class Handover(Strict):
    """A rotation, with the `root` at its position and the `signature` of the `previous` key."""

    previous: str
    public: str
    position: int
    root: Hash
    signature: str | None


class BundleFile(Strict, omit_defaults=True, kw_only=True):
    """It is of one `receipt`, or of the case with a `reference`. The first format has no `seal`."""

    format: Literal["claimledger-bundle-1", "claimledger-bundle-2"]
    checkpoint: str
    seal: str | None = None
    receipt: int | None = None
    reference: str | None = None
    quotes_only: bool = False
    later: Later | None = None
    rotations: tuple[Handover, ...] = ()
    entries: list[Proved]

    @property
    def is_first_format(self) -> bool:
        return self.format == "claimledger-bundle-1"

    def sealed(self, root: bytes) -> tuple[str, int, bytes]:
        """The three lines that its seal signs. They fix which entries and texts it has."""
        listed = [
            [line.number, [n for n, it in enumerate((line.body, *line.parts)) if it.text is None]]
            for line in (each.entry for each in self.entries)
        ]
        contents: list[Any] = [root.hex(), self.receipt, self.reference, self.quotes_only, listed]
        if self.later or self.rotations:
            later = self.later and [self.later.position, self.later.root]
            contents += [later, [msgspec.structs.astuple(each) for each in self.rotations]]
        return SEAL_ORIGIN, len(listed), sha256(canonical.encode(contents)).digest()

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def read_bundle(data: bytes) -> BundleFile:
    """Parse a bundle. Nothing in it has been checked yet."""
    bundle = read_json(data, BundleFile, "a bundle")
    is_later = bundle.seal is not None or bundle.reference is not None or bundle.quotes_only
    try:
        check_keys(data)
        if (bundle.receipt is None) == (bundle.reference is None):
            raise ValueError("it must name one receipt or one case")
        if bundle.is_first_format and (is_later or bundle.later or bundle.rotations):
            raise ValueError("it has a field that its format lacks")
    except ValueError as error:
        raise InputError(
            f"this is not a bundle ({error}); use the file as it was written"
        ) from None
    return bundle


def check_keys(text: str | bytes) -> None:
    """Raise `ValueError` if an object has a key twice, which two readers might take differently."""

    def check(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            raise ValueError("an object has a key twice")

    json.loads(text, object_pairs_hook=check)
