"""Builds an agent's context: the user's profile, evidence for the question, and recent turns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.textindex.features import BY_USER, FIRST, SPOKEN
from claimledger.ledger.textindex.reader import Index, Mask, Numbers
from claimledger.ledger.textindex.terms import stems, words
from claimledger.model.checks import check_budget, check_text, check_whole
from claimledger.model.names import check_entity
from claimledger.model.time import FOREVER, format_instant
from claimledger.results import Answer, Entity, Item
from claimledger.results.memory import Context
from claimledger.retrieve import check_query
from claimledger.retrieve.memory.budget import ContextBudget
from claimledger.retrieve.search.budget import Counter, PlacedItem, estimate
from claimledger.retrieve.search.evidence import search
from claimledger.retrieve.search.filters import Filters
from claimledger.retrieve.search.items import ItemMaker
from claimledger.retrieve.search.ranking import Spot
from claimledger.retrieve.search.standings import SearchContext
from claimledger.retrieve.unread.passages import unread_of_each

# A procedure is the host's to give a model, and is no evidence.
_KINDS = ("fact", "episode", "preference")
_LONGEST_PROFILE = 50
_PASSAGES_OF_A_TURN = 20
# So many of the latest threads are read, to tell apart users who have one name.
_MOST_THREADS = 20
_SEVERAL_USERS = (
    "no user was named and there are several, so the profile is that of whoever spoke last, "
    "who may not be the one asking"
)
_SEVERAL_THREADS = "several scopes have a thread of this name, so the turns are the latest one's"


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
    who = None if user is None else check_entity(user, "user")
    trusted = {"min_trust": options.get("min_trust", 0)}
    recall = _Recall(reader, trusted)
    talk = recall.thread(None if thread is None else check_text(thread, "thread"), who)
    notes = recall.notes
    if who is None:
        who = recall.speaker_in(talk)
        notes += [_SEVERAL_USERS] * recall.has_other_users(talk, within_thread=thread is not None)
    answers = list(reader.facts(Selection(who)))
    candidates = reader.get(who, answers[0].predicate).answer.candidates if answers else ()
    if candidates and user is not None and thread is None:
        talk = talk[:0]  # it may be a namesake's
    said = recall.turns(talk, check_whole(turns, "turns", 0, 1000))
    profile = [] if candidates else recall.profile(answers, text)

    viewpoint, options = reader.viewpoint, {"kind": _KINDS, "count_tokens": count_tokens, **options}
    # The latest turns are likely to be found too, and are not to crowd the rest out.
    wide = None if tokens is None else 2 * tokens
    evidence = search(reader.prefix, viewpoint, text, most + len(said), wide, **options)
    recent = {placed.item.citation for placed in said}
    older = [item for item in evidence.items if item.citation not in recent][:most]
    found = [item for item in evidence.items if item.citation in recent or item in older]
    offered = {
        "profile": _with_discrepancies(profile[:_LONGEST_PROFILE], found),
        "items": [PlacedItem(item, (item.number,)) for item in _with_unread(found, profile)],
        "turns": _with_discrepancies(said, found),
    }
    is_cut = evidence.truncated or len(found) < len(evidence.items)
    room = ContextBudget(offered, tokens, count_tokens)
    fitted = room.close(is_cut or len(profile) > _LONGEST_PROFILE, notes)
    sections = fitted.sections
    return Context(
        query=text,
        user=who.name,
        thread=recall.name_of(talk) if thread is None else str(thread),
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
        notes=tuple(notes),
    )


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


class _Recall:
    """Finds the thread, the latest turns and the user's profile for a context.

    A thread is passed around as an array with the ordinal of each turn's first passage, oldest
    first. `notes` say what had to be guessed.
    """

    def __init__(self, reader: Reader, trusted: dict[str, Any]) -> None:
        self._reader, self._trusted = reader, trusted
        self.notes: list[str] = []
        self._index = index = Index(reader.prefix)
        self._zone = reader.viewpoint.zone
        until = reader.viewpoint.valid_at if reader.viewpoint.valid_at_given else FOREVER
        self._starts = index.flagged(FIRST) & (index.thread != 0) & (index.time <= until)

    def thread(self, name: str | None, user: Entity | None) -> Numbers:
        """The turns of the thread called `name`.

        With no name, those of the thread in which `user` spoke last, or any user if that is None.
        """
        index = self._index
        if name is not None:
            return self._one_thread(self._in_order(self._among(thread=name)), user)
        spoken = self._among(speaker=user.name) if user else self._by_users()
        turns = self._in_order(spoken)
        while user and len(turns) and self._is_namesakes(turns, user):
            turns = turns[index.thread[turns] != index.thread[turns[-1]]]
        last = turns[-1:]
        return self._in_order(self._among() & np.isin(index.thread, index.thread[last]))

    def name_of(self, thread: Numbers) -> str | None:
        return self._last(thread, "thread")

    def speaker_in(self, thread: Numbers) -> Entity:
        by_user = thread[self._by_users()[thread]]
        return Entity(self._last(by_user, "speaker") or "user", self._last(by_user, "speaker_id"))

    def has_other_users(self, thread: Numbers, *, within_thread: bool) -> bool:
        """Whether any user but the thread's last has spoken: in it, or else anywhere."""
        index, by_users = self._index, self._by_users()
        own = thread[by_users[thread]]
        spoken = own if within_thread else self._in_order(by_users)
        if not len(own):
            return False
        if not self._among(speaker=self._last(own, "speaker"))[spoken].all():
            return True
        _, ages = np.unique(index.thread[spoken[::-1]], return_index=True)
        latest = spoken[::-1][np.sort(ages)[:_MOST_THREADS]]
        bodies = index.bodies(index.source[latest].tolist()).values()
        return any(
            len({getattr(body, field) for body in bodies} - {None}) > 1
            for field in ("speaker_id", "scope")
        )

    def turns(self, thread: Numbers, most: int) -> list[PlacedItem]:
        """The passages of the thread's last turns, newest first.

        The start of every turn comes before the rest of any long one.
        """
        index, spots = self._index, []
        for first in thread[::-1][:most].tolist():
            entry, time = int(index.source[first]), int(index.time[first])
            ordinals = index.ordinals_of(entry)[:_PASSAGES_OF_A_TURN]
            spots += [(at - first, Spot(0, time, entry, {}, at)) for at in ordinals]
        spots.sort(key=lambda each: each[0])
        made = self._items([spot for _, spot in spots], is_timed=False)
        return [PlacedItem(item, (spot.time, spot.entry, spot.ordinal)) for spot, item in made]

    def profile(self, answers: list[Answer], question: str) -> list[PlacedItem]:
        """An item for the most trusted claim of each value that meets `min_trust`, up to a cap.

        Those that share words with the question come first. Each has its answer's unread passages.
        """
        asked, least = set(stems(words(question))), self._trusted["min_trust"]
        ranks, answer_of = {}, {}
        for answer in answers:
            for side in answer.values:
                if claims := [claim for claim in side.claims if claim.trust >= least]:
                    best = max(claims, key=lambda claim: (claim.trust, claim.entry))
                    about = f"{answer.predicate.replace('_', ' ')} {side.value}"
                    shared = len(asked.intersection(stems(words(about))))
                    # A long list of likes must not push out where the user lives.
                    ranks[best.entry] = (-shared, len(answer.values), -best.entry)
                    answer_of[best.entry] = answer
        chosen = sorted(ranks, key=ranks.__getitem__)[: _LONGEST_PROFILE + 1]
        cited = {claim.entry: claim for claim in claims_numbered(self._reader.prefix, chosen)}
        spots = [Spot(0, 0, entry, {}, claim=cited[entry]) for entry in chosen]
        doubted = list(dict.fromkeys(answer_of[entry] for entry in chosen))
        unread = dict(zip(doubted, unread_of_each(self._reader, doubted, least), strict=True))
        placed, shown = [], set[str]()
        for spot, item in self._items(spots, is_timed=True):
            if item.claims[0].id not in shown:  # as another's rival
                shown.update(item.rivals)
                doubtful = replace(item, unread=unread[answer_of[spot.entry]])
                placed.append(PlacedItem(doubtful, (spot.entry,)))
        return placed

    def _items(self, spots: list[Spot], *, is_timed: bool) -> list[tuple[Spot, Item]]:
        viewpoint = self._reader.viewpoint._replace(valid_at_given=is_timed)
        maker = ItemMaker(SearchContext(self._index, viewpoint, Filters({}, self._zone)))
        pieces = maker.pieces(spots)
        maker.prepare(pieces)
        return [(piece.spot, maker.item(piece, ())) for piece in pieces]

    def _one_thread(self, turns: Numbers, user: Entity | None) -> Numbers:
        """Those of one scope, among turns of the threads that have one name.

        It is a restricted ledger's own, or else one in which `user` spoke, or else the shared.
        If that leaves several, it is the one that had the last word.
        """
        index, threads = self._index, self._index.thread[turns]
        if (threads == threads[-1:]).all():
            return turns
        likely = turns[self._among(speaker=user.name)[turns]] if user else turns[:0]
        home = turns[index.in_section(index.prefix.home)[turns]]
        if len(home) and (index.prefix.is_restricted or not len(likely)):
            return home
        likely = likely if len(likely) else turns
        if (index.thread[likely] != index.thread[likely[-1]]).any():
            self.notes.append(_SEVERAL_THREADS)
        chosen: Numbers = turns[threads == index.thread[likely[-1]]]
        return chosen

    def _is_namesakes(self, turns: Numbers, user: Entity) -> bool:
        """Whether the last of these turns is that of someone else with the user's name."""
        return user.id is not None and self._last(turns, "speaker_id") not in (None, user.id)

    def _by_users(self) -> Mask:
        """A mask of the turns that users said themselves, or that an agent took down from them."""
        is_theirs = self._index.flagged(BY_USER) | self._among(origin="agent")
        return np.logical_and(is_theirs & self._index.flagged(SPOKEN), self._among())

    def _among(self, **wanted: object) -> Mask:
        passing = Filters(self._trusted | wanted, self._zone).passages(self._index)
        among: Mask = self._starts & passing
        return among

    def _in_order(self, chosen: Mask) -> Numbers:
        ordinals = np.flatnonzero(chosen)
        return ordinals[np.argsort(self._index.time[ordinals], kind="stable")]

    def _last(self, turns: Numbers, field: str) -> str | None:
        bodies = self._index.bodies(self._index.source[turns[-1:]].tolist())
        return next((getattr(body, field) for body in bodies.values()), None)
