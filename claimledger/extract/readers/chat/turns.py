"""The turns of a chat, in the role and content shape that model APIs use. Each is a source."""

from collections.abc import Iterator
from typing import Any, Self

from claimledger.errors import InputError
from claimledger.extract.readers.chat.dialects import REMARK, is_item, is_run, translated
from claimledger.extract.readers.chat.parts import (
    CALLS,
    CONTENTS,
    RESULTS,
    TEXTS,
    Call,
    Fields,
    first_of,
    kind_of,
    parts_of,
    text_of,
)
from claimledger.extract.readers.chat.times import time_of
from claimledger.extract.readers.records import Piece, Record, Remark
from claimledger.model.checks import shown

# Ends the name of the instructions that came with a request. Later ones take their place.
INSTRUCTIONS = ".instructions"

_ORIGINS = {
    **dict.fromkeys(["user", "human", "humanmessagechunk"], "user"),
    **dict.fromkeys(["assistant", "model", "ai", "bot", "gpt", "aimessagechunk"], "model"),
    **dict.fromkeys(["tool", "function", "toolmessagechunk", "functionmessagechunk"], "tool"),
    **dict.fromkeys(["system", "developer", "systemmessagechunk"], "agent"),
}
_ROLES = ("role", "from", "sender", "type")
_THREADS = ("thread", "thread_id", "conversation_id", "session_id", "sessionId")
_PASSED_ON = ("title", "about", "kind", "trust", "retention", "recorded_at")


class Chat:
    """One conversation. Its turns are named `name#1`, `name#2` and so on."""

    def __init__(self, name: str, thread: object, details: Fields | None = None) -> None:
        self._name = name
        self._details = details or {}
        self._fallbacks = {"thread": thread}
        self._tools: dict[str, Call] = {}
        self._instructions: object = None
        self._has_begun = False

    @classmethod
    def described(cls, name: str, fields: Fields) -> Self:
        """A `Chat` that takes its time, thread and other details from the conversation's object."""
        return cls(name, name, _details(fields, (*_THREADS, "id", "uuid")))

    def takes(self, fields: Fields) -> bool:
        """Whether this JSON object is a chat turn. One with an id and a text is a plain source."""
        if "id" in fields and "text" in fields and not _is_setting(fields):
            return False
        turn = unwrapped(fields)
        if "role" in turn or _role(turn) in _ORIGINS or _is_bare(turn) or is_item(turn):
            return True
        return self._has_begun and "type" in turn and _is_roleless(turn)

    def turn(self, number: int, place: str, given: Fields, sha256: str | None) -> Iterator[Piece]:
        """The sources and remarks of one turn. A tool's result in it is a source of its own."""
        fields, self._has_begun = unwrapped(given), True
        record = Record(place, f"{self._name}#{number}", "", sha256=sha256, is_turn=True)
        if is_run(fields) and fields.get("instructions") not in (None, self._instructions):
            self._instructions = fields["instructions"]
            named = record._replace(name=f"{record.name}{INSTRUCTIONS}")
            yield from self._read(named, {"role": "system", "content": self._instructions})
        messages = _common(fields)
        if not messages:
            yield Remark(place, "left out: the turn has no content")
        for index, message in enumerate(messages, 1):
            name = f"{record.name}.{index}" if len(messages) > 1 else record.name
            yield from self._read(record._replace(name=name), message)

    def _read(self, record: Record, fields: Fields) -> Iterator[Piece]:
        """The sources and remarks of one message in the common shape."""
        is_bare = _is_bare(fields)
        origin = "model" if is_bare else _origin(fields)
        content = first_of(fields, CONTENTS)
        if origin != "tool" and isinstance(content, int | float):
            raise InputError(f"the content is {shown(content)}; give text, or a list of parts")
        parts = [fields] if is_bare else parts_of(content)
        parts += [{"type": "tool_call"} | call for call in _calls(fields)]
        if isinstance(fields.get("refusal"), str):
            parts.append({"text": fields["refusal"]})
        results = [part for part in parts if kind_of(part) == "result"]
        record = record._replace(details={**self._details, **_details(fields, _THREADS)})
        lost: list[str] = []
        is_empty = True
        # A result comes in the user's turn, but the user did not say it.
        for index, result in enumerate(results, 1):
            name = record.name if is_bare else f"{record.name}.{index}"
            text = text_of(parts_of(first_of(result, ("content", "output"))), self._tools, lost)
            if text.strip():
                is_empty = False
                yield self._said(record._replace(name=name, text=text), "tool", result)
        text = text_of([part for part in parts if kind_of(part) != "result"], self._tools, lost)
        if text.strip():
            yield self._said(record._replace(text=text), origin, fields)
        elif is_empty and not lost:
            yield Remark(record.place, "left out: the turn has no content")
        if remark := fields.get(REMARK):
            yield Remark(record.place, str(remark))
        if lost:
            kinds = ", ".join(dict.fromkeys(lost))
            yield Remark(record.place, f"left out, being no text: {kinds}")

    def _said(self, record: Record, origin: str, fields: Fields) -> Record:
        """The record with its origin, and with its speaker or, for a tool, its title."""
        details, fallbacks = {**record.details, "origin": origin}, dict(self._fallbacks)
        name = first_of(fields, ("speaker", "name"))
        if origin == "user":
            details["speaker"], fallbacks["speaker"] = name, "user"
        elif origin == "model":
            details["speaker"] = name if name and "role" in fields else "assistant"
        elif origin == "tool":
            key = first_of(fields, ("tool_call_id", "tool_use_id", "call_id"))
            call = self._tools.get(f"{name}()" if name and not key else str(key))
            details["title"] = name or (call and call.name) or details.get("title")
            record = record._replace(arguments=call.arguments if call else "")
        # A speaker that the caller gives is the user.
        unset = () if origin == "user" else ("speaker",)
        return record._replace(details=details, fallbacks=fallbacks, unset=unset)


