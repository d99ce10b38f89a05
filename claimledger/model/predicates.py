"""Predicate definitions, which say when claims conflict and what can be inferred from them.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterable, Mapping
from datetime import tzinfo
from functools import partial
from typing import Any, Literal, NamedTuple

import msgspec

from claimledger.errors import InputError
from claimledger.model.checks import check_choice, check_fields, check_flag, check_text, shown
from claimledger.model.durations import read_duration
from claimledger.model.quantities import SECONDS
from claimledger.model.sources import check_source_name
from claimledger.model.tolerances import read_tolerance
from claimledger.model.values import VALUE_TYPES, read_value
from claimledger.results import Policy, ValueType

Cardinality = Literal["one", "many"]
POLICIES: tuple[Policy, ...] = ("keep", "latest", "evidence", "precedence", "confirm")
RULES = ("symmetric", "transitive", "inverse", "chain", "share", "ultimate", "containment")
_FLAGS = """
    timeless sampled unique with_extracted four_eyes symmetric transitive ultimate containment
    """.split()
_LONGEST_CHAIN = 8


class Predicate(msgspec.Struct, frozen=True):
    """A predicate's definition.

    The defaults are those of an undefined predicate, so that no conflict is ever invented.

    `keywords` are words by which a question asks for it: "live" for residence. Each set of
    `exclusive` has values, as (type, text), of which no two can hold at once. The `RULES` bear only
    on reads that infer: see docs/graph.md. If it is `extracted_only`, the definition is that of a
    built-in name which is not reserved, and a caller's own claims are read as if there were none.
    If it is `sampled`, each claim is a reading, which its own voice's next reading ends.
    `with_extracted` has the built-in rules' claims under such a name weighed against a caller's.
    Under `four_eyes`, a new ruling counts only once a second actor has approved it.
    """

    name: str
    cardinality: Cardinality = "many"
    timeless: bool = False
    policy: Policy = "keep"
    value_type: ValueType | None = None
    keywords: tuple[str, ...] = ()
    unique: bool = False
    exclusive: tuple[tuple[tuple[ValueType, str], ...], ...] = ()
    tolerance: str | None = None
    precedence: tuple[str, ...] = ()
    symmetric: bool = False
    transitive: bool = False
    inverse: str | None = None
    chain: tuple[str, ...] = ()
    share: str | None = None
    ultimate: bool = False
    containment: bool = False
    extracted_only: bool = False
    with_extracted: bool = False
    sampled: bool = False
    four_eyes: bool = False

    @property
    def excludes(self) -> bool:
        """Whether two different values can conflict: it has one value, or `exclusive` sets."""
        return self.cardinality == "one" or bool(self.exclusive)


class Step(NamedTuple):
    """One step of a chain: `^parent+` goes from value to subject, once or more."""

    predicate: str
    forward: bool
    repeats: bool


def read_step(given: object) -> Step:
    text = check_text(given, "each step of chain").strip()
    name = text.removeprefix("^").removesuffix("+").strip()
    if not name or name[0] in "^+" or name[-1] in "^+*":
        raise InputError(f"the step {shown(text)} cannot be read; write it like parent or ^parent+")
    return Step(check_predicate_name(name), not text.startswith("^"), text.endswith("+"))


def check_predicate_name(name: object) -> str:
    return check_text(name, "predicate", limit=100).strip()


def check_policy(policy: object) -> Policy:
    return check_choice(policy, "policy", POLICIES)


def check_precedence(sources: object) -> tuple[str, ...]:
    return tuple(map(check_source_name, _listed(sources, "precedence")))


def redefined(current: Predicate, changes: Mapping[str, object], zone: tzinfo) -> Predicate:
    """The predicate with a caller's `changes`, checked. What they do not mention stays as it is."""
    checks: dict[str, Any] = {
        "cardinality": lambda given: check_choice(given, "cardinality", ("one", "many")),
        **{flag: partial(check_flag, what=flag) for flag in _FLAGS},
        "inverse": lambda given: None if given in (None, "") else check_predicate_name(given),
        "chain": _chain,
        "share": lambda given: None if given in (None, "") else check_text(given, "share"),
        "policy": check_policy,
        "precedence": check_precedence,
        "tolerance": _tolerance,
        "value_type": lambda given: given and check_choice(given, "value_type", VALUE_TYPES),
    }
    check_fields(changes, [*checks, "exclusive"])
    checked = {name: check(changes[name]) for name, check in checks.items() if name in changes}
    new = msgspec.structs.replace(current, **checked)
    if "exclusive" in changes:
        sets = [_exclusive(each, new, zone) for each in _listed(changes["exclusive"], "exclusive")]
        new = msgspec.structs.replace(new, exclusive=tuple(sorted(set(sets))))
    if new.policy == "precedence" and not new.precedence:
        raise InputError("the precedence policy has no order of sources; give one as precedence")
    if new.unique and new.tolerance:
        raise InputError("a unique value has to be exact; leave out unique or tolerance")
    if new.sampled and new.timeless:
        raise InputError("a reading is of one moment; leave out sampled, or set timeless to false")
    _check_tolerance(new)
    _check_rules(new)
    return new


def _check_tolerance(predicate: Predicate) -> None:
    """Refuse a tolerance that could not measure the predicate's durations or times of day."""
    if not (text := predicate.tolerance):
        return
    unit = read_tolerance(text).margin.unit
    if predicate.value_type == "time" and unit != SECONDS:
        raise InputError(f"tolerance {shown(text)} cannot measure a time; write it like 5 min")
    if predicate.value_type == "duration" and unit != "%" and not read_duration(text):
        raise InputError(
            f"tolerance {shown(text)} cannot measure a duration; write it like 2 days or 10%"
        )


def _check_rules(predicate: Predicate) -> None:
    if (predicate.share or predicate.ultimate) and not predicate.chain:
        raise InputError("share and ultimate belong to a chain; give one, or clear them too")
    if predicate.share and predicate.transitive:
        raise InputError("a sum of shares cannot be transitive; write + after the step instead")
    relates = predicate.symmetric or predicate.transitive or predicate.inverse
    if (relates or predicate.containment) and predicate.value_type not in (None, "entity"):
        raise InputError(
            f"{predicate.name} has values of type {predicate.value_type}; "
            "symmetric, transitive, inverse and containment are for values that are entities"
        )


def _chain(given: object) -> tuple[str, ...]:
    steps = [read_step(step) for step in _listed(given, "chain")]
    if len(steps) > _LONGEST_CHAIN:
        raise InputError(f"the chain has {len(steps)} steps; keep it to {_LONGEST_CHAIN}")
    return tuple(f"{'^' * (not s.forward)}{s.predicate}{'+' * s.repeats}" for s in steps)


def _tolerance(given: object) -> str | None:
    if given is None:
        return None
    text = str(given).strip()
    return text if read_tolerance(text).margin.amount else None


def _exclusive(
    given: object, predicate: Predicate, zone: tzinfo
) -> tuple[tuple[ValueType, str], ...]:
    listed = _listed(given, "each set of exclusive")
    values = [read_value(value, zone, predicate.value_type) for value in listed]
    if len({value.key for value in values}) < 2:
        raise InputError(f"the exclusive set {shown(listed)} has one value; give two or more")
    return tuple(sorted({(value.type, value.text) for value in values}))


def _listed(given: object, what: str) -> list[object]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{what} is {shown(given)}; give a list")
    return list(given)
