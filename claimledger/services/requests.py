"""From a caller's arguments to a request: the plain data that a read takes and its receipt logs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta, tzinfo
from numbers import Integral
from typing import Any, Required, TypedDict, cast

from claimledger.errors import InputError
from claimledger.ledger.store import Store
from claimledger.model.checks import check_fields, check_text, shown
from claimledger.model.tags import named_tags
from claimledger.model.time import TimeLike, format_instant, parse_moment, parse_time
from claimledger.retrieve import check_query
from claimledger.services import embeddings
from claimledger.services.arguments import OneOrMore, Weighing

# No rule reads sources of these kinds, so it is no gap that they gave no claim.
UNREAD_KINDS = ("episode", "procedure")


class Page(TypedDict, total=False):
    limit: int | None
    offset: int


class WeighedPage(Page, Weighing, total=False):
    pass


class QueueRequest(Page, Weighing, total=False):
    kind: OneOrMore | None
    assignee: str | None
    item: str | None
    sort: str


class SearchRequest(TypedDict, total=False):
    """`SearchOptions` as logged. `dense` is the query's vector, with the model that made it."""

    query: Required[str]
    limit: Required[int]
    budget: Required[int | None]
    count_tokens: TokenCounter
    source: OneOrMore
    thread: OneOrMore
    speaker: OneOrMore
    origin: OneOrMore
    kind: OneOrMore
    min_trust: int
    since: str
    until: str
    tags: Mapping[str, OneOrMore]
    dense: Mapping[str, Any]
    half_life: str
    without: OneOrMore
    abstain: bool


def age(given: timedelta | str | None) -> str | None:
    """A length of time as text, which a receipt can hold."""
    return f"{given // timedelta(seconds=1)}s" if isinstance(given, timedelta) else given


def listed(given: Any) -> Any:
    """An iterable as a list.

    A string or non-iterable is returned as it is, for the read to check.
    """
    return list(given) if _is_many(given) else given


def page(limit: int | None, offset: int) -> Page:
    return {} if limit is None and offset == 0 else {"limit": limit, "offset": offset}


def weighing(given: Weighing) -> Weighing:
    if not given:
        return given
    check_fields(given, Weighing.__annotations__)
    return cast(Weighing, {name: listed(each) for name, each in given.items()})


def text(given: object, what: str) -> str | None:
    return None if given is None else check_text(given, what)


def instant(given: TimeLike | None, zone: tzinfo, what: str) -> int | None:
    return None if given is None else parse_moment(given, zone, what).earliest


def version(given: int | TimeLike | None, zone: tzinfo, what: str) -> int | str | None:
    """The number, id or time that picks a version, as a receipt can hold it."""
    is_plain = given is None or isinstance(given, int | str)
    return cast(int | str | None, given) if is_plain else parse_time(given, zone, what).text


def viewpoint(store: Store, known_at: TimeLike | int) -> list[int]:
    """The position, transaction time and valid time of a view as of `known_at`."""
    found = store.locate(known_at, None)
    return [found.position, found.known_at, found.valid_at]


def position_before(store: Store, since: TimeLike | int | None) -> int | None:
    """The position that precedes all changes since a position, an instant, or a date's start."""
    if since is None or isinstance(since, int):
        return None if since is None else store.locate(since, None).position
    time = parse_time(since, store.ledger.zone, "since")
    last = time.earliest - (time.precision != "instant")
    try:
        return store.locate(format_instant(last), None).position
    except OverflowError:  # nothing precedes the first day that can be written
        return 0
    except InputError:
        raise InputError(
            f"since is {time.text}, which is in the future; give a past time"
        ) from None


def search(
    query: str, options: Mapping[str, Any], allowed: type, zone: tzinfo, *, limit: int = 10
) -> SearchRequest:
    """The request of any read that searches. `allowed` is the `TypedDict` of its `options`."""
    check_fields(options, allowed.__annotations__)
    request: dict[str, Any] = {"query": query, "limit": limit, "budget": 2000}
    for name, given in options.items():
        if name in ("limit", "budget"):
            request[name] = given
        elif given is None:
            continue
        elif name == "count_tokens":
            request[name] = TokenCounter(given)
        elif name == "embedder":
            request["dense"] = embeddings.vector_of(given, check_query(query))
        elif name == "half_life":
            request[name] = age(given)
        elif name in ("since", "until"):
            request[name] = parse_time(given, zone, name).text
        elif name == "tags":
            request[name] = {tag: _in_order(it) for tag, it in named_tags(given).items()}
        else:
            request[name] = _in_order(given)
    return cast(SearchRequest, request)


def _in_order(given: Any) -> object:
    return sorted(given, key=str) if _is_many(given) else given


def _is_many(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


class TokenCounter:
    """A caller's token counter. It cannot be logged, so a receipt keeps the `counts` it gave."""

    def __init__(self, count: Callable[[str], object]) -> None:
        if not callable(count):
            raise InputError(f"count_tokens is {shown(count)}; give a function of a text")
        self._count = count
        self.counts: list[int] = []

    @classmethod
    def repeating(cls, counts: Iterable[int]) -> TokenCounter:
        """A counter that gives logged counts again. A replay that wants more will not match."""
        logged = iter(counts)
        return cls(lambda _: next(logged, 0))

    def __call__(self, text: str) -> int:
        tokens = self._count(text)
        if (
            isinstance(tokens, bool)
            or not isinstance(tokens, Integral)
            or not 0 <= int(tokens) < 2**31
        ):
            raise InputError(f"count_tokens gave {shown(tokens)}; have it give a whole number")
        self.counts.append(int(tokens))
        return int(tokens)
