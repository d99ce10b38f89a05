"""Checks and types the claims that callers make directly, and the quotes that they give."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import tzinfo
from functools import lru_cache

import msgspec

from claimledger.errors import InputError
from claimledger.model.checks import (
    check_choice,
    check_fields,
    check_flag,
    check_text,
    check_whole,
    shown,
)
from claimledger.model.claims import MODALITIES, NO_QUALIFIERS, Draft
from claimledger.model.names import check_entity
from claimledger.model.predicates import Predicate, check_predicate_name
from claimledger.model.sources import check_origin, check_source_name, check_trust
from claimledger.model.time import parse_moment, parse_time
from claimledger.model.values import TEMPORAL_TYPES, Value, read_value
from claimledger.results import FrozenMap

_REQUIRED = ("subject", "predicate", "value", "source")
_OPTIONAL = "valid_from valid_to seen_at negated modality qualifiers confidence quote trust origin"
_FIELDS = dict.fromkeys((*_REQUIRED, *_OPTIONAL.split())).keys()
LONGEST_VALUE_IN_WORDS = 6


def _remembered(check: Callable[[object], str]) -> Callable[[object], str]:
    """Wrap `check` in a cache of its results for strings, since most rows repeat the same names."""
    known = lru_cache(maxsize=1024)(check)
    return lambda given: known(given) if type(given) is str else check(given)


_predicate_name, _source_name = _remembered(check_predicate_name), _remembered(check_source_name)


class ClaimCall(msgspec.Struct, frozen=True, gc=False):
    """A checked claim from a caller, with what the caller said of its source."""

    draft: Draft
    source: str
    origin: str
    trust: int | None
    quote: str | None


def read_call(
    row: object,
    zone: tzinfo,
    predicates: Callable[[str], Predicate],
    defaults: Mapping[str, object] | None = None,
) -> ClaimCall:
    """Check and type one claim that a caller gave.

    `row` maps the argument names of `Ledger.claim` to values. None counts as not given.
    """
    given = _given(row, defaults or {})
    field = given.get
    predicate = predicates(_predicate_name(given["predicate"]))
    start, end, seen = field("valid_from"), field("valid_to"), field("seen_at")
    negated, modality = field("negated"), field("modality")
    qualifiers, confidence = field("qualifiers"), field("confidence")
    draft = Draft(
        valid_from=None if start is None else parse_time(start, zone, "valid_from"),
        valid_to=None if end is None else parse_time(end, zone, "valid_to"),
        seen_at=None if seen is None else parse_moment(seen, zone, "seen_at"),
        subject=check_entity(given["subject"], "subject"),
        predicate=predicate.name,
        value=read_value(given["value"], zone, predicate.value_type),
        negated=negated is not None and check_flag(negated, "negated"),
        modality="stated" if modality is None else check_choice(modality, "modality", MODALITIES),
        qualifiers=NO_QUALIFIERS if qualifiers is None else read_qualifiers(qualifiers),
        confidence=100 if confidence is None else check_whole(confidence, "confidence", 0, 100),
    )
    quote = check_text(given["quote"], "quote") if "quote" in given else None
    if quote and not mentions(quote, draft.value, zone):
        raise InputError(
            f"the quote does not contain the value {shown(draft.value.text)}; quote words that do"
        )
    source = _source_name(given["source"])
    origin = check_origin(given["origin"]) if "origin" in given else "document"
    return ClaimCall(draft, source, origin, check_trust(field("trust")), quote)


def _given(row: object, defaults: Mapping[str, object]) -> dict[str, object]:
    """The row's fields over the defaults, without those that are None. Refuses unknown ones."""
    if not isinstance(row, (dict, Mapping)):  # the first is much the quicker to tell
        raise InputError(
            f"{shown(row)} is not a mapping; give subject, predicate and value by name"
        )
    given = {**defaults, **row}
    if not given.keys() <= _FIELDS:
        check_fields(given, _FIELDS)
    for field in given.values():
        if field is None:
            pairs = (*defaults.items(), *row.items())
            given = {name: each for name, each in pairs if each is not None}
            break
    for name in _REQUIRED:
        if name not in given:
            raise InputError(f"{name} is missing; a claim needs {', '.join(_REQUIRED)}")
    return given


def read_qualifiers(given: object) -> Mapping[str, str]:
    if not isinstance(given, Mapping):
        raise InputError(f"qualifiers is {shown(given)}; give a mapping of text to text")
    pairs = [
        (check_text(name, "a qualifier's name"), check_text(value, f"qualifier {shown(name)}"))
        for name, value in given.items()
    ]
    return FrozenMap(sorted(pairs)) if pairs else NO_QUALIFIERS


def mentions(quote: str, value: Value, zone: tzinfo) -> bool:
    """Whether the quote contains the value as whole words, however spelt: "$5m" for
    "$5,000,000".
    """
    words = quote.split()
    if value.type in ("entity", "text"):
        spelling = re.escape(" ".join(value.text.split()))
        if re.search(rf"(?<![a-z0-9À-ɏ]){spelling}(?![a-z0-9À-ɏ])", " ".join(words), re.IGNORECASE):
            return True
    expected = value.type if value.type in TEMPORAL_TYPES else None
    for start in range(len(words)):
        for length in range(1, LONGEST_VALUE_IN_WORDS + 1):
            phrase = " ".join(words[start : start + length]).strip(".,;:!?()[]\"'“”‘’")
            with suppress(InputError):
                if value.includes(read_value(phrase, zone, expected)):
                    return True
    return False


# Not in the middle of a word or number: "$50" is no quote from "$500".
WORD_EDGE = r"(?!(?<=[A-Za-z0-9])[A-Za-z0-9]|(?<=\d)\d|(?<=\d)[.,]\d|(?<=\d[.,])\d)"
_EDGE = re.compile(WORD_EDGE)


def is_whole_words(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` neither starts nor ends inside a word or number."""
    return bool(_EDGE.match(text, start) and _EDGE.match(text, end))
