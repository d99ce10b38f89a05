"""ChatGPT's export, conversations.json. A conversation is a tree, which forks at each edit."""

from collections.abc import Iterator

from claimledger.errors import InputError
from claimledger.extract.readers.chat.parts import Fields, as_json, first_of, left_out, parts_of
from claimledger.extract.readers.chat.turns import Chat
from claimledger.extract.readers.records import Fault, Piece, Remark, hash_of

_TEXTS = (None, "text", "multimodal_text", "code", "execution_output", "audio_transcription")


def is_conversation(fields: Fields) -> bool:
    nodes = fields.get("mapping")
    return (
        "text" not in fields
        and isinstance(nodes, dict)
        and all(isinstance(it, dict) for it in nodes.values())
    )


def read(name: str, place: str, fields: Fields) -> Iterator[Piece]:
    """The turns of the branch that was last shown. A prompt that was edited away is not one."""
    nodes = {
        key: it for key, it in fields["mapping"].items() if isinstance(it.get("message"), dict)
    }
    branch = [key for key in _live_branch(fields) if key in nodes]
    chat = Chat.described(name, fields)
    shown = [it for key in branch if not _is_empty(it := nodes[key]["message"])]
    for number, message in enumerate(shown, 1):
        here = f"{place}: turn {number}"
        try:
            yield from chat.turn(number, here, _common(message), hash_of(as_json(message)))
        except InputError as error:
            yield Fault(here, error)
    if dropped := len(nodes) - len(branch):
        yield Remark(place, f"left out, being edited or regenerated: {dropped:,} of its messages")


def _live_branch(fields: Fields) -> list[str]:
    nodes, key = fields["mapping"], fields.get("current_node")
    if key is None:
        ends = nodes.keys() - {str(it.get("parent")) for it in nodes.values()}
        key = ends.pop() if len(ends) == 1 else None
    if str(key) not in nodes:
        raise InputError('"current_node" does not say which branch is live; export it again')
    branch: dict[str, None] = {}
    while key is not None:
        if str(key) in branch or str(key) not in nodes:
            raise InputError(f"the chain of its messages is broken at {key}; export it again")
        branch[str(key)] = None
        key = nodes[str(key)].get("parent")
    return list(reversed(branch))


def _is_empty(message: Fields) -> bool:
    """Whether it is one of the empty messages with which the program starts a conversation."""
    content = _object(message, "content")
    return content.get("content_type") == "text" and content.get("parts") in ([], [""])


def _common(message: Fields) -> Fields:
    author, content = _object(message, "author"), _object(message, "content")
    parts = list(_parts(content))
    if (
        _object(message, "metadata").get("is_visually_hidden_from_conversation")
        and author.get("role") == "user"
    ):
        parts = [left_out("hidden context")]
    elif (tool := message.get("recipient")) not in (None, "all") and author.get(
        "role"
    ) == "assistant":
        arguments = " ".join(str(it.get("text", "")) for it in parts)
        parts = [{"type": "tool_call", "name": tool, "input": arguments}]
    return {
        "role": author.get("role"),
        "name": author.get("name"),
        "content": parts,
        "time": message.get("create_time") or None,
    }


def _parts(content: Fields) -> Iterator[Fields]:
    if content.get("content_type") not in _TEXTS:
        yield left_out(content["content_type"])
    elif "parts" in content:
        for part in parts_of(content["parts"]):
            yield from _parts(part)
    else:
        yield {"text": first_of(content, ["text"]) or ""}


def _object(fields: Fields, key: str) -> Fields:
    inner = fields.get(key)
    return inner if isinstance(inner, dict) else {}
