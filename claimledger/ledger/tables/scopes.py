"""The index of scopes, and the prefix that a ledger sees, restricted or not.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

A scope is known by the number of the entry that defines it. A named one has its own sources and
claims. A joint one holds what rests on several named ones, and is seen only along with them all.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, bindparam, func, literal_column, null, select, text, union_all

from claimledger.ledger.db.head import NO_ENTRY, Landmark
from claimledger.ledger.db.kept import SEEN_DEFINITION, kept
from claimledger.ledger.db.prefix import (
    AMONG,
    Prefix,
    in_ledger,
    in_ledger_by_index,
    indexed,
    lookup_any,
    ours,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import (
    IN_A_SCOPE,
    IS_DEFINITION,
    NOWHERE,
    OWN_SECTION,
    SHARED,
    entries,
    scopes,
)
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import ScopeBody
from claimledger.ledger.log.stamps import ERASED
from claimledger.model.scopes import Restriction


def _last_definition(section: ColumnElement[Any]) -> list[Any]:
    """Columns for the number and the leaf of the last definition in a section."""
    last = (
        select(entries)
        .where(in_ledger_by_index(entries), text(IS_DEFINITION))
        # SQLite would not compare an indexed expression with a bare column.
        .where(literal_column(OWN_SECTION) == section + literal_column("0"))
        .order_by(entries.c.number.desc())
        .limit(literal_column("1"))
    )
    return [last.with_only_columns(it).scalar_subquery() for it in entries.c["number", "leaf"]]


_ANY = Prepared(
    select(entries.c.number).where(in_ledger_by_index(entries), text(IN_A_SCOPE)).limit(1)
)
_BY_NAME = select(scopes.c.name, scopes.c.number).where(indexed(scopes), scopes.c.name.in_(AMONG))
_NAMED = Prepared(_BY_NAME)
_THE_SHARED: ColumnElement[int] = literal_column(str(SHARED))
_SECTIONS = Prepared(
    union_all(
        _BY_NAME.add_columns(*_last_definition(scopes.c.number)),
        select(null(), _THE_SHARED, *_last_definition(_THE_SHARED)),
    )
)
_BODY = lookup_any(entries.c.body, entries, scopes.c.number)
_BODIES = select(scopes.c.number, _BODY)
_NUMBERED = Prepared(_BODIES.where(ours(scopes), scopes.c.number.in_(AMONG)))
_JOINTS = Prepared(
    _BODIES.add_columns(lookup_any(entries.c.leaf, entries, scopes.c.number)).where(
        indexed(scopes), scopes.c.home == bindparam("home"), scopes.c.partner.in_(AMONG)
    )
)
_OF_ENTRIES = Prepared(
    select(entries.c.number, entries.c.scope).where(in_ledger(entries), entries.c.number.in_(AMONG))
)
_ALL = select(*scopes.c["number", "name", "home"]).where(ours(scopes))
_SIZES = (
    select(entries.c.scope, func.count())
    .where(in_ledger_by_index(entries), text(IN_A_SCOPE))
    .group_by(entries.c.scope)
)


class LoggedJoint(NamedTuple):
    """A joint scope's entry, which is the only definition in it."""

    number: int
    joins: tuple[int, ...]
    leaf: bytes


def index_scope(prefix: Prefix, number: int, body: ScopeBody) -> None:
    home, *others = body.joins or [number]
    row = {"number": number, "name": body.name, "home": home, "partner": max(others, default=None)}
    prefix.insert(scopes, [row])


def unrestricted(prefix: Prefix) -> Prefix:
    """The prefix that sees everything."""
    return prefix.with_scopes() if _has_scopes(prefix) else prefix


def restricted(prefix: Prefix, restriction: Restriction) -> Prefix:
    """The prefix that sees only the shared entries, and those of these scopes."""
    # From one section, so that a read and a write share what is kept.
    sections, home, empty, defined = _restricted(prefix.section(SHARED), restriction)
    if prefix.head:
        prefix.head.defined |= defined
    return replace(prefix, sections=sections, home=home, is_restricted=True, empty=empty)


@kept("definition")
def _has_scopes(prefix: Prefix) -> bool:
    return bool(prefix.fetch(_ANY))


