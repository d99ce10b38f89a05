"""The rule pack: predicates, the patterns that find them, and the words that the rules know."""

import tomllib
from functools import cache
from hashlib import sha256
from importlib import resources
from typing import Literal

import msgspec

from claimledger.algebra import canonical
from claimledger.algebra.predicates import Cardinality, Predicate
from claimledger.results import ValueType

Kind = Literal["person", "org", "place", "other"]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Rule(_Table, frozen=True):
    """See the head of packs/english.toml for what each field means."""

    event: Literal["state", "start", "end", "plan"] = "state"
    clauses: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    needs: Literal["nothing", "known", "known-or-dated"] = "nothing"


class PackedPredicate(_Table, frozen=True):
    cardinality: Cardinality
    subject: tuple[Kind, ...]
    rules: dict[str, Rule]
    value: tuple[Kind, ...] = ()
    value_type: ValueType | None = None
    timeless: bool = False
    keywords: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    never_with: tuple[str, ...] = ()
    ended_by: tuple[str, ...] = ()


class Pack(_Table, frozen=True):
    name: str
    macros: dict[str, str]
    predicates: dict[str, PackedPredicate]
    words: dict[str, str]
    hash: str = ""


@cache
def english() -> Pack:
    folder = resources.files(__package__) / "packs"
    tables: dict[str, object] = {}
    for name in ("english.toml", "english-words.toml"):
        tables |= tomllib.loads((folder / name).read_text("utf-8"))
    # Of the content, so that comments and line endings make no new pack.
    return msgspec.convert(tables | {"hash": sha256(canonical.encode(tables)).hexdigest()}, Pack)


def built_in_predicate(name: str) -> Predicate | None:
    packed = english().predicates.get(name)
    if packed is None:
        return None
    return Predicate(
        name,
        cardinality=packed.cardinality,
        timeless=packed.timeless,
        value_type=packed.value_type,
        keywords=packed.keywords,
    )


@cache
def words(*classes: str) -> frozenset[str]:
    """The words of these classes. In a list, `_` stands for the space within a phrase."""
    listed = " ".join(english().words[name] for name in classes)
    return frozenset(word.replace("_", " ") for word in listed.split())
