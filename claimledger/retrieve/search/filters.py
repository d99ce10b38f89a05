"""Which sources a search may draw on. The rivals of a claim that it shows come from any."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import tzinfo

import numpy as np

from claimledger.errors import InputError
from claimledger.ledger.textindex.lookups import sources_below, sources_named
from claimledger.ledger.textindex.memo import SOURCES
from claimledger.ledger.textindex.reader import Index, Mask, is_among
from claimledger.ledger.textindex.terms import label_term, tag_term
from claimledger.model.checks import check_choice, check_text, check_whole, shown
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.sources import KINDS, check_origin, check_source_name
from claimledger.model.tags import check_tag_value, named_tags
from claimledger.model.time import ALWAYS, FOREVER, Interval, parse_time

_CHECKS: dict[str, Callable[[object], str]] = {
    "source": check_source_name,
    "thread": lambda given: check_text(given, "thread"),
    "speaker": lambda given: name_key(check_text(given, "speaker")),
    "origin": check_origin,
    "kind": lambda given: check_choice(given, "kind", KINDS),
}


class Filters:
    """The filters of one search, checked.

    A source passes if it has one of the values given for each field, and for each tag. If there
    are `entries`, it must also be at one of those.
    """

    def __init__(
        self, given: Mapping[str, object], zone: tzinfo, entries: Collection[int] | None = None
    ) -> None:
        self._entries = entries
        self._wanted = {
            field: frozenset(map(check, several(given[field], field)))
            for field, check in _CHECKS.items()
            if field in given
        }
        if empty := [field for field, values in self._wanted.items() if not values]:
            raise InputError(f"{empty[0]} is an empty list; give a value, or leave it out")
        self._tags = [_tag_terms(*tag) for tag in named_tags(given.get("tags", {})).items()]
        self._min_trust = check_whole(given.get("min_trust", 0), "min_trust", 0, 100)
        self._times = _between(given.get("since"), given.get("until"), zone)

    def passages(self, index: Index) -> Mask:
        """The passages that pass. The mask may be shared, and is not to be altered."""
        allowed = index.live
        for field, values in self._wanted.items():
            allowed = allowed & _kept(index, field, values)
        if self._entries is not None:
            allowed = allowed & index.of_sources(self._entries)
        for terms in self._tags:
            allowed = allowed & _filed_under(index, terms)
        if self._min_trust:
            allowed = allowed & ~index.of_sources(sources_below(index.memo, self._min_trust))
        if self._times:
            allowed = allowed & (self._times.start <= index.time) & (index.time < self._times.end)
        return allowed

    @property
    def tells_claims_apart(self) -> bool:
        """Whether `admit` goes by more than a claim's origin and trust."""
        return "source" in self._wanted or self._times is not None

    def admit(self, claim: CitedClaim) -> bool:
        """Whether a claim that has no quoted passage passes the filters.

        Its source is only a name, with no time, so `since` and `until` test the claim's own time.
        """
        fields = {"source": claim.citation.source, "origin": claim.origin, "kind": "fact"}
        return (
            all(fields.get(field) in values for field, values in self._wanted.items())
            and not self._tags
            and self._entries is None
            and claim.trust >= self._min_trust
            and (self._times is None or self._times.holds(time_of(claim)))
        )


def time_of(claim: CitedClaim) -> int:
    """The time by which a claim is filtered and ranked: its sighting, or else its start."""
    stated = claim.seen_at or claim.valid_from
    return stated.earliest if stated else ALWAYS


def several(given: object, what: str) -> list[object]:
    """An argument that may be one string or several, as a list. Raises if it is neither."""
    if isinstance(given, str):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"{what} is {shown(given)}; give a text or a list of them")
    return list(given)


def _tag_terms(name: str, given: object) -> list[int]:
    values = several(given, f"tag {shown(name)}")
    if not values:
        raise InputError(f"tag {shown(name)} is an empty list; give a value, or leave it out")
    return [tag_term(name, check_tag_value(name, value)) for value in values]


def _kept(index: Index, field: str, values: frozenset[str]) -> Mask:
    size = index.size // 1000 + len(values) // 16
    return index.memo.one(_having, field, values, on=[SOURCES], size=lambda _: size, using=index)


def _having(index: Index, field: str, values: frozenset[str]) -> Mask:
    if field == "source":
        return index.of_sources(sources_named(index.memo, values))
    terms = [label_term(field, value) for value in values]
    if field == "thread":
        shared = is_among(index.thread, np.array(terms, np.uint64).view(np.int64))
        return shared | _filed_under(index, terms) if index.prefix.has_scopes else shared
    return _filed_under(index, terms)


def _filed_under(index: Index, terms: list[int]) -> Mask:
    having = np.zeros(index.size, np.bool_)
    for hits in index.hits(terms).values():
        having[hits.ordinals] = True
    return having


def _between(since: object, until: object, zone: tzinfo) -> Interval | None:
    """The interval from `since` to `until`, or None if neither is given.

    Both ends are inclusive: until "2020" takes in all of 2020. A source with no time is in no
    range.
    """
    if since is None and until is None:
        return None
    start = ALWAYS + 1 if since is None else parse_time(since, zone, "since").earliest
    last = None if until is None else parse_time(until, zone, "until")
    end = FOREVER if last is None else max(last.end, last.earliest + 1)
    if end <= start:
        raise InputError(f"until {shown(until)} is before since {shown(since)}; swap them")
    return Interval(start, end)
