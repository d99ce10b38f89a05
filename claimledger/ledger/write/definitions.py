"""Writing definitions: predicates, the rules that make claims, and the seal on an import."""

from collections.abc import Iterable, Iterator, Mapping

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.definitions import (
    ExtractorBody,
    PackBody,
    PredicateBody,
    SettingsBody,
)
from claimledger.ledger.tables.claims import claims_in_slots, slots_by
from claimledger.ledger.tables.definitions import in_force, logged_predicate
from claimledger.ledger.write.additions import BuiltIn
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate, redefined
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.values import can_be_read_as


def put_in_force(write: Appender, bodies: Iterable[ExtractorBody | PackBody]) -> None:
    """Log each extractor or rule pack that differs from the one in force under its name."""
    for body in bodies:
        logged = in_force(write.before.own, type(body), body.name)
        if logged is None or logged.body != body:
            write.append(body)


def imply(write: Appender, predicate: Predicate) -> None:
    """Log a rule pack's definition of a predicate, unless a caller has defined that predicate.

    Raises `InputError` if its value type clashes with the caller's definition, or with live claims
    that no rule made.
    """
    logged = in_force(write.before.own, PredicateBody, predicate.name)
    current = logged.body.predicate() if logged else Predicate(predicate.name)
    if logged and predicate.extracted_only and not current.extracted_only:
        return  # the name is the ledger's own, even if the pack that defined it has been dropped
    if logged and not logged.body.implied:
        if current.value_type not in (None, predicate.value_type or "entity"):
            raise InputError(
                f"this ledger defines {predicate.name} with values of type {current.value_type}; "
                "give the pack's predicate another name"
            )
    elif not logged or current != predicate:
        if predicate.value_type not in (None, current.value_type):
            _check_given_claims(write.before.writable, predicate)
        write.append(PredicateBody.of(predicate, implied=True))


def _check_given_claims(prefix: Prefix, predicate: Predicate) -> None:
    """Raise if a live claim that no rule made has another type than the predicate is to have.

    Reading again mends the type of an extracted claim, but not of one from a call or a table.
    """
    for claim in _of_other_types(prefix, predicate):
        if not claim.rule:
            raise InputError(
                f"claim {claim.id[:8]} gives {predicate.name} a value of type {claim.value.type}, "
                f"not {predicate.value_type}; retract it, or give the predicate another name"
            )


def define_predicate(
    write: Appender, name: str, changes: Mapping[str, object], built_in: BuiltIn
) -> Outcome:
    """Apply changes to a predicate's definition, and finish the write."""
    logged = logged_predicate(write.before.own, name)
    if logged and logged.extracted_only:  # the name becomes the caller's, as if it were new
        logged = None
    # Whoever defines a predicate without saying otherwise means it to have one value.
    current = logged or built_in(name) or Predicate(name, "one")
    defined = redefined(current, changes, write.zone)
    if defined.value_type not in (None, current.value_type):
        _check_types(write.before, defined)
    duplicate = logged is not None and defined == current
    if not duplicate:
        write.append(PredicateBody.of(defined))
    return Outcome(write.finish(), duplicate)


def _check_types(prefix: Prefix, predicate: Predicate) -> None:
    """Raise if a live claim has another type than the predicate is to have.

    A claim keeps its type, so the same value under a new one would never be compared with it. What
    the built-in rules extracted under a name that is not reserved never stands in the caller's way.
    """
    obstacles = (
        claim
        for claim in _of_other_types(prefix, predicate)
        if not is_unreserved_extraction(claim.rule)
    )
    if claim := next(obstacles, None):
        raise InputError(
            f"claim {claim.id[:8]} has a value of type {claim.value.type}; "
            f"retract such claims before making {predicate.name} {predicate.value_type}"
        )


def _of_other_types(prefix: Prefix, predicate: Predicate) -> Iterator[CitedClaim]:
    """The live claims under a predicate whose values are not of the type that it is to have."""
    subjects = {key.subject_key for key in slots_by(prefix, "predicate", [predicate.name])}
    for claim in claims_in_slots(prefix, predicate.name, subjects):
        if claim.retraction is None and not can_be_read_as(claim.value, predicate.value_type):
            yield claim


def seal(write: Appender, settings: SettingsBody) -> Outcome:
    """End a ledger's import, and finish the write."""
    if not settings.importing:
        raise InputError("this ledger was not created as importing; there is nothing to seal")
    duplicate = not write.is_importing
    if not duplicate:
        write.append(SettingsBody(settings.zone, importing=False))
    return Outcome(write.finish(), duplicate)
