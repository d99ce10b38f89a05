"""Whether two claims about one subject and predicate agree or are rivals.

This decides stored bytes: change it only as `model.formats` says.

Neither relation is transitive.
"""

from typing import Protocol

from claimledger.model.predicates import Predicate
from claimledger.model.values import Value


class Stance(Protocol):
    """Anything that asserts or denies a value."""

    @property
    def value(self) -> Value: ...
    @property
    def negated(self) -> bool: ...


def agree(one: Stance, other: Stance) -> bool:
    return one.negated == other.negated and one.value.is_compatible(other.value)


def are_rivals(one: Stance, other: Stance, predicate: Predicate) -> bool:
    """Whether the two cannot both hold at one time."""
    if one.negated != other.negated:
        # "Not in 1984" denies 1984-03-02, but "not on 1984-03-02" leaves 1984 standing.
        denial, assertion = (one, other) if one.negated else (other, one)
        return denial.value.includes(assertion.value)
    if one.negated:
        return False
    excludes = predicate.cardinality == "one" or one.value.exclusive & other.value.exclusive
    return bool(excludes) and not one.value.is_compatible(other.value)
