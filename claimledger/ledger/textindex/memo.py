"""Keeps what searches read from the tables, until an entry is logged that may change it.

Each kept value names the topics that it depends on, such as one slot. A read first asks the log
what has been appended since the last read, and notes for each topic the entry that last changed
it. A value holds at any position from that entry on. So another process's writes are seen, a
receipt changes nothing, and a turn changes little.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import (
    BigInteger,
    and_,
    bindparam,
    exists,
    literal_column,
    null,
    or_,
    select,
    text,
    union_all,
)

from claimledger.ledger.db.head import NO_ENTRY, Landmark
from claimledger.ledger.db.prefix import Prefix, indexed, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import OF_A_RARE_KIND, claims, entries, sources
from claimledger.ledger.log.bodies import shapes_in
from claimledger.ledger.textindex import cache
from claimledger.model.formats import LATEST

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")

# A topic is one of these, alone or in a tuple with what it is of.
Topic = Hashable
# Any source, or those with a name.
SOURCES = "sources"
# Any claim, or those that cite the source at an entry.
CLAIMS = "claims"
# The claims with a subject's key, with a value's key, under a predicate, or in a `SlotKey`.
SUBJECT, VALUE, PREDICATE, SLOT = "subject", "value", "predicate", "slot"
# The first claim to give a name some identifier or sex, which may tell it from its namesakes.
MARKS = "marks"
FEEDBACK = "feedback"
# Every value depends on this, which an entry of any other kind changes.
_ALL = "all"
# The first two kinds are found in their own tables, and nothing kept depends on the others.
_PASSED = {"source", "claim", "receipt", "action", "note", "original", "hold", "embedding"}
_KINDS = ", ".join(f"'{kind}'" for kind in sorted(shapes_in(LATEST).keys() - _PASSED))

# With more entries than this to look through, it is quicker to take everything as changed.
MOST_BEHIND = 256
# All is dropped once so much is kept, counted in values, claims and passages.
MOST_KEPT = 100_000


def _changes() -> Prepared:
    """A query for the view's entries after one, each with its kind and what its topics are of."""
    after, earlier = bindparam("after", type_=BigInteger), claims.alias()
    is_marked = or_(claims.c.subject_id != "", claims.c.subject_sex != "")
    is_known_mark = exists().where(
        indexed(earlier),
        *(earlier.c[it] == claims.c[it] for it in ("subject_key", "subject_id", "subject_sex")),
        earlier.c.number + 0 < claims.c.number,
        earlier.c.retracted.is_(None),
    )
    of_claims: Any = select(
        literal_column("'claim'"),
        *claims.c["number", "subject_key", "predicate", "value_key", "source"],
        and_(is_marked, ~is_known_mark),
    ).where(ours(claims), claims.c.number > after)
    of_sources = select(
        literal_column("'source'"),
        *sources.c["number", "name", "snapshot"],
        *(null() for _ in range(3)),
    ).where(ours(sources), sources.c.number > after)
    of_others = select(*entries.c["kind", "number"], *(null() for _ in range(5))).where(
        indexed(entries), text(f"{OF_A_RARE_KIND} AND kind IN ({_KINDS})"), entries.c.number > after
    )
    return Prepared(union_all(of_claims, of_sources, of_others).limit(bindparam("most")))


_CHANGES = _changes()


class _Kept(NamedTuple):
    value: Any
    position: int
    topics: tuple[Topic, ...]
    size: int


class _Journal:
    """One view's kept values, and when each topic last changed, up to the entry `head`."""

    def __init__(self, head: int) -> None:
        self.head = self.last_change = head
        self.changed: dict[Topic, int] = {_ALL: head}
        # By the function that read them, and then by key.
        self.values: dict[Hashable, dict[Any, Any]] = defaultdict(dict)

    def catch_up(self, prefix: Prefix, head: int) -> int:
        """Note what changed up to `head`, and return how many notes that took."""
        if head <= self.head:
            return 0
        rows = prefix.fetch(_CHANGES, after=self.head, most=MOST_BEHIND)
        changes: list[tuple[Topic, int]] = [(_ALL, head)]
        if len(rows) < MOST_BEHIND:
            changes = [(topic, row[1]) for row in rows for topic in _topics_of(row)]
        with cache.lock:
            for topic, number in changes:
                self.changed[topic] = max(number, self.changed.get(topic, 0))
                self.last_change = max(number, self.last_change)
            self.head = max(self.head, head)
        return len(changes)


def _topics_of(row: Row) -> Iterator[Topic]:
    match row:
        case "claim", _, subject, predicate, value, source, is_new_mark:
            yield from (CLAIMS, (CLAIMS, source), (SUBJECT, subject), (VALUE, value))
            yield from ((PREDICATE, predicate), (SLOT, (subject, predicate)))
            yield from [MARKS] if is_new_mark else []
        case "source", _, name, None, *_:  # no snapshot, which ends the claims of earlier ones
            yield from (SOURCES, (SOURCES, name))
        case "feedback", *_:
            yield FEEDBACK
        case _:
            yield _ALL


