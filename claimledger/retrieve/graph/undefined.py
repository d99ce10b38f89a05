"""The undefined predicates that are used as if they had one value, and so are worth defining."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from claimledger.algebra.timeline import Timeline
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.results import PredicateGap, ValueType, ViewedClaim
from claimledger.results.wording import count

# With no rival values to show, it takes this many subjects to tell that a predicate has one value.
# Relations between names so often have many that they need more.
_FEWEST_SUBJECTS, _FEWEST_RELATED = 2, 3
# A predicate has many values if more than one subject in this many has a list of them.
_LISTS_ARE_RARE = 10
_EXAMPLES = 3


class _Usage(NamedTuple):
    """How a predicate is used.

    `listed` counts the subjects to which one source gives several values at once, and `rivals`
    those that would gain a conflict if the predicate had one value.
    """

    predicate: Predicate
    subjects: int
    listed: int
    rivals: int
    types: set[ValueType]
    examples: list[ViewedClaim]

    @property
    def is_worth_defining(self) -> bool:
        if self.listed * _LISTS_ARE_RARE > self.subjects:
            return False
        fewest = _FEWEST_RELATED if self.types == {"entity"} else _FEWEST_SUBJECTS
        is_regular = len(self.types) == 1 and self.subjects >= fewest
        return bool(self.rivals) or (is_regular and not self.predicate.extracted_only)


def worth_defining(reader: Reader) -> list[PredicateGap]:
    """A gap for each predicate worth defining: first those with most rivals, then the most used.

    A built-in one that binds only extracted claims is among them if a caller's claims have rivals.
    """
    usages = (_usage(reader, predicate) for predicate in _undefined(reader))
    worthy = [usage for usage in usages if usage.is_worth_defining]
    return [_gap(usage) for usage in sorted(worthy, key=lambda it: (-it.rivals, -it.subjects))]


def _undefined(reader: Reader) -> Iterator[Predicate]:
    defined = read_predicates(reader.prefix)
    for name in index.predicate_counts(reader.prefix):
        if name not in defined:
            yield Predicate(name)
        elif defined[name].extracted_only and defined[name].cardinality == "one":
            yield defined[name]


def _usage(reader: Reader, predicate: Predicate) -> _Usage:
    single = Predicate(predicate.name, "one", predicate.timeless, with_extracted=True)
    keys = sorted(slots_by(reader.prefix, "predicate", [predicate.name]))
    subjects = listed = rivals = 0
    types: set[ValueType] = set()
    examples: list[ViewedClaim] = []
    for timeline in Selection().timelines(reader.prefix, keys):
        live = [claim for claim in timeline.claims if claim.retraction is None]
        types.update(claim.value.type for claim in live)
        stated = [claim for claim in live if claim.modality == "stated" and not claim.negated]
        if not stated:
            continue
        subjects += 1
        if _has_list(stated):
            listed += 1
        elif sides := _new_rivals(timeline, single):
            rivals += 1
            if rivals == 1:
                examples = reader.reading(timeline).all_viewed(islice(sides, _EXAMPLES))
        elif not rivals and len(examples) < _EXAMPLES:
            examples += reader.reading(timeline).all_viewed(stated[:1])
    return _Usage(predicate, subjects, listed, rivals, types, examples)


def _has_list(claims: Sequence[CitedClaim]) -> bool:
    """Whether one source gives different values for one time."""
    first: dict[object, CitedClaim] = {}
    for claim in claims:
        occasion = claim.source_entry, claim.valid_from, claim.valid_to, claim.seen_at
        if not first.setdefault(occasion, claim).value.is_compatible(claim.value):
            return True
    return False


def _new_rivals(timeline: Timeline, single: Predicate) -> list[CitedClaim]:
    """A claim for each side of the first conflict that this definition would open, if any."""
    if len({claim.value.key for claim in timeline.claims}) < 2:
        return []
    defined = Timeline(
        timeline.entity, timeline.claims, single, timeline.version, timeline.snapshots
    )
    known = {timed.lineage for timed in timeline.conflicts}
    opened = (timed.conflict for timed in defined.conflicts if timed.lineage not in known)
    return next(([side.claims[0] for side in conflict.sides] for conflict in opened), [])


def _gap(usage: _Usage) -> PredicateGap:
    name, value_type = usage.predicate.name, min(usage.types) if len(usage.types) == 1 else None
    options = ["--cardinality", "one", *["--timeless"] * usage.predicate.timeless]
    options += ["--with-extracted"] * usage.predicate.extracted_only
    if value_type and value_type != "entity":
        options += ["--type", value_type]
    arguments = [*options, "--", name] if name.startswith("-") else [name, *options]
    reason = f"used for {count(usage.subjects, 'subject')}"
    reason += f", with {value_type} values" if value_type else ""
    reason += f"; sources differ about {usage.rivals:,}" if usage.rivals else ", one at a time"
    return PredicateGap(
        "undefined",
        reason,
        tuple(usage.examples),
        predicate=name,
        command=shlex.join(["claimledger", "define", *arguments]),
    )
