"""The companies whose holders' shares add up to over 100% at one time."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from claimledger.algebra.identity import Identities, Node
from claimledger.algebra.inference.figures import Figure, unit_of
from claimledger.algebra.inference.shares import NONE, WHOLE, percentage, total_of
from claimledger.algebra.inference.totals import (
    Excess,
    Ownership,
    Parcel,
    excesses,
    parcels_in,
    stated_shares,
)
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.read.graph import index, usage
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.judgements import judgements_reaching, read_identities
from claimledger.ledger.tables.slots import read_slots
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate, read_step
from claimledger.model.time import format_bound
from claimledger.results import Entity
from claimledger.results.surveys import Gap, ShareGap
from claimledger.results.wording import count, extent_of, some, spelt

_HOLDER = r"(?:owner|(?:share|stock|stake)?_?holder|investor|parent)"
_HELD_BY = re.compile(rf"(?:\w+_)?(?:(?:owned|held)_by|{_HOLDER}s?)|parent_(?:organi\w+|company)")
_HOLDS = re.compile(rf"(?:\w+_)?(?:owns|holds|(?:{_HOLDER}|stake|shares?|holding)_(?:of|in))")
# Beneficial owners overlap by design: a fund and its manager both report the same shares.
_NOT_DIRECT = re.compile("beneficial|ultimate|indirect|former|previous")
# What a parent holds, it owns.
_COUNTED_WITH = {"parent_organization": "owned_by"}
_PLAIN = Predicate("")
_MOST_STEPS = 8
_NAMED = 6


def _ownerships(defined: Mapping[str, Predicate], used: Iterable[str]) -> dict[str, Ownership]:
    """The predicates that state direct holdings, by their names or by a declared share rule."""
    found = {}
    for name in (*defined, *used):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s-]+", "_", name).lower()
        if (_HELD_BY.fullmatch(words) or _HOLDS.fullmatch(words)) and not _NOT_DIRECT.search(words):
            found[name] = Ownership(forward=not _HOLDS.fullmatch(words))
    for rule in defined.values():
        qualifier = None if rule.share == "share" else rule.share
        for step in map(read_step, rule.chain) if rule.share else ():
            # A chain may as well lead from the holder to the company, so a name knows better.
            found[step.predicate] = Ownership(found.get(step.predicate, step).forward, qualifier)
    return {name: how for name, how in found.items() if not defined.get(name, _PLAIN).chain}


class Holdings:
    """The holdings in a ledger, given its `defined` predicates and any others that are `used`."""

    def __init__(
        self, reader: Reader, defined: Mapping[str, Predicate], used: Iterable[str]
    ) -> None:
        self._reader, self._prefix = reader, reader.prefix
        self._predicates = _ownerships(defined, used)
        self._homes: dict[int, Timeline] = {}

    def over_the_whole(self, selection: Selection, most: int | None = None) -> list[Gap]:
        """A gap for each excess, the greatest first, reading at `most` that many claims.

        If some companies are left unread, a last gap says so.
        """
        asked = {_family(it) for it in self._predicates if selection.predicate in (None, it)}
        if not asked:
            return []
        names = selection.filter(self._prefix, None).subject_keys
        slots, unread = self._slots_to_read(names, most)
        families: dict[str, list[Parcel]] = defaultdict(list)
        for name, parcel in self._parcels(slots):
            if names is None or parcel.company.key in names:
                families[_family(name)].append(parcel)
        viewpoint = self._reader.viewpoint
        are_one, owners_of = cache(self._are_one), cache(self._owners_of)
        found = [
            (excess, family)
            for family in sorted(families.keys() & asked)
            for excess in excesses(families[family], are_one, owners_of)
            if not viewpoint.valid_at_given or excess.interval.holds(viewpoint.valid_at)
        ]
        found.sort(key=lambda pair: pair[0].total, reverse=True)
        gaps: list[Gap] = [self._gap(*pair) for pair in found]
        if unread:
            companies = count(unread, "more company", "more companies")
            gaps.append(Gap("shares", f"the shares of {companies} are added up by `gaps shares`"))
        return gaps

    def _slots_to_read(
        self, names: Collection[str] | None, most: int | None
    ) -> tuple[set[SlotKey], int]:
        """The slots of the companies that may have several holders, and how many do not fit."""
        companies: dict[str, list[tuple[SlotKey, str]]] = defaultdict(list)
        for key, company, holder in self._links(names):
            companies[company].append((key, holder))
        judged = index.judged_keys(self._prefix) if companies else set()
        slots: set[SlotKey] = set()
        claims = unread = 0
        for company, held in sorted(companies.items()):
            if len(held) < 2 and company not in judged:
                continue
            if most is not None and claims + len(held) > most:
                unread += 1
                continue
            claims += len(held)
            slots.update(key for key, _ in held)
        return slots, unread

    def _links(self, companies: Collection[str] | None) -> Iterator[tuple[SlotKey, str, str]]:
        """The slot, company and holder of each live claim, all by key."""
        for key, value in usage.links(self._prefix, self._predicates, companies):
            is_forward = self._predicates[key.predicate].forward
            company, holder = (key.subject_key, value) if is_forward else (value, key.subject_key)
            if companies is None or company in companies:
                yield key, company, holder

    def _parcels(self, keys: Collection[SlotKey]) -> Iterator[tuple[str, Parcel]]:
        """The parcels, each with its predicate, of the companies whose shares may be too much."""
        stated: dict[Node, list[tuple[SlotKey, Figure]]] = defaultdict(list)
        for key, timeline, identities in self._timelines(keys):
            how = self._predicates[key.predicate]
            for company, figure in stated_shares(timeline, identities, how):
                stated[company].append((key, figure))
        units = {company: unit_of([it for _, it in held]) for company, held in stated.items()}
        suspects = {
            key
            for company, held in stated.items()
            if total_of(it.share(units[company]) or NONE for _, it in held) > WHOLE
            for key, _ in held
        }
        for key, timeline, identities in self._timelines(suspects):
            for parcel in parcels_in(timeline, identities, self._predicates[key.predicate], units):
                self._homes.update((claim.entry, timeline) for claim in parcel.claims)
                yield key.predicate, parcel

    def _timelines(
        self, keys: Collection[SlotKey]
    ) -> Iterator[tuple[SlotKey, Timeline, Identities]]:
        for batch in batched(sorted(keys), 500):
            slots = {slot: key for key, slot in read_slots(self._prefix, batch).items()}
            for slot, key in slots.items():
                yield from ((key, timeline, slot.identities) for timeline in slot.timelines)

    def _are_one(self, one: Entity, other: Entity) -> bool:
        # Imported here because it loads two libraries, which most reads never need.
        from claimledger.algebra.name_variants import why_one

        if not why_one(one, other):
            return False
        keys = {name_key(each.name, self._prefix.version) for each in (one, other)}
        return not read_identities(self._prefix, keys).judgements_on(one, other)

    def _owners_of(self, key: str) -> set[str]:
        """The keys of those that have at any time had a stake in this name, at any remove."""
        found: set[str] = set()
        newest = {key}
        for _ in range(_MOST_STEPS):
            names = judgements_reaching(self._prefix, newest)[1] if newest else ()
            newest = {holder for _, _, holder in self._links(names)} - found
            found |= newest
        return set(judgements_reaching(self._prefix, found)[1]) if found else found

    def _gap(self, excess: Excess, predicate: str) -> ShareGap:
        reader, parcels = self._reader, excess.parcels[::-1]
        start, end = (format_bound(each, reader.viewpoint.zone) for each in excess.interval)
        company, total = parcels[0].names[0], percentage(excess.total)
        held = some(list(map(_holding, parcels)), _NAMED)
        what = " ".join([*parcels[0].share_class, "shares"])
        reading = cache(reader.reading)
        claims = (claim for parcel in parcels for claim in parcel.claims)
        return ShareGap(
            "shares",
            f"the {what} of {spelt(company)} add up to {total} {extent_of(start, end)}: {held}",
            tuple(reading(self._homes[claim.entry]).viewed(claim) for claim in claims),
            subject=company.name,
            subject_id=company.id,
            predicate=predicate,
            total=total,
            valid_from=start,
            valid_to=end,
        )


def _holding(parcel: Parcel) -> str:
    written = f" (written as {parcel.figure.written})" if parcel.figure.written else ""
    return f"{spelt(parcel.names[1])} {percentage(parcel.share)}{written}"


def _family(predicate: str) -> str:
    return _COUNTED_WITH.get(predicate, predicate)
