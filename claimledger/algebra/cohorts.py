"""Which of a timeline's claims are weighed against each other, and under which definition.

This decides stored bytes: change it only as `model.formats` says.

Nearly always they all are. But the built-in rules and a caller may use one name for different
things, and then what the rules extract must neither end nor contest the caller's claims.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import is_attribute, is_unreserved_extraction
from claimledger.model.values import Value, can_be_read_as


class Cohort(NamedTuple):
    """Claims that can end or contest each other, with the definition that says when they do."""

    predicate: Predicate
    claims: Sequence[CitedClaim]


def cohort(claims: Sequence[CitedClaim], predicate: Predicate) -> Cohort:
    """Those of one timeline's live claims that may hold. The rest are set aside.

    A built-in rule's claim under a name that is not reserved is set aside if it has another type
    than the caller defined, or if it would vie with a value that the caller gave. But a claim in
    one scope sets nothing aside in another, or one customer could hide a rival from the auditor.
    """
    if not any(map(_is_extracted, claims)):
        return Cohort(_for_callers(predicate), claims)
    typed = [claim for claim in claims if not _is_mistyped(claim, predicate)]
    own = [claim for claim in typed if not _is_extracted(claim) and claim.modality == "stated"]
    givers = {claim.citation.scope for claim in own}

    def is_apart(claim: CitedClaim) -> bool:
        return bool(claim.citation.scope) and givers.isdisjoint((None, claim.citation.scope))

    if any(givers) and all(map(is_apart, filter(_is_extracted, claims))):
        return Cohort(predicate, typed)
    is_read = _among(claim.value for claim in typed if _is_extracted(claim))
    if predicate.with_extracted or all(_only_ends(c) and is_read(c.value) for c in own):
        return Cohort(predicate, typed)
    is_given = _among(claim.value for claim in own)
    has_record = any(claim.rule is None for claim in own)
    kept = [
        claim
        for claim in typed
        if not _gives_way(claim, predicate, has_record) or is_given(claim.value) or is_apart(claim)
    ]
    return Cohort(_for_callers(predicate), kept)


def _is_extracted(claim: CitedClaim) -> bool:
    return is_unreserved_extraction(claim.rule) and claim.version > FIRST


def _is_mistyped(claim: CitedClaim, predicate: Predicate) -> bool:
    wanted = predicate.value_type
    return bool(wanted) and _is_extracted(claim) and not can_be_read_as(claim.value, wanted)


def _for_callers(predicate: Predicate) -> Predicate:
    if predicate.extracted_only:
        return Predicate(predicate.name, keywords=predicate.keywords)
    return predicate


def _only_ends(claim: CitedClaim) -> bool:
    return claim.negated or bool(claim.valid_to and not (claim.valid_from or claim.seen_at))


def _gives_way(claim: CitedClaim, predicate: Predicate, has_record: bool) -> bool:
    """Whether the claim is an extracted one that cannot stand beside another value of a caller's.

    An attribute has its name from the text, so a caller's definition of that name does bind it.
    Of many values, what a caller's model reads in a text is only some, but a call or a table (if
    it `has_record`) may have given them all.
    """
    if not _is_extracted(claim):
        return False
    if is_attribute(claim.rule) and not predicate.extracted_only:
        return not predicate.excludes
    return predicate.excludes or has_record


def _among(values: Iterable[Value]) -> Callable[[Value], bool]:
    """A test of whether a value is compatible with one of these."""
    families: dict[object, dict[object, Value]] = defaultdict(dict)
    for value in values:
        families[value.family][value.key] = value
    return lambda value: any(map(value.is_compatible, families[value.family].values()))
