"""Builds the `Account` that explains an answer or a claim: its quotes, rulings and judgements."""

from functools import cache

import msgspec

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.slots import Slot
from claimledger.ledger.read.corrections import replaced_by, replacement_of, viewed_in_its_slot
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import claim_identified
from claimledger.ledger.tables.sources import read_source
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source
from claimledger.results import Account, Entity, FrozenMap, Judgement, Testimony, ViewedClaim

_CONTEXT = 160


def why(reader: Reader, subject: object, predicate: object) -> Account:
    """The account of an answer, or of one claim. With no predicate, `subject` is a claim's id."""
    asked = claim_identified(reader.prefix, subject) if predicate is None else None
    if asked:
        subject, predicate = asked.subject, asked.predicate
    answer, readings, slot = reader.get(subject, predicate)
    source = cache(lambda number: read_source(reader.prefix, number).source)
    told = [pair for each in readings for pair in reader.cited(each, _bearing(each, asked))]
    told += _corrections(reader, [claim for claim, _ in told])
    rulings = [
        ruling_of(reading.timeline, ruling)
        for reading in readings
        for ruling in reading.timeline.rulings
        if asked is None or asked.id in ruling.record.claims
    ]
    return Account(
        claim=asked.id if asked else None,
        answer=answer,
        definition=_definition(slot.predicate),
        testimony=tuple(
            _testimony(claim, seen, source(claim.source_entry)) for claim, seen in told
        ),
        rulings=tuple(rulings),
        judgements=_judgements(slot, [claim for claim, _ in told]),
    )


def _bearing(reading: Reading, asked: CitedClaim | None) -> list[CitedClaim]:
    """The claims that an account shows: all of the timeline's, unless one was `asked` about.

    Then they are that one, what it succeeded or was ended by, and those it is in conflict with.
    """
    timeline = reading.timeline
    own = [c for c in timeline.claims if asked is None or c.id == asked.id]
    entries = {claim.entry for claim in own}
    successions = [
        (holding.claim, holding.succession.cause)
        for holding in timeline.holdings
        if holding.succession and holding.succession.cause
    ]
    together = [*successions, *(timed.conflict.claims for timed in timeline.conflicts)]
    related = [c for group in together if any(c.entry in entries for c in group) for c in group]
    return list({claim.entry: claim for claim in (*own, *related)}.values())


def _corrections(reader: Reader, told: list[CitedClaim]) -> list[tuple[CitedClaim, ViewedClaim]]:
    """The other claims that these corrected or were corrected by, whatever slot they are in."""
    prefix, entries = reader.prefix, {claim.entry for claim in told}
    found = (find(prefix, claim) for claim in told for find in (replaced_by, replacement_of))
    others = {claim.entry: claim for claim in found if claim and claim.entry not in entries}
    return [(claim, viewed_in_its_slot(reader, claim)) for claim in others.values()]


def _testimony(claim: CitedClaim, viewed: ViewedClaim, source: Source) -> Testimony:
    text, (start, end) = (source.text or "", claim.span) if claim.span else ("", (0, 0))
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if claim.cell and not claim.rule:  # its context is its row
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    time = source.time.text if source.time else None
    return Testimony(viewed, before, after, time, source.speaker)


def _judgements(slot: Slot, claims: list[CitedClaim]) -> tuple[Judgement, ...]:
    names = {claim.subject for claim in claims}
    names |= {Entity(c.value.text, c.value.id) for c in claims if c.value.type == "entity"}
    found = {j.entry: j for name in names for j in slot.identities.judgements_on(name)}
    return tuple(found[entry] for entry in sorted(found))


def _definition(predicate: Predicate) -> FrozenMap:
    settings = msgspec.structs.asdict(predicate)
    for later in ("extracted_only", "with_extracted", "sampled", "four_eyes"):
        if not settings[later]:  # receipts from before the setting must still replay
            del settings[later]
    return FrozenMap(settings.items())
