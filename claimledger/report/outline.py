"""A logged result as a nested list in words, whatever the read that gave it.

The result may be an earlier version's, or partly erased, so each object is known by its keys. One
of no known shape is set out field by field, so a new kind of read is never shown as empty.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from claimledger.report import bounds
from claimledger.results import wording

Data = dict[str, Any]
_ERASED = {"erased": True}
# The fields that the head of the page gives, or that mean nothing to a person.
_UNSHOWN = frozenset(
    "position known_at valid_at receipt imported erased prompt_form tokens source_id provenance "
    "ids leaf ends_write ranker score routes".split()
)
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
_LABELS = {
    "superseded": "No longer held",
    "unconfirmed": "Unconfirmed",
    "unattributed": "Of it or a namesake",
    "candidates": "The name may mean",
    "rivals": "Disputed by",
    "duplicates": "Repeated in",
    "conflicts": "Conflict",
    "edges": "Link",
    "neighbours": "Link",
    "turns": "Turn",
}
# An item under one of these fields needs no label.
_PLAIN = frozenset(
    "items values claims rows paths answer claim facts sides source testimony changes entities "
    "communities derivations unread discrepancies citation ruling".split()
)
# The keys of these are the ledger's words, not the names of fields.
_MAPPINGS = frozenset("arguments body counts definition predicates qualifiers tags".split())


class Part(NamedTuple):
    """One line of an outline, with the `parts` beneath it and a count of those left out.

    `label` says what it is to the line above, and `entry` is that of a claim. A line that
    `is_key` is what was asked for, such as an answer or a path. One that `is_side` is a value.
    """

    text: str = ""
    status: str = ""
    note: str = ""
    quote: str = ""
    entry: int | None = None
    label: str = ""
    is_key: bool = False
    is_side: bool = False
    parts: "tuple[Part, ...]" = ()
    more: int = 0

    def walk(self) -> "Iterator[Part]":
        yield self
        for part in self.parts:
            yield from part.walk()


class _Shape(NamedTuple):
    """An object's own line, and its fields that go beneath it."""

    line: Part
    beneath: Data


def outline(result: Data) -> Part:
    return _Outliner().part(result, "")


class _Outliner:
    def __init__(self) -> None:
        self._room = bounds.ALL_RETURNED

    def part(self, data: Any, field: str, passage: str = "") -> Part:
        """The line of an object in this field. It does not repeat a quote from its `passage`."""
        self._room -= 1
        is_obvious = field in _PLAIN and isinstance(data, dict) and not _is_counts(data)
        label = "" if is_obvious else _LABELS.get(field, _spaced(field))
        if data == _ERASED:
            return Part("(erased)", label=label)
        if not isinstance(data, dict):
            return Part(_plain(data), label=label)
        line, beneath = _shape(data, field)
        parts, more = [], 0
        for name, given in beneath.items():
            is_list = isinstance(given, list) and not _is_flat(given)
            items = given if is_list else [] if _is_empty(given) else [given]
            for place, item in enumerate(items):
                if place < bounds.RETURNED and self._room > 0:
                    parts.append(self.part(item, name, line.quote or passage))
                else:
                    more += 1
        quote = "" if line.quote in passage else line.quote
        return line._replace(label=line.label or label, quote=quote, parts=tuple(parts), more=more)


