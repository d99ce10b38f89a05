"""A caller's token counter. It cannot be logged, so a receipt keeps what it answered."""

from collections.abc import Callable, Iterable
from numbers import Integral

from claimledger.errors import InputError
from claimledger.model.checks import shown


class Tally:
    def __init__(self, count: Callable[[str], object]) -> None:
        if not callable(count):
            raise InputError(f"count_tokens is {shown(count)}; give a function of a text")
        self._count = count
        self.counts: list[int] = []

    @classmethod
    def repeating(cls, counts: Iterable[int]) -> "Tally":
        """If a replay asks for more than was logged, it has gone astray and will not match."""
        logged = iter(counts)
        return cls(lambda _: next(logged, 0))

    def __call__(self, text: str) -> int:
        tokens = self._count(text)
        if (
            isinstance(tokens, bool)
            or not isinstance(tokens, Integral)
            or not 0 <= int(tokens) < 2**31
        ):
            raise InputError(f"count_tokens gave {shown(tokens)}; have it give a whole number")
        self.counts.append(int(tokens))
        return int(tokens)
