"""JSON and JSON Lines: sources with an id and a text, the turns of a chat, or an export."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from claimledger.errors import InputError
from claimledger.extract.readers.chat import chatgpt, slack, telegram
from claimledger.extract.readers.chat.parts import Fields, first_of
from claimledger.extract.readers.chat.times import time_of
from claimledger.extract.readers.chat.turns import Chat
from claimledger.extract.readers.decoding import with_line_feeds
from claimledger.extract.readers.records import Fault, Original, Piece, Record, hash_of, with_share

_TURNS = ("messages", "conversation", "conversations", "chat_messages", "contents", "turns")
_SYSTEMS = ("system", "systemInstruction", "system_instruction")
_SHAPES = 'write {"id": "note-1", "text": "..."}, or a turn as {"role": "user", "content": "..."}'


def read(original: Original) -> Iterator[Piece]:
    text, remarks = original.decoded("utf-8")
    yield from remarks
    objects = _objects(text, original)
    if messages := _slack_messages([written for _, written in objects]):
        yield from _slack(original, messages)
        return
    if _begins_with(objects[0][1], slack.is_directory):
        yield original.remark("left out, being Slack's list of users or channels")
        return
    own = Chat(original.name, original.thread or original.name)
    for index, (place, written) in enumerate(objects, 1):
        try:
            fields = json_object(written)
            name = original.name if len(objects) == 1 else f"{original.name}#{index}"
            if chats := telegram.chats_in(fields):
                pieces = telegram.read(original._replace(name=name, place=place), chats)
            elif chatgpt.is_conversation(fields):
                # Not its number in the file, which changes whenever another is added.
                own_id = first_of(fields, ("conversation_id", "id"))
                pieces = chatgpt.read(
                    f"{original.name}#{own_id}" if own_id else name, place, fields
                )
            elif key := next((it for it in _TURNS if _lists_turns(fields, it)), None):
                pieces = _conversation(name, place, fields, _items(written, key))
            elif own.takes(fields):
                pieces = own.turn(index, place, fields, hash_of(written))
            else:
                pieces = iter([_source(place, fields, hash_of(written))])
            for piece in pieces:
                yield with_share(piece, index / len(objects))
        except InputError as error:
            yield Fault(place, error)


def json_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    # Not splitlines: a JSON string may hold U+2028 and its like unescaped.
    lines = [line.strip(" \t\ufeff\x1a") for line in text.split("\n")]
    if next(filter(None, lines), "") in ("[", "{"):
        raise InputError("this is JSON spread over many lines; write one object on each line")
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def json_object(line: str, parse_float: Callable[[str], object] = float) -> dict[str, Any]:
    """The object that a text of JSON holds. Anything else, or a repeated key, is refused."""
    remedy = "write one JSON object on each line"
    try:
        fields = json.loads(line, object_pairs_hook=_without_repeats, parse_float=parse_float)
    except json.JSONDecodeError as error:
        raise InputError(f"broken JSON at column {error.colno} ({error.msg}); {remedy}") from None
    except InputError:
        raise
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError(f"the JSON is nested too deeply, or has a huge number; {remedy}") from None
    if not isinstance(fields, dict):
        raise InputError(f"this is not a JSON object; {remedy}")
    return fields


def _objects(text: str, original: Original) -> list[tuple[str, str]]:
    """The place (for messages) and the text of each object in a file.

    The file may hold a JSON list, one object on each line, or a single object.
    """
    whole, place = text.strip(" \t\r\n\ufeff\x1a"), original.place
    if not whole:
        raise InputError("the file is empty; fill it or leave it out")
    with suppress(msgspec.DecodeError, RecursionError):
        if whole.startswith("["):
            items = _items(whole)
            if not items:
                raise InputError("the list is empty; fill it or leave the file out")
            return [(f"{place}: item {number}", item) for number, item in enumerate(items, 1)]
        if "\n" in whole or not original.name.lower().endswith((".jsonl", ".ndjson")):
            msgspec.json.decode(whole, type=msgspec.Raw)
            return [(place, whole)]
    # A line of a broken document may be whole by chance, and must not pass for a source.
    is_lines = original.name.lower().endswith((".jsonl", ".ndjson"))
    is_lines |= bool(re.match(r"\{[^\r\n]*\}[ \t]*(?:[\r\n]|$)", whole))
    if not is_lines or re.match(r"\[\s*\{|[\[{][ \t]*[\r\n]", whole):
        raise _broken(with_line_feeds(text))
    return [(f"{place}:{number}", line) for number, line in json_lines(with_line_feeds(text))]


def _items(written: str, key: str | None = None) -> list[str]:
    """The items of a list, or of the list under `key`, each exactly as it is written."""
    try:
        listed = msgspec.json.decode(written, type=dict[str, msgspec.Raw])[key] if key else written
        return [bytes(it).decode() for it in msgspec.json.decode(listed, type=list[msgspec.Raw])]
    except msgspec.DecodeError as error:
        if key is None:
            raise
        raise InputError(f"broken JSON ({error}); mend it") from None


def _broken(text: str) -> InputError:
    """The error for a text that is not JSON, with the line and column if they are known."""
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        return InputError(f"broken JSON at {where} ({error.msg}); mend it")
    except (RecursionError, ValueError):
        pass
    return InputError("the JSON is nested too deeply, or has NaN or a lone surrogate; mend it")


def _begins_with(first: str, is_kind: Callable[[Fields], bool]) -> bool:
    with suppress(InputError):
        return is_kind(json_object(first))
    return False


def _slack_messages(objects: list[str]) -> list[str]:
    """Slack's messages as they are written: the file's objects, or the list in its API's reply."""
    if len(objects) == 1 and '"ts"' in objects[0]:
        with suppress(InputError):
            if _lists_turns(json_object(objects[0]), "messages"):
                objects = _items(objects[0], "messages")
    return objects if _begins_with(objects[0], slack.is_message) else []


def _slack(original: Original, objects: list[str]) -> Iterator[Piece]:
    messages = []
    for number, written in enumerate(objects, 1):
        try:
            messages.append((number, written, json_object(written)))
        except InputError as error:
            yield Fault(f"{original.place}: message {number}", error)
    yield from slack.read(original, messages)


def _lists_turns(fields: dict[str, Any], key: str) -> bool:
    return "text" not in fields and isinstance(fields.get(key), list) and bool(fields[key])


def _conversation(
    name: str, place: str, fields: dict[str, Any], turns: list[str]
) -> Iterator[Piece]:
    chat = Chat.described(name, fields)
    if prompt := first_of(fields, _SYSTEMS):
        is_geminis = isinstance(prompt, dict) and "parts" in prompt
        system = {"role": "system", "content": prompt["parts"] if is_geminis else prompt}
        yield from chat.turn(0, f"{place}: system", system, None)
    for number, written in enumerate(turns, 1):
        try:
            turn = json_object(written)
            yield from chat.turn(number, f"{place}: turn {number}", turn, hash_of(written))
        except InputError as error:
            yield Fault(f"{place}: turn {number}", error)


def _source(place: str, fields: dict[str, Any], sha256: str) -> Record:
    for required in ("id", "text"):
        if fields.get(required) is None:
            raise InputError(f'"{required}" is missing; {_SHAPES}')
    for label in ("id", "thread"):
        if type(fields.get(label)) is int:
            fields[label] = str(fields[label])
    if "role" in fields or "speaker" in fields:  # a turn, though it has an id and a text
        fields["time"] = fields.get("time") or time_of(fields)
    return Record(place, fields.pop("id"), fields.pop("text"), fields, sha256)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f'"{repeated}" is given twice; keep one of them')
    return fields
