"""One logged read, done again at a later position and compared with what it gave."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.stamps import ERASED
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.receipts import LoggedReceipt
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.results import Account, Answer, Requisition
from claimledger.results.impact import Difference, ImpactChange
from claimledger.retrieve.impact import citations
from claimledger.retrieve.impact.causes import Causes
from claimledger.retrieve.impact.outlines import (
    ANSWERING,
    Outline,
    Outliner,
    Point,
)

# Makes the read of this name, with arguments as a receipt has them.
Rerun = Callable[[str, Reader, Mapping[str, Any]], object]

_SHAPES: dict[str, type] = {"get": Answer, "require": Requisition, "why": Account}
# The reads that are done again and can be paged, and the arguments that choose the page.
_PAGED, _PAGE = ("conflicts", "facts"), ("limit", "offset")


class Findings(NamedTuple):
    """How a read stands at a later position."""

    differences: dict[Hashable, tuple[Point | None, Point | None]]
    withdrawn: list[int]
    revisions: list[citations.Revision]

    def marks(self) -> set[Hashable]:
        """Something for each finding, which is the same at any position that has that finding."""
        now = ((key, after and after.meaning) for key, (_, after) in self.differences.items())
        sources = ((it.source.id, it.successor and it.successor.number) for it in self.revisions)
        return {*now, *self.withdrawn, *sources}


class Retrial:
    """One logged read, which can be done again at any position, under the scopes that it had.

    Both sides of a comparison are read afresh, so that an erasure takes the same from each.
    """

    def __init__(
        self,
        reader: Reader,
        rerun: Rerun,
        logged: LoggedReceipt,
        prefix: Prefix,
        outliner: Outliner,
    ) -> None:
        self._reader, self._rerun, self._logged = reader, rerun, logged
        self._prefix, self._outliner = prefix, outliner
        body, arguments = logged.body, logged.arguments
        # `why` of a claim's id, and closed conflicts, are about what was logged.
        self._is_answering = (
            body.operation in ANSWERING
            and arguments is not None
            and not arguments.get("closed")
            and not (body.operation == "why" and arguments.get("predicate") is None)
        )
        by_citations = not self._is_answering or body.operation == "show"
        self._claims = claims_numbered(prefix, body.claims) if by_citations else []
        self._sources = list(
            sources_numbered(prefix, body.sources if by_citations else ()).values()
        )
        self._then = self._at(body.position)
        self._before = self._outline(self._then)

    def findings_at(self, position: int) -> Findings:
        now = self._at(position)
        before, after = self._before, self._unshifted(now, self._outline(now))
        pairs = {key: (before.get(key), after.get(key)) for key in before | after}
        differing = {key: pair for key, pair in pairs.items() if _differ(*pair)}
        # A class of retention can keep a receipt's own copy of what has been erased.
        given = self._given if differing else None
        cited = {claim.entry for point in before.values() for claim in point.claims}
        return Findings(
            {
                key: pair
                for key, pair in differing.items()
                if not given or _differ(given.get(key), pair[1])
            },
            citations.withdrawn(now, cited),
            list(citations.revisions(self._then, now, self._logged, self._sources)),
        )

    def differences(self, found: Findings) -> Iterator[Difference]:
        for key, (before, after) in found.differences.items():
            about = next(point.about for point in (after, before) if point)
            was, absent = (
                (before, "nothing") if self._given is None else (self._given.get(key), ERASED)
            )
            yield Difference(
                about, was.words if was else absent, after.words if after else "nothing"
            )

    def changes(self, found: Findings) -> list[ImpactChange]:
        causes = Causes(self._then, self._at(self._prefix.position))
        changes = [it for pair in found.differences.values() for it in causes.of(*pair)]
        changes += causes.of_withdrawn([*found.withdrawn, *self._retracted(found)])
        # A source's retraction is told once: by its claims, if the read had any.
        told = {change.entry for change in changes}
        for revision in found.revisions:
            changes += (it for it in causes.of_revision(revision) if it.entry not in told)
        if self._logged.body.operation == "procedure" and self._logged.arguments:
            changes += causes.of_procedure(self._logged.arguments["name"])
        return sorted(dict.fromkeys(changes), key=lambda change: change.entry)

    def _retracted(self, found: Findings) -> Iterator[int]:
        for claim in self._claims:
            _, after = found.differences.get(claim.entry, (None, None))
            if after and after.meaning == "retracted":
                yield claim.entry

    def _at(self, position: int) -> Reader:
        body, own = self._logged.body, self._reader
        # A read of all times is judged at the one when it was made. But to these two, the flag
        # says whether the valid time came from the clock.
        keeps_flag = body.operation == "require" or (
            body.operation == "procedure" and position == body.position
        )
        is_given = body.valid_at_given or not keeps_flag
        viewpoint = Viewpoint(position, body.known_at, body.valid_at, is_given, own.viewpoint.zone)
        # Voices keep the weights that they had, or a conflict on anything would move them all.
        then = self._prefix.at(body.position)
        return Reader(
            self._prefix.at(position), viewpoint, lambda _: own.arguments.reliability(then)
        )

    def _unshifted(self, now: Reader, page: Outline) -> Outline:
        """How the rows that a page showed now stand, with any new row that falls on it.

        A row that comes or goes elsewhere moves others on and off the page, and changes none.
        """
        is_paged = any(name in (self._logged.arguments or ()) for name in _PAGE)
        is_shifted = is_paged and page.keys() != self._before.keys()
        if not (is_shifted and self._is_answering and self._logged.body.operation in _PAGED):
            return page
        shown, then = self._before, self._unpaged
        return {
            key: point if _differ(then.get(key), point) else shown[key]
            for key, point in self._outline(now, without=_PAGE).items()
            if key in shown or (key in page and key not in then)
        }

    @cached_property
    def _unpaged(self) -> Outline:
        return self._outline(self._then, without=_PAGE)

    def _outline(self, reader: Reader, without: Container[str] = ()) -> Outline:
        found = citations.standings(reader, self._claims)
        if self._is_answering:
            logged = self._logged.arguments or {}
            arguments = {name: it for name, it in logged.items() if name not in without}
            try:
                result = self._rerun(self._logged.body.operation, reader, arguments)
            except (InputError, NotFoundError):  # such as a path to a name that has no claims left
                return found
            found |= self._outliner.outline(result)
        return found

    @cached_property
    def _given(self) -> Outline | None:
        """What the read gave, if an erasure has since taken some of its grounds; or else None.

        It is empty if the receipt no longer says.
        """
        logged, shape = self._logged, _SHAPES.get(self._logged.body.operation)
        shown = logged.body.claims
        is_whole = not logged.erased and len(claims_numbered(self._prefix, shown)) == len(shown)
        if is_whole or not self._is_answering:
            return None
        if logged.erased or shape is None:
            return {}
        return self._outliner.outline(msgspec.convert(logged.result, shape))


def _differ(one: Point | None, other: Point | None) -> bool:
    return (one and one.meaning) != (other and other.meaning)