@kept("definition")
def _restricted(
    prefix: Prefix, restriction: Restriction
) -> tuple[tuple[int, ...], int, tuple[str, ...], dict[int, Landmark]]:
    """The `sections`, `home` and `empty` of a prefix under a restriction, and `Head.defined`."""
    rows = prefix.fetch_among(_SECTIONS, restriction.names)
    found = {name: section for name, section, _, _ in rows if section != SHARED}
    defined = {section: (last, leaf) if last else NO_ENTRY for _, section, last, leaf in rows}
    defined |= {it.number: (it.number, it.leaf) for it in joints_among(prefix, found.values())}
    empty = set(restriction.names) - {restriction.scope, *found}
    home = found.get(restriction.scope, NOWHERE)
    return tuple(sorted(defined)), home, tuple(sorted(empty)), defined


def seeing(prefix: Prefix, home: int, named: Iterable[int]) -> Prefix:
    """As `restricted`, given the numbers of the named scopes, the `home` among them."""
    numbers = set(named)
    numbers |= {joint.number for joint in joints_among(prefix, numbers)}
    return replace(prefix, sections=(SHARED, *sorted(numbers)), home=home, is_restricted=True)


def as_read(prefix: Prefix, scope: int | None, empty: Collection[str] = ()) -> Prefix:
    """The log under the restriction that a receipt in this scope was read under.

    `empty` names the scopes in that which had no entry yet. They count if the prefix sees them.
    """
    if not scope:
        return prefix
    members = members_of(prefix, scope)
    filled = numbers_of(prefix, empty).values()
    seen = [it for it in filled if not prefix.is_restricted or it in prefix.sections]
    return seeing(prefix, members[0], [*members, *seen])


def numbers_of(prefix: Prefix, names: Collection[str]) -> dict[str, int]:
    """By name, the number of each of these scopes that has been written in and not erased."""
    return dict(prefix.fetch_among(_NAMED, names))


@kept("definition")
def section_of(prefix: Prefix, name: str | None) -> int:
    """The section of the scope that has this name. No name is the shared."""
    return SHARED if name is None else numbers_of(prefix, [name]).get(name, NOWHERE)


def scope_sizes(prefix: Prefix) -> dict[str, int]:
    """Each named scope, in order, with the number of entries that have it as their home."""
    homes = prefix.run(_ALL).all()
    names = {row.number: row.name for row in homes if row.name}
    sizes = {row.scope: row[-1] for row in prefix.run(_SIZES)}
    found = dict.fromkeys(sorted(names.values()), 0)
    for row in homes:
        if row.home in names:
            found[names[row.home]] += sizes[row.number]
    return found


def joints_among(prefix: Prefix, named: Collection[int]) -> Sequence[LoggedJoint]:
    """The joint scopes that join none but these."""
    return _joints_among(prefix, frozenset(named)) if len(named) > 1 else ()


@kept("definition")
def _joints_among(prefix: Prefix, named: frozenset[int]) -> Sequence[LoggedJoint]:
    # One query for each home, since a long list of partners is sent in batches.
    asked = [prefix.ask_among(_JOINTS, named - {home}, home=home) for home in sorted(named)]
    found = (
        LoggedJoint(number, decode_body(body, ScopeBody, number).joins, leaf)
        for rows in asked
        for number, body, leaf in rows()
    )
    return tuple(joint for joint in found if named.issuperset(joint.joins))


def read_scopes(prefix: Prefix, numbers: Collection[int]) -> Mapping[int, ScopeBody]:
    """The definitions of these scopes, but for those that have been erased."""
    return _read_scopes(replace(prefix, sections=tuple(sorted(set(numbers))))) if numbers else {}


@kept(SEEN_DEFINITION)
def _read_scopes(prefix: Prefix) -> Mapping[int, ScopeBody]:
    rows = prefix.fetch_among(_NUMBERED, prefix.sections)
    return {number: decode_body(body, ScopeBody, number) for number, body in rows}


def members_of(prefix: Prefix, scope: int) -> tuple[int, ...]:
    """The named scopes that a scope is or joins, its home first."""
    body = read_scopes(prefix, [scope]).get(scope)
    return body.joins if body and body.joins else (scope,)


def names_in(prefix: Prefix, scope: int | None) -> tuple[str, ...]:
    """The names of the scopes that one must see to see an entry with this in its header."""
    members = members_of(prefix, scope) if scope else ()
    bodies = read_scopes(prefix, members)
    return tuple(bodies[it].name or "" if it in bodies else ERASED for it in members)


def scopes_of(prefix: Prefix, numbers: Collection[int]) -> dict[int, int | None]:
    """The scope in the header of each of these entries."""
    return dict(prefix.fetch_among(_OF_ENTRIES, numbers))
