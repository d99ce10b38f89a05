"""How many requests each caller may make of this process.

It is a count for each window of time. The `limits` package would start a thread for each request.
"""

import math
import re
import time
from collections import Counter
from collections.abc import Hashable

from claimledger import InputError
from claimledger.server.problems import Problem

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400}
_RATE = re.compile(rf"([1-9][0-9]{{0,11}})/({'|'.join(_SECONDS)})")


class Rate:
    """A limit such as "600/minute". It is only for the event loop's thread."""

    def __init__(self, written: str) -> None:
        if not (found := _RATE.fullmatch(written)):
            raise InputError(f"the rate is {written!r}; write it as 50/second or 600/minute")
        self._written, self._most, self._seconds = written, int(found[1]), _SECONDS[found[2]]
        self._counts: Counter[Hashable] = Counter()
        self._window_ends = -math.inf

    def count(self, caller: Hashable) -> None:
        """Count a request, and raise if it is one too many."""
        if (now := time.monotonic()) >= self._window_ends:
            self._counts, self._window_ends = Counter(), now + self._seconds
        self._counts[caller] += 1
        if self._counts[caller] > self._most:
            wait = {"Retry-After": str(math.ceil(self._window_ends - now))}
            detail = f"the limit is {self._written}; slow down"
            raise Problem(429, "too-many-requests", detail, wait)
