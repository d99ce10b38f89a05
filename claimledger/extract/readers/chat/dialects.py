"""Each vendor's messages, put into the common shape: a role, and parts that each have a `type`.

What has no place in that shape is left out with a note. A message that is in the common shape
already must not change, or it would be a new source.
"""

import re
from collections.abc import Iterator
from typing import Any

from claimledger.extract.readers.chat.parts import (
    CONTENTS,
    Fields,
    as_json,
    first_of,
    left_out,
    parts_of,
)
from claimledger.extract.regexes import regex

# The items of OpenAI's Responses API that call a tool, and the fields that may have the arguments.
_ITEM_CALLS = frozenset(
    """
    apply_patch_call clock_call code_interpreter_call computer_call custom_tool_call
    file_search_call image_generation_call local_shell_call mcp_call program shell_call
    tool_search_call video_metadata_call video_read_call web_search_call
    """.split()
)
_ARGUMENTS = "arguments input action actions operation code queries file_id video_id".split()
_ITEM_RESULTS = frozenset({f"{call}_output" for call in _ITEM_CALLS} | {"tool_search_output"})
_MEDIA = ("binary", "uploaded-file", "image-url", "audio-url", "video-url", "document-url")
_TOOL_KEYS = frozenset(
    """
    code_execution_result executable_code function_call function_response tool_call tool_response
    tool_result tool_use
    """.split()
)
# A key of a common message, whose value is a note for the caller. No SDK's key has a space.
REMARK = "claimledger remark"
# Pydantic AI sends a tool's further content as a user's prompt, just after its result. A real
# prompt stands there too when the last run ended on a tool, which these results show.
_RUN_ENDS = ("Final result processed.", "a final result was already processed.")
_AFTER_A_TOOL = (
    "a prompt that follows a tool's result was taken as the tool's; "
    "if the user said it, remember it by itself"
)
# What Gemini puts beside the content of a part.
_REMARKS = regex(r"thought_signature|media_(?:resolution|processing)|\w+_metadata")


def is_item(fields: Fields) -> bool:
    """Whether it is a known message with no role: an OpenAI Responses item, or Pydantic AI's."""
    kind = str(fields.get("type"))
    return kind in _ITEM_CALLS or kind in _ITEM_RESULTS or kind == "reasoning" or is_run(fields)


def is_run(fields: Fields) -> bool:
    """Whether it is a request or a response of a Pydantic AI run."""
    return fields.get("kind") in ("request", "response") and isinstance(fields.get("parts"), list)


def translated(fields: Fields, origin: str | None) -> list[Fields]:
    """Convert one vendor's message into messages in the common shape.

    `origin` is the origin of its role ("user", "model" and so on), or None if it has no role.
    """
    if is_run(fields):
        return list(_request(fields)) if fields["kind"] == "request" else [_response(fields)]
    if origin is None:
        return list(_item(fields))
    if origin == "tool" and not isinstance(fields.get("parts"), list):
        return [fields]  # a tool's data may have any keys
    message = dict(fields)
    key = next((key for key in CONTENTS if first_of(fields, [key]) is not None), "content")
    content = fields.get(key)
    if isinstance(content, list):
        message[key] = [
            _block(it, is_geminis=key == "parts") if isinstance(it, dict) else it for it in content
        ]
    elif key == "parts" and isinstance(content, dict):
        message[key] = _block(content, is_geminis=True)
    elif content is None and isinstance(fields.get("audio"), dict):
        message[key] = fields["audio"].get("transcript") or [left_out("audio")]
    calls = [_listed_call(call) for call in parts_of(fields.get("tool_calls") or None)]
    unread = [left_out(call.get("type") or "tool_call") for call in calls if not _is_named(call)]
    unread += [left_out("invalid_tool_call")] * bool(fields.get("invalid_tool_calls"))
    if calls:
        message["tool_calls"] = list(filter(_is_named, calls))
    if unread:
        message[key] = [*parts_of(message.get(key)), *unread]
    return [message]


