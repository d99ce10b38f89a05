"""The versions of the stored format, and how a rule of it is changed.

This decides stored bytes. An entry keeps the version that it was written in, and is verified and
read by it: its shape, and the keys of its names and values. The time rules at a position are those
of the last entry's version. So a rule is never edited. A changed one is added beside it, under the
version that brings it in:

    ledger.log.bodies.SHAPES   the kinds of entry, and their fields
    model.names.RULES          when two names are one entity
    model.values.RULES         what a value of each type means
    algebra.holdings.RULES     the time rules

New time rules are applied to every slot by the first write in their version. Nothing files a claim
again, so a new rule for names must also link each name whose key it changes to its old key, as
`ledger.tables.former_names` does.
"""

from collections.abc import Mapping
from typing import TypeVar

FIRST = 1
# It added a source's `about`, durations, times of day, tolerances for times, dismissals, scopes,
# and a rule that a name's initials are no honorific.
SECOND = 2
# The version in which new entries are written.
LATEST = SECOND

_Rule = TypeVar("_Rule")


def rule_for(rules: Mapping[int, _Rule], version: int) -> _Rule:
    """The rule in force in a format version.

    `rules` maps the version that brought each rule in to that rule.
    """
    while version not in rules and version > FIRST:
        version -= 1
    return rules[version]
