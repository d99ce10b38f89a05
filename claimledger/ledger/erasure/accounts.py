"""An erasure as a caller is given it: what goes, and what is kept and why."""

from collections.abc import Iterator

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.pieces import read_logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.protection import Bars, Block
from claimledger.ledger.erasure.redaction import cite_passages
from claimledger.ledger.log.bodies.definitions import PackBody, PredicateBody, ScopeBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.results import Erasure, Kept


def describe(prefix: Prefix, plan: Plan, bars: Bars) -> Erasure:
    kinds = [(number, plan.logged[number].header.kind) for number, _ in plan.parts]
    return Erasure(
        sources=tuple(body.name for body in plan.sources.values()),
        claims=tuple(claim.public() for claim in claims_numbered(prefix, plan.claims)),
        receipts=sum(kind == "receipt" for _, kind in set(kinds)),
        entries=tuple(plan.entries),
        parts=sum(kind != "source" for _, kind in kinds),
        blocked_by=tuple(block.reason for block in blocks_in(bars)),
        position=prefix.position,
        definitions=tuple(sorted(set(_definitions(plan)))),
        passages=tuple(cite_passages(plan.redacted, plan.seeds.passages)),
        notes=(*plan.seeds.notes, *_scopes_taken_along(plan)),
        kept=tuple(_kept(prefix, bars)),
        matched=bool(plan.pieces or bars),
    )


def blocks_in(bars: Bars) -> list[Block]:
    return sorted(set().union(*bars.values()))


def _definitions(plan: Plan) -> Iterator[str]:
    """The packs and predicates that go, but for a scope's own copies of the built-in ones."""
    for entry in plan.whole.values():
        if isinstance(entry.body, PredicateBody) and not entry.audience:
            yield f"predicate {entry.body.name}"
        elif isinstance(entry.body, PackBody):
            yield f"pack {entry.body.name}"


def _scopes_taken_along(plan: Plan) -> Iterator[str]:
    for entry in plan.whole.values():
        if isinstance(entry.body, ScopeBody) and entry.body.name not in (None, plan.seeds.scope):
            yield f"the scope {entry.body.name} has the name, so it goes whole"


def _kept(prefix: Prefix, bars: Bars) -> Iterator[Kept]:
    """Each entry that stays, wholly or in part. A source stands for its claims too."""
    blocks: dict[int, set[Block]] = {}
    for (number, _), found in bars.items():
        blocks.setdefault(number, set()).update(found)
    for number, entry in read_logged(prefix, blocks).items():
        body, why = entry.body, tuple(block.reason for block in sorted(blocks[number]))
        if isinstance(body, SourceBody):
            yield Kept(number, "source", why, body.name, body.scope)
        elif not (isinstance(body, ClaimBody) and body.source in blocks):
            yield Kept(number, entry.header.kind, why)
