"""Turns a caller's messages into plain data. SDK objects are known by shape, without an import."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from claimledger.errors import InputError, located
from claimledger.model.checks import shown

# A message's number in the caller's list, and its fields.
Message = tuple[int, Mapping[str, Any]]
_SCALARS = frozenset({str, int, float, bool, type(None)})


def plain_messages(messages: object) -> list[Message]:
    """Each message with its number in the caller's list. A stream's chunks are one message."""
    joined: list[tuple[int, Any]] = []
    for number, message in enumerate(_listed(messages), 1):
        if type(message) is not dict and joined and _continues(joined[-1][1], message):
            try:
                joined[-1] = (joined[-1][0], joined[-1][1] + message)
                continue
            except (TypeError, ValueError):
                pass  # LangChain refuses to add chunks of different messages
        joined.append((number, message))
    return [it if _is_flat(it[1]) else _made_plain(*it) for it in joined]


def is_automatic(key: object) -> bool:
    """Whether LangChain made this id up for an object, so that it says nothing of the turn."""
    return isinstance(key, str) and key.startswith("lc_") and not key.startswith("lc_run")


def _listed(messages: object) -> list[object]:
    is_pair = isinstance(messages, tuple) and len(messages) == 2 and isinstance(messages[0], str)
    if is_pair or isinstance(messages, str | Mapping) or _is_object(messages):
        return [messages]
    if isinstance(messages, bytes) or not isinstance(messages, Iterable):
        raise InputError(f"messages is {shown(messages)}; give a list of messages, or a text")
    return list(messages)


def _continues(chunk: Any, following: Any) -> bool:
    """Whether these are LangChain's chunks of one streamed message."""
    kind = str(getattr(chunk, "type", ""))
    if type(chunk) is not type(following) or not kind.endswith("MessageChunk"):
        return False
    ids = {it.id for it in (chunk, following) if it.id and not is_automatic(it.id)}
    return len(ids) <= 1 and getattr(chunk, "chunk_position", None) != "last"


def _made_plain(number: int, message: object) -> Message:
    with located(f"message {number}"):
        return number, _fields(message)


def _fields(message: object) -> Mapping[str, Any]:
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, tuple | list) and len(message) == 2:
        message = {"role": message[0], "content": message[1]}
    try:
        fields = _plain(message)
    except RecursionError:
        raise InputError("it holds itself, or is nested too deeply; give plain data") from None
    if not isinstance(fields, Mapping):
        raise InputError(f"it is {shown(message)}; give a mapping with a role and a content")
    # To Gemini, content with no role is the user's.
    is_geminis = {key for key, it in fields.items() if it is not None} == {"parts"}
    return {**fields, "role": "user"} if is_geminis else fields


def _is_flat(message: Any) -> bool:
    """Whether it is plain already, with a role and nothing nested, as most messages are."""
    has_role = type(message) is dict and "role" in message
    return has_role and _SCALARS.issuperset(map(type, message.values()))


def _is_object(given: object) -> bool:
    """Whether it is a Pydantic model or a dataclass, as the SDKs' messages and parts are."""
    is_model = callable(getattr(given, "model_dump", None))
    return (is_model or dataclasses.is_dataclass(given)) and not isinstance(given, type)


def _plain(given: Any) -> Any:
    if given is None or isinstance(given, str):
        return given
    if isinstance(given, Mapping):
        return {key: _plain(it) for key, it in given.items()}
    if isinstance(given, list | tuple):
        return list(map(_plain, given))
    if not _is_object(given):
        return given
    if hasattr(given, "model_dump"):
        return given.model_dump()
    return {it.name: _plain(getattr(given, it.name, None)) for it in dataclasses.fields(given)}
