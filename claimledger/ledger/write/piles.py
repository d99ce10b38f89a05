"""Adds claims to a slot that is a pile, and keeps it, so that the next write need not load it.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

A kept pile is never marked stale. It is used only if its anchor holds, and nothing has been logged
since that could undo or reinterpret its claims.
"""

from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

from claimledger.algebra.holdings import have_same_rules
from claimledger.algebra.identity import Identities, Node
from claimledger.algebra.piles import Pile, PiledConflict, may_pile, pile_for
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.claims import claims_numbered, later_claims, value_key
from claimledger.ledger.tables.judgements import ask_marks, judged_among, read_marks
from claimledger.ledger.tables.rulings import read_rulings
from claimledger.ledger.tables.slots import Outline
from claimledger.ledger.write.anchors import Anchor, ask_anchor, kept_values
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.names import Mark
from claimledger.model.predicates import Predicate
from claimledger.model.time import FOREVER

# How many claims a ledger's kept piles may have in all. The newest is kept whatever its size.
MOST_CLAIMS = 30_000
_Marks = dict[str, set[Mark]]
_UPSETTING = ("retraction", "erasure", "judgement", "ruling")


class Growth(NamedTuple):
    """A pile's witnesses `before` and `after` a write, and its conflicts from `since` on."""

    before: Timeline
    after: Timeline
    since: int
    conflicts: Iterable[PiledConflict]


class _Kept(NamedTuple):
    """A pile of `size` claims about an entity, as it was at its `anchor`."""

    pile: Pile
    entity: Node
    # Those of the entity's name, which decide whom each claim is about.
    marks: _Marks
    size: int
    read_by: tuple[Predicate, int]
    anchor: Anchor


def grow_kept(prefix: Prefix, key: SlotKey, outline: Outline, added: list[int]) -> Growth | None:
    """Add the `added` claims (entry numbers) to the slot's kept pile, if it has one that fits."""
    # It is taken off the shelf, so that a write which fails halfway leaves none.
    kept = _shelf(prefix).pop(key, None)
    if not (kept and prefix.head) or kept.read_by != (outline.predicate, prefix.version):
        return None
    upset = max(prefix.head.last[kind][0] for kind in _UPSETTING)
    is_usable = upset < kept.anchor.position < added[0]
    return _grow(prefix, key, outline, added, kept) if is_usable else None


def grow_afresh(
    prefix: Prefix, key: SlotKey, outline: Outline, added: list[int], sample: list[int]
) -> Growth | None:
    """As `grow_kept`, for a pile that has to be made from all the slot's claims.

    A `sample` of those is tried first, since most slots are no pile, and show it at once.
    """
    predicate, some = outline.predicate, _stated(claims_numbered(prefix, [*{*added, *sample}]))
    if not (some and have_same_rules(prefix.version, FIRST)):
        return None
    marks = read_marks(prefix, [key.subject_key])
    entity = _entity(prefix, marks, some)
    trial, pile = (entity and pile_for(some[0], entity, predicate) for _ in range(2))
    if not (entity and pile and trial and all(may_pile(it) and trial.add(it) for it in some)):
        return None
    if outline.any_ruled and read_rulings(prefix, predicate.name, [key.subject_key]):
        return None
    empty = _Kept(pile, entity, marks, 0, (predicate, prefix.version), Anchor())
    return _grow(prefix, key, outline, added, empty)


def _grow(
    prefix: Prefix, key: SlotKey, outline: Outline, added: list[int], kept: _Kept
) -> Growth | None:
    anchors, marks = ask_anchor(prefix, kept.anchor), ask_marks(prefix, [key.subject_key])
    claims = later_claims(prefix, key, kept.anchor.position)
    (anchor, holds), own_marks = anchors(), marks()
    is_alike = own_marks == kept.marks and _entity(prefix, own_marks, claims) == kept.entity
    if not (holds and is_alike and all(map(may_pile, claims))):
        return None
    names = (value_key(claim.value) for claim in claims if claim.value.type == "entity")
    if outline.any_judged and judged_among(prefix, {key.subject_key, *names}):
        return None
    stated = _stated(claims)
    changes = list(filter(None, map(kept.pile.add, stated)))
    if len(changes) < len(stated):
        return None
    _keep(prefix, key, kept._replace(size=kept.size + len(stated), anchor=anchor))
    own = [pair for pair in zip(stated, changes, strict=True) if pair[0].entry >= added[0]]
    old = {it.entry: it for _, change in own for it in change.witnesses if it.entry < added[0]}
    before, after = (
        Timeline(kept.entity, [*old.values(), *new], *kept.read_by)
        for new in ([], [claim for claim, _ in own])
    )
    since = min((change.since for _, change in own), default=FOREVER)
    return Growth(before, after, since, list(kept.pile.conflicts(since)))


def _stated(claims: list[CitedClaim]) -> list[CitedClaim]:
    return [claim for claim in claims if claim.modality == "stated"]


def _entity(prefix: Prefix, marks: _Marks, claims: list[CitedClaim]) -> Node | None:
    """The entity that these claims are about, or None if they are about several namesakes."""
    identities = Identities(marks, (), prefix.version)
    entities = set(map(identities.entity_of, {claim.subject for claim in claims}))
    return entities.pop() if len(entities) == 1 else None


def _shelf(prefix: Prefix) -> OrderedDict[SlotKey, _Kept]:
    """The ledger's kept piles, the oldest first. Only the holder of the writer's lock uses them."""
    shelf: OrderedDict[SlotKey, _Kept] = kept_values(prefix).setdefault(_Kept, OrderedDict())
    return shelf


def _keep(prefix: Prefix, key: SlotKey, kept: _Kept) -> None:
    shelf = _shelf(prefix)
    size = kept.size + sum(each.size for each in shelf.values())
    while shelf and size > MOST_CLAIMS:
        size -= shelf.popitem(last=False)[1].size
    shelf[key] = kept
