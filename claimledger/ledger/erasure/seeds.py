"""What an erasure starts from. `Plan` adds whatever cites or repeats it."""

from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from claimledger.ledger.erasure.pieces import Piece
from claimledger.ledger.log.bodies.sources import SourceBody


class Seeds(NamedTuple):
    """The entries that were asked for, by number, and a test for whatever else must go.

    `entries` go whole, and a source takes its claims. `passages` maps a source that stays to the
    ordinals of its parts that go: their claims must be among `entries`. `test` is put to every
    other text of the log, so with one the whole log is read. It is not put to the entries in
    `spared`, which are a namesake's. `takes`, if given, stands in for it on sources. `notes` are
    for whoever reads the preview. `requests` are receipts that lose what they asked, and actions
    that lose what they say. `scope` is the name of a scope that is to go whole. `unshaken` maps
    a claim that stays to the valid time from which what goes only repeated it. `reasons` maps a
    retraction or a ruling to the entries that it is about: it loses its reason if they all go.
    `deferred` maps an earlier erasure to the parts that it had to leave.
    """

    entries: Collection[int] = ()
    passages: Mapping[int, Collection[int]] = MappingProxyType({})
    test: Callable[[str], bool] | None = None
    spared: Collection[int] = ()
    takes: Callable[[SourceBody], bool] | None = None
    requests: Collection[int] = ()
    notes: tuple[str, ...] = ()
    scope: str | None = None
    unshaken: Mapping[int, int] = MappingProxyType({})
    reasons: Mapping[int, Collection[int]] = MappingProxyType({})
    deferred: Mapping[int, Collection[Piece]] = MappingProxyType({})
    is_expiry: bool = False

    def has_source(self, source: SourceBody) -> bool:
        if self.takes:
            return self.takes(source)
        return bool(self.test and self.test(source.text or ""))
