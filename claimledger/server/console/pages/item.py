"""One item of the queue, with each side's words in their document."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from starlette.responses import Response

from claimledger import (
    Conflict,
    Entity,
    LikelyLink,
    NotFoundError,
    QueueItem,
    Side,
    ViewedClaim,
)
from claimledger.results import wording
from claimledger.server.console.pages import queue
from claimledger.server.console.pages.changes import changes_to
from claimledger.server.console.pages.entries import scopes_of_rulings
from claimledger.server.console.pages.quotes import Quote, quote_of
from claimledger.server.console.visit import Visit

# Each quote that is shown in its document takes a read. The rest are a click away.
_QUOTES, _QUOTES_A_SIDE = 8, 2
_CLAIMS_A_NAME = 6
_LINKS = 3


class ShownSide(NamedTuple):
    """`quotes` are of its first claims, and `others` are the rest. A form names it by its `key`."""

    words: str
    key: str
    sources: int
    quotes: list[Quote]
    others: Sequence[ViewedClaim]
    entity: Entity | None = None
    is_preferred: bool = False


def show(visit: Visit) -> Response:
    """The item with this id, or what it has become, with what has happened since it was `seen`."""
    asked = visit.form["item"] or visit["id"]
    content: dict[str, Any] = {"selection": queue.selection(visit), "changes": None}
    try:
        found = visit.read("queue", item=asked)
    except NotFoundError as error:
        content["changes"] = changes_to(visit, asked)
        return visit.page("settled.html", 404, asked=asked, why=str(error), **content)
    item, *others = found
    is_overtaken = visit.refusal and visit.refusal.kind == "conflict-changed"
    if is_overtaken or not item.id.startswith(asked):
        content["changes"] = changes_to(visit, asked)
    content |= {"item": item, "others": others, "seen": found.position, "erased": found.erased}
    return visit.page(
        "item.html", scopes=queue.scopes_of(item), **content, **_particulars(visit, item)
    )


def key_of(side: Side) -> str:
    return f"{'not-' * side.negated}{side.claims[0].id}"


def key_of_link(link: LikelyLink) -> str:
    """What a form calls a pair of names. Unlike the names, a browser sends it back unaltered."""
    return sha256(ascii(sorted((it.name, it.id or "") for it in link.names)).encode()).hexdigest()


def _may_revoke(visit: Visit, item: QueueItem) -> bool:
    if not (item.ruling and visit.access.ledger.scope):
        return True
    scopes = scopes_of_rulings(visit, [item.ruling]).get(item.ruling.entry, ())
    return visit.owns(next(iter(scopes), None))


def _particulars(visit: Visit, item: QueueItem) -> dict[str, Any]:
    if item.conflict:
        links = {key_of_link(it): it for it in item.conflict.likely_links[:_LINKS]}
        sides = _sides(visit, item.conflict)
        return {"sides": sides, "links": links, "may_reject": _may_revoke(visit, item)}
    if item.discrepancy:
        return {"quotes": [quote_of(visit, it.citation) for it in item.discrepancy.sides]}
    if item.unread:
        subject = Entity(item.subject or "", item.subject_id)
        answer = visit.read("get", subject=subject, predicate=item.predicate)
        claims = [claim for side in answer.values for claim in side.claims]
        held = _side(visit, wording.some([*map(wording.side_of, answer.values)], 5), claims, 1)
        return {"quote": quote_of(visit, item.unread.citation), "held": held}
    assert item.duplicate
    names = zip(item.duplicate.names, item.sides, strict=True)
    return {"sides": [_named(visit, it)._replace(sources=len(own.sources)) for it, own in names]}


def _sides(visit: Visit, conflict: Conflict) -> list[ShownSide]:
    """The sides in the order of their letters in `queue`: that with most sources first."""
    ranked = sorted(
        conflict.values,
        key=lambda it: (-_sources(it.claims), it.negated, sorted(claim.id for claim in it.claims)),
    )
    each = max(1, min(_QUOTES_A_SIDE, _QUOTES // len(ranked)))
    shown = []
    for place, side in enumerate(ranked):
        first = side.claims[0]
        holder = wording.named(first.subject, first.subject_id)
        words = holder if conflict.kind == "unique" else wording.side_of(side)
        made = _side(visit, words, side.claims, each if place < _QUOTES else 0)
        shown.append(made._replace(key=key_of(side), is_preferred=side.preferred))
    return shown


def _named(visit: Visit, name: Entity) -> ShownSide:
    """One name of a likely duplicate, with some of what is said of it."""
    claims = list({claim.entry: claim for claim in _said_of(visit, name)}.values())
    return _side(visit, wording.spelt(name), claims, _QUOTES_A_SIDE)._replace(entity=name)


def _said_of(visit: Visit, name: Entity) -> list[ViewedClaim]:
    profile = visit.read("show", entity=name, limit=_CLAIMS_A_NAME)
    claims = [it.claims[0] for fact in profile.facts for it in fact.values]
    claims += [claim for edge in profile.neighbours for claim in edge.claims[:1]]
    return [*claims, *profile.history]


def _side(visit: Visit, words: str, claims: Sequence[ViewedClaim], quoted: int) -> ShownSide:
    ranked = sorted(claims, key=lambda it: (not it.citation.quote, -it.trust))
    quotes = [quote_of(visit, claim.citation, claim) for claim in ranked[:quoted]]
    return ShownSide(words, "", _sources(claims), quotes, ranked[quoted:])


def _sources(claims: Sequence[ViewedClaim]) -> int:
    return len({(claim.citation.source, claim.citation.scope) for claim in claims})
