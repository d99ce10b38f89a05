"""An erasure as a caller is given it: what goes, and what is kept and why."""

from collections.abc import Iterator

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.pieces import read_logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.protection import Bars, Block
from claimledger.ledger.erasure.redaction import cite_passages
from claimledger.ledger.log.bodies import Definition
from claimledger.ledger.log.bodies.definitions import PackBody, PredicateBody, ScopeBody
from claimledger.ledger.log.bodies.records import HoldBody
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
        notes=(*plan.seeds.notes, *_notes(plan)),
        kept=tuple(_kept(prefix, plan, bars)),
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


def _notes(plan: Plan) -> Iterator[str]:
    for number, entry in plan.logged.items():
        if not (isinstance(entry.body, ScopeBody) and (name := entry.body.name)):
            continue
        if number not in plan.whole:
            yield f"the scope {name} keeps its name and its actors while any of it is kept"
        elif name != plan.seeds.scope:
            yield f"the scope {name} has the name, so it goes whole"


def _kept(prefix: Prefix, plan: Plan, bars: Bars) -> Iterator[Kept]:
    """Each entry that stays, wholly or in part, but for the holds and a scope's definitions.

    A source stands for its claims too.
    """
    blocks: dict[int, set[Block]] = {}
    for (number, _), found in bars.items():
        blocks.setdefault(number, set()).update(found)
    logged = plan.logged | read_logged(prefix, blocks.keys() - plan.logged.keys())
    for number, entry in ((number, logged[number]) for number in sorted(blocks)):
        body, why = entry.body, tuple(block.reason for block in sorted(blocks[number]))
        if isinstance(body, SourceBody):
            yield Kept(number, "source", why, body.name, body.scope)
        elif isinstance(body, ClaimBody) and body.source in blocks:
            continue
        elif not (isinstance(body, HoldBody) or (entry.audience and isinstance(body, Definition))):
            yield Kept(number, entry.header.kind, why)
