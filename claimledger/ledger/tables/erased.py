"""The index of what has been erased, and of the surviving claims that this may have affected.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import BigInteger, bindparam, or_, select, text

from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, in_ledger, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, erased, touched
from claimledger.ledger.log.bodies.records import ErasureBody
from claimledger.model.time import ALWAYS, FOREVER

# The kind of a row whose `number` is that of an erasure which took text. No entry has this kind.
OF_TEXTS = "texts"

_KINDS = select(*entries.c["number", "kind", "scope"]).where(
    ours(entries), entries.c.number.in_(AMONG)
)
_ANY = Prepared(
    select(erased.c.number)
    .where(ours(erased), erased.c.number <= POSITION)
    .where(text("kind IN ('source', 'passage', 'claim', 'ruling', 'judgement', 'definition')"))
    .limit(1)
)
_PASSAGES = Prepared(
    select(erased.c.number, erased.c.ordinal).where(
        ours(erased), text("kind = 'passage'"), erased.c.number.in_(AMONG)
    )
)
_TOUCHED = select(touched.c.claim).where(
    ours(touched),
    touched.c.claim.in_(AMONG),
    touched.c.since <= POSITION,
    or_(
        touched.c.until.is_(None),
        touched.c.erasure > POSITION,
        touched.c.until > bindparam("valid_at", type_=BigInteger),
    ),
)
_FOR_GOOD = Prepared(
    select(touched.c.claim, touched.c.since).where(
        ours(touched), touched.c.claim.in_(AMONG), touched.c.until.is_(None)
    )
)
# What a view could not see must leave no mark in it by going.
_SEEN_TOUCHED = _TOUCHED.where(lookup(entries.c.number, entries, touched.c.since).is_not(None))


def index_erasure(prefix: Prefix, number: int, body: ErasureBody) -> None:
    """Record what an erasure took, and which claims it touched.

    These rows reach back: they are read at every position, earlier ones too.
    """
    pieces = [*((entry, 0) for entry in body.entries), *body.parts]
    headers = {entry: rest for entry, *rest in prefix.among(_KINDS, {it for it, _ in pieces})}
    rows, whole = defaultdict(list), set(body.entries)
    for entry, ordinal in pieces:
        kind, scope = headers.get(entry, (None, None))
        if kind or ordinal:
            row = {"kind": "part" if ordinal else kind, "number": entry, "ordinal": ordinal}
            rows[scope].append(row | {"erasure": number})
            if kind == "source" and entry not in whole:
                rows[scope].append(row | {"erasure": number, "kind": "passage"})
    for scope, found in rows.items():
        prefix.filing_for(scope).insert(erased, found)
    if body.passages:
        row = {"kind": OF_TEXTS, "number": number, "ordinal": 0, "erasure": number}
        prefix.insert(erased, [row])
    for since, until, claims in (
        (min(body.entries, default=number), None, body.touched),
        *((since, None, claims) for since, claims in body.touched_since),
        *(
            (since, FOREVER if it is None else it, claims)
            for since, it, claims in body.touched_until
        ),
        *((since, ALWAYS, claims) for since, claims in body.touched_past),
    ):
        mark = {"erasure": number, "since": since, "until": until}
        prefix.insert(touched, [{"claim": claim, **mark} for claim in claims])


def has_erasures(prefix: Prefix) -> bool:
    """Whether any source, passage, claim, ruling, judgement or definition up to here is erased."""
    return prefix.may_have("erasure") and bool(prefix.fetch(_ANY))


def erased_passages(prefix: Prefix, sources: Collection[int]) -> dict[int, set[int]]:
    """For each of these sources that has been redacted, the ordinals of the parts that it lost."""
    if not prefix.may_have("erasure"):
        return {}
    found = defaultdict(set)
    for number, ordinal in prefix.fetch_among(_PASSAGES, sources):
        found[number].add(ordinal)
    return dict(sorted(found.items()))


def any_touched(prefix: Prefix, claim_numbers: Iterable[int], valid_at: int) -> bool:
    """Whether an erasure may have affected the status of any of these claims at a valid time."""
    query = _SEEN_TOUCHED if prefix.is_restricted else _TOUCHED
    return bool(prefix.among(query, claim_numbers, valid_at=valid_at))


def touched_for_good(prefix: Prefix, claim_numbers: Collection[int]) -> dict[int, set[int]]:
    """For each of these claims that has a mark with no `until`, the `since` of each such mark."""
    found = defaultdict(set)
    for claim, since in prefix.fetch_among(_FOR_GOOD, claim_numbers):
        found[claim].add(since)
    return dict(found)


def erased_since(prefix: Prefix, position: int) -> bool:
    """Whether an erasure was logged after `position`, within the prefix."""
    if prefix.head and (last := prefix.head.last["erasure"][0]) <= max(position, prefix.position):
        return last > position
    return "erasure" in kinds_since(prefix, position)


def kinds_since(prefix: Prefix, position: int) -> set[str]:
    """The kinds of the entries after `position`, whoever may see them."""
    later = (entries.c.number > position, entries.c.number <= POSITION)
    return set(
        prefix.run(select(entries.c.kind).where(in_ledger(entries), *later).distinct()).scalars()
    )
