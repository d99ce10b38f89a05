"""The words in which people speak of each predicate, and of a change: see topics.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

from claimledger.english.index_words import STOP_WORDS

_GAP = r"(?:[^ ,]+ ){0,3}?"
_CLAUSE_START = r"(?:^|(?<=, )|(?<=\band )|(?<=\bso )|(?<=\bbut ))"
_END = "(?=,|$)"
_PHRASE_END = re.compile(r"[;\n]")


class Phrases:
    """Patterns for text in the form of `typed.plain`, in the notation that topics.toml describes.

    Each is filed under words of which it needs one, its `anchors`, so few are ever compiled.
    """

    def __init__(self, listed: str) -> None:
        self._filed: dict[str, list[str]] = defaultdict(list)
        for phrase in filter(None, map(str.strip, _PHRASE_END.split(listed))):
            needed = [it for it in phrase.split() if it[0] not in "~^!" and it[-1] not in "?."]
            options = [{max(it.split(), key=_rarity) for it in _choices(slot)} for slot in needed]
            for anchor in max(options, key=lambda words: min(map(_rarity, words))):
                self._filed[anchor].append(phrase)
        self.anchors = frozenset(self._filed)

    def spans(self, text: str, words: Set[str]) -> list[tuple[int, int]]:
        """Where they match, in order, in a text that has these words."""
        phrases = {phrase for word in self.anchors & words for phrase in self._filed[word]}
        found = (each for phrase in phrases for each in _compiled(phrase).finditer(text + " "))
        return sorted({(each.start(), each.end() - 1) for each in found})

    def are_in(self, text: str) -> bool:
        return bool(self.spans(text, set(text.split())))


def _rarity(word: str) -> tuple[bool, int]:
    return word not in STOP_WORDS, len(word)


def _choices(slot: str) -> Iterator[str]:
    for choice in slot.strip("!?").split("|"):
        if choice[0] == "$" and choice[1:] in lists():
            yield from (it for each in lists()[choice[1:]].split() for it in _choices(each))
        else:
            yield choice.replace("_", " ")


@lru_cache(maxsize=4096)
def _compiled(phrase: str) -> re.Pattern[str]:
    parts = [r"(?<![^ ])"]
    for slot in phrase.split():
        if fixed := {"~": _GAP, "^": _CLAUSE_START, ".": _END}.get(slot):
            parts.append(fixed)
            continue
        longest_first = sorted(_choices(slot.removeprefix("!~")), key=len, reverse=True)
        choices = (_END if it == "." else re.escape(it + " ") for it in longest_first)
        word = f"(?:{'|'.join(choices)})"
        if slot == "$i" and len(parts) == 1:  # people leave it out at the start
            parts.append(f"(?:{word}|^)")
        elif slot[0] == "!":
            parts.append(f"(?!{_GAP * slot.startswith('!~')}{word})")
        else:
            parts.append(word + "{0,3}" * (slot[-1] == "?"))
    return re.compile("".join(parts))


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "topics.toml").read_text("utf-8"))


def lists() -> dict[str, str]:
    """The lists of words that phrases include as `$name`."""
    found: dict[str, str] = _file()["lists"]
    return found


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_choices(f"${name}"))


@cache
def cues(name: str) -> Phrases:
    """The phrases of this name that serve every topic."""
    return Phrases(_file()["cues"][name])


@cache
def vocabulary() -> frozenset[str]:
    """Every word that a phrase has, which is therefore no typo."""
    tables = [_file()["cues"], *_file()["topics"].values()]
    texts = [it for table in tables for it in table.values() if isinstance(it, str)]
    return frozenset(re.findall("[a-z]+", " ".join([*texts, *lists().values()])))


def tables_of(predicate: str) -> list[dict[str, Any]]:
    """The tables of topics.toml that name this predicate."""
    return [it for it in _file()["topics"].values() if predicate in it["of"].split()]


class EndingWords(NamedTuple):
    """One of the `endings` of topics.toml."""

    held: Phrases
    events: Phrases
    field: Phrases


@lru_cache(maxsize=256)
def endings_of(predicate: str) -> list[EndingWords]:
    """The endings that name this predicate."""
    return [
        EndingWords(*(Phrases(it.get(name, "")) for name in EndingWords._fields))
        for it in _file()["endings"].values()
        if predicate in it["of"].split()
    ]


@lru_cache(maxsize=64)
def things_of_others(predicate: str) -> Phrases:
    """The words for what a customer may speak of, other than this predicate."""
    own = tables_of(predicate)
    tables = (it for it in _file()["topics"].values() if it not in own)
    return Phrases(";".join(["$wares", *(it.get("things", "") for it in tables)]))


def literal(phrases: Iterable[str]) -> str:
    """Plain phrases as patterns that match them, and their plurals."""
    joined = ("_".join(re.findall(r"[^\W_]+", phrase.lower())) for phrase in phrases)
    return ";".join(f"{each}|{each}s" for each in joined if each)
