"""What people had corrected or retracted in a source, and a new version of it undoes.

A correction cites one version, and goes with it. The write that does this has to say so.
"""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import REPLACED_BY, RetractionBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.claims import claims_of
from claimledger.model.claims import CitedClaim, Draft
from claimledger.results import Note
from claimledger.results.wording import count, statement

_NAMED = 5
_COPIES = Prepared(
    select(sources.c.number, sources.c.retracted).where(
        indexed(sources), written(sources), sources.c.id.in_(AMONG)
    )
)


def last_copy(prefix: Prefix, source_id: str) -> list[CitedClaim]:
    """The claims of a source that is not live, as they were just before it was last withdrawn."""
    if not prefix.may_have("retraction"):
        return []
    if not (copies := prefix.fetch_among(_COPIES, [bytes.fromhex(source_id)])):
        return []
    number, withdrawn = max(copies)
    return claims_of(prefix.at(withdrawn - 1), [number])


def undone(
    prefix: Prefix, name: str, earlier: Sequence[CitedClaim], new: Iterable[Draft]
) -> Iterator[Note]:
    """Notes on what is lost when the `new` claims of a source take the place of the `earlier`."""
    corrections = [claim for claim in earlier if claim.corrects and not claim.retraction]
    rejected = _rejected(prefix, earlier)
    if not (corrections or rejected):
        return
    said = set(map(_gist, new))
    if dropped := [claim for claim in corrections if _gist(claim) not in said]:
        what = count(len(dropped), "correction was", "corrections were")
        remedy = "`correct` the new claims if they are wrong too"
        yield Note(name, f"{what} dropped with the earlier version ({_listed(dropped)}); {remedy}")
    said -= {_gist(claim) for claim in earlier if not claim.retraction}
    if back := [claim for claim in rejected if _gist(claim) in said]:
        what = count(len(back), "retracted claim is", "retracted claims are")
        remedy = "`retract` any that is still wrong"
        yield Note(name, f"{what} made again by this version ({_listed(back)}); {remedy}")


def _rejected(prefix: Prefix, claims: Sequence[CitedClaim]) -> list[CitedClaim]:
    """Those that a person retracted, without correcting them."""
    corrected = {claim.corrects for claim in claims}
    gone = [(it, it.retraction.entry) for it in claims if it.retraction]
    by_hand = {
        stamp["entry"]
        for stamp, encoded in stamped(prefix, {number for _, number in gone})
        if not stamp["reason"].startswith(REPLACED_BY)
        and not decode_body(encoded, RetractionBody, stamp["entry"]).reextracted
    }
    return [claim for claim, number in gone if number in by_hand and claim.entry not in corrected]


def _gist(claim: Draft) -> object:
    """What a claim says, wherever in its source it does."""
    times = claim.valid_from, claim.valid_to, claim.seen_at
    how = claim.negated, claim.modality, tuple(sorted(claim.qualifiers.items()))
    return claim.subject, claim.predicate, claim.value.key, how, times


def _listed(claims: Sequence[CitedClaim]) -> str:
    rest = [f"and {len(claims) - _NAMED:,} more"] * (len(claims) > _NAMED)
    return "; ".join([statement(claim.public()) for claim in claims[:_NAMED]] + rest)
