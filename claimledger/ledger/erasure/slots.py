"""The slots on which the entries of an erasure bore. Ask before their rows are removed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import bindparam, select, text

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import AMONG, Prefix, batched, indexed, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import MARKED, claims, rectangles
from claimledger.ledger.erasure.pieces import Logged, read_logged
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.bodies.records import JudgementBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.crowds import marked
from claimledger.ledger.tables.judgements import judged_among, judgements_reaching
from claimledger.ledger.tables.rulings import slots_ruled
from claimledger.ledger.tables.slots import by_predicate, read_outline, read_slots, timelines_of
from claimledger.ledger.tables.sources import versions_in
from claimledger.ledger.tables.variants import Redefinition, redefinitions
from claimledger.model.names import name_key

_MARKED = Prepared(
    select(claims.c.subject_key).where(ours(claims), claims.c.number.in_(AMONG), text(MARKED))
)
IN_SLOTS = Prepared(
    select(*claims.c["subject_key", "number", "retracted", "source", "value_key"])
    .where(indexed(claims), written(claims), claims.c.subject_key.in_(AMONG))
    .where(claims.c.predicate == bindparam("predicate"))
)
_SHAPED = Prepared(
    select(rectangles.c.subject_key, rectangles.c.claim)
    .where(ours(rectangles), rectangles.c.subject_key.in_(AMONG))
    .where(rectangles.c.predicate == bindparam("predicate"))
)


def standing_in(prefix: Prefix, keys: set[SlotKey], scope: int, gone: set[int]) -> Iterator[int]:
    """The claims of these slots and their aliases', and other subjects' that stand against them.

    Of other scopes' claims in a crowded slot it gives only the first, which flag it as well as all.
    """
    for name, subjects in by_predicate(_with_aliases(prefix, keys)):
        crowds = marked(prefix, name, subjects) if scope else ()
        first = [row for row in prefix.fetch_among(_SHAPED, crowds, predicate=name) if row[1]]
        sampled = {subject for subject, claim in first if claim not in gone}
        yield from (claim for _, claim in first)
        for within, wanted in (
            (prefix, set(subjects) - sampled),
            (prefix.section(scope).own, sampled),
        ):
            yield from (row[1] for row in within.fetch_among(IN_SLOTS, wanted, predicate=name))
        for batch in batched(subjects, 500) if read_outline(prefix, name).predicate.unique else ():
            for line in timelines_of(
                read_slots(prefix, [SlotKey(k, name) for k in batch]).values()
            ):
                yield from (held.claim.entry for _, theirs in line.outsiders for held in theirs)


def affected_slots(prefix: Prefix, going: Collection[Logged]) -> set[SlotKey]:
    """The slots whose stored history may change, with all whose rows are made along with theirs."""
    numbers = of_kind(going, "claim")
    judged = {
        name_key(entity.name, version)
        for entry in going
        if isinstance(entry.body, JudgementBody)
        for entity in entry.body.names()
        for version in (entry.header.version, prefix.version)
    }
    marked = {key for (key,) in prefix.fetch_among(_MARKED, numbers)}
    keys = slots_by(prefix, "number", numbers) | slots_of_series(prefix, going)
    keys |= slots_ruled(prefix, of_kind(going, "ruling")) | redefined(prefix, going)
    keys |= slots_by(prefix, "subject_key", judgements_reaching(prefix, judged | marked)[1])
    keys |= slots_by(prefix, "value_key", judgements_reaching(prefix, judged)[1])
    unique = {name for name in {key.predicate for key in keys} if was_ever_unique(prefix, name)}
    found: set[SlotKey] = set()
    while fresh := _with_aliases(prefix, keys) - found:
        found |= fresh
        keys = _sharing_values(prefix, [key for key in fresh if key.predicate in unique])
    return found


def of_kind(going: Iterable[Logged], kind: str) -> list[int]:
    return [entry.number for entry in going if entry.header.kind == kind]


def slots_of_series(prefix: Prefix, going: Iterable[Logged]) -> set[SlotKey]:
    """The slots that have a cell of any series of which a snapshot goes."""
    series = {
        (entry.audience, entry.body.name)
        for entry in going
        if isinstance(entry.body, SourceBody) and entry.body.snapshot
    }
    versions = [n for home, name in series for n in versions_in(prefix.section(home), name)]
    return slots_by(prefix, "source", versions)


def linked_names(prefix: Prefix, judgement: JudgementBody) -> set[str]:
    """The keys of all the names that were ever linked to a judgement's two.

    There are none if those two never were to each other, for then it has changed no answer.
    """
    one, other = (name_key(it.name, prefix.version) for it in judgement.names())
    _, names = judgements_reaching(prefix, [one])
    return names if other in names else set()


def _with_aliases(prefix: Prefix, keys: set[SlotKey]) -> set[SlotKey]:
    """Add the slots of every name that was ever linked, for a past view may have joined them."""
    ever: dict[str, set[str]] = {}
    for name in judged_among(prefix, {key.subject_key for key in keys}):
        if name not in ever:
            _, linked = judgements_reaching(prefix, [name])
            ever |= dict.fromkeys(linked, linked)
    return keys | {SlotKey(it, predicate) for name, predicate in keys for it in ever.get(name, ())}


def was_ever_unique(prefix: Prefix, name: str) -> bool:
    logged = read_logged(prefix, [it.number for it in redefinitions(prefix, name)]).values()
    return any(isinstance(it.body, PredicateBody) and it.body.unique for it in logged)


def _sharing_values(prefix: Prefix, keys: Iterable[SlotKey]) -> set[SlotKey]:
    found: set[SlotKey] = set()
    for name, subjects in by_predicate(keys):
        values = {row[-1] for row in prefix.fetch_among(IN_SLOTS, subjects, predicate=name)}
        sharing = slots_by(prefix, "value_key", judgements_reaching(prefix, values)[1])
        found.update(key for key in sharing if key.predicate == name)
    return found


def redefined(prefix: Prefix, going: Iterable[Logged]) -> set[SlotKey]:
    """The slots that were ever read by a definition that goes, unless one just like it stays."""
    numbers = defaultdict(set)
    for entry in going:
        if isinstance(entry.body, PredicateBody):
            numbers[entry.body.name].add(entry.number)
    found: set[SlotKey] = set()
    for name, gone in numbers.items():
        before, after = redefinitions(prefix, name), redefinitions(prefix, name, gone)
        if before != after:
            found |= slots_by(prefix.at(_last_unlike(prefix, before, after)), "predicate", [name])
    return found


def _last_unlike(prefix: Prefix, one: list[Redefinition], other: list[Redefinition]) -> int:
    """The last position at which two histories of a predicate have different definitions."""
    end = prefix.position + 1
    for start in sorted({it.number for it in (*one, *other)}, reverse=True):
        first, second = ([it.variant for it in each if it.number <= start] for each in (one, other))
        if first[-1:] != second[-1:]:
            break
        end = start
    return end - 1