def _call(name: object, arguments: object, key: object) -> Fields:
    return {"type": "tool_call", "name": name, "input": arguments, "id": key}


def _result(name: object, content: object, key: object) -> Fields:
    return {"type": "tool_result", "name": name, "content": content, "call_id": key}


def _data(data: object) -> str | None:
    """A tool's data as text, so that a `type` in it is not taken for that of a part."""
    return data if data is None or isinstance(data, str) else as_json(data)


def _listed_call(call: Fields) -> Fields:
    custom = call.get("custom")
    return {**call, "function": custom} if isinstance(custom, dict) else call


def _is_named(call: Fields) -> bool:
    inner = call["function"] if isinstance(call.get("function"), dict) else call
    return bool(inner.get("name"))


def _item(fields: Fields) -> Iterator[Fields]:
    """The common messages in an item of OpenAI's Responses API.

    A hosted tool's call and result come as one item.
    """
    kind, key = str(fields.get("type") or "item_reference"), first_of(fields, ("call_id", "id"))
    bare = {name: it for name, it in fields.items() if name not in (*CONTENTS, "role", "name")}
    if kind in _ITEM_RESULTS:
        output = first_of(fields, ("output", "result", "tools"))
        parts = _data(output) if kind == "tool_search_output" else output
        yield {**bare, **_result(None, parts or [left_out(kind)], key)}
    elif kind in _ITEM_CALLS:
        name = fields.get("name") or kind.removesuffix("_call")
        yield {**bare, **_call(name, _without_nulls(first_of(fields, _ARGUMENTS)), key)}
        if output := list(_hosted_output(fields)):
            yield {**bare, **_result(name, output, key)}
    else:
        yield {"role": "assistant", "content": [left_out(kind)]}


def _hosted_output(call: Fields) -> Iterator[object]:
    for found in parts_of(first_of(call, ("outputs", "results"))):
        is_image = found.get("type") == "image"
        yield found if is_image else first_of(found, ("logs", "text")) or _data(found)
    if output := first_of(call, ("output", "error")):
        yield _data(output)
    if call.get("result"):
        yield left_out("image")


def _without_nulls(data: Any) -> Any:
    """The data with no field that is None, at any depth.

    An SDK's object has every optional field, and the same item read from JSON has not.
    """
    if isinstance(data, dict):
        return {key: _without_nulls(it) for key, it in data.items() if it is not None}
    return list(map(_without_nulls, data)) if isinstance(data, list) else data


def _block(part: Fields, *, is_geminis: bool = False) -> Fields:
    """Convert one part of a message to the common shape.

    A part from Gemini or Bedrock has no `type`, and is recognised by a key such as `toolUse`. Any
    other part with no `type` is returned unchanged, to be stored as data.
    """
    if part.get("type") is not None:
        is_call = part["type"] == "custom_tool_call"
        return {**part, "type": "tool_call"} if is_call else part
    own = {key: it for key, it in _snake_case(part).items() if not _REMARKS.fullmatch(key)}
    if own.pop("thought", None) is True:
        return left_out("thought")
    if kind := next((key for key in own if key in _TOOL_KEYS), None):
        return _keyed(kind, own[kind]) if isinstance(own[kind], dict) else left_out(kind)
    if own.keys() == {"text"} or (is_geminis and ("text" in own or not own)):
        return {"text": own.get("text", "")}
    if len(own) == 1 or is_geminis:
        kind = next((key for key, it in own.items() if isinstance(it, dict)), None)
    return _keyed(kind, own[kind]) if kind else part


