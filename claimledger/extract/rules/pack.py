"""A rule pack, read from TOML and checked. docs/rule-packs.md describes the form."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC
from functools import lru_cache
from hashlib import sha256
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import msgspec

from claimledger.errors import InputError
from claimledger.extract.kinds import NAMED, WRITTEN, Kinds
from claimledger.model import canonical
from claimledger.model.checks import shown
from claimledger.model.predicates import RULES, Cardinality, Predicate, redefined
from claimledger.results import ValueType

# What a match reports, and so what a date beside it means. "always" ignores dates and tense.
Event = Literal["state", "start", "end", "plan", "always"]
_Listed = str | tuple[str, ...]
_WORDING = frozenset(["nouns", "inverse_nouns", "labels", "rules", "tables", "examples"])
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,59}")
_TYPES: dict[str, ValueType] = {
    "date": "date",
    "money": "money",
    "percent": "number",
    "number": "number",
    "duration": "duration",
    "time": "time",
    "title": "text",
    "phrase": "text",
}
_LONGEST = 1_000_000
# The first release had none of these, and the hashes of its users' packs are in their logs.
_LATER_KEYS = "tables sentence_has sentence_lacks never_after past implied sampled".split()


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Rule(_Table, frozen=True):
    """One table under a predicate's `rules`: some patterns, and what a match of them means."""

    event: Event | None = None
    clauses: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    negated: bool = False
    past: bool = False
    needs_date: bool = False
    fallback: bool = False
    implied: bool = False
    only_with: tuple[str, ...] = ()
    qualifiers: dict[str, str] = {}
    confidence: Annotated[int, msgspec.Meta(ge=1, le=100)] = 100
    sentence_has: tuple[str, ...] = ()
    sentence_lacks: tuple[str, ...] = ()
    never_after: tuple[str, ...] = ()


class TableRule(_Table, frozen=True):
    """One table under a predicate's `tables`: which tables it reads, and which of their cells."""

    PATTERNS: ClassVar = (
        "caption",
        "never_with",
        "subject",
        "value",
        "rows",
        "start",
        "end",
        "notes",
    )

    caption: tuple[str, ...] = ()
    never_with: tuple[str, ...] = ()
    subject: tuple[str, ...] = ()
    value: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    start: tuple[str, ...] = ()
    end: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    qualifiers: dict[str, tuple[str, ...]] = {}
    needs: tuple[str, ...] = ()
    lists: bool = False
    settled: bool = False
    majority: bool = False


class PackedPredicate(_Table, frozen=True):
    """A predicate as a pack gives it: its definition, its rules and its examples.

    With no `subject`, it only adds rules to a predicate of an earlier pack.
    """

    subject: _Listed = ()
    value: _Listed = ()
    values: dict[str, tuple[str, ...]] = {}
    cardinality: Cardinality = "many"
    timeless: bool = False
    sampled: bool = False
    symmetric: bool = False
    transitive: bool = False
    containment: bool = False
    inverse: str | None = None
    chain: tuple[str, ...] = ()
    share: str | None = None
    ultimate: bool = False
    identifies: bool = False
    never_with: tuple[str, ...] = ()
    period: Literal["year", "quarter"] | None = None
    keywords: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()
    inverse_nouns: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    rules: dict[str, Rule] = {}
    tables: dict[str, TableRule] = {}
    examples: dict[str, tuple[str, ...]] = {}

    @property
    def subject_kinds(self) -> Kinds:
        return kinds_of(self.subject)

    @property
    def value_kinds(self) -> Kinds:
        return kinds_of(self.value)

    @property
    def flag(self) -> str | None:
        """X, if the only values are X and "not X". The second is a denial of the first."""
        first = min(self.values, key=len, default="")
        return first if self.values.keys() == {first, f"not {first}"} else None

    @property
    def value_type(self) -> ValueType:
        return "text" if self.values else _TYPES.get(min(self.value_kinds), "entity")

    def predicate(self, name: str) -> Predicate:
        shared = ("cardinality", "timeless", "sampled", "keywords", *RULES)
        value_type = None if self.value_type == "entity" else self.value_type
        return Predicate(name, value_type=value_type, **{key: getattr(self, key) for key in shared})


class _Head(_Table, frozen=True):
    name: str
    example_time: str = "2025-04-10"
    example_speaker: str = "Tor Aasen"
    words: dict[str, str] = {}
    macros: dict[str, str] = {}
    names: dict[str, tuple[str, ...]] = {}
    predicates: dict[str, dict[str, Any]] = {}


class Pack(msgspec.Struct, frozen=True):
    """A loaded rule pack, with its TOML `text`, and the `place` that errors are reported under.

    `hash` covers only what decides claims, so comments, layout and examples do not change it.
    """

    name: str
    hash: str
    text: str
    place: str
    head: _Head
    predicates: Mapping[str, PackedPredicate]

    def line_of(self, *path: str) -> int:
        """The number of the line that has this path of keys, as nearly as it can be found."""
        return _line_of(self.text, path)

    def at(self, *path: str) -> Any:
        """A context manager that prefixes any `InputError` with the place and line of
        these keys.
        """
        return _at(self.text, self.place, *path)


@lru_cache(maxsize=1024)
def kinds_of(listed: _Listed) -> Kinds:
    """The kinds that a `subject` or `value` field allows, with groups like "org" spelt out."""
    names = [listed] if isinstance(listed, str) else listed
    return frozenset().union(*(NAMED.get(name, [name]) for name in names))


