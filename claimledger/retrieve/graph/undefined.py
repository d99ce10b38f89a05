"""The undefined predicates that are used as if they had one value, and so are worth defining."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from heapq import nsmallest
from itertools import islice
from typing import Literal, NamedTuple

from msgspec.structs import replace

from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.graph.calm_slots import Spelling, Subjects, subjects_under
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.claims import CitedClaim
from claimledger.model.predicates import Predicate
from claimledger.model.values import TEMPORAL_TYPES, Value, as_temporal, can_be_read_as
from claimledger.results import Entity, PredicateGap, ValueType, ViewedClaim
from claimledger.results.wording import count

# With no rival values to show, it takes this many subjects to tell that a predicate has one value.
# Relations between names so often have many that they need more.
_FEWEST_SUBJECTS, _FEWEST_RELATED = 2, 3
# A predicate has many values if more than one subject in this many has a list of them.
_LISTS_ARE_RARE = 10
_EXAMPLES = 3
# The types that a value has for want of any other.
_UNTYPED = ("entity", "text")
_NONE = Subjects(set(), Counter(), set())


class Usage(NamedTuple):
    """How a predicate is used, by `all` its slots, those that are `suspects`, or a `sample`.

    `listed` counts the subjects to which one source gives a list of values, and `rivals` those
    that would gain a conflict if the predicate had one value. `types` counts the live claims by
    the type of their values. If any is a name or a text, `temporal` counts them by the type that a
    definition could give them instead.
    """

    predicate: Predicate
    subjects: int
    listed: int
    rivals: int
    types: Counter[ValueType]
    temporal: Counter[ValueType]
    examples: list[ViewedClaim]
    read: Literal["all", "suspects", "sample"] = "all"

    def rank(self) -> tuple[int, int]:
        """A sort key: first those with most rivals, then the most used."""
        return -self.rivals, -self.subjects

    @property
    def has_lists(self) -> bool:
        return self.listed * _LISTS_ARE_RARE > self.subjects

    @property
    def is_worth_defining(self) -> bool:
        fewest = _FEWEST_RELATED if self.value_type == "entity" else _FEWEST_SUBJECTS
        is_regular = self.value_type is not None and self.subjects >= fewest
        is_single = bool(self.rivals) or (is_regular and not self.predicate.extracted_only)
        return is_single and not self.has_lists

    @property
    def value_type(self) -> ValueType | None:
        """The type that every value has or, if some are names or texts, can be read as."""
        fitting = (kind for kind, claims in self.temporal.items() if claims == self.types.total())
        if self.types.keys() & _UNTYPED and (temporal := next(fitting, None)):
            return temporal
        return min(self.types) if len(self.types) == 1 else None


def is_undefined(predicate: Predicate) -> bool:
    """Whether a logged definition gives one value to extracted claims, but not to a caller's."""
    return predicate.extracted_only and predicate.cardinality == "one"


def worth_defining(reader: Reader) -> list[PredicateGap]:
    """A gap for each predicate worth defining, the most pressing first.

    A built-in one that binds only extracted claims is among them if a caller's claims have rivals.
    """
    prefix, defined = reader.prefix, read_predicates(reader.prefix)
    named = (defined.get(name, Predicate(name)) for name in index.predicate_counts(prefix))
    loose = {it.name: it for it in named if it.name not in defined or is_undefined(it)}
    usages = (
        _whole_usage(reader, loose[name], subjects)
        for name, subjects in subjects_under(prefix, loose).items()
    )
    worthy = [usage for usage in usages if usage.is_worth_defining]
    return [gap_of(usage) for usage in sorted(worthy, key=Usage.rank)]


def _whole_usage(reader: Reader, predicate: Predicate, subjects: Subjects) -> Usage:
    """The use of a predicate in all its slots. Of the calm ones, it loads only enough to show."""
    loaded = sorted({*subjects.others, *nsmallest(_EXAMPLES, subjects.calm)})
    keys = [SlotKey(name, predicate.name) for name in loaded]
    return usage_of(reader, predicate, keys, counted=subjects)


def usage_of(
    reader: Reader,
    predicate: Predicate,
    keys: list[SlotKey],
    subject: Entity | None = None,
    counted: Subjects = _NONE,
) -> Usage:
    """The use of a predicate in these slots, and in the calm ones that are `counted` already.

    If all its values are times, they count as such.
    """
    timelines = partial(Selection(subject).timelines, reader.prefix, keys)
    usage = _usage(reader, predicate, timelines(), counted, typed=False)
    if usage.rivals and usage.value_type in TEMPORAL_TYPES:
        return _usage(reader, predicate, timelines(), counted, typed=True)
    return usage


