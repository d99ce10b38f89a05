"""Bringing the claims of a source into line with what is extracted from it now."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.judgements import RetractionBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.claims import claims_of
from claimledger.ledger.write.additions import Additions, Cited
from claimledger.model.claims import CitedClaim, Draft

_REASON = "the rules in force no longer make this claim"


class Revision(NamedTuple):
    """The claims that a source gains, those that it loses, and how many it is denied."""

    cited: Cited
    new: list[Draft]
    stale: list[int]
    withheld: int


def revise(
    prefix: Prefix, cited: Cited, drafts: Sequence[Draft], has_run: Callable[[str], bool]
) -> Revision:
    """`has_run` says of a rule whether its extractor had a part in the `drafts`."""
    logged = claims_of(prefix, [cited.number])
    live = {claim.id: claim for claim in logged if claim.retraction is None}
    wanted: dict[str, Draft] = {}
    for draft in drafts:
        wanted.setdefault(draft.id_in(cited.id), draft)
    rejected = _Rejected(prefix, logged)
    absent = [draft for claim_id, draft in wanted.items() if claim_id not in live]
    new = [draft for draft in absent if not rejected.covers(draft)]
    stale = [
        claim.entry
        for claim in live.values()
        if claim.rule and has_run(claim.rule) and claim.id not in wanted
    ]
    return Revision(cited, new, stale, len(absent) - len(new))


def apply(additions: Additions, revisions: Sequence[Revision]) -> None:
    additions.add([(draft, each.cited) for each in revisions for draft in each.new])
    if stale := sorted(number for each in revisions for number in each.stale):
        additions.write.append(RetractionBody(tuple(stale), reextracted=True), _REASON)


class _Rejected:
    """What someone has retracted. New rules may date it or quote it otherwise, but it stays out."""

    def __init__(self, prefix: Prefix, logged: Sequence[CitedClaim]) -> None:
        retractions = (claim.retraction.entry for claim in logged if claim.retraction)
        by_rules = {
            stamp["entry"]
            for stamp, body in stamped(prefix, retractions)
            if decode_body(body, RetractionBody, stamp["entry"]).reextracted
        }
        self._claims: dict[SlotKey, list[CitedClaim]] = defaultdict(list)
        for claim in logged:
            if claim.retraction and claim.retraction.entry not in by_rules:
                self._claims[SlotKey.of(claim)].append(claim)

    def covers(self, draft: Draft) -> bool:
        return any(_is_same_reading(draft, it) for it in self._claims.get(SlotKey.of(draft), ()))


def _is_same_reading(one: Draft, other: Draft) -> bool:
    (start, end), (other_start, other_end) = one.span or (0, 0), other.span or (0, 0)
    overlap = start < other_end and other_start < end
    return overlap and one.negated == other.negated and one.value.is_compatible(other.value)
