"""Every read, as a function of arguments that are plain data, so that a receipt can repeat it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from typing import Any

import msgspec

from claimledger.algebra import requirements
from claimledger.errors import InputError, RefusedError
from claimledger.ledger.erasure import retention
from claimledger.ledger.read import diff, digest, entities, log, receipts, why
from claimledger.ledger.read.graph import reader as inferring
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.store import Store
from claimledger.ledger.tables import packs
from claimledger.ledger.tables.claims import claims_identified
from claimledger.ledger.tables.erased import has_erasures
from claimledger.model.checks import check_flag, check_whole
from claimledger.model.names import check_entity
from claimledger.model.time import format_instant
from claimledger.results import Answer, Digest, Entity, Listing, Requisition, Row
from claimledger.retrieve import duplicates
from claimledger.services.graph_operations import WALKS
from claimledger.services.memory.operations import RECALLS
from claimledger.services.search_operations import SEARCHES

Arguments = Mapping[str, Any]
_NAMES = ("subject", "like", "entity", "start", "end", "around", "user")
_MOST_ROWS = 2**31 - 1


def run(store: Store, reader: Reader, operation: str, arguments: Arguments) -> Any:
    given = {
        name: Entity(**each) if name in _NAMES and isinstance(each, dict) else each
        for name, each in arguments.items()
    }
    reader = reader.weighing(given.pop("policy", None), given.pop("precedence", None))
    if check_flag(given.pop("infer", False), "infer"):
        reader = inferring.InferringReader(reader)
    if operation == "digest":
        found = digest.digest(reader.prefix, store.ledger.settings.zone)
        known_at = format_instant(reader.viewpoint.known_at)
        result = Digest(found, known_at, reader.viewpoint.position)
    else:
        result = _OPERATIONS[operation](reader, **given)
    # An answer knows whether it was touched. Of anything wider, all we know is that it may be.
    is_wide = not isinstance(result, Answer | Requisition)
    return amended(result, erased=True) if is_wide and has_erasures(reader.prefix) else result


def amended(result: Any, **fields: Any) -> Any:
    if isinstance(result, Listing):
        return dataclasses.replace(result, **fields)
    return msgspec.structs.replace(result, **fields)


def _list(reader: Reader, rows: Iterable[Row], *, timed: bool) -> Listing[Row]:
    viewpoint = reader.viewpoint
    valid_at = format_instant(viewpoint.valid_at) if timed else None
    items, known_at = tuple(rows), format_instant(viewpoint.known_at)
    return Listing(items, valid_at, known_at, viewpoint.position, reader.truncated)


def _page(
    reader: Reader, rows: Iterable[Row], limit: object, offset: object, *, timed: bool
) -> Listing[Row]:
    rest = islice(rows, check_whole(offset, "offset", 0, _MOST_ROWS), None)
    most = None if limit is None else check_whole(limit, "limit", 1, _MOST_ROWS)
    page = _list(reader, islice(rest, most), timed=timed)
    return page if next(rest, None) is None else dataclasses.replace(page, truncated=True)


def _history(
    reader: Reader, subject: object, predicate: object, limit: object = None, offset: object = 0
) -> Listing[Any]:
    return _page(reader, reader.history(subject, predicate), limit, offset, timed=True)


def _require(reader: Reader, subject: object, predicate: object, **limits: object) -> Requisition:
    written_at = partial(receipts.written_by, reader.prefix, reader.viewpoint)
    requirement = requirements.Requirement(
        limits.get("max_age"), limits.get("min_trust"), written_at
    )
    answer, readings, _ = reader.get(subject, predicate)
    try:
        return Requisition(requirement.value_of(answer, readings), None, None, answer)
    except RefusedError as refusal:
        return Requisition(None, refusal.cause, str(refusal), answer)


def _conflicts(
    reader: Reader,
    closed: bool = False,
    limit: object = None,
    offset: object = 0,
    **selection: object,
) -> Listing[Any]:
    if closed and isinstance(reader, inferring.InferringReader):
        raise InputError("a derived conflict is never opened or closed; leave out closed or infer")
    found = (reader.closed_conflicts if closed else reader.conflicts)(Selection(**selection))
    return _page(reader, found, limit, offset, timed=reader.viewpoint.valid_at_given)


def _diff(reader: Reader, since: list[int], **selection: object) -> object:
    position, known_at, valid_at = since
    earlier = reader.viewpoint._replace(position=position, known_at=known_at, valid_at=valid_at)
    return diff.diff(reader, earlier, Selection(**selection))


def _entities(reader: Reader, like: object = None) -> Listing[Any]:
    known = entities.read_directory(reader.prefix)
    if like is None:
        return _list(reader, known.entities.values(), timed=False)
    return _list(reader, duplicates.similar(known, check_entity(like, "the name"), 10), timed=False)


def _receipts(reader: Reader, claim: object = None, **wanted: Any) -> Listing[Any]:
    numbers = None if claim is None else [c.entry for c in claims_identified(reader.prefix, claim)]
    found = receipts.list_receipts(reader.prefix, receipts.Wanted(**wanted, claims=numbers))
    return _list(reader, found, timed=False)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "get": lambda r, subject=None, predicate=None: r.get(subject, predicate)[0],
    "require": _require,
    "facts": lambda r, **selection: _list(r, r.facts(Selection(**selection)), timed=True),
    "history": _history,
    "conflicts": _conflicts,
    "why": lambda r, **asked: why.why(r, **asked),
    "diff": _diff,
    "entities": _entities,
    "duplicates": lambda r: _list(
        r, duplicates.proposals(entities.read_directory(r.prefix)), timed=False
    ),
    **SEARCHES,
    **RECALLS,
    **WALKS,
    "log": lambda r, limit, kind: _list(r, log.last_entries(r.prefix, limit, kind), timed=False),
    "receipts": _receipts,
    "rules": lambda r: _list(r, packs.list_packs(r.prefix), timed=False),
    "holds": lambda r: _list(r, retention.holds_in_force(r.prefix), timed=False),
}
