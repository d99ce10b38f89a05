"""Tells, with no slot loaded, the slots in which giving a predicate one value would change nothing.

Such a calm slot has only stated assertions about one subject. They all give one value, or else each
starts after the last.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, literal_column, select

from claimledger.ledger.db.prefix import Prefix, live, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import MARKED, claims, entries, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.read.graph.index import judged_keys
from claimledger.ledger.tables.definitions import SOURCE_TRUST
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS
from claimledger.results import ValueType

# A value's type, text and identifier.
Spelling = tuple[ValueType, str, str | None]

_BY_SLOT = (
    select(*claims.c["subject_key", "predicate", "number", "starts", "settles", "source"])
    .add_columns(literal_column(MARKED), lookup(entries.c.body, entries, claims.c.number))
    .where(ours(claims), live(claims))
    .order_by(claims.c.subject_key, claims.c.predicate)
)
_TRUST = Prepared(select(SOURCE_TRUST).where(ours(sources), sources.c.number == bindparam("entry")))


class _Said(msgspec.Struct, gc=False):
    """The fields of a claim's body that say what it asserts."""

    value: str
    value_type: ValueType = "entity"
    value_id: str | None = None
    negated: bool = False
    modality: str = "stated"


class Subjects(NamedTuple):
    """The subjects with live claims under a predicate. `values` counts those of the `calm` ones."""

    calm: set[str]
    values: Counter[Spelling]
    others: set[str]


def subjects_under(prefix: Prefix, predicates: Mapping[str, Predicate]) -> dict[str, Subjects]:
    """The subjects of each of these predicates, found in one pass over the claims."""
    found = {name: Subjects(set(), Counter(), set()) for name in predicates}
    judged = judged_keys(prefix)
    linked = cache(lambda subject: judgements_reaching(prefix, [subject])[1])
    trust = cache(lambda source: prefix.fetch(_TRUST, entry=source)[0][0])
    rows = prefix.stream(_BY_SLOT.where(claims.c.predicate.in_(list(found)))) if found else ()
    for (subject, name), group in groupby(rows, itemgetter(0, 1)):
        is_calm, values, terms = subject not in judged, [], []
        for _, _, number, starts, settles, source, is_marked, encoded in group:
            said = decode_body(encoded, _Said, number)
            is_calm &= said.modality == "stated" and not (said.negated or is_marked)
            values.append((said.value_type, said.value, said.value_id))
            terms.append((starts, settles, source))
        if is_calm and len(set(values)) > 1:
            is_calm = not predicates[name].timeless and _are_successive(terms, trust)
        if is_calm:
            found[name].calm.add(subject)
            for value in values:
                found[name].values[value] += 1
        else:
            found[name].others.update(linked(subject) if subject in judged else [subject])
    return found


def _are_successive(terms: list[tuple[Any, Any, int]], trust: Callable[[int], int]) -> bool:
    """Whether claims with these `starts`, `settles` and sources can each end all those before."""
    if any(starts in (None, ALWAYS) or settles is None for starts, settles, _ in terms):
        return False
    return all(
        starts < later >= settles and trust(source) <= trust(other)
        for (starts, settles, source), (later, _, other) in pairwise(sorted(terms))
    )
