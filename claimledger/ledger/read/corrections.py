"""Pairs a corrected claim with its replacement, which may have another subject or predicate."""

from collections.abc import Iterable

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.slots import read_slot
from claimledger.model.claims import CitedClaim
from claimledger.model.time import format_instant
from claimledger.results import ViewedClaim


def correction_of(prefix: Prefix, old: CitedClaim, new: Iterable[CitedClaim]) -> CitedClaim | None:
    """The replacement of a retracted claim or, failing that, one of `new` that looks like it."""
    return replacement_of(prefix, old) or next((it for it in new if _corrects(it, old)), None)


def replacement_of(prefix: Prefix, old: CitedClaim) -> CitedClaim | None:
    """The claim that `correct` logged in this one's place, just before it retracted this one."""
    found = claims_numbered(prefix, [old.retraction.entry - 1]) if old.retraction else []
    return next((claim for claim in found if claim.corrects == old.entry), None)


def replaced_by(prefix: Prefix, new: CitedClaim) -> CitedClaim | None:
    """The claim that this one corrects, unless it corrects none or that has been erased."""
    return next(iter(claims_numbered(prefix, [new.corrects] if new.corrects else [])), None)


def viewed_in_its_slot(reader: Reader, claim: CitedClaim) -> ViewedClaim:
    """The claim with its state among those of its own subject and predicate."""
    [timeline] = (
        line
        for line in read_slot(reader.prefix, SlotKey.of(claim)).timelines
        if any(each.entry == claim.entry for each in line.claims)
    )
    return reader.reading(timeline).viewed(claim)


def _corrects(new: CitedClaim, old: CitedClaim) -> bool:
    """Whether `new` is a correction of the retracted claim `old`.

    It is if it came with that retraction, or later than that claim and from its source.
    """
    if new.corrects:  # it says which claim it replaces
        return False
    if new.retraction or new.entry < old.entry or old.retraction is None or new.id == old.id:
        return False
    is_with_it = (
        new.write < old.retraction.entry
        and format_instant(new.recorded_at) == old.retraction.recorded_at
    )
    return is_with_it or new.source_key == old.source_key
