"""The versions of a source, and what changed between two of them."""

from typing import Literal

from claimledger.results.answers import Citation
from claimledger.results.base import Result


class SourceVersion(Result, frozen=True):
    """One of the texts that share a name. `number` counts from 1, by time and then by entry."""

    source: str
    source_id: str
    number: int
    time: str | None
    entry: int
    retracted: bool


class TextChange(Result, frozen=True):
    """A sentence or table row that differs. If added it has no `old`, if removed no `new`."""

    kind: Literal["added", "removed", "changed"]
    old: Citation | None
    new: Citation | None


class Comparison(Result, frozen=True):
    """What changed from the `old` version of a source to the `new`, in the order of the text."""

    name: str
    old: SourceVersion
    new: SourceVersion
    changes: tuple[TextChange, ...]
    truncated: bool
    valid_at: str | None
    known_at: str
    position: int
    imported: bool
    erased: bool = False
    receipt: int | None = None
