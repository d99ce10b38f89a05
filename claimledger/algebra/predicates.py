"""Predicates: how the claims under one name bear on each other."""

from typing import Literal

import msgspec

from claimledger.algebra.checks import check_text
from claimledger.results import ValueType

Cardinality = Literal["one", "many"]
CARDINALITIES: tuple[Cardinality, ...] = ("one", "many")
POLICIES = ("keep",)


class Predicate(msgspec.Struct, frozen=True):
    """The defaults are those of an undefined predicate, so that no conflict is ever invented.

    `keywords` are words by which a question asks for it: "live" for residence.
    """

    name: str
    cardinality: Cardinality = "many"
    timeless: bool = False
    policy: str = "keep"
    value_type: ValueType | None = None
    keywords: tuple[str, ...] = ()


def check_predicate_name(name: object) -> str:
    return check_text(name, "predicate", limit=100).strip()
