"""Which of a timeline's claims are weighed against each other, and under which definition.

This decides stored bytes: change it only as `model.formats` says.

Nearly always they all are. But the rules and a caller may use one name for different things, and
then what the rules extract must neither end nor contest the caller's claims.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.values import Value, can_be_read_as


class Cohort(NamedTuple):
    """Claims that can end or contest each other, with the definition that says when they do."""

    predicate: Predicate
    claims: Sequence[CitedClaim]


def cohorts(claims: Sequence[CitedClaim], predicate: Predicate) -> list[Cohort]:
    """Part the live claims of one timeline. The first cohort is always under `predicate` itself.

    Under an `extracted_only` definition, the caller's claims are read as if there were none. Under
    a caller's type, extracted values of another type are compared only with each other.
    """
    if predicate.extracted_only:
        apart, definition = [c for c in claims if not _is_extracted(c)], Predicate(predicate.name)
    elif predicate.value_type:
        apart, definition = [c for c in claims if _is_mistyped(c, predicate)], predicate
    else:
        apart, definition = [], predicate
    entries = _of_other_values(apart, claims) if apart else None
    if not entries:
        return [Cohort(predicate, claims)]
    return [
        Cohort(predicate, [claim for claim in claims if claim.entry not in entries]),
        Cohort(definition, [claim for claim in claims if claim.entry in entries]),
    ]


def _is_extracted(claim: CitedClaim) -> bool:
    return claim.version > FIRST and is_unreserved_extraction(claim.predicate, claim.rule)


def _is_mistyped(claim: CitedClaim, predicate: Predicate) -> bool:
    return _is_extracted(claim) and not can_be_read_as(claim.value, predicate.value_type)


def _of_other_values(apart: Sequence[CitedClaim], claims: Sequence[CitedClaim]) -> set[int]:
    """The entries of those `apart` whose value no other stated claim has.

    One that confirms, ends or denies another claim's value has to be weighed with that claim.
    """
    entries = {claim.entry for claim in apart}
    stated: dict[object, dict[object, Value]] = defaultdict(dict)
    for claim in claims:
        if claim.entry not in entries and claim.modality == "stated":
            stated[claim.value.family][claim.value.key] = claim.value
    return {
        claim.entry
        for claim in apart
        if not any(map(claim.value.is_compatible, stated[claim.value.family].values()))
    }