def _shape(data: Data, field: str) -> _Shape:
    has = data.keys()
    if field in _MAPPINGS:
        return _Shape(Part(_plain(data)), {})
    if has >= {"modality", "citation"}:
        return _claim(data)
    if has >= {"premises", "rules"}:
        return _derivation(data)
    if has >= {"value", "certain", "claims"}:
        return _side(data)
    if has >= {"subject", "predicate", "status", "values"}:
        return _conflict(data, field) if "kind" in has else _answer(data)
    if has >= {"cause", "answer"}:  # the head of the page has the rest
        omitted = data.get("omitted") and f"{data['omitted']:,} earlier claims were left out"
        return _Shape(Part(note=omitted or ""), _only(data, "answer"))
    if has >= {"subject", "predicate", "value", "periods"}:
        return _edge(data)
    if has >= {"entities", "edges", "periods"}:
        line = Part(" — ".join(map(_plain, data["entities"])), data["status"], _periods(data))
        return _Shape(line._replace(is_key=True), _only(data, "edges"))
    if has >= {"values", "provenance"}:
        line = Part(_plain(data["values"]), data["status"], _periods(data), is_key=True)
        return _Shape(line, _only(data, "rules", "claims", "rivals"))
    if "citation" in has and (
        "labels" in has or field in ("unread", "discrepancies", "duplicates")
    ):
        return _passage(data, field)
    if has >= {"source", "quote"}:
        return _Shape(Part(note=_place(data), quote=data["quote"] or ""), {})
    if has >= {"name", "source_id", "text"}:
        note = _joined(_time(data), data.get("speaker"), data.get("retraction") and "retracted")
        return _Shape(Part(data["name"], note=note, quote=data["text"]), {})
    if has >= {"winner", "winner_subject", "state"}:
        return _ruling(data)
    if has == {"name", "id"}:
        return _Shape(Part(_plain(data)), {})
    return _other(data, field)


def _claim(data: Data) -> _Shape:
    dates = {"from": "valid_from", "seen": "seen_at", "to": "valid_to", "until": "succeeded_at"}
    stated = [f"{word} {wording.minute(data[it])}" for word, it in dates.items() if data.get(it)]
    modality = data["modality"] != "stated" and data["modality"]
    note = _joined(_place(data["citation"]), modality, ", ".join(stated))
    quote = data["citation"]["quote"] or ""
    return _Shape(Part(_statement(data), data.get("state", ""), note, quote, data.get("entry")), {})


def _derivation(data: Data) -> _Shape:
    note = _joined(f"by {', '.join(data['rules'])}", _share(data), _extent(data))
    steps = {f"step {number}": step for number, step in enumerate(data["premises"], 1)}
    line = Part(_statement(data), data["status"], note, label="Derived")
    return _Shape(line, steps | _only(data, "rivals"))


def _side(data: Data) -> _Shape:
    cited = [claim["citation"] for claim in data["claims"]]
    sources = len({(it["source"], it.get("scope")) for it in cited})
    note = _joined(sources and wording.count(sources, "source"), _share(data))
    line = Part(side_words(data), "preferred" * data["preferred"], note, is_key=True, is_side=True)
    return _Shape(line, _only(data, "claims", "derivations"))


def _answer(data: Data) -> _Shape:
    note = _joined(data.get("reason"), data.get("truncated") and "cut short")
    beneath = "values unread candidates conflicts unattributed unconfirmed superseded".split()
    return _Shape(Part(_topic(data), data["status"], note, is_key=True), _only(data, *beneath))


def _conflict(data: Data, field: str) -> _Shape:
    sides = " ≠ ".join(map(side_words, data["values"]))
    line = Part(f"{_topic(data)}: {sides}", data["status"], _joined(_extent(data), data["reason"]))
    # An answer has given the sides already, unless they are other subjects' claims to its value.
    is_repeat = field == "conflicts" and data["kind"] != "unique"
    beneath = ["values", "possible"] * (not is_repeat) + ["pending", "lapsed"]
    return _Shape(line, _only(data, *beneath))


def _ruling(data: Data) -> _Shape:
    winner = data["winner"] and f"{data['winner_subject']}, {data['predicate']}: "
    chosen = f"{winner}{'not ' * data['negated']}{data['winner']}" if winner else "no side"
    note = _joined(data["actor"], wording.minute(data["recorded_at"]), data["reason"])
    line = Part(f"Ruling {data['entry']}, for {chosen}", data["state"], note)
    return _Shape(line, _only(data, "approval", "revocation", "lapsed_by"))


def _edge(data: Data) -> _Shape:
    text = f"{_plain(data['subject'])}, {data['predicate']}: {_plain(data['value'])}"
    line = Part(text, data["status"], _periods(data))
    return _Shape(line, _only(data, "rules", "claims", "rivals"))


