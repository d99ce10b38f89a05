"""The turns of a chat, in the role and content shape that model APIs use. Each is a source."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Self

from claimledger.algebra.checks import shown
from claimledger.errors import InputError
from claimledger.extract.readers.records import Piece, Record, Remark

Fields = Mapping[str, Any]

_ORIGINS = {
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "model", "ai", "bot", "gpt"], "model"),
    **dict.fromkeys(["tool", "function"], "tool"),
    **dict.fromkeys(["system", "developer"], "agent"),
}
_ROLES = ("role", "from", "sender", "type")
_CONTENTS = ("content", "parts", "value", "text")
_TIMES = ("time", "timestamp", "created_at", "create_time", "created", "date")
_THREADS = ("thread", "thread_id", "conversation_id", "session_id", "sessionId")
_PASSED_ON = ("title", "kind", "trust", "retention", "recorded_at")
_TEXTS = ("text", "input_text", "output_text", "refusal")
_CALLS = ("tool_use", "server_tool_use", "function_call", "tool_call")
_RESULTS = ("tool_result", "function_call_output")
# Seconds since 1970 will stay below this for three thousand years, and milliseconds are past it.
_MILLISECONDS = 10**11


def is_turn(fields: Fields) -> bool:
    """A line with an id and a text is a plain source, whatever else it has."""
    if "id" in fields and "text" in fields:
        return False
    turn = _unwrapped(fields)
    return "role" in turn or _role(turn) in _ORIGINS or turn.get("type") in (*_CALLS, *_RESULTS)


class Chat:
    """One conversation. Its turns are named `name#1`, `name#2` and so on."""

    def __init__(self, name: str, thread: object, details: Fields | None = None) -> None:
        self._name = name
        self._details = details or {}
        self._fallbacks = {"thread": thread}
        self._tools: dict[str, str] = {}

    @classmethod
    def described(cls, name: str, fields: Fields) -> Self:
        return cls(name, name, _details(fields, (*_THREADS, "id", "uuid")))

    def turn(self, number: int, place: str, given: Fields, sha256: str | None) -> Iterator[Piece]:
        fields = _unwrapped(given)
        # Some APIs list a call and its result beside the messages, with no role.
        is_bare = fields.get("type") in (*_CALLS, *_RESULTS)
        origin = "model" if is_bare else _origin(fields)
        content = _first(fields, _CONTENTS)
        if origin != "tool" and isinstance(content, int | float):
            raise InputError(f"the content is {shown(content)}; give text, or a list of parts")
        parts = [fields] if is_bare else _parts(content)
        parts += [{"type": "tool_call"} | call for call in _calls(fields)]
        if isinstance(fields.get("refusal"), str):
            parts.append({"text": fields["refusal"]})
        sorted_parts: dict[str, list[Fields]] = defaultdict(list)
        for part in parts:
            sorted_parts[_kind(part)].append(part)
        details = {**self._details, **_details(fields, _THREADS)}
        record = Record(place, f"{self._name}#{number}", "", details, sha256)
        lost: list[str] = []
        # A result comes in the user's turn, but the user did not say it.
        for index, result in enumerate(sorted_parts["result"], 1):
            name = record.name if is_bare else f"{record.name}.{index}"
            text = self._text(_parts(_first(result, ("content", "output"))), lost)
            if text.strip():
                yield self._said(record._replace(name=name, text=text), "tool", result)
        text = self._text([part for part in parts if _kind(part) != "result"], lost)
        if text.strip():
            yield self._said(record._replace(text=text), origin, fields)
        elif not sorted_parts["result"] and not lost:
            yield Remark(place, "left out: the turn has no content")
        if lost:
            yield Remark(place, f"left out, being no text: {', '.join(dict.fromkeys(lost))}")

    def _said(self, record: Record, origin: str, fields: Fields) -> Record:
        details, fallbacks = {**record.details, "origin": origin}, dict(self._fallbacks)
        name = _first(fields, ("speaker", "name"))
        if origin == "user":
            details["speaker"], fallbacks["speaker"] = name, "user"
        elif origin == "model":
            details["speaker"] = name if name and "role" in fields else "assistant"
        elif origin == "tool":
            call = _first(fields, ("tool_call_id", "tool_use_id", "call_id"))
            details["title"] = name or self._tools.get(str(call)) or details.get("title")
        # A speaker that the caller gives is the user.
        unset = () if origin == "user" else ("speaker",)
        return record._replace(details=details, fallbacks=fallbacks, unset=unset)

    def _text(self, parts: list[Fields], lost: list[str]) -> str:
        blocks = []
        for part in parts:
            kind = _kind(part)
            if kind == "text":
                blocks.append(_first(part, ("text", "refusal")) or "")
                if not isinstance(blocks[-1], str):
                    raise InputError(f"a part's text is {shown(blocks[-1])}; give it as text")
            elif kind == "call":
                blocks.append(self._call(part))
            elif kind == "data":
                blocks.append(json.dumps(part, ensure_ascii=False))
            else:
                lost.append(str(part["type"]))
        return "\n\n".join(filter(None, blocks))

    def _call(self, part: Fields) -> str:
        """As code, so that it can be found but gives no claim: to ask is not to assert."""
        call = part["function"] if isinstance(part.get("function"), dict) else part
        name, arguments = call.get("name"), _first(call, ("arguments", "input", "args"))
        self._tools[str(_first(part, ("call_id", "id")))] = str(name)
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments or {}, ensure_ascii=False)
        line = " ".join(f"{name}({arguments})".split())
        return f"```tool-call\n{line.lstrip('`~')}\n```"


def _unwrapped(fields: Fields) -> Fields:
    """Logs often put the message inside an envelope that has its time."""
    inner = _first(fields, ("message", "data"))
    is_wrapped = isinstance(inner, dict) and "content" in inner and "content" not in fields
    return {**fields, **inner} if is_wrapped else fields


def _first(fields: Fields, keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", [])), None)


def _role(fields: Fields) -> str:
    return str(_first(fields, _ROLES)).strip().lower()


def _origin(fields: Fields) -> str:
    if _role(fields) not in _ORIGINS:
        role = shown(_first(fields, _ROLES))
        raise InputError(f"the role is {role}; use user, assistant, tool or system")
    return _ORIGINS[_role(fields)]


def _parts(content: object) -> list[Fields]:
    listed = content if isinstance(content, list) else [] if content is None else [content]
    return [
        part
        if isinstance(part, dict)
        else {"text": part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)}
        for part in listed
    ]


def _calls(fields: Fields) -> list[dict[str, Any]]:
    calls = _parts(fields.get("tool_calls") or fields.get("function_call"))
    return [{key: it for key, it in call.items() if key != "type"} for call in calls]


def _kind(part: Fields) -> str:
    kind = part.get("type")
    if kind in _TEXTS or (kind is None and set(part) == {"text"}):
        return "text"
    if kind in _CALLS:
        return "call"
    if kind in _RESULTS or str(kind).endswith("_tool_result"):
        return "result"
    return "data" if kind is None else "other"


def _details(fields: Fields, threads: tuple[str, ...]) -> dict[str, object]:
    thread = _first(fields, threads)
    details = {key: fields.get(key) for key in _PASSED_ON} | {
        "time": _time(_first(fields, _TIMES)),
        "thread": str(thread) if type(thread) is int else thread,
    }
    return {key: it for key, it in details.items() if it is not None}


def _time(given: object) -> object:
    if isinstance(given, str) and given.replace(".", "", 1).isdecimal() and len(given) >= 9:
        given = float(given)
    if not isinstance(given, int | float) or isinstance(given, bool):
        return given
    try:
        if given >= 10**8:  # less is a year, or a count of seconds into a recording
            return datetime.fromtimestamp(given / 1000 if given > _MILLISECONDS else given, UTC)
    except (OverflowError, OSError, ValueError):
        pass
    raise InputError(f"the time is {shown(given)}; give seconds since 1970, or an ISO 8601 time")
