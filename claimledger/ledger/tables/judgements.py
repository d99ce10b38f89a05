"""The index of identity judgements, and the identities that they and the claims give.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections.abc import Callable, Collection, Iterable, Sequence

from sqlalchemy import select, text

from claimledger.algebra.identity import Identities
from claimledger.ledger.db.kept import kept
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import MARKED, claims, entries, judgements
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import JudgementBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.former_names import REASON, first_uses, former_names
from claimledger.model.formats import FIRST
from claimledger.model.names import Mark, name_key
from claimledger.results import Judgement

_NUMBERS = select(judgements.c.number).where(ours(judgements), written(judgements))
_NAMING = Prepared(
    _NUMBERS.add_columns(judgements.c.name_key).where(judgements.c.name_key.in_(AMONG))
)
_HEADERS = Prepared(
    select(*entries.c["number", "kind", "version"]).where(
        ours(entries), entries.c.number.in_(AMONG)
    )
)
_ANY = Prepared(select(judgements.c.number).where(ours(judgements)).limit(1))
_MARKS = Prepared(
    select(*claims.c["subject_key", "subject_id", "subject_sex"])
    .where(indexed(claims), live(claims), text(MARKED), claims.c.subject_key.in_(AMONG))
    .distinct()
)


def index_judgement(prefix: Prefix, number: int, body: JudgementBody) -> set[str]:
    """File a judgement under each of its names, and return their keys."""
    keys = {name_key(entity.name, prefix.version) for entity in body.names()}
    prefix.insert(judgements, [{"name_key": key, "number": number} for key in sorted(keys)])
    return keys


def index_former_names(before: Prefix, after: Prefix) -> set[str]:
    """File the links that `former_names` describes, and return the keys of their names.

    It is for the write that takes a ledger out of the first format.
    """
    links = [it for it in _read(after, sorted(first_uses(before))) if it.reason == REASON]
    rows = {(name_key(name.name, after.version), it.entry) for it in links for name in it.names}
    keys = {key for key, _ in rows}
    # A judgement is filed already under the old keys of its own names.
    rows -= {
        (name_key(name.name, FIRST), it.entry)
        for it in _read(before, [number for _, number in rows])
        for name in it.names
    }
    after.insert(judgements, [{"name_key": key, "number": number} for key, number in sorted(rows)])
    return keys


def all_judgements(prefix: Prefix) -> list[Judgement]:
    return _read(prefix, prefix.run(_NUMBERS).scalars().all())


def judgements_reaching(prefix: Prefix, keys: Iterable[str]) -> tuple[list[Judgement], set[str]]:
    """Follow "same" judgements outwards from these name keys, even those that were later undone.

    Returns every judgement on the names reached, and the keys of those names, including `keys`.
    """
    found: list[Judgement] = []
    seen: set[int] = set()
    reached: set[str] = set()
    fresh = set(keys)
    if not _may_have_any(prefix):
        return found, fresh
    while fresh:
        reached |= fresh
        numbers = [n for n, _ in prefix.fetch_among(_NAMING, fresh) if n not in seen]
        seen.update(numbers)
        new = _read(prefix, numbers)
        found += new
        linked = (name for each in new if each.verdict == "same" for name in each.names)
        fresh = {name_key(each.name, prefix.version) for each in linked} - reached
    return found, reached


def judged_among(prefix: Prefix, keys: Collection[str]) -> set[str]:
    """Those of these name keys that appear in any identity judgement."""
    return {key for _, key in prefix.fetch_among(_NAMING, keys if _may_have_any(prefix) else ())}


def _may_have_any(prefix: Prefix) -> bool:
    """False only if no name is in any judgement, which seldom takes a query to tell."""
    return prefix.may_have("judgement") or _has_former_names(prefix)


@kept("judgement")
def _has_former_names(prefix: Prefix) -> bool:
    """Whether a ledger with no judgement has rows all the same: see `index_former_names`."""
    return bool(prefix.fetch(_ANY))


def read_marks(prefix: Prefix, keys: Iterable[str]) -> dict[str, set[Mark]]:
    """The identifiers and sexes with which each of these names is a live claim's subject."""
    return ask_marks(prefix, keys)()


def ask_marks(prefix: Prefix, keys: Iterable[str]) -> Callable[[], dict[str, set[Mark]]]:
    """As `read_marks`, in the way of `Prefix.ask`."""
    rows = prefix.ask_among(_MARKS, set(keys))

    def marks() -> dict[str, set[Mark]]:
        found: dict[str, set[Mark]] = {}
        for subject_key, *mark in rows():
            found.setdefault(subject_key, set()).add(Mark(*mark))
        return found

    return marks


def read_identities(prefix: Prefix, keys: Collection[str]) -> Identities:
    """The identities of these names, and of all that were ever linked to them."""
    found, reached = judgements_reaching(prefix, keys)
    return Identities(read_marks(prefix, reached), found, prefix.version)


def names_of(prefix: Prefix, name: str) -> list[str]:
    """The keys of a name and of all that are linked to it."""
    key = name_key(name, prefix.version)
    return read_identities(prefix, [key]).keys_with(key)


def _read(prefix: Prefix, numbers: Sequence[int]) -> list[Judgement]:
    """The judgements at these entries, with the links that first-format ones now stand for."""
    headers = {number: rest for number, *rest in prefix.fetch_among(_HEADERS, set(numbers))}
    found = []
    for stamp, encoded in stamped(prefix, numbers):
        number = stamp["entry"]
        kind, version = headers[number]
        if version == FIRST < prefix.version:
            found += [
                Judgement(**stamp | {"reason": REASON}, verdict="same", names=names)
                for names in former_names(number, kind, encoded)
            ]
        if kind == "judgement":
            body = decode_body(encoded, JudgementBody, number)
            found.append(Judgement(**stamp, verdict=body.verdict, names=body.names()))
    return found