def _usage(
    reader: Reader,
    predicate: Predicate,
    timelines: Iterable[Timeline],
    counted: Subjects,
    *,
    typed: bool,
) -> Usage:
    single = Predicate(predicate.name, "one", predicate.timeless, with_extracted=True)
    subjects, listed, rivals, values = len(counted.calm), 0, 0, counted.values.copy()
    examples: list[ViewedClaim] = []
    for timeline in timelines:
        live = [claim for claim in timeline.claims if claim.retraction is None]
        if is_new := timeline.entity.key not in counted.calm:
            values.update((claim.value.type, claim.value.text, claim.value.id) for claim in live)
        if typed:
            live = [replace(claim, value=as_temporal(claim.value)) for claim in live]
        stated = [claim for claim in live if claim.modality == "stated" and not claim.negated]
        if not stated:
            continue
        subjects += is_new
        listed += _has_list(stated)
        if sides := _new_rivals(timeline, live, single):
            rivals += 1
            if rivals == 1:
                examples = reader.reading(timeline).all_viewed(islice(sides, _EXAMPLES))
        elif not rivals and len(examples) < _EXAMPLES:
            examples += reader.reading(timeline).all_viewed(stated[:1])
    return Usage(predicate, subjects, listed, rivals, *_types_of(values), examples)


def _types_of(values: Counter[Spelling]) -> tuple[Counter[ValueType], Counter[ValueType]]:
    """The `types` and the `temporal` types of a `Usage`."""
    types, temporal = Counter[ValueType](), Counter[ValueType]()
    for (kind, _, _), claims in values.items():
        types[kind] += claims
    for wanted in TEMPORAL_TYPES if types.keys() & _UNTYPED else ():
        temporal[wanted] = sum(
            claims
            for (kind, text, identifier), claims in values.items()
            if can_be_read_as(Value(kind, text, (), (), id=identifier), wanted)
        )
    return types, temporal


def _has_list(claims: Sequence[CitedClaim]) -> bool:
    """Whether one source gives a list: different values for one time.

    Two amounts, dates or times are no list, unless qualifiers tell them apart, or they are from a
    text, whose other words may.
    """
    first: dict[object, CitedClaim] = {}
    for claim in claims:
        occasion = claim.source_entry, claim.valid_from, claim.valid_to, claim.seen_at
        other = first.setdefault(occasion, claim)
        if not other.value.is_compatible(claim.value):
            is_name = claim.value.type in _UNTYPED and not as_temporal(claim.value).quantity
            if is_name or claim.rule or claim.qualifiers != other.qualifiers:
                return True
    return False


def _new_rivals(timeline: Timeline, live: list[CitedClaim], single: Predicate) -> list[CitedClaim]:
    """A claim for each side of the first conflict that this definition would open, if any."""
    if len({claim.value.key for claim in live}) < 2:
        return []
    defined = Timeline(timeline.entity, live, single, timeline.version, timeline.snapshots)
    known = {timed.lineage for timed in timeline.conflicts}
    opened = (timed.conflict for timed in defined.conflicts if timed.lineage not in known)
    return next(([side.claims[0] for side in conflict.sides] for conflict in opened), [])


def gap_of(usage: Usage) -> PredicateGap:
    # A claim that was not read may have another type, and `define` would then refuse.
    name, value_type = usage.predicate.name, usage.value_type if usage.read == "all" else None
    options = ["--cardinality", "one", *["--timeless"] * usage.predicate.timeless]
    options += ["--with-extracted"] * usage.predicate.extracted_only
    if value_type and value_type != "entity":
        options += ["--type", value_type]
    arguments = [*options, "--", name] if name.startswith("-") else [name, *options]
    advice = "" if value_type in TEMPORAL_TYPES else _advice_on_type(usage)
    rivals = f"; sources differ about {'at least ' * (usage.read == 'sample')}{usage.rivals:,}"
    reason = f"used for {count(usage.subjects, 'subject')}"
    reason += f", with {value_type} values" if value_type and not advice else ""
    reason += rivals if usage.rivals else ", one at a time"
    return PredicateGap(
        "undefined",
        reason + advice,
        tuple(usage.examples),
        predicate=name,
        command=shlex.join(["claimledger", "define", *arguments]),
    )


def _advice_on_type(usage: Usage) -> str:
    """Advice to give a type, where most values are times or durations that are held as names."""
    claims = usage.types.total()
    for kind, fitting in sorted(usage.temporal.items()):
        if 2 * fitting > claims and usage.types.keys() & _UNTYPED:
            advice = f"; --type {kind} would compare its {kind}s by meaning"
            rest = f", after correcting or retracting {count(claims - fitting, 'other value')}"
            return advice + rest * (fitting < claims)
    return ""
