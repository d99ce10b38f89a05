"""Which entries a bundle takes: the reads and actions asked for, and what those rest on.

It takes no claim or source that a read did not return, so one customer's case shows no other's.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import select

from claimledger.errors import NotFoundError
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import rulings, sources
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.entries import StoredEntry, read_entry
from claimledger.ledger.log.originals import originals_among
from claimledger.ledger.read.receipts import actions_on, objects_in, read_receipt
from claimledger.ledger.tables.claims import claims_in_slots, claims_numbered
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.scopes import members_of, seeing
from claimledger.ledger.tables.traces import Trace, of_entry, traced
from claimledger.model.checks import shown
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.results import Entity

Entries = dict[int, StoredEntry]

_RECORDS = ("ruling", "retraction", "judgement")
_NAMING_ARGUMENTS = ("subject", "entity", "user", "around", "start", "end")
_SOURCES = Prepared(
    select(sources.c.id, sources.c.number).where(
        indexed(sources), written(sources), sources.c.id.in_(AMONG)
    )
)
_RULINGS = Prepared(
    select(rulings.c.number, rulings.c.retracted).where(
        indexed(rulings), written(rulings), rulings.c.number.in_(AMONG)
    )
)


def entries_at(prefix: Prefix, numbers: Iterable[int]) -> Entries:
    found = (read_entry(prefix, number) for number in sorted(set(numbers)))
    return {entry.header.number: entry for entry in found if entry}


def of_receipt(prefix: Prefix, receipt: int) -> Entries:
    """A receipt, and the actions that relied on it."""
    read_receipt(prefix, receipt)
    return entries_at(prefix, [receipt, *actions_on(prefix, receipt)])


def of_case(prefix: Prefix, reference: str) -> Entries:
    """The receipts and actions with a reference, and those that they relied on or led to."""
    # Every reference is traced, for it may be the name of a scope.
    likely = entries_at(prefix, (it.number for it in traced(prefix, [Trace("scope", reference)])))
    own, related = {}, set[int]()
    for number, entry in likely.items():
        body = entry.decoded()
        if isinstance(body, ReceiptBody | ActionBody) and body.reference == reference:
            own[number] = entry
            related.update(
                body.receipts if isinstance(body, ActionBody) else actions_on(prefix, number)
            )
    if not own:
        raise NotFoundError(
            f"no receipt or action has the reference {shown(reference)}; `receipts` lists the cases"
        )
    return own | entries_at(prefix, related - own.keys())


def grounds_of(prefix: Prefix, receipt: int) -> tuple[set[int], dict[str, set[int]]]:
    """The entries that a receipt rests on; and by id, those of the sources that it quotes."""
    logged = read_receipt(prefix, receipt)
    view = prefix.at(logged.body.position)
    if logged.scope:  # what the reader could not see had no part in the answer
        members = members_of(prefix, logged.scope)
        view = seeing(view, members[0], members)
    objects = objects_in(logged.result)
    claims = claims_numbered(view, logged.body.claims)
    quoted: dict[str, set[int]] = {}
    ids = {it["source_id"] for it in objects if "source_id" in it and it.get("quote")}
    for raw, number in view.fetch_among(_SOURCES, set(map(bytes.fromhex, ids))):
        quoted.setdefault(raw.hex(), set()).add(number)
    records = {
        it["entry"] for it in objects if "modality" not in it and type(it.get("entry")) is int
    }
    records.update(_rulings_on(view, {claim.entry for claim in claims}, records))
    records.update(_withdrawals_beside(view, claims))
    records.update(_judgements_between(view, _names_in(logged.arguments or {}, claims)))
    numbers = {n for n, it in entries_at(view, records).items() if it.header.kind in _RECORDS}
    numbers.update(logged.body.claims, logged.body.sources, *quoted.values())
    return numbers | {claim.source_entry for claim in claims}, quoted


def _rulings_on(view: Prefix, claims: set[int], shown: Collection[int]) -> Iterator[int]:
    """The rulings that were shown or that chose among these claims, and what approved or revoked
    them.
    """
    likely = {it.number for it in traced(view, map(of_entry, claims))}.union(shown)
    revoked_by: dict[int, int | None] = dict(view.fetch_among(_RULINGS, likely))
    # One that awaits approval is in no table of rulings.
    bodies = {
        number: body
        for number, entry in entries_at(view, likely).items()
        if entry.header.kind == "ruling" and isinstance(body := entry.decoded(), RulingBody)
    }
    chosen = {
        n for n, it in bodies.items() if n in shown or len(claims.intersection(it.claims)) > 1
    }
    for number, body in bodies.items():
        if number in chosen or body.approves in chosen:
            yield from filter(None, (number, body.approves, revoked_by.get(number)))


def _withdrawals_beside(view: Prefix, claims: Iterable[CitedClaim]) -> Iterator[int]:
    """The retractions that took away rivals of these claims, and nothing about anyone else."""
    slots = {
        (name_key(it.subject.name, view.version), it.subject.id, it.predicate) for it in claims
    }
    for key, identifier, predicate in slots:
        own = [it for it in claims_in_slots(view, predicate, [key]) if it.subject.id == identifier]
        theirs = {number for it in own for number in (it.entry, it.source_entry)}
        made = entries_at(view, (it.retraction.entry for it in own if it.retraction))
        for number, entry in made.items():
            body = entry.decoded()
            if isinstance(body, RetractionBody) and theirs.issuperset(body.entries):
                yield number


def _names_in(arguments: dict[str, Any], claims: Iterable[CitedClaim]) -> set[Entity]:
    asked = filter(None, map(arguments.get, _NAMING_ARGUMENTS))
    names = {Entity(**it) if isinstance(it, dict) else Entity(str(it)) for it in asked}
    for claim in claims:
        names.add(claim.subject)
        if claim.value.type == "entity":
            names.add(Entity(claim.value.text, claim.value.id))
    return names


def _judgements_between(view: Prefix, names: Collection[Entity]) -> Iterable[int]:
    """The judgements on two of these names, or on a chain of others that joins two of them."""
    keys = {name_key(each.name, view.version) for each in names}
    ids = {None, *(each.id for each in names)}
    ends = {
        it.entry: frozenset(name_key(each.name, view.version) for each in it.names)
        for it in judgements_reaching(view, keys)[0]
        if ids.issuperset(each.id for each in it.names)
    }
    while True:
        uses = Counter(key for pair in set(ends.values()) for key in pair)
        loose = {key for key, count in uses.items() if count == 1} - keys
        if not loose:
            return ends
        ends = {number: pair for number, pair in ends.items() if loose.isdisjoint(pair)}


def originals_of(prefix: Prefix, cited: set[int]) -> list[int]:
    """The kept files that hold some of these sources, and no other."""
    found = originals_among(prefix, {it.number for it in traced(prefix, map(of_entry, cited))})
    return [number for number, body in found.items() if cited.issuperset(body.sources)]
