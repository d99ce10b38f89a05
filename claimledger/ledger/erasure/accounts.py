"""An erasure as a caller is given it: what goes, and what is kept and why."""

from collections import Counter
from collections.abc import Iterator

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.persons.redaction import cite_passages
from claimledger.ledger.erasure.pieces import Piece, read_logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.protection import Bars
from claimledger.ledger.erasure.retention import Block
from claimledger.ledger.log.bodies import Definition
from claimledger.ledger.log.bodies.definitions import PackBody, PredicateBody, ScopeBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import HoldBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.bodies.tokens import ID_LENGTH, TokenBody
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.erasable import actions_relying
from claimledger.results import Erasure, Kept
from claimledger.results.wording import count


def describe(prefix: Prefix, plan: Plan, bars: Bars) -> Erasure:
    kinds = [(number, plan.logged[number].header.kind) for number, _ in plan.parts]
    return Erasure(
        sources=tuple(body.name for body in plan.sources.values()),
        claims=tuple(claim.public() for claim in claims_numbered(prefix, plan.claims)),
        receipts=sum(kind == "receipt" for _, kind in set(kinds)),
        entries=tuple(plan.entries),
        parts=sum(kind not in ("source", "original") for _, kind in kinds),
        blocked_by=tuple(block.reason for block in blocks_in(bars)),
        position=prefix.position,
        definitions=tuple(sorted(set(_definitions(plan)))),
        passages=tuple(cite_passages(plan.redacted, plan.seeds.passages)),
        notes=(
            *plan.seeds.notes,
            *_notes(plan),
            *_notes_on_originals(plan),
            *_notes_on_records(prefix, plan),
        ),
        kept=tuple(_kept(prefix, plan, bars)),
        matched=bool(plan.pieces or bars),
        originals=tuple(body.name for body in plan.originals.values()),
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


def _notes_on_originals(plan: Plan) -> Iterator[str]:
    for number, body in plan.originals.items():
        staying = count(len(set(body.sources).difference(plan.whole)), "source")
        if not plan.causes[Piece(number)] and plan.whole.keys().isdisjoint(body.sources):
            yield f"the original of {body.name} has the name outside the text that was read"
        elif not plan.whole.keys() >= set(body.sources):
            yield f"the original of {body.name} goes whole, which leaves {staying} without it"
    if plan.searched:
        yield (
            "originals that stay were searched for the name, but not in their pictures or "
            f"compressed PDF streams: {len(plan.searched)}"
        )


def _notes_on_records(prefix: Prefix, plan: Plan) -> Iterator[str]:
    if plan.seeds.is_expiry:
        kinds = Counter(entry.header.kind for entry in plan.whole.values())
        yield from (
            f"{it}s that go whole: {kinds[it]:,}" for it in ("receipt", "action") if kinds[it]
        )
        reads = [number for number, it in plan.whole.items() if it.header.kind == "receipt"]
        if left := {action for _, action in actions_relying(prefix, reads)}.difference(plan.whole):
            yield f"actions that stay without a receipt that they relied on: {len(left):,}"
    copies = sum(plan.logged[it].header.kind in ("receipt", "action") for it in plan.deferred)
    if copies:
        yield (
            "receipts and actions that keep their copies of what is erased, until their class "
            f"lets `expire` blank those: {copies:,}"
        )
    if reasons := len(plan.deferred) - copies:
        yield (
            "reasons that repeat what is erased, and stay while the claims that they are about are "
            f"kept; `expire` then blanks them: {reasons:,}"
        )
    if rulings := sum(entry.header.kind == "ruling" for entry in plan.whole.values()):
        yield f"rulings and approvals that go whole: {rulings:,}"
    bodies = (entry.body for entry in plan.whole.values())
    if tokens := sorted({it.name[:ID_LENGTH] for it in bodies if isinstance(it, TokenBody)}):
        yield f"tokens that go, and so stop working in this ledger: {', '.join(tokens)}"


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
        elif isinstance(body, OriginalBody):
            yield Kept(number, "original", why, body.name)
        elif isinstance(body, ClaimBody) and body.source in blocks:
            continue
        elif not (isinstance(body, HoldBody) or (entry.audience and isinstance(body, Definition))):
            yield Kept(number, entry.header.kind, why)
