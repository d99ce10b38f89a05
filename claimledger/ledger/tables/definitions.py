"""The definitions in force at a position: predicates, trust, rule packs and the rest.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, FromClause, Select, bindparam, case, func, select, union_all

from claimledger.algebra.inference import rules
from claimledger.ledger.db.kept import SEEN_DEFINITION, kept
from claimledger.ledger.db.prefix import (
    AMONG,
    FIRST_SECTION,
    HOME,
    LATER_SECTIONS,
    POSITION,
    Prefix,
    in_ledger,
    lookup,
    ours,
)
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import definitions, entries, sources, trusts
from claimledger.ledger.log.bodies import Definition, decode_body, topic_of
from claimledger.ledger.log.bodies.definitions import PackBody, PredicateBody, TrustBody
from claimledger.ledger.log.stamps import stamped
from claimledger.model.predicates import Predicate
from claimledger.model.sources import DEFAULT_TRUST
from claimledger.results.extraction import RulePack

_Shape = TypeVar("_Shape", bound=Definition)


class LoggedDefinition(NamedTuple, Generic[_Shape]):
    """A definition, with the number of its entry."""

    number: int
    body: _Shape


_OF_TOPIC = (definitions.c.topic == bindparam("topic"), definitions.c.number <= POSITION)
_NAMED = (*_OF_TOPIC, definitions.c.name == bindparam("name"))
_NEWEST = select(func.max(definitions.c.number).label("number"))


def _with_body(numbers: FromClause) -> Select[Any]:
    return select(numbers.c.number, lookup(entries.c.body, entries, numbers.c.number).label("body"))


_EACH_NAME = _NEWEST.add_columns(definitions.c.name).where(ours(definitions), *_OF_TOPIC)
_BY_NAME = _EACH_NAME.group_by(definitions.c.name).subquery()
_ALL = Prepared(_with_body(_BY_NAME).add_columns(_BY_NAME.c.name))
_EVER = Prepared(
    _with_body(select(definitions.c.number).where(ours(definitions), *_NAMED).subquery())
)
# Every scope may have logged the same definition, so the sections are asked apart.
_CANDIDATES = union_all(
    *(
        _NEWEST.where(in_ledger(definitions), section, *_NAMED)
        for section in (
            definitions.c.section == FIRST_SECTION,
            definitions.c.section.in_(LATER_SECTIONS),
        )
    )
).subquery()
# One row: the number and body of the definition in force, or two NULLs.
LATEST = _with_body(select(func.max(_CANDIDATES.c.number).label("number")).subquery())
_LATEST = Prepared(LATEST)
_IMPORTED = select(entries.c.number).where(
    ours(entries), entries.c.number.in_(AMONG), entries.c.imported_at.is_not(None)
)


def _trust_of(name: ColumnElement[Any], home: ColumnElement[Any]) -> Any:
    return (
        select(trusts.c.trust)
        .where(in_ledger(trusts), trusts.c.section == home)
        .where(trusts.c.source == name, trusts.c.number <= POSITION)
        .order_by(trusts.c.number.desc())
        .limit(1)
    )


def trust_in(row: FromClause) -> ColumnElement[Any]:
    """SQL for the trust in a row of `sources`: that declared for its name, or else its origin's."""
    declared = _trust_of(row.c.name, row.c.home).scalar_subquery()
    return func.coalesce(declared, case(DEFAULT_TRUST, value=row.c.origin))


_DECLARED_TRUST = Prepared(_trust_of(bindparam("name"), HOME))
_ANY_TRUST = Prepared(
    select(trusts.c.number).where(in_ledger(trusts), trusts.c.section == HOME).limit(1)
)
SOURCE_TRUST = trust_in(sources)


def name_of(definition: Definition) -> str:
    return getattr(definition, "name", "")


def index_definitions(prefix: Prefix, logged: Sequence[tuple[int, Definition]]) -> None:
    trust_rows, other_rows = [], []
    for number, body in logged:
        if isinstance(body, TrustBody):
            trust_rows.append({"source": body.name, "number": number, "trust": body.trust})
        else:
            topic = topic_of(type(body))
            other_rows.append({"topic": topic, "name": name_of(body), "number": number})
    prefix.insert(trusts, trust_rows)
    prefix.insert(definitions, other_rows)