def _keyed(kind: str, given: Fields) -> Fields:
    """The common part for what Gemini or Bedrock put under the key `kind`."""
    inner = _snake_case(given)
    name, key = first_of(inner, ("name", "tool_name", "tool_type")), inner.get("id")
    name = getattr(name, "value", name)  # Gemini's `tool_type` is an enum
    match kind:
        case "function_call" | "tool_call" if name:
            return _call(name, inner.get("args"), key)
        case "function_response" | "tool_response":
            media = [left_out("inline_data")] * bool(inner.get("parts"))
            return _result(name, [_data(inner.get("response")) or "", *media], key)
        case "executable_code":
            return _call("code_execution", inner.get("code"), key)
        case "code_execution_result":
            return _result("code_execution", inner.get("output"), key)
        case "tool_use" if name:
            return _call(name, inner.get("input"), inner.get("tool_use_id"))
        case "tool_result":
            blocks = parts_of(inner.get("content"))
            content = [as_json(it["json"]) if "json" in it else _block(it) for it in blocks]
            return _result(None, content, inner.get("tool_use_id"))
        case "citations_content":
            return {
                "text": "".join(str(it.get("text", "")) for it in parts_of(inner.get("content")))
            }
        case "guard_content" if isinstance(guarded := inner.get("text"), dict):
            # A grounding source is a document that the host put in, and not what was said.
            if "grounding_source" not in str(guarded.get("qualifiers")):
                return {"text": guarded.get("text")}
    return left_out(kind)


def _snake_case(fields: Fields) -> dict[str, Any]:
    """The fields that are set, with their keys in snake case.

    The APIs write `toolUse` where some SDKs write `tool_use`.
    """
    return {
        re.sub("(?<=[a-z])(?=[A-Z])", "_", str(key)).lower(): it
        for key, it in fields.items()
        if it is not None
    }


def _request(fields: Fields) -> Iterator[Fields]:
    """The common messages in a request of Pydantic AI, one for each part.

    One request carries system prompts, user prompts and tool results, so each part gets its own
    role.
    """
    is_after_tool = False
    for part in parts_of(fields["parts"]):
        kind, time = part.get("part_kind"), part.get("timestamp") or fields.get("timestamp")
        if kind == "system-prompt":
            yield {"role": "system", "content": part.get("content")}
        elif kind == "user-prompt":
            content = [_prompt_part(it) for it in parts_of(part.get("content"))]
            role, remark = ("tool", _AFTER_A_TOOL) if is_after_tool else ("user", None)
            yield {"role": role, "content": content, "time": time, REMARK: remark}
        else:
            is_after_tool |= kind == "tool-return" and not str(part.get("content")).endswith(
                _RUN_ENDS
            )
            role = "user" if kind == "speech" else "tool"
            yield {"role": role, "content": [_run_part(part)], "time": time}


def _response(fields: Fields) -> Fields:
    content = list(map(_run_part, parts_of(fields["parts"])))
    return {"role": "assistant", "content": content, "time": fields.get("timestamp")}


def _prompt_part(part: Fields) -> Fields:
    if part.get("kind") == "text-content":
        return {"text": part.get("content")}
    return part if set(part) == {"text"} else left_out(part.get("kind") or "data")


def _run_part(part: Fields) -> Fields:
    kind, content = part.get("part_kind"), part.get("content")
    name, key = part.get("tool_name"), part.get("tool_call_id")
    if kind == "text":
        return {"text": content}
    if kind == "speech" and part.get("transcript"):
        return {"text": part["transcript"]}
    if kind in ("tool-call", "builtin-tool-call"):
        return _call(name, part.get("args"), key)
    if kind in ("tool-return", "builtin-tool-return") or (kind == "retry-prompt" and name):
        returned = content if isinstance(content, list) else [content]
        media = [it for it in returned if isinstance(it, dict) and it.get("kind") in _MEDIA]
        rest = [_data(it) or "" for it in returned if it not in media]
        lost = [left_out(it["kind"]) for it in media]
        return _result(name, [*rest, *lost] if media else _data(content), key)
    return left_out(kind or "data")
