"""What the rules of talk find in an utterance."""

from collections.abc import Iterator
from typing import NamedTuple

# The `ends` of a change that takes the place of every earlier value.
ANY_VALUE = "any"
# The value that is denied when a speaker ends one without naming it. A claim depends on its own
# turn alone, so it cannot have the value that was ended.
PREVIOUS = "any earlier value"


class Finding(NamedTuple):
    """A value that an utterance gives the speaker, found by `rule` at the word with index `at`.

    It `is_change` if it starts, or when `negated` stops, at the time that the utterance tells of.
    `ends` then says which earlier values it ends, and `line` which phone or mailbox it is.
    """

    predicate: str
    value: str
    rule: str
    at: int
    negated: bool = False
    is_change: bool = False
    ends: str | None = None
    line: str | None = None


Findings = Iterator[Finding]
