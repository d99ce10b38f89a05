"""Builds an agent's context: the user's profile, evidence for the question, and recent turns."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.textindex.lookups import claims_at
from claimledger.ledger.textindex.reader import Index
from claimledger.model.checks import check_budget, check_text, check_whole
from claimledger.model.names import check_entity
from claimledger.model.time import FOREVER, format_instant
from claimledger.results import Item
from claimledger.results.memory import Context
from claimledger.retrieve import check_query
from claimledger.retrieve.memory.budget import ContextBudget
from claimledger.retrieve.memory.profile import Fact, candidates_of, profile_of
from claimledger.retrieve.memory.threads import Wanted, talk_of
from claimledger.retrieve.search.budget import Counter, PlacedItem, estimate
from claimledger.retrieve.search.evidence import search_in
from claimledger.retrieve.search.filters import Filters
from claimledger.retrieve.search.items import ItemMaker
from claimledger.retrieve.search.ranking import Spot
from claimledger.retrieve.search.standings import SearchContext
from claimledger.retrieve.unread.passages import net_of

# A procedure is the host's to give a model, and is no evidence.
_KINDS = ("fact", "episode", "preference")
_LONGEST_PROFILE = 50


def context(
    reader: Reader,
    query: object,
    limit: object,
    budget: object,
    turns: object,
    user: object = None,
    thread: object = None,
    count_tokens: Counter = estimate,
    **options: Any,
) -> Context:
    text, most = check_query(query), check_whole(limit, "limit", 1, 1000)
    tokens = check_budget(budget)
    viewpoint, index = reader.viewpoint, Index(reader.prefix)
    wanted = Wanted(
        user=None if user is None else check_entity(user, "user"),
        thread=None if thread is None else check_text(thread, "thread"),
        min_trust=check_whole(options.get("min_trust", 0), "min_trust", 0, 100),
        turns=check_whole(turns, "turns", 0, 1000),
        until=viewpoint.valid_at if viewpoint.valid_at_given else FOREVER,
        zone=viewpoint.zone,
    )
    talk = talk_of(index, wanted)
    known = profile_of(index.memo, talk.user, viewpoint.valid_at, wanted.min_trust)
    candidates = candidates_of(reader, known.slot, talk.user) if known.slot else ()
    if candidates and user is not None and thread is None:
        talk = talk._replace(thread=None, turns=[])  # it may be a namesake's
    said = _turns(index, viewpoint, talk.turns)
    facts = [] if candidates else known.best(text, _LONGEST_PROFILE + 1)
    profile = _profile(index, reader, facts, wanted.min_trust)

    options = {"kind": _KINDS, "count_tokens": count_tokens, **options}
    # The latest turns are likely to be found too, and are not to crowd the rest out.
    wide = None if tokens is None else 2 * tokens
    evidence = search_in(index, viewpoint, text, most + len(said), wide, **options)
    recent = {placed.item.citation for placed in said}
    older = [item.number for item in evidence.items if item.citation not in recent][:most]
    found = [item for item in evidence.items if item.number in older or item.citation in recent]
    offered = {
        "profile": _with_discrepancies(profile[:_LONGEST_PROFILE], found),
        "items": [PlacedItem(item, (item.number,)) for item in _with_unread(found, profile)],
        "turns": _with_discrepancies(said, found),
    }
    is_cut = evidence.truncated or len(found) < len(evidence.items)
    room = ContextBudget(index.memo, offered, tokens, count_tokens)
    fitted = room.close(is_cut or len(profile) > _LONGEST_PROFILE, talk.notes)
    sections = fitted.sections
    return Context(
        query=text,
        user=talk.user.name,
        thread=talk.thread if thread is None else str(thread),
        profile=sections["profile"],
        items=sections["items"],
        turns=sections["turns"],
        candidates=candidates,
        truncated=fitted.is_cut,
        tokens=fitted.tokens,
        valid_at=format_instant(viewpoint.valid_at),
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(item.imported for items in sections.values() for item in items),
        notes=talk.notes,
    )


def _turns(index: Index, viewpoint: Viewpoint, spots: list[Spot]) -> list[PlacedItem]:
    maker = ItemMaker(_unfiltered(index, viewpoint._replace(valid_at_given=False)))
    pieces = maker.pieces(spots)
    maker.prepare(pieces)
    return [
        PlacedItem(maker.item(it, ()), (it.spot.time, it.spot.entry, it.spot.ordinal))
        for it in pieces
    ]


def _unfiltered(index: Index, viewpoint: Viewpoint) -> SearchContext:
    return SearchContext(index, viewpoint, Filters({}, viewpoint.zone))


def _profile(index: Index, reader: Reader, facts: list[Fact], least: int) -> list[PlacedItem]:
    """An item for each fact that is no earlier one's rival, with its answer's unread passages."""
    if not facts:
        return []
    attributes, net = dict(facts), net_of(reader, least, index.memo)
    standings = _unfiltered(index, reader.viewpoint._replace(valid_at_given=True))
    cited, maker = claims_at(index.memo, attributes), ItemMaker(standings)
    pieces = maker.pieces([Spot(0, 0, entry, {}, claim=cited[entry]) for entry in attributes])
    maker.prepare(pieces)
    placed, rivals, unread = [], set[int](), {}
    for piece in pieces:
        if (entry := piece.spot.entry) not in rivals:
            rivals.update(standings.rivals(cited[entry])[0])
            if (attribute := attributes[entry]) not in unread:
                unread[attribute] = net.unread_of(attribute.doubtable(reader)) if net else ()
            item = replace(maker.item(piece, ()), unread=unread[attribute])
            placed.append(PlacedItem(item, (entry,)))
    return placed


def _with_unread(evidence: list[Item], profile: list[PlacedItem]) -> Iterator[Item]:
    """The evidence with the unread passages of its claims, in case the profile's do not fit."""
    doubts = {it.item.claims[0].id: it.item.unread for it in profile if it.item.unread}
    for item in evidence:
        unread = dict.fromkeys(it for claim in item.claims for it in doubts.get(claim.id, ()))
        yield replace(item, unread=tuple(unread)) if unread else item


def _with_discrepancies(section: list[PlacedItem], evidence: list[Item]) -> list[PlacedItem]:
    """A section with the discrepancies of the evidence that it repeats, and so stands in for."""
    found = {item.citation: item.discrepancies for item in evidence if item.discrepancies}
    return [
        placed._replace(item=replace(placed.item, discrepancies=found[placed.item.citation]))
        if placed.item.citation in found
        else placed
        for placed in section
    ]
