"""Reads constructions.toml: the ways of saying "X is the noun of Y" that all packs share."""

import tomllib
from functools import cache
from importlib import resources
from typing import NamedTuple

import msgspec

from claimledger.extract.rules.pack import Rule


class Constructions(NamedTuple):
    """The file's macros, and its rules by name within groups such as "named" and "office"."""

    macros: dict[str, str]
    groups: dict[str, dict[str, Rule]]


def text() -> str:
    """The file as written. All of it but its spacing is in the rulebook's hash, comments too."""
    return (resources.files(__package__) / "constructions.toml").read_text("utf-8")


@cache
def parsed() -> Constructions:
    tables = tomllib.loads(text())
    return Constructions(tables.pop("macros"), msgspec.convert(tables, dict[str, dict[str, Rule]]))