def _passage(data: Data, field: str) -> _Shape:
    warning = ", ".join(data.get("labels", ()))
    if field == "unread":
        warning = f"unread passage on {data['predicate']}"
    elif field == "discrepancies":
        warning = f"discrepancy in {data['reason']}"
    cited = data["citation"]
    omitted = data.get("omitted_rivals")
    more = f"{wording.count(omitted, 'rival')} not shown" if omitted else None
    note = _joined(_place(cited), data.get("speaker"), _time(data), more)
    line = Part(note=note, quote=cited["quote"] or "", label=warning.capitalize())
    return _Shape(line, _only(data, "claims", "discrepancies", "unread", "duplicates"))


def _other(data: Data, field: str) -> _Shape:
    """An object's plain fields as its line, and the rest beneath. A whole result has no line."""
    shown = {name: it for name, it in data.items() if name not in _UNSHOWN}
    if shown.get("unembedded") == 0:  # as it always is without the dense route
        del shown["unembedded"]
    if not field:
        return _Shape(Part(), shown)
    plain = {name: it for name, it in shown.items() if _is_flat(it)}
    # "Not helpful" is worth saying, where "not truncated" is not.
    told = {name: it for name, it in plain.items() if not _is_empty(it) or name == "helpful"}
    words = (f"{_spaced(name)}: {_plain(it)}" for name, it in told.items() if it is not None)
    return _Shape(Part(_joined(*words)), _only(shown, *(it for it in shown if it not in plain)))


def side_words(side: Data) -> str:
    """A logged side's value, as `wording.side_of` puts it."""
    first: Data = next(iter(side["claims"] or side.get("derivations", ())), {})
    value = wording.named(side["value"], first.get("value_id"))
    return f"{'' if side['certain'] else 'possibly '}{'not ' * side['negated']}{value}"


def _topic(data: Data) -> str:
    return f"{wording.named(data['subject'], data.get('subject_id'))}, {data['predicate']}"


def _statement(data: Data) -> str:
    value = "not " * data.get("negated", False) + wording.named(data["value"], data.get("value_id"))
    qualifiers = "".join(f" [{name}: {it}]" for name, it in data.get("qualifiers", {}).items())
    return f"{_topic(data)}: {value}{qualifiers}"


def _place(cited: Data) -> str:
    where = [f"{word} {cited[word]}" for word in ("page", "row", "scope") if cited.get(word)]
    return ", ".join([cited["source"], *where])


def _time(data: Data) -> str:
    return wording.minute(data["time"]) if data.get("time") else ""


def _share(data: Data) -> str:
    share = data.get("share") or {}
    return "share " * bool(share) + " to ".join(dict.fromkeys(share.values()))


def _extent(data: Data) -> str:
    edges = [("from", data["valid_from"]), ("to", data["valid_to"])]
    return " ".join(f"{word} {wording.minute(time)}" for word, time in edges if time)


def _periods(data: Data) -> str:
    return "; ".join(filter(None, map(_extent, data["periods"])))


def _plain(data: Any) -> str:
    if isinstance(data, dict):
        if data.keys() == {"name", "id"}:
            return wording.named(data["name"], data["id"])
        return ", ".join(
            f"{name}: {_plain(it)}" for name, it in data.items() if it not in (None, [])
        )
    if isinstance(data, list):
        return ", ".join(map(_plain, data))
    if isinstance(data, str) and _INSTANT.fullmatch(data):
        return wording.minute(data)
    return "yes" if data is True else "no" if data is False else str(data)


def _is_flat(data: Any) -> bool:
    """Whether it is a plain value, a name, or a list of those."""
    if isinstance(data, list):
        return all(map(_is_flat, data))
    return not isinstance(data, dict) or data.keys() == {"name", "id"}


def _is_counts(data: Data) -> bool:
    return all(type(it) is int for it in data.values())


def _is_empty(data: Any) -> bool:
    return data is None or data is False or data in ("", [], {})


def _only(data: Data, *fields: str) -> Data:
    return {name: data[name] for name in fields if name in data}


def _spaced(field: str) -> str:
    return field.replace("_", " ").capitalize()


def _joined(*words: object) -> str:
    return " · ".join(str(each) for each in words if each)
