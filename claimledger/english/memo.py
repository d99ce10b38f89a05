"""Remembers what a function gives for each word, since a text has the same words many times."""

from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")
_MOST_WORDS = 65_536


class _Results(dict[str, _Result]):
    def __init__(self, function: Callable[[str], _Result]) -> None:
        self._function = function

    def __missing__(self, word: str) -> _Result:
        if len(self) >= _MOST_WORDS:
            self.clear()
        result = self[word] = self._function(word)
        return result


def by_word(function: Callable[[str], _Result]) -> Callable[[str], _Result]:
    """Like `lru_cache`, but it starts afresh when full, so a known word costs only one look-up."""
    return _Results(function).__getitem__
