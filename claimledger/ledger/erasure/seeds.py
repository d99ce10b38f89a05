"""What an erasure starts from. `Plan` adds whatever cites or repeats it."""

from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple


class Seeds(NamedTuple):
    """The entries that were asked for, by number, and a test for whatever else must go.

    `entries` go whole, and a source takes its claims. `passages` maps a source that stays to the
    ordinals of its parts that go: their claims must be among `entries`. `test` is put to every
    other text of the log, so with one the whole log is read.
    """

    entries: Collection[int] = ()
    passages: Mapping[int, Collection[int]] = MappingProxyType({})
    test: Callable[[str], bool] | None = None
