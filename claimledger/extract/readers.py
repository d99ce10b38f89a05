"""The bytes of a file to the sources that it holds."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from claimledger.algebra.sources import FRONT_MATTER
from claimledger.errors import InputError
from claimledger.extract.decoding import decode

_TEXT = (".txt", ".text")
_MARKDOWN = (".md", ".markdown")
_JSON_LINES = (".jsonl", ".ndjson")

# A document may say when it was written and by whom, but not how far it is to be trusted.
_FRONT_MATTER_FIELDS = {"date": "time"} | {
    field: field for field in ("time", "title", "speaker", "thread", "origin", "kind")
}


class Record(NamedTuple):
    """A source as a file gives it, not yet checked."""

    name: object
    text: object
    details: Mapping[str, object]
    ignored: tuple[str, ...] = ()


def check_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in (*_TEXT, *_MARKDOWN, *_JSON_LINES):
        kind = f"a {suffix} file" if suffix else "a file with no extension"
        raise InputError(
            f"{kind} cannot be read; convert it to .txt, .md or .jsonl, or `import` a table"
        )
    return suffix


def read_records(data: bytes, name: str, place: str) -> list[tuple[str, Callable[[], Record]]]:
    """For each source, its place and a call that reads it, so that a bad line fails alone."""
    suffix = check_suffix(name)
    text = decode(data)
    if not text.strip():
        raise InputError("the file is empty; fill it or leave it out")
    if suffix not in _JSON_LINES:
        front = _front_matter(text) if suffix in _MARKDOWN else {}
        details = {ours: front[key] for key, ours in _FRONT_MATTER_FIELDS.items() if key in front}
        ignored = tuple(key for key in front if key not in _FRONT_MATTER_FIELDS)
        return [(place, partial(Record, name, text, details, ignored))]
    return [(f"{place}:{number}", partial(_json_record, line)) for number, line in json_lines(text)]


def json_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    # Not splitlines: a JSON string may hold U+2028 and its like unescaped.
    lines = [line.strip(" \t\ufeff\x1a") for line in text.split("\n")]
    if next(filter(None, lines), "") in ("[", "{"):
        raise InputError("this is JSON spread over many lines; write one object on each line")
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def json_object(line: str, parse_float: Callable[[str], object] = float) -> dict[str, Any]:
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
        raise InputError(f"the line is not a JSON object; {remedy}")
    return fields


def _json_record(line: str) -> Record:
    fields = json_object(line)
    for required in ("id", "text"):
        if fields.get(required) is None:
            raise InputError(f'"{required}" is missing; write {{"id": "note-1", "text": "..."}}')
    for label in ("id", "thread"):
        if type(fields.get(label)) is int:
            fields[label] = str(fields[label])
    return Record(fields.pop("id"), fields.pop("text"), fields)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f'"{repeated}" is given twice; keep one of them')
    return fields


def _front_matter(text: str) -> dict[str, object]:
    block = FRONT_MATTER.match(text)
    if block is None:
        return {}
    import yaml

    try:
        # BaseLoader leaves every scalar a string, so a date keeps its precision and its zone.
        fields = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, block.start(1)) + 1 + (mark.line if mark else 0)
        problem = getattr(error, "problem", "it is not YAML")
        raise InputError(
            f"line {line}: broken front matter ({problem}); mend or remove it"
        ) from None
    return {key.lower(): it for key, it in fields.items()} if isinstance(fields, dict) else {}