def _decoded(number: int, encoded: str, shape: type[_Shape]) -> LoggedDefinition[_Shape]:
    return LoggedDefinition(number, decode_body(encoded, shape, number))


# So that all the scopes that keep the same packs and predicates have one copy of them.
_shared: Callable[[int, str, Any], LoggedDefinition[Any]] = lru_cache(maxsize=1024)(_decoded)
_predicate = lru_cache(maxsize=1024)(PredicateBody.predicate)


def in_force(
    prefix: Prefix, shape: type[_Shape], name: str = ""
) -> LoggedDefinition[_Shape] | None:
    """The latest definition of this shape and name, if there is one."""
    return _in_force(prefix, shape, name)


@kept(SEEN_DEFINITION)
def _in_force(prefix: Prefix, shape: type[_Shape], name: str) -> LoggedDefinition[_Shape] | None:
    [(number, encoded)] = prefix.fetch(_LATEST, topic=topic_of(shape), name=name)
    return _decoded(number, encoded, shape) if number else None


@kept(SEEN_DEFINITION)
def ever_logged(
    prefix: Prefix, shape: type[_Shape], name: str
) -> Sequence[LoggedDefinition[_Shape]]:
    """Every definition of this shape and name, in force or not."""
    rows = prefix.fetch(_EVER, topic=topic_of(shape), name=name)
    return tuple(_decoded(n, body, shape) for n, body in rows)


@kept(SEEN_DEFINITION)
def all_logged(prefix: Prefix, shape: type[_Shape]) -> Sequence[LoggedDefinition[_Shape]]:
    """The latest definition of this shape under each name, in order of name."""
    rows = sorted(prefix.fetch(_ALL, topic=topic_of(shape)), key=itemgetter(2))
    return tuple(_shared(n, body, shape) for n, body, _ in rows)


def all_in_force(prefix: Prefix, shape: type[_Shape]) -> list[_Shape]:
    """As `all_logged`, without the entry numbers."""
    return [logged.body for logged in all_logged(prefix, shape)]


@kept(SEEN_DEFINITION)
def logged_predicate(prefix: Prefix, name: str) -> Predicate | None:
    """The predicate as the log defines it, or None if it does not."""
    logged = in_force(prefix, PredicateBody, name)
    return _predicate(logged.body) if logged else None


def read_predicate(prefix: Prefix, name: str) -> Predicate:
    """The predicate as the log defines it, or else with the defaults."""
    return logged_predicate(prefix, name) or Predicate(name)


@kept(SEEN_DEFINITION)
def read_predicates(prefix: Prefix) -> Mapping[str, Predicate]:
    return {body.name: _predicate(body) for body in all_in_force(prefix, PredicateBody)}


def read_rules(prefix: Prefix) -> rules.Rules:
    """The rules of inference that the predicates in force give."""
    return rules.Rules(read_predicates(prefix).values())


def declared_trust(prefix: Prefix, source: str) -> int | None:
    """The trust declared for a source's name in the prefix's home."""
    return _declared_trust(prefix, source) if _has_trusts(prefix) else None


@kept(SEEN_DEFINITION)
def _has_trusts(prefix: Prefix) -> bool:
    return bool(prefix.fetch(_ANY_TRUST))


@kept(SEEN_DEFINITION)
def _declared_trust(prefix: Prefix, source: str) -> int | None:
    return next((trust for (trust,) in prefix.fetch(_DECLARED_TRUST, name=source)), None)


def packs_in_force(prefix: Prefix) -> list[PackBody]:
    """The rule packs that the ledger has adopted and not dropped."""
    return [body for body in all_in_force(prefix, PackBody) if body.text]


def list_packs(prefix: Prefix) -> list[RulePack]:
    """The rule packs in force, with who adopted each and when, as a caller is given them."""
    adopted = {number: body for number, body in all_logged(prefix, PackBody) if body.text}
    stamps = {stamp["entry"]: stamp for stamp, _ in stamped(prefix, adopted)}
    imported = {number for (number,) in prefix.among(_IMPORTED, adopted)}
    return [
        RulePack(
            name=body.name,
            hash=body.hash or "",
            predicates=body.predicates,
            text=body.text or "",
            entry=number,
            actor=stamps[number]["actor"],
            recorded_at=stamps[number]["recorded_at"],
            imported=number in imported,
        )
        for number, body in adopted.items()
    ]