def untranslated(given: Fields) -> Record | None:
    """The source that version 0.1 made of a message that it misread, or None.

    That version took Gemini's and Bedrock's parts for JSON said by the sender, and named no custom
    tool. None if the message needs no translation, or did not give exactly one source.
    """
    fields = unwrapped(given)
    if _role(fields) not in _ORIGINS or _common(fields) == [fields]:
        return None
    try:
        pieces = list(Chat("", None)._read(Record("", "", ""), fields))
    except (InputError, TypeError):
        return None
    records = [piece for piece in pieces if isinstance(piece, Record)]
    return records[0] if len(records) == 1 else None


def unwrapped(fields: Fields) -> Fields:
    """A message out of its envelope, if it has one. Logs often put its time on the envelope."""
    if fields.get("type") == "constructor" and isinstance(fields.get("kwargs"), dict):
        return dict(fields["kwargs"])  # as LangChain's `dumps` writes it
    inner = first_of(fields, ("message", "data"))
    is_wrapped = isinstance(inner, dict) and "content" in inner and "content" not in fields
    return {**fields, **inner} if is_wrapped else fields


def _common(fields: Fields) -> list[Fields]:
    """A turn as messages in the common shape."""
    if _is_bare(fields):
        return [fields]
    has_no_role = is_run(fields) or _is_roleless(fields)
    return translated(fields, None if has_no_role else _origin(fields))


def _is_bare(fields: Fields) -> bool:
    """Whether it is a tool's call or result given as an item of its own, outside any message."""
    return fields.get("type") in (*CALLS, *RESULTS)


def _is_roleless(fields: Fields) -> bool:
    """Whether it is an item that is not a message, such as reasoning, and so has no role."""
    kind = fields.get("type")
    if kind is None:  # an item that the API holds is given by its id alone
        return [key for key, it in fields.items() if it is not None] == ["id"]
    if not isinstance(kind, str) or kind in ("message", *TEXTS) or _role(fields) in _ORIGINS:
        return False
    return first_of(fields, _ROLES[:-1]) is None or first_of(fields, CONTENTS) is None


def _is_setting(fields: Fields) -> bool:
    """Whether it is OpenAI's `configuration_update`, whose `text` is a format and not prose."""
    return fields.get("type") == "configuration_update" and not isinstance(fields["text"], str)


def _role(fields: Fields) -> str:
    return str(first_of(fields, _ROLES)).strip().lower()


def _origin(fields: Fields) -> str:
    if _role(fields) not in _ORIGINS:
        role = shown(first_of(fields, _ROLES))
        raise InputError(f"the role is {role}; use user, assistant, tool or system")
    return _ORIGINS[_role(fields)]


def _calls(fields: Fields) -> list[dict[str, Any]]:
    calls = parts_of(fields.get("tool_calls") or fields.get("function_call"))
    return [{key: it for key, it in call.items() if key != "type"} for call in calls]


def _details(fields: Fields, threads: tuple[str, ...]) -> dict[str, object]:
    thread = first_of(fields, threads)
    details = {key: fields.get(key) for key in _PASSED_ON} | {
        "time": time_of(fields),
        "thread": str(thread) if type(thread) is int else thread,
    }
    return {key: it for key, it in details.items() if it is not None}
