"""What a bundle was found to hold."""

from collections.abc import Mapping
from typing import Any

from claimledger.results.base import Result
from claimledger.results.wording import count


class BundledEntry(Result, frozen=True):
    """An entry that a bundle proves. `text` is a reason, or what an action did.

    `body` is as docs/format.md describes it, less a source's text. Whatever the bundle lacks of the
    entry was `erased`, if an erasure in the bundle lists it, and is otherwise `withheld`.
    """

    number: int
    kind: str
    actor: str
    recorded_at: str
    imported: bool
    body: Mapping[str, Any] | None
    text: str | None
    withheld: bool
    erased: bool


class BundledReceipt(Result, frozen=True):
    """A read that a bundle proves, with its `result` as `Replay` has it.

    An item that is withheld reads `{"withheld": True}`. The `unproved` quotes were returned, but
    the bundle lacks the text by which to show that their sources have them.
    """

    id: int
    operation: str
    arguments: Mapping[str, Any] | None
    result: dict[str, Any]
    unproved: tuple[str, ...]


class Bundle(Result, frozen=True):
    """A bundle that has been checked. It cannot show that nothing was left out of it.

    It is of a case's `reference`, or else of one `receipt`, whose `operation`, `arguments` and
    `result` it then repeats from `receipts`. It `discloses` the whole text of the sources named,
    and has the files named in `originals`. `withheld` says that it lacks some of what was returned
    or cited, for either reason; `erased`, that an erasure is one. `notes` say what that leaves
    unproved. The last four fields are as in `Verification`.
    """

    origin: str
    position: int
    receipt: int | None
    operation: str | None
    arguments: Mapping[str, Any] | None
    result: dict[str, Any]
    actions: tuple[str, ...]
    discloses: tuple[str, ...]
    withheld: bool
    erased: bool = False
    reference: str | None = None
    quotes_only: bool = False
    receipts: tuple[BundledReceipt, ...] = ()
    entries: tuple[BundledEntry, ...] = ()
    originals: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    existed_by: str | None = None
    authority: str | None = None
    witnesses: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


def disclosure_of(bundle: Bundle) -> str:
    """What a bundle gives away, in words."""
    names = f": {', '.join(bundle.discloses)}" if bundle.discloses else ""
    whole = f"the whole text of {count(len(bundle.discloses), 'source')}{names}"
    if bundle.quotes_only:
        only = "The bundle discloses only the cited passages"
        return f"{only}. They include {whole}." if bundle.discloses else f"{only}."
    files = (
        f" It has {count(len(bundle.originals), 'original file')}: {', '.join(bundle.originals)}."
    )
    return f"The bundle discloses {whole}.{files * bool(bundle.originals)}"
