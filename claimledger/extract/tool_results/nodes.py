"""The JSON in a text, with the place and path of each value."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.extract.regexes import regex
from claimledger.extract.tool_results.keys import Words, words_of

# A document opens a line, or follows a short label such as "Result:".
_OPENING = regex(r"^(?:[\w ]{0,40}:)?[ \t]*(?=[{\[])", re.MULTILINE)
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = regex(rf'{_STRING}|[{{}}\[\]]|[^\s"{{}}\[\],:]+')
_CHARACTER = regex(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_DEEPEST = 20


class Node(NamedTuple):
    """One JSON value. Its span takes in its key, if it has one. An array's items have its `key`.

    `text` is a string's content, or a number or boolean as written. It is None for all else.
    """

    key: Words
    path: str
    start: int
    end: int
    text: str | None = None
    members: tuple["Node", ...] = ()
    items: tuple["Node", ...] = ()


def documents(text: str) -> list[Node]:
    """The JSON objects and arrays in a text, up to the first that is broken or cut short."""
    found, end = [], 0
    for opening in _OPENING.finditer(text):
        if opening.end() >= end:
            parsed = _document(text, opening.end(), range(len(text) + 1), "$", 0)
            if parsed is None:
                break
            found.append(parsed)
            end = parsed.end
    return found


def _document(text: str, start: int, places: Sequence[int], path: str, depth: int) -> Node | None:
    """The value at `start`, if it is valid. `places` has each character's offset in the source."""
    try:
        _, end = _DECODER.raw_decode(text, start)
        tokens = _TOKEN.finditer(text, start, end)
        return _node(next(tokens), tokens, places, (), path, depth)
    except (ValueError, RecursionError):
        return None


def _node(
    token: re.Match[str],
    tokens: Iterator[re.Match[str]],
    places: Sequence[int],
    key: Words,
    path: str,
    depth: int,
) -> Node:
    if depth > _DEEPEST:
        raise ValueError("nested too deeply")
    node = Node(key, path, places[token.start()], places[token.end()])
    if token[0] not in ("{", "["):
        return _scalar(node, token, places, depth)
    children: list[Node] = []
    while (inner := next(tokens))[0] not in ("}", "]"):
        if token[0] == "[":
            children.append(
                _node(inner, tokens, places, key, f"{path}[{len(children)}]", depth + 1)
            )
        else:
            name = _DECODER.decode(inner[0])
            step = f".{name}" if name.isidentifier() else f"[{json.dumps(name)}]"
            member = _node(next(tokens), tokens, places, words_of(name), path + step, depth + 1)
            children.append(member._replace(start=places[inner.start()]))
    node = node._replace(end=places[inner.end()])
    return (
        node._replace(items=tuple(children))
        if token[0] == "["
        else node._replace(members=tuple(children))
    )


def _scalar(node: Node, token: re.Match[str], places: Sequence[int], depth: int) -> Node:
    if token[0][0] != '"':
        return node._replace(text=token[0] if token[0] not in ("null", "NaN") else None)
    content = _DECODER.decode(token[0])
    if content.startswith(("{", "[")):  # JSON within a string, as MCP and Lambda return it
        characters = _CHARACTER.finditer(token.string, token.start() + 1, token.end() - 1)
        within = [*(places[it.start()] for it in characters), places[token.end() - 1]]
        if inner := _document(content, 0, within, node.path, depth + 1):
            return inner._replace(key=node.key)
    return node._replace(text=content)
