"""A list of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, overload


class _Row(Protocol):
    @property
    def imported(self) -> bool: ...
    def to_dict(self) -> dict[str, Any]: ...


Row = TypeVar("Row", bound=_Row)


@dataclass(frozen=True)
class Listing(Sequence[Row]):
    """A sequence of results, with the position and the valid time that they were read at."""

    items: tuple[Row, ...]
    valid_at: str | None
    known_at: str
    position: int
    truncated: bool = False
    erased: bool = False
    receipt: int | None = None

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    @property
    def imported(self) -> bool:
        return any(item.imported for item in self.items)

    def to_dict(self) -> dict[str, Any]:
        """The listing as JSON data. This is what `--json` prints."""
        items = [item.to_dict() for item in self.items]
        return {**vars(self), "items": items, "imported": self.imported}
