"""A short cut through the time rules for the commonest timeline: one value after another.

This decides stored bytes: change it only as `model.formats` says.

Under a predicate with one value, where every claim states a start and nothing more, each lasts
until the next. This gives the rectangles that `Timeline` would by the rules of format 1, with no
need to load the claims.
"""

from collections.abc import Sequence

from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.model.values import TEMPORAL_TYPES

# One claim: the earliest and latest instants of its start, its entry, its value's family, and its
# trust. One is None, or the first `ALWAYS`, if the claim says more than that its value began.
Term = tuple[int | None, int | None, int, object, int]
# The fields of a `Rectangle`. Both are plain tuples, since a bulk write makes one for each claim.
RectangleFields = tuple[int, int, int, bool, bool, str]


def has_successions(predicate: Predicate) -> bool:
    """Whether the short cut can apply to this predicate.

    It can if different families of value are always rivals, and no other subject's claims matter.
    """
    is_special = predicate.timeless or predicate.sampled or predicate.unique or predicate.tolerance
    is_temporal = predicate.value_type in TEMPORAL_TYPES
    return predicate.cardinality == "one" and not (
        is_special or is_temporal or predicate.extracted_only
    )


def rectangles_of(terms: Sequence[Term]) -> list[RectangleFields] | None:
    """The rectangles of `terms`, which are in order of start.

    None if the short cut does not apply: each term must state only a start, have the same trust as
    the rest, and follow a value of another family.
    """
    shapes: list[RectangleFields] = []
    certain_to = possible_to = FOREVER
    next_family, shared_trust = None, terms[0][-1]
    for earliest, latest, claim, family, trust in reversed(terms):
        if earliest is None or earliest == ALWAYS or latest is None:
            return None
        if trust != shared_trust or family == next_family:
            return None
        if latest < certain_to:
            shapes.append((latest, certain_to, claim, False, True, "supported"))
            if earliest < latest:
                shapes.append((earliest, latest, claim, False, False, "uncertain"))
            if certain_to < possible_to:
                shapes.append((certain_to, possible_to, claim, False, False, "uncertain"))
        elif earliest < latest == certain_to:
            shapes.append((earliest, possible_to, claim, False, False, "uncertain"))
        else:
            return None
        certain_to, possible_to, next_family = earliest, latest, family
    return shapes
