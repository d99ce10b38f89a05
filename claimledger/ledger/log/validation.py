"""Checks that an entry from outside is well formed, which its hashes alone cannot show."""

from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

import msgspec

from claimledger.errors import InputError, StorageError, VerificationError
from claimledger.ledger.log.bodies import Body, decode_body, shapes_in
from claimledger.ledger.log.bodies.definitions import (
    PredicateBody,
    ScopeBody,
    SettingsBody,
    TrustBody,
)
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import ActionBody, ErasureBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.bodies.tokens import TokenBody
from claimledger.ledger.log.entries import StoredEntry
from claimledger.ledger.log.passages import has_its_parts
from claimledger.model.checks import LARGEST_WHOLE, LONGEST_TEXT, check_text, check_whole
from claimledger.model.scopes import check_scope
from claimledger.model.sources import check_trust
from claimledger.model.time import format_instant, parse_zone

# More than the longest text has. A rebuild makes a tombstone for each, so it must be bounded.
_MOST_PASSAGES = LONGEST_TEXT // 100


class _Frame(TypedDict):
    result: dict[str, Any]
    digest: str
    counts: NotRequired[list[int]]
    circumstances: NotRequired[dict[str, str]]
    empty_scopes: NotRequired[list[str]]


def check_form(entry: StoredEntry) -> None:
    """Raise unless the entry's times, body and parts are such as a write could have stored."""
    header = entry.header
    try:
        format_instant(header.recorded_at)
        format_instant(header.imported_at or 0)
        if header.kind == "source" and entry.body.text is not None:
            check_passages(entry)
        if header.kind in shapes_in(header.version) and (body := entry.decoded()):
            for value in _values(msgspec.to_builtins(body)):
                _check_storable(value)
            _check_meaning(body, entry)
    except (InputError, StorageError, ValueError, OverflowError, RecursionError):
        message = f"entry {header.number} is not a valid {header.kind}"
        raise VerificationError(message, entry=header.number) from None


def check_passages(entry: StoredEntry) -> None:
    """Raise a `ValueError` unless a source's parts are the passages that its body lists."""
    body = decode_body(entry.body.text or "", SourceBody, entry.header.number)
    if not has_its_parts(body, [part.text for part in entry.parts]):
        raise ValueError("its parts are not its passages")


def _values(data: object) -> Iterator[object]:
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list | tuple):
        for each in data:
            yield from _values(each)
    else:
        yield data


def _check_storable(value: object) -> None:
    if type(value) is int:
        check_whole(value, "a number", -LARGEST_WHOLE)
    elif isinstance(value, str) and value.strip():
        check_text(value, "a text", limit=len(value))


def _check_meaning(body: Body, entry: StoredEntry) -> None:
    """Raise if a body of the right shape has a value that its kind does not allow."""
    texts = [part.text for part in entry.parts]
    match body:
        case TrustBody():
            check_trust(body.trust)
        case ScopeBody(name=str(name), joins=()):
            check_scope(name)
        case ScopeBody():
            check_whole(len(set(body.joins)) * (body.name is None), "what it joins", 2)
        case TokenBody():
            format_instant(body.expires or 0)
        case SettingsBody():
            parse_zone(body.zone)
        case PredicateBody():
            body.predicate()
        case ErasureBody():
            for source, count in body.passages:
                check_whole(source, "a source", 1, entry.header.number - 1)
                check_whole(count, "its passages", 1, _MOST_PASSAGES)
            for number, ordinal in body.deferred:
                check_whole(number, "an entry", 1, entry.header.number - 1)
                check_whole(ordinal, "a part", 1)
        case NoteBody():
            _check_earlier(body.about, entry)
            check_whole(len(texts), "its parts", 0, 1)
        case OriginalBody():
            _check_earlier(body.sources, entry)
            for chunk in body.chunks(texts):
                check_whole(len(chunk), "a part's bytes", 1)
        case ActionBody():
            check_whole(len(texts), "its parts", 1, 1)
        case ReceiptBody():
            check_whole(body.position, "its position", 0, entry.header.number - 1)
            format_instant(body.known_at)
            format_instant(body.valid_at)
            items = sum(check_whole(count, "a list's length", 0) for _, count in body.lists)
            check_whole(len(texts) - 2, "its items", items, items)
            for text, shape in zip(texts, [dict, _Frame, *[Any] * items], strict=True):
                if text is not None:
                    msgspec.json.decode(text, type=shape)


def _check_earlier(numbers: tuple[int, ...], entry: StoredEntry) -> None:
    for number in numbers or [None]:
        check_whole(number, "what it is about", 1, entry.header.number - 1)
