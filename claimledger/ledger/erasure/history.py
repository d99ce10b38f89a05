"""Makes some slots' stored rectangles and conflicts again, from the write that an erasure reached.

This decides stored bytes: the rows must come out as `write.projector` would have made them.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import BigInteger, bindparam, delete, select, text, update

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, batched, in_ledger, indexed, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import claims, entries, rulings, sources, trusts
from claimledger.ledger.erasure.slots import IN_SLOTS, was_ever_unique
from claimledger.ledger.log.positions import end_of_first_format, ends_of_writes
from claimledger.ledger.tables.crowds import MOST_SCOPES, marked
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.ledger.tables.scopes import scopes_of
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.ledger.tables.variants import redefinitions
from claimledger.ledger.write.projector import FEW_CLAIMS
from claimledger.ledger.write.rectangles import refresh

_KEPT = bindparam("kept", type_=BigInteger)
_REWINDING = [
    statement.where(
        ours(table), table.c.subject_key.in_(AMONG), table.c.predicate == bindparam("name")
    )
    for table, reset in ((schema.rectangles, {}), (schema.conflicts, {"continued": False}))
    for statement in (
        delete(table).where(table.c.known_from > _KEPT),
        update(table).where(table.c.known_to > _KEPT).values(known_to=None, **reset),
    )
]
_LAST_WRITE = Prepared(
    select(entries.c.number)
    .where(in_ledger(entries), entries.c.number <= POSITION, entries.c.ends_write)
    .order_by(entries.c.number.desc())
    .limit(1)
)
_GIVEN = Prepared(
    select(claims.c.number).where(
        indexed(claims),
        claims.c.subject_key == bindparam("subject"),
        claims.c.predicate == bindparam("name"),
    )
)
_MARKS = Prepared(
    select(*claims.c["subject_key", "number", "retracted", "subject_id", "subject_sex"]).where(
        indexed(claims), claims.c.subject_key.in_(AMONG), text(schema.MARKED)
    )
)
_RULINGS = Prepared(
    select(*rulings.c["subject_key", "number", "retracted"]).where(
        ours(rulings), rulings.c.subject_key.in_(AMONG), rulings.c.predicate == bindparam("name")
    )
)
_TRUSTS = Prepared(
    select(*trusts.c["source", "number"]).where(ours(trusts), trusts.c.source.in_(AMONG))
)
_VERSIONS = Prepared(
    select(*sources.c["name", "number", "retracted"]).where(
        indexed(sources), sources.c.name.in_(AMONG)
    )
)
# An entry, and the subjects whose slots it may have changed.
_Event = tuple[int | None, Collection[str]]


def remake_history(prefix: Prefix, keys: Collection[SlotKey], first: int) -> None:
    """Undo the writes from that of entry `first` on, in these slots, and project them again.

    The slots must include all whose rows are made along with theirs: see `affected_slots`.
    """
    kept = next((number for (number,) in prefix.at(first - 1).fetch(_LAST_WRITE)), 0)
    subjects = defaultdict(list)
    for subject_key, predicate in sorted(keys):
        subjects[predicate].append(subject_key)
    for predicate, names in subjects.items():
        _remake(prefix, predicate, set(names), kept)


def _remake(prefix: Prefix, predicate: str, names: set[str], kept: int) -> None:
    # Nothing changes a slot once it is crowded, but a unique value there still bears on others.
    crowds = set() if was_ever_unique(prefix, predicate) else marked(prefix, predicate, names)
    settled = marked(prefix.at(kept), predicate, crowds)
    names -= settled
    for statement in _REWINDING:
        for batch in batched(sorted(names), 500):
            prefix.run(statement, among=batch, name=predicate, kept=kept)
    ends = {name: _crowded_at(prefix, predicate, name) for name in crowds - settled}
    rows = prefix.fetch_among(IN_SLOTS, names - crowds, predicate=predicate)
    for name, end in ends.items():
        rows += prefix.at(end).fetch_among(IN_SLOTS, [name], predicate=predicate)
    if names and (rows or settled):
        last = max(ends.values()) if names == ends.keys() else prefix.position
        events = _events(prefix, predicate, names, rows)
        _project(prefix, predicate, rows, [it for it in events if (it[0] or 0) <= last], kept)


def _crowded_at(prefix: Prefix, predicate: str, name: str) -> int:
    """The position at which the claims that are left crowd a slot, or else the last."""
    rows = prefix.section(schema.SCOPED).fetch(_GIVEN, subject=name, name=predicate)
    seen = set()
    for batch in batched(sorted(number for (number,) in rows), 4 * MOST_SCOPES):
        for number, scope in sorted(scopes_of(prefix, batch).items()):
            seen.add(scope)
            if len(seen) > MOST_SCOPES:
                return min(ends_of_writes(prefix, [number]))
    return prefix.position


def _project(
    prefix: Prefix, predicate: str, rows: Sequence[Row], events: Sequence[_Event], kept: int
) -> None:
    """Refresh the slots at each write after `kept` that has one of these claims or events."""
    added = [(number, name) for name, number, *_ in rows if number > kept]
    later = [(number, names) for number, names in events if number and number > kept and names]
    ends = list(ends_of_writes(prefix, {number for number, _ in (*added, *later)}))
    grown: list[dict[str, list[int]]] = [defaultdict(list) for _ in ends]
    changed: list[list[Collection[str]]] = [[] for _ in ends]
    for number, name in sorted(added):
        grown[bisect_left(ends, number)][name].append(number)
    for number, names in later:
        changed[bisect_left(ends, number)].append(names)
    for end, gains, others in zip(ends, grown, changed, strict=True):
        whole = set().union(*others)
        only_grown = {
            SlotKey(name, predicate): numbers
            for name, numbers in gains.items()
            if name not in whole and len(gains) <= FEW_CLAIMS >= len(numbers)
        }
        keys = [SlotKey(name, predicate) for name in whole.union(gains)]
        refresh(prefix.at(end), keys, only_grown)


def _events(
    prefix: Prefix, predicate: str, names: Collection[str], rows: Sequence[Row]
) -> Iterator[_Event]:
    """Each entry, other than their own claims, that may have changed these subjects' slots."""
    yield from ((retracted, [name]) for name, _, retracted, *_ in rows)
    for name, *numbers in prefix.fetch_among(_RULINGS, names, name=predicate):
        yield from ((number, [name]) for number in numbers)
    yield from ((it.number, names) for it in redefinitions(prefix, predicate))
    if rows and prefix.at(min(row[1] for row in rows)).version < prefix.version:
        yield end_of_first_format(prefix), names
    yield from _of_identities(prefix, names, rows)
    yield from _of_sources(prefix, rows)


