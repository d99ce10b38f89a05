"""What counts as the answer of each kind of read: its statuses and values, and not its citations.

So another source for the same value, or another spelling of it, is the same answer.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.reader import HOLDING
from claimledger.ledger.tables.judgements import names_of
from claimledger.model.values import typed_value
from claimledger.results import (
    Account,
    Answer,
    Conflict,
    Edge,
    Entity,
    Graph,
    Listing,
    Matches,
    Paths,
    Procedure,
    Profile,
    Requisition,
    Side,
    Unread,
    ViewedClaim,
    wording,
)

# The reads that are done again. Any other is judged by what it cited.
ANSWERING = frozenset("conflicts facts get graph path procedure query require show why".split())
# These tell of the ledger and its upkeep, and so every write would undermine them.
ABOUT_THE_LEDGER = frozenset(
    """
    diff digest duplicates entities gaps holds impact log queue receipts rules rulings stats
    """.split()
)


class Point(NamedTuple):
    """What a result says `about` one thing: in `words`, and as a `meaning` that can be compared.

    `claims` are those that it rests on. `slot` is the subject and predicate, if it has one.
    """

    about: str
    words: str
    meaning: Hashable
    claims: tuple[ViewedClaim, ...] = ()
    slot: tuple[Entity, str] | None = None
    unread: tuple[Unread, ...] = ()


# The points of a result, each under a key for what it is about.
Outline = dict[Hashable, Point]
_Points = Iterator[tuple[Hashable, Point]]


class Outliner:
    """Outlines results. Names that are linked in `prefix` count as one."""

    def __init__(self, prefix: Prefix) -> None:
        self._version = prefix.version
        self._entity: Callable[[str], str] = cache(lambda name: min(names_of(prefix, name)))

    def outline(self, result: object) -> Outline:
        found: Outline = {}
        for key, point in self._points(result):
            if other := found.get(key):  # namesakes, or two conflicts at one time
                point = point._replace(
                    words=f"{other.words}; {point.words}",
                    meaning=(other.meaning, point.meaning),
                    claims=other.claims + point.claims,
                )
            found[key] = point
        return found

    def _points(self, result: object) -> _Points:
        match result:
            case Answer():
                yield self._answer(result)
            case Requisition():
                yield self._requisition(result)
            case Conflict():
                yield self._conflict(result)
            case Account(answer=inner) | Profile(facts=inner) | Graph(edges=inner):
                yield from self._points(inner)
            case Listing() | tuple():
                yield from (point for each in result for point in self._points(each))
            case Edge():
                key = self._ends(result)
                about = f"{result.subject.name}, {result.predicate}: {result.value.name}"
                yield key, Point(about, result.status, result.status, holding(result))
            case Paths():
                for path in result.paths:
                    about = " - ".join(each.name for each in path.entities)
                    point = Point(about, path.status, path.status, holding(path))
                    yield tuple(map(self._ends, path.edges)), point
            case Matches():
                for row in result.rows:
                    about = ", ".join(f"{name} = {it}" for name, it in row.values.items())
                    point = Point(about or "the pattern", row.status, row.status, holding(row))
                    yield tuple(map(self._entity, row.values.values())), point
            case Procedure(source=source):
                dated = (
                    source and f"the version of {wording.minute(source.time or source.recorded_at)}"
                )
                yield None, Point(result.name, dated or "none", result.text)

    def _answer(self, answer: Answer) -> tuple[Hashable, Point]:
        sides = frozenset(
            (self._value(it), it.negated, it.certain, it.preferred) for it in answer.values
        )
        words = _with_values(answer.status, answer.values)
        return self._about(answer, words, (answer.status, sides))

    def _requisition(self, found: Requisition) -> tuple[Hashable, Point]:
        answer = found.answer
        if found.value is None:
            words = _with_values(f"refused as {found.cause}", answer.values)
            key, point = self._about(answer, words, ("refused", found.cause))
            return key, point._replace(unread=answer.unread if found.cause == "unread" else ())
        side = next(it for it in answer.values if it.value == found.value and not it.negated)
        key, point = self._about(answer, found.value, self._value(side))
        standing = tuple(claim for claim in point.claims if claim.state != "overruled")
        return key, point._replace(claims=standing)

    def _conflict(self, conflict: Conflict) -> tuple[Hashable, Point]:
        sides = frozenset((self._value(it), it.negated, it.preferred) for it in conflict.values)
        words = _with_values(conflict.status, conflict.values)
        return self._about(conflict, words, (conflict.status, sides))

    def _about(
        self, found: Answer | Conflict, words: str, meaning: Hashable
    ) -> tuple[Hashable, Point]:
        slot = Entity(found.subject, found.subject_id), found.predicate
        point = Point(wording.topic(found), words, meaning, holding(found), slot)
        return (self._entity(found.subject), found.predicate), point

    def _value(self, side: Side) -> Hashable:
        first = (side.claims or side.derivations)[0]
        if not side.claims or (kind := side.claims[0].value_type) == "entity":
            return self._entity(side.value), first.value_id
        return typed_value(kind, first.value, None, self._version).key

    def _ends(self, edge: Edge) -> Hashable:
        return self._entity(edge.subject.name), edge.predicate, self._entity(edge.value.name)


def holding(result: object) -> tuple[ViewedClaim, ...]:
    """The claims anywhere in a result that hold at its valid time."""
    return tuple({it.entry: it for it in _claims_in(result) if it.state in HOLDING}.values())


def _claims_in(data: Any) -> Iterator[ViewedClaim]:
    if isinstance(data, ViewedClaim):
        yield data
    elif isinstance(data, msgspec.Struct | tuple):
        for inner in data if isinstance(data, tuple) else msgspec.structs.astuple(data):
            yield from _claims_in(inner)


def _with_values(status: str, sides: Iterable[Side]) -> str:
    values = [wording.side_of(side) + " (preferred)" * side.preferred for side in sides]
    if status == "supported":
        return wording.some(values, 6)
    return f"{status}: {wording.some(values, 6)}" if values else status
