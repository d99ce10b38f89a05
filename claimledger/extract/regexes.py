"""Regular expressions that cost nothing until a text needs them.

The grammar has hundreds, and most texts need few: compiling all would slow every process's start.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, cast


class _Deferred:
    _compiled: re.Pattern[str] | None = None

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        self._compiled = self._compiled or re.compile(self.pattern, self._flags)
        found = getattr(self._compiled, name)
        setattr(self, name, found)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but on first use. Call its methods: the functions of `re` refuse it."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))


class Hinted:
    """A regular expression that is run only on a text with one of its `hints`, in any case.

    Looking for plain words is many times quicker. Every match must contain a hint, which
    tests/extract/test_regexes.py proves from the pattern. Write them in lower case.
    """

    def __init__(self, pattern: str, flags: int = 0, *, hints: Iterable[str]) -> None:
        self.regex, self.hints = regex(pattern, flags), tuple(hints)
        self._ascii_hints = tuple(filter(str.isascii, self.hints))

    def may_match(self, text: str) -> bool:
        if text.isascii():
            return any(map(text.lower().__contains__, self._ascii_hints))
        return any(map(folded(text).__contains__, self.hints))

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.regex.search(text, start) if self.may_match(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.regex.finditer(text) if self.may_match(text) else iter(())


def folded(text: str) -> str:
    """A text in lower case as `re.IGNORECASE` sees it, with every character in its place."""
    if not text.isascii():
        text = text.replace("İ", "i").replace("ı", "i").replace("ſ", "s")
    return text.lower()