def load(text: str, place: str) -> Pack:
    """Read a pack from its TOML. Its shape is checked here, and its patterns when they compile."""
    if len(text) > _LONGEST:
        raise InputError(f"{place}: a pack may have {_LONGEST:,} characters; split it")
    try:
        tables = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error), re.DOTALL)
        cause, line = found.groups() if found else (str(error), text.count("\n") + 1)
        raise InputError(f"{place}:{line}: this is not TOML ({cause}); mend the line") from None
    if "name" not in tables:
        raise InputError(f'{place}:1: the pack has no name; begin it with name = "..."')
    head = _convert(tables, _Head, text, place)
    with _at(text, place, "name"):
        _check_name(head.name)
    for kind in head.names:
        with _at(text, place, "names", kind):
            _check_kinds(kind, NAMED)
    predicates = {
        name: _predicate(table, text, place, name) for name, table in head.predicates.items()
    }
    deciding = {name: _deciding(each) for name, each in predicates.items()}
    content = [head.name, head.words, head.macros, head.names, deciding]
    return Pack(
        head.name, sha256(canonical.encode(content)).hexdigest(), text, place, head, predicates
    )


def _deciding(packed: PackedPredicate) -> dict[str, Any]:
    """The fields of a predicate that are hashed. A later key counts only if it is used."""
    fields = msgspec.to_builtins(msgspec.structs.replace(packed, examples={}))
    for table in (fields, *fields["rules"].values()):
        for key in _LATER_KEYS:
            if not table.get(key):
                table.pop(key, None)
    return dict(fields)


def _predicate(table: dict[str, Any], text: str, place: str, name: str) -> PackedPredicate:
    path = ("predicates", name)
    for key, shape in (("rules", Rule), ("tables", TableRule)):
        rules = table.get(key)
        for rule_name, rule in rules.items() if isinstance(rules, dict) else ():
            _convert(rule, shape, text, place, *path, key, rule_name)
    packed = _convert(table, PackedPredicate, text, place, *path)
    spelt = {
        value: tuple(" ".join(each.lower().split()) for each in spellings if each.strip())
        for value, spellings in packed.values.items()
    }
    packed = msgspec.structs.replace(packed, values=spelt)
    with _at(text, place, *path):
        _check_name(name)
        if packed.subject and bool(packed.value) == bool(packed.values):
            raise InputError(f"{name} needs a value or values, and not both; give one")
        extra = sorted(table.keys() - _WORDING)
        if not packed.subject and extra:
            raise InputError(f"{name} has {extra[0]} but no subject; say what kind its subject is")
    with _at(text, place, *path, "subject"):
        _check_kinds(packed.subject, NAMED)
    with _at(text, place, *path, "value"):
        _check_kinds(packed.value, [*NAMED, *sorted(WRITTEN)])
        if len({_TYPES.get(kind) for kind in packed.value_kinds}) > 1:
            raise InputError("these kinds of value cannot be compared; make a predicate for each")
    for rule_name, table_rule in packed.tables.items():
        with _at(text, place, *path, "tables", rule_name):
            _check_table(table_rule)
    if packed.subject:
        with _at(text, place, *path):
            redefined(packed.predicate(name), {key: getattr(packed, key) for key in RULES}, UTC)
    return packed


_Shape = TypeVar("_Shape")


def _convert(table: object, shape: type[_Shape], text: str, place: str, *path: str) -> _Shape:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$")
        unknown = re.search(r"unknown field `(.*)`", cause)
        keys = [unknown[1]] if unknown else re.findall(r"\.(\w+)", where)[:1]
        fields = ", ".join(getattr(shape, "__struct_fields__", ()))
        problem = cause[0].lower() + cause[1:].replace("object", "table")
        message = (
            f"{keys[0]} is no field here; use one of {fields}"
            if unknown
            else f"{' '.join(keys) or 'the table'} is wrong ({problem}); see docs/rule-packs.md"
        )
        raise InputError(f"{place}:{_line_of(text, (*path, *keys))}: {message}") from None


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{shown(name)} cannot be a name; use lower-case letters, digits, _ and -")


def _check_table(rule: TableRule) -> None:
    if not (rule.subject or rule.value or rule.rows):
        raise InputError("it names no cell; give the headings of a subject, a value or some rows")
    if rule.rows and rule.subject:
        raise InputError("the subject of rows is the heading of each column; leave out subject")
    if rule.lists and (rule.rows or not rule.caption):
        raise InputError("a list is known by its caption alone; give one, and no rows")
    for name in rule.needs:
        if name not in rule.qualifiers and not (name in ("start", "end") and getattr(rule, name)):
            raise InputError(f"it needs {name}, which has no column; use start, end or a qualifier")


def _check_kinds(listed: _Listed, allowed: Any) -> None:
    for kind in [listed] if isinstance(listed, str) else listed:
        if kind not in allowed:
            raise InputError(f"{shown(kind)} is no kind; use one of {', '.join(allowed)}")


@contextmanager
def _at(text: str, place: str, *path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}:{_line_of(text, path)}: {error}") from None


def _line_of(text: str, path: tuple[str, ...]) -> int:
    """The number of the line that has this path of keys.

    tomllib keeps no positions, so each step of the path is looked for after the last.
    """
    code = re.sub(r"(?m)^\s*?#.*", lambda comment: re.sub(".", " ", comment[0]), text)
    offset = 0
    for step in path:
        word = re.escape(step.split("\n")[0].split("\\")[0].split('"')[0][:200])
        key = rf"(?m)(?:^[ \t]*|[\[.{{,][ \t]*)[\"']?({word})[\"']?[ \t]*[=.\]]"
        found = re.compile(key).search(code, max(0, offset - 1)) or re.compile(
            f"[\"']\\s*({word})"
        ).search(code, offset)
        offset = found.start(1) if found else offset
    return text.count("\n", 0, offset) + 1