def _of_identities(prefix: Prefix, names: Collection[str], rows: Sequence[Row]) -> Iterator[_Event]:
    """The judgements on the subjects and their values, and the claims that marked a subject."""
    holders = defaultdict(set)
    for name, *_, value in rows:
        holders[value].add(name)
    subjects = set(names)
    aliases: dict[str, set[str]] = {}
    for name in judged_among(prefix, {*names, *holders}):
        if name not in aliases:
            found, linked = judgements_reaching(prefix, [name])
            aliases |= dict.fromkeys(linked, linked & subjects)
            affected = (linked & subjects).union(*(holders.get(it, ()) for it in linked))
            yield from ((judgement.entry, affected) for judgement in found)
    marks = defaultdict(list)
    for name, number, retracted, *mark in prefix.fetch_among(_MARKS, names):
        marks[name, *mark].append((number, retracted))
    for (name, *_), stamps in marks.items():
        is_steady = not any(retracted for _, retracted in stamps)  # then only the first is news
        for stamp in [min(stamps)] if is_steady else stamps:
            yield from ((number, aliases.get(name, [name])) for number in stamp)


def _of_sources(prefix: Prefix, rows: Sequence[Row]) -> Iterator[_Event]:
    """The trust placed in the claims' sources, and the other snapshots of those that are ones."""
    cited = sources_numbered(prefix, [row[3] for row in rows])
    subjects: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, _, _, source, _ in rows:
        subjects[cited[source].home][cited[source].name].add(name)
    series = {(source.home, source.name) for source in cited.values() if source.snapshot}
    for home, by_source in subjects.items():
        section = prefix.section(home)
        snapshots = [name for name in by_source if (home, name) in series]
        for query, wanted in ((_TRUSTS, list(by_source)), (_VERSIONS, snapshots)):
            for source, *numbers in section.fetch_among(query, wanted):
                yield from ((number, by_source[source]) for number in numbers)