class _Journals:
    """The journal of each view of a ledger since its last `erasure`, and their `size` in all."""

    def __init__(self, erasure: Landmark) -> None:
        self.erasure, self.size = erasure, 0
        self.by_view: dict[Hashable, _Journal] = {}


class Memo:
    """What is kept for the prefix's view and holds at its position, for one read.

    Other reads and threads share the values, so none may be altered.
    """

    def __init__(self, prefix: Prefix) -> None:
        self.prefix, self.shelves = prefix, cache.shelves(prefix)
        head, erasure = prefix.position, NO_ENTRY
        if prefix.head:
            head, erasure = prefix.head.number, prefix.head.last["erasure"]
        self._head = head
        every: _Journals | None = self.shelves.journals
        if not every or every.erasure != erasure or every.size > MOST_KEPT:
            every = self.shelves.journals = _Journals(erasure)
        view = prefix.sections, prefix.home, prefix.is_restricted, prefix.version
        journal = every.by_view.get(view) or every.by_view.setdefault(view, _Journal(head))
        every.size += journal.catch_up(prefix, head)
        self._every, self._journal, self._values = every, journal, journal.values

    def one(
        self,
        read: Callable[..., _Value],
        *arguments: Hashable,
        on: Iterable[Topic] | Callable[[_Value], Iterable[Topic]] = (),
        size: Callable[[_Value], int] | None = None,
        at_head: bool = False,
        using: object = None,
    ) -> _Value:
        """`read(self, *arguments)`, kept until one of the topics that it depends `on` changes.

        `size` counts what a large value holds. With `at_head`, it reads beyond the position. Give
        `using` for a `read` that takes something else of this view in the memo's place.
        """
        values, position = self._values[read], self._head if at_head else self.prefix.position
        kept = values.get(arguments)
        if kept is None or not self._holds(kept, position):
            value = read(using or self, *arguments)
            topics = on(value) if callable(on) else on
            kept = _Kept(value, position, (_ALL, *topics), 1 + (size(value) if size else 0))
            self._put(values, arguments, kept)
        found: _Value = kept.value
        return found

    def each(
        self,
        read: Callable[[Any, list[_Key]], Mapping[_Key, _Value]],
        keys: Collection[_Key],
        on: Callable[[_Key, _Value], Iterable[Topic]] | None = None,
        size: Callable[[_Value], int] | None = None,
        using: object = None,
    ) -> dict[_Key, _Value]:
        """As `one`, for several keys. `read` is given the prefix, and those that are not kept."""
        values, position = self._values[read], self.prefix.position
        found, missing, settled = {}, [], self._journal.last_change
        is_settled = settled <= position
        for key in keys:
            kept = values.get(key)
            if kept and ((is_settled and settled <= kept.position) or self._holds(kept, position)):
                found[key] = kept.value
            else:
                missing.append(key)
        for key, value in read(using or self.prefix, missing).items() if missing else ():
            found[key] = value
            topics = (_ALL, *(on(key, value) if on else ()))
            self._put(values, key, _Kept(value, position, topics, 1 + (size(value) if size else 0)))
        return found

    def outdated(
        self, read: Callable[..., _Value], *arguments: Hashable, by: str
    ) -> tuple[_Value, int] | None:
        """The value that `one` has from an earlier position, with that position.

        None unless it would still hold but for topics of one kind, such as `SUBJECT`.
        """
        kept: _Kept | None = self._values[read].get(arguments)
        if kept is None or kept.position > self.prefix.position:
            return None
        others = tuple(it for it in kept.topics if not (isinstance(it, tuple) and it[0] == by))
        is_sound = self._holds(kept._replace(topics=others), self.prefix.position)
        return (kept.value, kept.position) if is_sound else None

    def pure(self, make: Callable[..., _Value], key: Hashable, *more: object) -> _Value:
        """`make(key, *more)`, whose result the `key` alone decides, at whatever position."""
        values: dict[Any, Any] = self._values[make]
        found: _Value | None = values.get(key)
        if found is None:
            found = values[key] = make(key, *more)
            self._every.size += 1
        return found

    def keep(self, key: Hashable, value: object, size: int) -> None:
        """Keep a value whatever is logged, for a reader that brings it up to date by itself.

        `size` is how much it has grown by. Only an erasure, or the lack of room, drops it.
        """
        self._values[None][key] = value
        self._every.size += 1 + size

    def recall(self, key: Hashable) -> Any:
        """What `keep` was last given under this key, or None."""
        return self._values[None].get(key)

    def _put(self, values: dict[Any, _Kept], key: Hashable, kept: _Kept) -> None:
        replaced, values[key] = values.get(key), kept
        self._every.size += kept.size - (replaced.size if replaced else 0)

    def _holds(self, kept: _Kept, position: int) -> bool:
        earlier, changed = min(kept.position, position), self._journal.changed
        if self._journal.last_change <= earlier or kept.position == position:
            return True
        for topic in kept.topics:  # noqa: SIM110 - `all` would take twice as long
            if changed.get(topic, 0) > earlier:
                return False
        return True
