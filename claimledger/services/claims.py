"""Claims, corrections, retractions and definitions made by a call."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import TypedDict

from claimledger.errors import InputError
from claimledger.extract import built_in_predicate
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import read_predicate, read_rules
from claimledger.ledger.tables.erasable import check_class
from claimledger.ledger.write import claims, corrections, definitions
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_text, shown
from claimledger.model.predicates import RULES, Predicate, check_predicate_name
from claimledger.model.time import TimeLike
from claimledger.model.values import ValueLike
from claimledger.results import Modality, Write
from claimledger.services.arguments import Name
from claimledger.services.retention import on_claims

# This many rows are read before the lock is taken, so that a generator of rows may use the ledger.
# The rest stream, to bound memory.
_ROWS_AHEAD = 10_000


class Correction(TypedDict, total=False):
    subject: Name
    predicate: str
    value: ValueLike
    valid_from: TimeLike | None
    valid_to: TimeLike | None
    seen_at: TimeLike | None
    negated: bool
    modality: Modality
    qualifiers: Mapping[str, str | None]


def claim(store: Store, row: Mapping[str, object], retention: object, recorded_at: object) -> Write:
    with store.write(recorded_at) as write:
        outcome = claims.add_claims(write, [row], built_in_predicate, retention=retention)
        return _reported(outcome, retention)


def claim_many(
    store: Store,
    rows: object,
    defaults: Mapping[str, object],
    retention: object,
    recorded_at: object,
) -> Write:
    if not isinstance(rows, Iterable) or isinstance(rows, str | Mapping):
        raise InputError(f"rows is {shown(rows)}; give a list of mappings, one for each claim")
    rest = iter(rows)
    ahead = list(islice(rest, _ROWS_AHEAD))
    with store.write(recorded_at) as write:
        outcome = claims.add_claims(
            write, chain(ahead, rest), built_in_predicate, defaults, retention
        )
        return _reported(outcome, retention)


def _reported(outcome: Outcome, retention: object) -> Write:
    if retention is not None:
        outcome = outcome._replace(notes=tuple(on_claims(outcome, check_class(retention))))
    return outcome.report()


def retract(
    store: Store,
    claim_id: object,
    source: object,
    rule: object,
    reason: object,
    recorded_at: object,
) -> Write:
    if rule is not None and source is None:
        raise InputError("a rule's claims are retracted in one source; give that source too")
    if (claim_id is None) == (source is None):
        raise InputError("give either a claim's id or a source to retract, and not both")
    why = check_text(reason, "the reason")
    with store.write(recorded_at) as write:
        if source is None:
            return claims.retract_claim(write, claim_id, why).report()
        if rule is not None:
            return claims.retract_rule(write, source, check_text(rule, "rule"), why).report()
        return claims.retract_source(write, source, why).report()


def correct(
    store: Store, claim: object, changes: Mapping[str, object], reason: object, recorded_at: object
) -> Write:
    why = check_text(reason, "the reason")
    with store.write(recorded_at) as write:
        return corrections.correct_claim(write, claim, changes, why, built_in_predicate)


def define(store: Store, name: object, changes: Mapping[str, object], recorded_at: object) -> Write:
    name = check_predicate_name(name)
    has_rule = any(changes.get(rule) for rule in RULES)

    def at_first(name: str) -> Predicate | None:
        """The starting definition of a new predicate, or None for the usual single-valued one.

        A built-in one comes first. Otherwise, one with an inference rule has many values, so that
        derived values do not conflict.
        """
        return built_in_predicate(name) or (Predicate(name) if has_rule else None)

    with store.write(recorded_at) as write:
        outcome = definitions.define_predicate(write, name, changes, at_first)
        defined = read_predicate(outcome.after, name)
        if defined.chain or defined.inverse or defined.symmetric:  # nothing else can close a circle
            read_rules(outcome.after).check()
        return outcome.report()
