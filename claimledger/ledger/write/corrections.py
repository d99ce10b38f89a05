"""Correcting a claim: one write that retracts it, and logs another on the same words."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import tzinfo
from typing import Any

from msgspec.structs import replace

from claimledger.algebra.updates import ENDS
from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import RetractionBody
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.claims import claim_identified, claims_identified, claims_of
from claimledger.ledger.tables.sources import read_source
from claimledger.ledger.write.additions import Additions, BuiltIn, CitedSource
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_choice, check_fields, check_flag, shown
from claimledger.model.claim_input import mentions, read_qualifiers
from claimledger.model.claims import MODALITIES, CitedClaim, Draft
from claimledger.model.names import check_entity
from claimledger.model.predicates import Predicate, check_predicate_name
from claimledger.model.reserved import BUILT_IN
from claimledger.model.time import parse_moment, parse_time
from claimledger.model.values import Value, can_be_read_as, read_value
from claimledger.results import Entity, FrozenMap, Write
from claimledger.results.writes import Note

_DATES = {"valid_from": parse_time, "valid_to": parse_time, "seen_at": parse_moment}
_FIELDS = ("subject", "predicate", "value", *_DATES, "negated", "modality", "qualifiers")


def correct_claim(
    write: Appender, claim_id: object, changes: Mapping[str, object], reason: str, built_in: BuiltIn
) -> Write:
    """Replace a claim with one that has these changes, and finish the write."""
    check_fields(changes, _FIELDS)
    old = claim_identified(write.before, claim_id)
    [(_, encoded)] = stamped(write.before, [old.entry])
    additions = Additions(write, built_in, decode_body(encoded, ClaimBody, old.entry).retention)
    name = check_predicate_name(changes.get("predicate", old.predicate))
    draft = _corrected(old, changes, additions.predicate(name), write.zone)
    source_id = old.citation.source_id
    if old.retraction:
        done = _earlier_correction(write.before, old, draft.id_in(source_id))
        return Outcome(write.before, True, [done.entry]).report()
    if draft.id_in(source_id) == old.id:
        raise InputError(
            f"that leaves claim {old.id[:8]} as it is; change one of: {', '.join(_FIELDS)}"
        )
    source = read_source(write.before, old.source_entry).source
    numbers = additions.add([(draft, CitedSource(old.source_entry, source_id, source))])
    # Two versions that differed only in passages since erased have claims with one id.
    alike = [it.entry for it in claims_identified(write.before, old.id) if not it.retraction]
    write.append(RetractionBody(tuple(sorted(alike))), reason)
    report = Outcome(write.finish(), False, numbers, additions.added).report()
    quote = old.citation.quote
    if quote and draft.value != old.value and not mentions(quote, draft.value, write.zone):
        said = f"its quote does not contain {shown(draft.value.text)}, which rests on your word"
        return replace(report, notes=(Note(f"claim {report.claims[0].id[:8]}", said),))
    return report


def _earlier_correction(prefix: Prefix, old: CitedClaim, new_id: str) -> CitedClaim:
    """The live claim by which a retracted one was already corrected in just this way."""
    assert old.retraction
    live = [claim for claim in claims_of(prefix, [old.source_entry]) if not claim.retraction]
    if new_id != old.id and (done := next((it for it in live if it.id == new_id), None)):
        return done
    later = next((claim for claim in live if claim.corrects == old.entry), None)
    remedy = (
        f"correct {later.id[:8]}, which replaced it" if later else "make a new one with `claim`"
    )
    raise InputError(f"claim {old.id[:8]} was retracted by {old.retraction.actor}; {remedy}")


def _corrected(
    old: CitedClaim, changes: Mapping[str, object], predicate: Predicate, zone: tzinfo
) -> Draft:
    fields: dict[str, Any] = {name: getattr(old, name) for name in Draft.__struct_fields__}
    if predicate.name != old.predicate:
        # The rule is kept only so that the claim is weighed as the one that it replaces was.
        rule = BUILT_IN + predicate.name if old.rule and predicate.extracted_only else None
        kept = (it for it in old.qualifiers.items() if not (old.rule and it[0] == ENDS))
        fields |= {"predicate": predicate.name, "rule": rule, "qualifiers": FrozenMap(kept)}
    for name, given in changes.items():
        if name in _DATES:
            fields[name] = None if given is None else _DATES[name](given, zone, name)
        elif name == "subject":
            fields[name] = check_entity(given, name)
        elif name == "negated":
            fields[name] = check_flag(given, name)
        elif name == "modality":
            fields[name] = check_choice(given, name, MODALITIES)
        elif name == "qualifiers":
            fields[name] = _qualifiers(fields[name], given)
    if "value" in changes:
        fields["value"] = _value(changes["value"], old, predicate, zone)
    elif predicate.value_type and not can_be_read_as(old.value, predicate.value_type):
        spelt = Entity(old.value.text, old.value.id) if old.value.id else old.value.text
        fields["value"] = read_value(spelt, zone, predicate.value_type)
    fields.update(confidence=100, corrects=old.entry)
    return Draft(**fields)


def _qualifiers(old: Mapping[str, str], changes: object) -> Mapping[str, str]:
    """The old qualifiers with these changed, or removed where the change is None."""
    if not isinstance(changes, Mapping):
        raise InputError(f"qualifiers is {shown(changes)}; give a mapping of text to text or None")
    return read_qualifiers({name: it for name, it in {**old, **changes}.items() if it is not None})


def _value(given: object, old: CitedClaim, predicate: Predicate, zone: tzinfo) -> Value:
    """The new value, typed by the predicate, or else as the old one was, or else by its form."""
    if not predicate.value_type and predicate.name == old.predicate:
        # A rule may know that "0042" is a text, or "30 days" a duration, which its form cannot say.
        with suppress(InputError):
            if read_value(old.value.text, zone).type != old.value.type:
                return read_value(given, zone, old.value.type)
    return read_value(given, zone, predicate.value_type)
