"""Loads the named word lists ("classes") from words/."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources

_INCLUDED = re.compile(r"\$(\w+)")
# How the names start of the classes that only reads use.
_OF_READS = "discrepancy_"


@cache
def classes() -> Mapping[str, frozenset[str]]:
    """The classes that the extraction rules may use, by name. These are in the rules' hash."""
    return {name: it for name, it in _all_classes().items() if not name.startswith(_OF_READS)}


@cache
def _all_classes() -> Mapping[str, frozenset[str]]:
    """Every class of words, by name.

    A .txt file is one class, and a .toml file has several. `$name` in a list includes another
    class.
    """
    listed: dict[str, str] = {}
    for file in (resources.files(__package__) / "words").iterdir():
        name, _, suffix = file.name.partition(".")
        text = file.read_text("utf-8")
        if suffix == "toml":
            listed |= tomllib.loads(text)
        elif suffix == "txt":
            listed[name] = "\n".join(line for line in text.splitlines() if line[:1] != "#")
    countries = [line.partition(":") for line in listed["countries"].splitlines()]
    listed["countries"] = " ".join(names for names, _, _ in countries)
    listed["demonyms"] = " ".join(demonyms for _, _, demonyms in countries)

    def whole(name: str) -> str:
        return _INCLUDED.sub(lambda found: whole(found[1]), listed[name])

    return {name: split(whole(name)) for name in sorted(listed)}


@cache
def countries_by_demonym() -> Mapping[str, str]:
    """The first name of the first country that has each demonym: "england" for "english"."""
    lines = (resources.files(__package__) / "words" / "countries.txt").read_text("utf-8")
    found: dict[str, str] = {}
    for names, _, demonyms in (it.partition(":") for it in lines.splitlines() if it[:1] != "#"):
        for demonym in split(demonyms):
            found.setdefault(demonym, names.split()[0].replace("_", " "))
    return found


def split(listed: str) -> frozenset[str]:
    """The words of a list, in lower case. `_` stands for the space within a phrase."""
    return frozenset(word.replace("_", " ") for word in listed.lower().split())


@cache
def words(*names: str) -> frozenset[str]:
    """The words that are in any of these classes."""
    return frozenset().union(*(_all_classes()[name] for name in names))
