"""How a store's item is logged: as two sources with one name, one of JSON and one of plain words.

The JSON is fenced as code, so no rule reads it. The words are what is searched and gives claims.
"""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote

from langgraph.store.base import Item, SearchItem, get_text_at_path

from claimledger import InputError, Source

Namespace = tuple[str, ...]

_ROOT = "langgraph/"
# Other letters stay as they are, so that erasing a person finds their name in a key.
_RESERVED = re.compile(r"[%/\x00-\x1f]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_OPENING, _CLOSING = "```json\n", "\n```"


class Record(NamedTuple):
    """A stored item. `created` is the position and time of its first put since any delete."""

    name: str
    namespace: Namespace
    key: str
    value: dict[str, Any]
    created: tuple[int, str]
    updated_at: str

    def item(self) -> Item:
        return Item(**self._fields_of_item())

    def hit(self, score: float | None) -> SearchItem:
        return SearchItem(**self._fields_of_item(), score=score)

    def _fields_of_item(self) -> dict[str, Any]:
        created_at, updated_at = map(datetime.fromisoformat, (self.created[1], self.updated_at))
        times = {"created_at": created_at, "updated_at": updated_at}
        value = copy.deepcopy(self.value)  # the record may be kept, and the caller may alter this
        return {"namespace": self.namespace, "key": self.key, "value": value, **times}


def prefix_of(namespace: Namespace) -> str:
    return _ROOT + "".join(f"{_escaped(label)}/" for label in namespace)


def name_of(namespace: Namespace, key: str) -> str:
    return prefix_of(namespace) + _escaped(key)


def _escaped(label: str) -> str:
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", label)


def encoded(value: Mapping[str, Any], created: tuple[int, str]) -> str:
    try:
        _check_keys(value)
        kept = {"value": dict(value), "created": created}
        return _OPENING + json.dumps(kept, ensure_ascii=False, allow_nan=False) + _CLOSING
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the value cannot be kept as JSON ({error}); give plain data") from None


def _check_keys(data: object) -> None:
    """Refuse a key that is not text, which JSON would silently turn into text."""
    if isinstance(data, Mapping):
        if others := [key for key in data if not isinstance(key, str)]:
            raise TypeError(f"the key {others[0]!r} is not text")
        data = list(data.values())
    for inner in data if isinstance(data, list | tuple) else ():
        _check_keys(inner)


def decoded(source: Source) -> Record | None:
    """The item in a source. None for an item's words, or a source that no store wrote."""
    if source.thread is not None or not source.text.startswith(_OPENING):
        return None
    try:
        kept = json.loads(source.text[len(_OPENING) : -len(_CLOSING)])
        value, (position, created_at) = kept["value"], kept["created"]
    except (ValueError, KeyError, TypeError):
        return None
    *namespace, key = map(unquote, source.name.removeprefix(_ROOT).split("/"))
    updated_at = source.time or source.recorded_at
    return Record(source.name, tuple(namespace), key, value, (position, created_at), updated_at)


def words_of(value: Mapping[str, Any], fields: list[str] | None) -> str:
    """The text to search for an item, with a paragraph for each string or number in it.

    With `fields`, only the values at those paths are used.
    """
    if fields is None or "$" in fields:
        texts = list(_leaves(value))
    else:
        texts = [text for path in fields for text in get_text_at_path(value, path)]
    return _UNSTORABLE.sub(" ", "\n\n".join(text for text in texts if text.strip())).strip()


def _leaves(data: object, label: str = "") -> Iterator[str]:
    """Yield each string or number in the data, as text.

    A short one comes with its key, as in "diet = vegan", so that a search for "diet" finds it.
    """
    if isinstance(data, Mapping):
        for key, inner in data.items():
            yield from _leaves(inner, key)
    elif isinstance(data, list | tuple):
        for inner in data:
            yield from _leaves(inner, label)
    elif data is not None:
        is_prose = len(str(data).split()) > 3
        yield str(data) if is_prose or not label else f"{label.replace('_', ' ')} = {data}"
