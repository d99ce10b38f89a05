"""What a receipt asked, in a form under which a later change can find it.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

A receipt is found by the claims that it showed. But an answer also rests on what was not there, so
each read that `impact` does again leaves its questions among its traces.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from claimledger import lazy
from claimledger.model.names import name_key

_OF_A_SUBJECT = ("get", "require", "why", "facts", "conflicts", "show")
_OF_ANYTHING = ("query", "path", "graph")
_PLAIN_WORD = lazy.pattern("[A-Za-z0-9_]+")
_WORD = lazy.pattern(r"[a-z0-9\x80-\U0010ffff]+")


def of_slot(name: str = "", predicate: str = "") -> str:
    """The question of what holds. An empty name or predicate stands for any."""
    return f"slot\n{_key(name)}\n{predicate}"


def of_nobody(name: str) -> str:
    """A question about this name that got no claims, and so could only turn ambiguous, or back."""
    return f"nobody\n{_key(name)}"


def of_inference(name: str = "") -> str:
    """A question about this name, or any name, that rules were to help answer."""
    return f"inference\n{_key(name)}"


def of_doubts(word: str = "") -> str:
    """A strict requirement on a name that starts with this word, or on any name."""
    return f"doubts\n{word}"


def of_pattern(predicate: str) -> str:
    """A query whose pattern may have this predicate, for it has the first word of it."""
    return f"pattern\n{''.join(_PLAIN_WORD.findall(predicate)[:1])}"


def of_procedure(name: str) -> str:
    return f"procedure\n{name}"


def words_of(text: str) -> list[str]:
    """The words of a name or a text, as `of_doubts` takes them."""
    return _WORD.findall(_key(text))


def questions_in(operation: str, request: Mapping[str, Any], outcome: str | None) -> Iterator[str]:
    given = request.get("subject") or request.get("entity") or ""
    name = str(given.get("name") if isinstance(given, dict) else given)
    predicate, pattern = (str(request.get(it) or "").strip() for it in ("predicate", "pattern"))
    if operation == "procedure":
        yield of_procedure(str(request.get("name")).strip())
    elif operation == "query" and not request.get("infer") and "\\" not in pattern:
        yield from map(of_pattern, ["", *_PLAIN_WORD.findall(pattern)])
    elif operation in _OF_ANYTHING or (operation in _OF_A_SUBJECT and not name):
        yield of_slot("", "" if request.get("infer") else predicate)
    elif operation in _OF_A_SUBJECT:
        yield of_slot(name, predicate)
        if outcome in ("unknown", "ambiguous") or operation == "why":  # which logs no outcome
            yield of_nobody(name)
        if request.get("infer"):
            yield from (of_inference(), of_inference(name))
        if request.get("strict"):
            yield from map(of_doubts, ["", *words_of(name)[:1]])


def _key(name: str) -> str:
    """A key that is the same for a name, and for its key under the rules of any format."""
    while (key := name_key(name)) != name:
        name = key
    return name
