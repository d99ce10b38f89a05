"""The parts of a chat message (text, tool calls and their results), and the text of each."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec

from claimledger.errors import InputError
from claimledger.model.checks import shown

Fields = Mapping[str, Any]

CONTENTS = ("content", "parts", "value", "text")
TEXTS = ("text", "input_text", "output_text", "refusal")
CALLS = ("tool_use", "server_tool_use", "function_call", "tool_call")
RESULTS = ("tool_result", "function_call_output")
_LEFT_OUT = "left out"


class Call(NamedTuple):
    """A tool's name, and the arguments that it was called with, as text."""

    name: str
    arguments: str


def first_of(fields: Fields, keys: Iterable[str]) -> Any:
    """The value of the first of these keys that is given and not empty."""
    for key in keys:
        if (value := fields.get(key)) is not None and value not in ("", []):
            return value
    return None


def as_json(data: object) -> str:
    """The data as JSON text, with dates, decimals and the like as strings.

    Any other object that JSON cannot hold raises `TypeError`.
    """
    return json.dumps(data, ensure_ascii=False, default=msgspec.to_builtins)


def parts_of(content: object) -> list[Fields]:
    """A message's content as a list of parts. Anything that is not a dict becomes a text part."""
    listed = content if isinstance(content, list) else [] if content is None else [content]
    return [
        part
        if isinstance(part, dict)
        else {"text": part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)}
        for part in listed
    ]


def left_out(kind: object) -> Fields:
    """A placeholder for a part that cannot be stored. It yields a note that names `kind`."""
    return {"type": _LEFT_OUT, _LEFT_OUT: kind}


def kind_of(part: Fields) -> str:
    """What a part is: `text`, `call`, `result`, `data` (stored as JSON) or `other` (left out)."""
    kind = part.get("type")
    if kind in TEXTS or (kind is None and set(part) == {"text"}):
        return "text"
    if kind in CALLS:
        return "call"
    if kind in RESULTS or str(kind).endswith("_tool_result"):
        return "result"
    return "data" if kind is None else "other"


def text_of(parts: Iterable[Fields], tools: dict[str, Call], lost: list[str]) -> str:
    """The text of these parts, with a blank line between them.

    It mutates the last two arguments: `tools` gains each call under its id, and
    `lost` gains the kind of each part that is left out.
    """
    blocks = []
    for part in parts:
        kind = kind_of(part)
        if kind == "text":
            blocks.append(first_of(part, ("text", "refusal")) or "")
            if not isinstance(blocks[-1], str):
                raise InputError(f"a part's text is {shown(blocks[-1])}; give it as text")
        elif kind == "call":
            blocks.append(_call(part, tools))
        elif kind == "data":
            blocks.append(as_json(part))
        else:
            lost.append(str(part.get(_LEFT_OUT, part["type"])))
    return "\n\n".join(filter(None, blocks))


def _call(part: Fields, tools: dict[str, Call]) -> str:
    """A tool call as a fenced code block. Also records the call in `tools`.

    Fenced code can be searched but gives no claim, which is right: a call asserts nothing.
    """
    call = part["function"] if isinstance(part.get("function"), dict) else part
    name, arguments = call.get("name"), first_of(call, ("arguments", "input", "args"))
    if not isinstance(arguments, str):
        arguments = as_json(arguments or {})
    # Gemini's calls have no id, and its results name the tool.
    tools[str(first_of(part, ("call_id", "id")))] = tools[f"{name}()"] = Call(str(name), arguments)
    line = " ".join(f"{name}({arguments})".split())
    return f"```tool-call\n{line.lstrip('`~')}\n```"
