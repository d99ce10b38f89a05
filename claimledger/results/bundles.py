"""What a bundle was found to hold."""

from collections.abc import Mapping
from typing import Any

from claimledger.results.base import Result


class Bundle(Result, frozen=True):
    """A bundle that has been checked. It `discloses` the whole text of the sources named."""

    origin: str
    position: int
    receipt: int
    operation: str
    arguments: Mapping[str, Any] | None
    result: dict[str, Any]
    actions: tuple[str, ...]
    discloses: tuple[str, ...]
    withheld: bool
